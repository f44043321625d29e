import pytest
from helpers.generated_trees import tree_cases, wrong_rows
from helpers.spreadsheet import calculate, typed_in

from pastetree.formats.registry import export

CASES = tree_cases(digits=15, depth=110, n_splits=16)


def sheet_of(case, locale):
    cells = case.cells()
    by_column = {field.sheet_column: cells[field.name] for field in case.fields}
    # A label such as =1+1 is typed as text.
    rows = [
        [typed_in(by_column[column][row], locale) if column in by_column else "7" for column in range(max(by_column) + 1)]
        for row in range(len(case.columns[0]))
    ]
    rows = [['="=1+1"' if cell.strip() == "=1+1" else cell for cell in row] for row in rows]
    return export(case.fit, "formula", separator=";" if locale == "de-DE" else ","), rows


@pytest.fixture(scope="module", params=["en-US", "de-DE"])
def calculated(request, tmp_path_factory):
    sheets = {name: sheet_of(case, request.param) for name, case in CASES.items()}
    return calculate(sheets, tmp_path_factory.mktemp("calc"), request.param)


@pytest.mark.second_tier
@pytest.mark.parametrize("name", CASES)
def test_libreoffice_gives_every_row_the_trees_answer(calculated, name):
    assert not wrong_rows(calculated[name], CASES[name].answers())
