import pytest
from helpers.generated_trees import forest_cases, tree_cases, wrong_rows

from pastetree.formats.registry import export

CASES = tree_cases(depth=1200) | forest_cases()


def run(fit, cells):
    module = {}
    exec(export(fit, "python"), module)
    return [module["predict"](dict(zip(cells, row, strict=True))) for row in zip(*cells.values(), strict=True)]


@pytest.mark.parametrize("name", CASES)
def test_every_row_gets_the_trees_answer(name):
    case = CASES[name]
    assert not wrong_rows(run(case.fit, case.cells()), case.answers())
