"""Workbooks written by openpyxl, and the same converted by LibreOffice."""

import io
import subprocess
import zipfile
from datetime import datetime

import openpyxl
import pytest

from pastetree import InputError, read_table

COLUMNS = {
    "day": [datetime(2024, 3, 1), datetime(2024, 3, 2), None],
    "price": [1.234, None, -7.0],
    "zip": ["00501", "02134", "10001"],
    "paid": ["yes", "no", "yes"],
}
ROWS = [list(COLUMNS), *zip(*COLUMNS.values(), strict=True)]


def workbook(change=lambda sheet: None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    change(sheet)
    book.save(content := io.BytesIO())
    return content.getvalue()


def test_a_table_under_a_title_and_beside_an_empty_column():
    rows = [["Orders in March"], [], *([None, *row] for row in ROWS)]
    assert read_table(workbook(Orders=rows)).to_dict() == COLUMNS


@pytest.mark.second_tier
@pytest.mark.parametrize("ending", ["xls", "ods"])
def test_other_formats(ending, tmp_path):
    (tmp_path / "t.xlsx").write_bytes(workbook(Orders=ROWS))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", ending, "t.xlsx"], cwd=tmp_path, check=True)
    assert read_table(tmp_path / f"t.{ending}").to_dict() == COLUMNS


def test_the_sheet_is_guessed_named_and_can_be_chosen():
    content = workbook(About=[["Read me"], ["first"]], Orders=ROWS)
    table = read_table(content)
    assert table.to_dict() == COLUMNS
    assert any("“Orders” was read" in note and "“About”" in note for note in table.notes)
    assert "day" not in read_table(content, sheet="about").kinds
    with pytest.raises(InputError, match="It has “About” and “Orders”"):
        read_table(content, sheet="Sales")


def test_a_merged_cell_stands_for_each_of_its_rows():
    rows = [["region", "sales"], ["north", 1], [None, 2], ["south", 3]]
    table = read_table(workbook(lambda sheet: sheet.merge_cells("A2:A3"), Sales=rows))
    assert table.to_dict()["region"] == ["north", "north", "south"]


def test_a_cut_off_workbook():
    with pytest.raises(InputError, match="cut off"):
        read_table(workbook(Orders=ROWS)[:-200])


def test_one_far_cell_is_refused_before_room_is_made_for_it():
    with pytest.raises(InputError, match="more than 50,000,000 cells"):
        read_table(workbook(lambda sheet: sheet.cell(1_000_000, 16_000, "x"), Orders=ROWS))


def test_a_workbook_that_unpacks_to_far_more():
    content = io.BytesIO(workbook(Orders=ROWS))
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", b" " * 100_000_000)
    with pytest.raises(InputError, match="Unpacked, this workbook is larger"):
        read_table(content.getvalue())
