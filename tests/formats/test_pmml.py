from datetime import date, datetime, time

import pytest
from helpers.generated_trees import forest_cases, tree_cases, wrong_rows

from pastetree.formats.registry import export

CASES = tree_cases(depth=300) | forest_cases()


def evaluate(fit, cells):
    from jpmml_evaluator import make_evaluator

    evaluator = make_evaluator(export(fit, "pmml").encode())
    types = {field.getName(): field.getDataType() for field in evaluator.getInputFields()}
    target = evaluator.getTargetFields()[0].getName()
    rows = [{name: as_text(cell, types[name]) for name, cell in zip(cells, row) if name in types} for row in zip(*cells.values())]
    return [evaluator.evaluate(row)[target] for row in rows]


def as_text(cell, kind):
    if isinstance(cell, datetime | time):
        return cell.date().isoformat() if kind == "date" else cell.isoformat()
    return cell if cell is None else str(cell)


@pytest.mark.second_tier
@pytest.mark.parametrize("name", CASES)
def test_jpmml_gives_every_row_the_trees_answer(name):
    case = CASES[name]
    for index, field in enumerate(case.fields):
        if field.kind == "date" and field.style.clock == "date":
            case.columns[index] = case.columns[index] // 86400 * 86400
    cells = case.cells()
    if "day" in cells:
        cells["day"] = [cell if cell and not cell.hour else None for cell in cells["day"]]
    assert not wrong_rows(evaluate(case.fit, cells), case.answers())
