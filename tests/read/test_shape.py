"""Which rows are names, which are records, and what is said of the others."""

import pytest

from pastetree import InputError, parse_table

HEADER = "town,mass,n,buy\n"
BODY = "Köln,1.5,10,yes\nBern,20.25,20,no\nGraz,3,35,yes\nLinz,4,15,no\n"
CLEAN = parse_table(HEADER + BODY).to_dict()
TOP, BOTTOM = BODY[: BODY.index("Graz")], BODY[BODY.index("Graz") :]

# Each with a line that must be named in the notes.
LEFT_OUT = {
    "title": ("Sales by town\n" + HEADER + BODY, 1),
    "title with a comma": ("Sales by town, 2024\n" + HEADER + BODY, 1),
    "title with commas": ("Sales by town, kind, and year, in full\n\n" + HEADER + BODY, 1),
    "padded titles": ("Sales,,,\nSpring 2024,,,\n,,,\n" + HEADER + BODY, 2),
    "centred title": (",Sales,,\n" + HEADER + BODY, 1),
    "pairs": ("Report:,Sales\nDate:,2024-04-03\nRows:,4\n" + HEADER + BODY, 3),
    "pairs over a gap": ("Report,Sales,,\nYear,2024,,\n,,,\n" + HEADER + BODY, 2),
    "groups over the names": (",Measures,,Result\n" + HEADER + BODY, 1),
    "units": (HEADER + ",kg,(count),\n" + BODY, 2),
    "repeated header": (HEADER + TOP + HEADER + BOTTOM, 4),
    "repeated header in capitals": (HEADER + TOP + HEADER.upper() + BOTTOM, 4),
    "page break": (HEADER + TOP + "\nPage 2\n" + HEADER + BOTTOM, 6),
    "row of empty cells": (HEADER + TOP + ",,,\n" + BOTTOM, 4),
    "section": (HEADER + TOP + "Austria\n" + BOTTOM, 4),
    "comment": (HEADER + TOP + "# checked, twice\n" + BOTTOM, 4),
    "rule": (HEADER + "----,----,---,---\n" + BODY, 2),
    "total": (HEADER + BODY + "Total,28.75,80,\n", 6),
    "total in capitals": (HEADER + BODY + "GRAND TOTAL:,,80,\n", 6),
    "total under a gap": (HEADER + BODY + "\nSum,28.75,80,-\n", 7),
    "total in German": (HEADER + BODY + "Gesamt,28.75,80,\n", 6),
    "total with a count": (HEADER + BODY + "Total (4 towns),28.75,80,\n", 6),
    "total without a label": (HEADER + BODY + ",28.75,80,\n", 6),
    "total of more rows": (HEADER + BODY + "Total,100,300,\n", 6),
    "total on top": (HEADER + "Total,28.75,80,\n" + BODY, 2),
    "total and average": (HEADER + BODY + "Total,28.75,80,\nAverage,7.19,20,\n", 7),
    "statistics": (HEADER + BODY + "Mean,7.19,20,\nMedian,3.5,17.5,\nMin,1.5,10,\nMax,20.25,35,\nSD,8.77,10.8,\n", 10),
    "subtotals": (HEADER + TOP + "West Total,21.75,30,\n" + BOTTOM + "East Total,7,50,\nGrand Total,28.75,80,\n", 4),
    "source": (HEADER + BODY + "Source: town halls, 2024\n", 6),
    "padded footnotes": (HEADER + BODY + ",,,\n* estimated,,,\nFigures are rounded to the nearest unit.,,,\n", 8),
    "total and footnote": (HEADER + BODY + "Total,28.75,80,\n\nNote: rounded\n", 8),
    "second table": (HEADER + BODY + "\nyear,sum\n2023,5\n2024,6\n", 9),
    "too many cells": (HEADER + TOP + "Wien,1,5,7,no\n" + BOTTOM, 4),
}


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("name", LEFT_OUT)
def test_rows_that_are_no_records(name, separator):
    text, line = LEFT_OUT[name]
    table = parse_table(text.replace(", ", "\0").replace(",", separator).replace("\0", ", "))
    assert table.to_dict() == CLEAN
    assert any(note.startswith("Line") and f" {line} " in note.replace(",", "") for note in table.notes), table.notes


@pytest.mark.parametrize(
    "row",
    [
        "Total,7,12,yes",
        "Average,9,12,no",
        "Mean Creek,2,3,no",
        "Wien,,,",
        "Wien,,,no",
        ",5,6,no",
        "#1,5,6,no",
        "All,2,3,no",
    ],
)
@pytest.mark.parametrize("is_last", [False, True])
def test_odd_records_are_kept(row, is_last):
    assert len(parse_table(HEADER + (BODY + row if is_last else f"{TOP}{row}\n{BOTTOM}"))) == 5


def test_a_long_list_of_settings_above_the_table():
    table = parse_table("".join(f"setting {n},{n}\n" for n in range(60)) + "\n" + HEADER + BODY * 50)
    assert (list(table.kinds), len(table), table.notes[0][:13]) == (list(CLEAN), 200, "Lines 1 to 60")


def test_rows_can_be_kept():
    assert len(parse_table(HEADER + BODY + "Total,28.75,80,\nSource: x,,,", keep_rows=True)) == 6


def test_subtotals_deep_in_a_long_table():
    section = "".join(f"t{n},1,2,yes\n" for n in range(4000))
    assert len(parse_table(HEADER + (section + "Subtotal,4000,8000,\n") * 3)) == 12_000


@pytest.mark.parametrize(
    ("text", "names", "n_rows"),
    [
        (BODY, ["column 1", "column 2", "column 3", "column 4"], 4),
        ("1,2\n3,4", ["column 1", "column 2"], 2),
        ("?,oak\n3,elm\n4,oak", ["column 1", "column 2"], 3),
        ("sun,hot,no\nsun,mild,no\nrain,hot,yes\nrain,mild,yes", ["column 1", "column 2", "column 3"], 4),
        ("sky,heat,play\nsun,hot,no\nrain,mild,yes", ["sky", "heat", "play"], 2),
        ("A,B,C\nA,B,B\nB,A,C\nC,C,A", ["A", "B", "C"], 3),
        ("town,2022,2023\nKöln,5,6\nBern,7,8", ["town", "2022", "2023"], 2),
        ("town,Jan 2024,Feb 2024\nKöln,5,6\nBern,7,8", ["town", "Jan 2024", "Feb 2024"], 2),
        ("0,1,2\n1.5,2.5,0.5\n3.5,1.5,2.5", ["0", "1", "2"], 2),
        ("id,1,2,3,label\n1,5,3,4,a\n2,4,4,1,b\n3,2,2,5,a", ["id", "1", "2", "3", "label"], 3),
        ("k,k,,K\n1,2,3,4", ["k", "k (2)", "column 3", "K"], 1),
        ('"body\nmass", y \n1,2', ["body mass", "y"], 1),
        (",,\n,a,b\n,1,2\n,3,4", ["a", "b"], 2),
        ("a,,b\n1,,2\n3,,4", ["a", "b"], 2),
        ("a,b,c\n1,,2\n3,,4", ["a", "b", "c"], 2),
        ("a,b\nFiat,1,2\nOpel,3,4", ["column 1", "a", "b"], 2),
        (
            ",Men,,Women,\ntown,n,age,n,age\nKöln,1,2,3,4\nBern,5,6,7,8",
            ["town", "Men n", "Men age", "Women n", "Women age"],
            2,
        ),
        ("name,note,y\nJo,,a\nAl,,b\nLi,late,a", ["name", "note", "y"], 3),
        ("a,b,c,d,e\n1,,,,\n,2,,,\n,,3,,\n,,,4,5", list("abcde"), 4),
        ("NA,EU,y\n1,2,a\n3,4,b", ["NA", "EU", "y"], 2),
        ("date,time,text\n2024-01-01,9:00,a\n2024-01-02,9:30,b", ["date", "time", "text"], 2),
        ("animal,size\ncat,small\ndog,large", ["animal", "size"], 2),
    ],
)
def test_names(text, names, n_rows):
    table = parse_table(text)
    assert (list(table.kinds), len(table)) == (names, n_rows)


def test_chosen_header():
    assert list(parse_table("a,b\nc,d\n1,2", header=2).kinds) == ["c", "d"]
    assert len(parse_table("a,b\nc,d\ne,f", header="none")) == 3
    with pytest.raises(InputError, match="Line 9 holds no names"):
        parse_table("a,b\n1,2", header=9)


def test_a_column_keeps_its_place_in_the_sheet():
    assert [column.field.sheet_column for column in parse_table(",a,,b\n,1,,2").columns] == [1, 3]


def test_short_rows_are_located():
    table = parse_table(f'{HEADER}"Bad\nEms",1,2,no\nWien,7\n{BODY}Ulm,3')
    assert (len(table), table.notes[0][:13]) == (7, "Lines 4 and 9")


def test_many_long_rows_are_refused():
    with pytest.raises(InputError, match="Lines 2 and 4 have more cells"):
        parse_table("name,n\nLi, Jo,1\nWu,2\nNg, Al,3\nYu,4\nMa,5")


def test_a_header_that_is_short_of_a_name_is_reported():
    assert "Line 1 has 3 names for 4" in parse_table("town,mass,buy\nKöln,1,5,yes\nBern,20,25,no").notes[0]
