"""The formula, calculated by LibreOffice Calc in two locales and held to Excel's limits."""

import re
from datetime import datetime

import pytest

import pastetree
from helpers.generated_trees import deep_case, tree_cases, wide_case, wrong_rows
from helpers.messy_tables import COLUMNS, messy
from helpers.spreadsheet import calculate, typed_in
from pastetree.formats.registry import export

CASES = tree_cases(digits=15, depth=70, n_splits=16)
SEPARATORS = {"en-US": ",", "de-DE": ";"}
# The dates that a sheet of each locale cannot read, or reads with the day and month swapped.
FOREIGN_DATES = {
    "en-US": {"british"},
    "de-DE": {"american", "short year", "meridiem", "british", "worded", "abbreviated"},
}


def generated_sheet(case, locale):
    cells = case.cells()
    by_column = {field.sheet_column: cells[field.name] for field in case.fields}
    columns = [by_column.get(column, [7.0] * len(case.columns[0])) for column in range(max(by_column) + 1)]
    rows = [[typed_in(cell, locale) for cell in row] for row in zip(*columns, strict=True)]
    return [export(case.fit, "formula", separator=SEPARATORS[locale])], [["names"], *rows]


def messy_sheet(name, locale, as_text):
    table = messy(name)
    rows = [[*row[:2], *(f'="{cell}"' if as_text else cell for cell in row[2:])] for row in table.rows]
    return [table.model.export("formula", separator=SEPARATORS[locale])], rows


@pytest.fixture(scope="module", params=SEPARATORS)
def calculated(request, tmp_path_factory):
    locale = request.param
    sheets = {name: generated_sheet(case, locale) for name, case in CASES.items()}
    sheets |= {(name, as_text): messy_sheet(name, locale, as_text) for name in COLUMNS for as_text in (False, True)}
    found = calculate(sheets, tmp_path_factory.mktemp("calc"), locale)
    return locale, {name: values for name, (values,) in found.items()}


@pytest.mark.second_tier
@pytest.mark.parametrize("name", CASES)
def test_every_row_gets_the_trees_answer(calculated, name):
    assert not wrong_rows(calculated[1][name], CASES[name].answers())


@pytest.mark.second_tier
@pytest.mark.parametrize("as_text", [False, True], ids=["as pasted", "kept as text"])
@pytest.mark.parametrize("name", COLUMNS)
def test_a_messy_column_under_titles(calculated, name, as_text):
    locale, values = calculated
    found, expected = values[name, as_text][2:], messy(name).answers
    if name in FOREIGN_DATES[locale]:
        complaint = "Convert column C to dates"
        assert complaint in found
        expected = [complaint if answer == complaint else right for answer, right in zip(found, expected, strict=True)]
    assert not wrong_rows(found, expected)


def calls(formula):
    """The depth and the number of arguments of each call."""
    open_calls = []
    for token in re.findall(r'"[^"]*"|[(),]', formula):
        if token == "(":
            open_calls.append(1)
        elif token == ",":
            open_calls[-1] += 1
        elif token == ")":
            yield len(open_calls), open_calls.pop()
    assert not open_calls


@pytest.mark.parametrize("name", CASES)
def test_excels_limits_are_kept(name):
    formula = export(CASES[name].fit, "formula")
    assert len(formula.encode("utf-16-le")) <= 2 * 8192
    assert "\n" not in formula
    assert all(depth <= 64 and n_arguments <= 255 for depth, n_arguments in calls(formula))
    assert all(len(text.replace('""', '"')) <= 255 + 2 for text in re.findall(r'"(?:[^"]|"")*"', formula))


def test_choose_is_used_only_where_if_would_nest_too_deeply():
    assert "CHOOSE" not in export(deep_case(55, 1).fit, "formula")
    assert "CHOOSE" in export(deep_case(70, 1).fit, "formula")


@pytest.mark.parametrize("case", [deep_case(1200, 0), wide_case(1000, 500)], ids=["deep", "wide"])
def test_past_the_limit_it_says_how_to_get_under_it(case):
    with pytest.raises(pastetree.InputError, match=r"Excel takes 8,192\. Limit it to about \d+ leaves"):
        export(case.fit, "formula")


def test_the_advised_number_of_leaves_fits():
    rows = {"x": list(range(600)), "y": [row * 7919 % 600 / 7 for row in range(600)]}
    with pytest.raises(pastetree.InputError) as refusal:
        pastetree.train(rows, method="cart").export("formula")
    leaves = int(re.search(r"about (\d+) leaves", str(refusal.value))[1])
    assert 4000 < len(pastetree.train(rows, method="cart", max_leaves=leaves).export("formula")) <= 8192


def test_categories_that_differ_in_case_alone_do_not_rely_on_the_equals_sign():
    """Excel's = ignores letter case, though LibreOffice's does not, so no calculation here would show it."""
    model = pastetree.train({"grade": ["a", "A", "A"], "y": ["low", "high", "high"]}, method="cart")
    assert model.export("formula") == '=IF(IFERROR(EXACT(TRIM(A2),"a"),0),"low","high")'


@pytest.mark.parametrize(
    ("options", "formula"),
    [
        ({}, '=IF(IFERROR(VALUE(B2)>=2.5,0),"b","a")'),
        ({"separator": ";", "decimal": "."}, '=IF(IFERROR(VALUE(B2)>=2.5;0);"b";"a")'),
    ],
)
def test_a_small_formula_is_short(options, formula):
    table = pastetree.parse_table("y\tx\na\t1\na\t2\nb\t3")
    assert pastetree.train(table, target="y", method="cart").export("formula", **options) == formula


def test_columns_past_z():
    rows = {**{f"c{column}": [0, 0] for column in range(702)}, "x": [1, 2], "y": ["a", "b"]}
    assert "(AAA2)" in pastetree.train(rows, method="cart").export("formula")


def test_a_date_that_excel_does_not_have_is_refused():
    model = pastetree.train({"born": [datetime(1800, 1, 1), datetime(1850, 1, 1)], "y": ["a", "b"]}, method="cart")
    with pytest.raises(pastetree.InputError, match=r"“born” needs the date 1825.*March 1900"):
        model.export("formula")


@pytest.mark.parametrize("options", [{"separator": "|"}, {"separator": ",", "decimal": ","}])
def test_marks_that_no_spreadsheet_uses_are_refused(options):
    with pytest.raises(pastetree.InputError, match="separator"):
        export(CASES["lone leaf"].fit, "formula", **options)
