"""A sheet of an .xlsx, .xls or .ods workbook."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from datetime import timedelta
from typing import IO, TYPE_CHECKING

from pastetree.errors import InputError
from pastetree.progress import Progress, Work
from pastetree.read.grid import STAGE, Row, Sheet, grid_of
from pastetree.read.limits import MEGABYTE, check_bytes, check_extent
from pastetree.table import Assumed
from pastetree.wording import list_text

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

MOST_UNPACKED = 1500 * MEGABYTE
MOST_PACKING = 200  # Real sheets shrink some ten times.
DAMAGED = "This workbook cannot be opened. It may be cut off, damaged or locked with a password. Save it again."

_CELL_PLACE = re.compile(rb"""\br\s*=\s*["']([A-Za-z]*)(\d+)""")
_ODS_PART = re.compile(rb"<table:table[ >]|<table:table-row[^>]*|<table:(?:covered-)?table-cell[^>]*")


def read_workbook(content: bytes, chosen: str | None) -> Work[Sheet]:
    if content.startswith(b"PK"):
        yield from _check_archive(content)
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheet = _choose(book, chosen)
    except CalamineError:
        raise InputError(DAMAGED) from None
    except BaseException as error:
        if type(error).__name__ != "PanicException":  # The reader's own faults, on a damaged file, cannot be imported.
            raise
        raise InputError(DAMAGED) from None
    if sheet.start is None:
        raise InputError(f"The sheet “{sheet.name}” is empty. Choose another sheet or file.")
    grid = yield from grid_of(_rows(sheet), sheet.start[0] + sheet.height)
    names = tuple(book.sheet_names)
    others = list_text([f"“{name}”" for name in names if name != sheet.name], limit=5)
    notes = (f"The sheet “{sheet.name}” was read. The workbook also has {others}.",) if others and not chosen else ()
    return Sheet(grid, Assumed("workbook", sheet=sheet.name, sheets=names), notes)


def _choose(book: "CalamineWorkbook", chosen: str | None) -> "CalamineSheet":
    """The sheet of that name or number. Unasked, the first that is not a few notes beside a much larger one."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    names = book.sheet_names
    if chosen is not None:
        aliases = {str(number): name for number, name in enumerate(names, 1)} | {name.lower(): name for name in names}
        if chosen not in names and chosen.lower() not in aliases:
            listed = list_text([f"“{name}”" for name in names], limit=12)
            raise InputError(f"The workbook has no sheet called “{chosen}”. It has {listed}.")
        return book.get_sheet_by_name(chosen if chosen in names else aliases[chosen.lower()])
    best = None
    for each in book.sheets_metadata:
        if each.typ == SheetTypeEnum.WorkSheet and each.visible == SheetVisibleEnum.Visible:
            sheet = book.get_sheet_by_name(each.name)
            if best is None or _size(sheet) > 2 * _size(best):
                best = sheet
            if _size(best) > 200:
                break
    if best is None:
        raise InputError("The workbook shows no sheet of cells. Choose a sheet by name, or another file.")
    return best


def _size(sheet: "CalamineSheet") -> int:
    return max(sheet.height - 1, 0) * max(sheet.width - 1, 0)


def _rows(sheet: "CalamineSheet") -> Iterator[Row]:
    """The rows from A1 on. A cell that is merged with those below it is repeated in them."""
    _, left = sheet.start or (0, 0)
    merged = {(first, column): last for (first, column), (last, _) in sheet.merged_cell_ranges or () if last > first}
    merging_rows = {first for first, _ in merged}
    hanging: dict[int, tuple[str, int]] = {}
    for index, values in enumerate(sheet.iter_rows()):
        cells = [""] * (left + sheet.width - len(values)) + [_text(value) for value in values]
        hanging = {column: (text, last) for column, (text, last) in hanging.items() if last >= index}
        for column, (text, _) in hanging.items():
            cells[column] = text
        if index in merging_rows:
            hanging |= {at: (cell, merged[index, at]) for at, cell in enumerate(cells) if (index, at) in merged}
        yield index + 1, cells


def _text(value: object) -> str:
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        # A fourth decimal keeps 1.234 from being read as thousands beside cells of text that have decimal commas.
        return text + "0" if text[-4:-3] == "." else text
    if isinstance(value, timedelta):
        return f"{value.total_seconds() / 3600:.15g} h"
    return str(value).upper() if isinstance(value, bool) else str(value)


def _check_archive(content: bytes) -> Work[None]:
    """The reader makes room for every cell up to the farthest one, so sizes are checked before it is called."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        members = archive.infolist()
        if not any(member.filename.lower() in ("xl/workbook.xml", "content.xml") for member in members):
            raise InputError(
                "This is an archive or document, not an .xlsx or .ods workbook. Save the table as .xlsx or CSV."
            )
        unpacked = sum(member.file_size for member in members)
        check_bytes(
            unpacked, min(MOST_UNPACKED, 50 * MEGABYTE + MOST_PACKING * len(content)), "Unpacked, this workbook"
        )
        for member in members:
            with archive.open(member) as file:
                yield from (_check_ods if member.filename == "content.xml" else _check_xlsx)(_pieces(file))
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        NotImplementedError,
        RuntimeError,
        UnicodeError,
        OSError,
    ) as error:
        raise InputError(DAMAGED) from error


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    """The XML in pieces that end between tags."""
    carried = b""
    while piece := file.read(MEGABYTE // 4):
        whole, opening, rest = (carried + piece).rpartition(b"<")
        carried = (opening + rest)[:10_000]
        yield whole
    yield carried


def _check_xlsx(pieces: Iterator[bytes]) -> Work[None]:
    n_rows = n_columns = 0
    for piece in pieces:
        if places := _CELL_PLACE.findall(piece):
            letters, digits = (
                max(set(each), key=lambda text: (len(text), text.upper())) for each in zip(*places, strict=True)
            )
            column = sum((letter - ord("@")) * 26**power for power, letter in enumerate(letters.upper()[::-1][:5]))
            n_rows, n_columns = max(n_rows, int(digits[:12])), max(n_columns, column)
            check_extent(n_rows, 0, n_rows * n_columns)
        yield Progress(STAGE, 0)


def _check_ods(pieces: Iterator[bytes]) -> Work[None]:
    """Rows and cells say how often they repeat. Only those with a value count: every sheet ends in empty ones."""
    n_rows = n_columns = row = column = 0
    for piece in pieces:
        for tag in _ODS_PART.findall(piece):
            repeats = re.search(rb"""-repeated\s*=\s*["'](\d{1,12})""", tag)
            count = int(repeats[1]) if repeats else 1
            if tag.startswith(b"<table:table-row"):
                row, column = row + count, 0
            elif b"-cell" not in tag[:30]:
                row = 0
            else:
                column += count
                if b"office:value-type" in tag:
                    n_rows, n_columns = max(n_rows, row), max(n_columns, column)
        check_extent(n_rows, n_columns, n_rows * n_columns)
        yield Progress(STAGE, 0)
