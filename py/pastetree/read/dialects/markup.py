"""Tables in HTML: a page's source, or the "workbooks" that many sites export."""

from collections.abc import Iterator
from html.parser import HTMLParser

from pastetree.errors import InputError
from pastetree.progress import Work
from pastetree.read.dialects.lines import Text
from pastetree.read.grid import Row, Sheet, grid_of
from pastetree.read.limits import MOST_COLUMNS, check_extent
from pastetree.table import Assumed

_HIDDEN = ("script", "style", "caption")


class _Tables(HTMLParser):
    """Gathers the rows of the first table. A cell that spans rows is repeated down them."""

    def __init__(self) -> None:
        super().__init__()
        self.finished: list[list[str]] = []
        self.n_tables = self._depth = 0
        self._row: list[str] | None = None
        self._cell: list[str] | None = None
        self._spans = (1, 1)  # The open cell's columns and rows.
        self._hanging: dict[int, tuple[str, int]] = {}  # By position, a cell from above and the rows it has left.
        self._is_hidden = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._is_hidden |= tag in _HIDDEN
        if tag == "table":
            self._depth += 1
            self.n_tables += self._depth == 1
        elif self._depth != 1 or self.n_tables > 1 or tag in ("br", "p", "div"):
            self.handle_data(" ")
        elif tag == "tr":
            self._end_row()
        elif tag in ("td", "th"):
            self._end_cell()
            self._row, self._cell = self._row or [], []
            self._spans = _span(dict(attrs).get("colspan")), _span(dict(attrs).get("rowspan"))

    def handle_endtag(self, tag: str) -> None:
        self._is_hidden &= tag not in _HIDDEN
        if tag in ("tr", "table") and self._depth == 1:
            self._end_row()
        self._depth -= tag == "table" and self._depth > 0

    def handle_data(self, data: str) -> None:
        if self._cell is not None and not self._is_hidden:
            self._cell.append(data)

    @property
    def is_open(self) -> bool:
        return self._depth > 0

    def _end_cell(self) -> None:
        if self._row is None or self._cell is None:
            return
        self._take_hanging(self._row)
        text, (n_columns, n_rows) = " ".join("".join(self._cell).split()), self._spans
        for cell in [text] + [""] * (n_columns - 1):
            if n_rows > 1:
                self._hanging[len(self._row)] = (cell, n_rows - 1)
            self._row.append(cell)
        check_extent(0, len(self._row), 0)
        self._cell = None

    def _take_hanging(self, row: list[str]) -> None:
        while len(row) in self._hanging:
            text, n_rows = self._hanging.pop(len(row))
            if n_rows > 1:
                self._hanging[len(row)] = (text, n_rows - 1)
            row.append(text)

    def _end_row(self) -> None:
        self._end_cell()
        if self._row is not None:
            self._take_hanging(self._row)
            self.finished.append(self._row)
        self._row = None


def _span(written: str | None) -> int:
    return min(max(int(written), 1), MOST_COLUMNS) if written and written.isdecimal() and len(written) < 9 else 1


def read_html(text: Text) -> Work[Sheet]:
    """Its lines are counted as the rows of the table are."""
    tables = _Tables()
    grid = yield from grid_of(_rows(text, tables), text.data.count(b"<tr") or 1)
    if not len(grid):
        raise InputError("This is a web page or XML with no table in it. Copy the cells from the page as it is shown.")
    notes = [f"The page has {tables.n_tables} tables, of which the first was read."] * (tables.n_tables > 1)
    notes += ["The table has no end, so it may have been cut off."] * tables.is_open
    return Sheet(grid, Assumed("HTML"), (*text.notes, *notes))


def _rows(text: Text, tables: _Tables) -> Iterator[Row]:
    source, count = text.data.decode(errors="replace"), 0
    for start in range(0, len(source), 2**14):
        tables.feed(source[start : start + 2**14])
        yield from enumerate(tables.finished, count + 1)
        count += len(tables.finished)
        tables.finished.clear()
