"""The exported module, run."""

import io
import subprocess
import sys
from datetime import datetime, timedelta

import pandas as pd
import pytest

import pastetree
from helpers.generated_trees import AWKWARD, forest_cases, tree_cases, wrong_rows
from helpers.messy_tables import COLUMNS, messy
from pastetree.formats.registry import export

CASES = tree_cases(depth=1200) | forest_cases()


def run(source, cells):
    module = {}
    exec(source, module)
    return [module["predict"](dict(zip(cells, row, strict=True))) for row in zip(*cells.values(), strict=True)]


@pytest.mark.parametrize("name", CASES)
def test_every_row_gets_the_trees_answer(name):
    case = CASES[name]
    assert not wrong_rows(run(export(case.fit, "python"), case.cells()), case.answers())


@pytest.mark.parametrize("name", COLUMNS)
def test_a_messy_column_as_text_as_values_and_from_pandas(name):
    table = messy(name)
    frame = pd.read_csv(io.StringIO(pd.DataFrame({"row": 0, name: table.cells}).to_csv()))
    for cells in (table.cells, table.values, frame[name].tolist()):
        assert not wrong_rows(run(table.model.export("python"), {name: cells}), table.answers)


def test_it_needs_nothing_but_the_standard_library():
    source = export(CASES["forest of words"].fit, "python") + "print(predict({}))"
    done = subprocess.run([sys.executable, "-I", "-S", "-"], input=source.encode(), capture_output=True, check=True)
    assert done.stdout.decode().strip() in ("no", "perhaps", "yes")


def test_any_name_becomes_a_variable_of_its_own():
    names = [
        *AWKWARD,
        "class",
        "row",
        "math",
        "re",
        "predict",
        "_number",
        "a b",
        "a-b",
        "1st",
        "ﬁ",
        "fi",
        "x\nimport os",
    ]
    rows = {name: [float(row == column) for row in range(len(names) + 1)] for column, name in enumerate(names)}
    model = pastetree.train({**rows, "y": [row + 0.5 for row in range(len(names) + 1)]}, method="cart")
    assert model.n_leaves == len(names) + 1
    assert run(model.export("python"), rows) == model.predict(rows).tolist()


@pytest.mark.parametrize(
    ("trained_on", "given"),
    [
        ([True, False], [1, 0, True, "true", None]),
        ([timedelta(minutes=1), timedelta(hours=1)], [timedelta(minutes=2), timedelta(days=1), None]),
        ([2.0, 2000.0], ["1,500", "2,5", "1,00,000", "NA", float("inf")]),
    ],
)
@pytest.mark.filterwarnings("ignore")
def test_cells_of_other_types_are_read_as_the_library_reads_them(trained_on, given):
    for labels in ("ab", "ba"):
        model = pastetree.train({"x": trained_on, "y": list(labels)}, method="cart")
        assert run(model.export("python"), {"x": given}) == [model.predict({"x": [cell]})[0] for cell in given]


@pytest.mark.parametrize("method", ["cart", "forest"])
def test_an_average_date_comes_back_as_a_date(method):
    rows = {"x": [1, 2, 3, 4] * 3, "due": [datetime(2024, month, 1) for month in range(1, 13)]}
    model = pastetree.train(rows, method=method, task="regress")
    found = run(model.export("python"), rows)
    assert all(
        abs(one - other) < timedelta(milliseconds=1) for one, other in zip(found, model.predict(rows), strict=True)
    )


def test_a_date_that_cannot_be_read_does_not_pass_for_a_blank():
    with pytest.raises(ValueError, match="3 May 2024"):
        run(messy("american").model.export("python"), {"american": ["3 May 2024"]})
