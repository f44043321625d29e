"""The table as the grid shows it: a summary of each column, and any window of cells as they were written."""

from dataclasses import asdict

import numpy as np

from pastetree.arrays import Integers
from pastetree.bridge.document import Document, Json
from pastetree.bridge.shares import bar
from pastetree.bridge.workspace import Shelf, leaves_of, problem_of, table_of, tree_of
from pastetree.progress import Progress, Work
from pastetree.routing import reaches
from pastetree.table import Column, Table, blanks
from pastetree.tree import parse_path
from pastetree.wording import count_text, value_text

_BARS = 14
_MEASURED_ROWS = 30  # These decide how wide a column is.
_LONGEST_CELL = 10_000  # Characters sent to the grid.

_selections = Shelf[Integers]()


def table(document: Document) -> Work[Json]:
    found = yield from table_of(document)
    heads, sample = [], np.arange(min(len(found), _MEASURED_ROWS))
    for each in found.columns:
        blank = int(np.count_nonzero(blanks(each.values)))
        longest = max(map(len, _cells(found, each, sample)["texts"]), default=0)
        name, kind = each.field.name, each.field.kind
        heads.append({"name": name, "kind": kind, "blanks": blank, "bars": _bars(each), "characters": longest})
        if len(found) > 20_000:
            yield Progress("Reading the table", 1)
    return {"length": len(found), "columns": heads, "notes": found.notes, "assumed": asdict(found.assumed)}


def rows(document: Document, path: str | None, rows: list[int], columns: list[int]) -> Work[Json]:
    """The cells between two rows and two columns, among all rows or those that reach the node at `path`."""
    found = yield from table_of(document)
    selection = None if path is None else (yield from _selection(document, path))
    window = np.arange(rows[0], min(rows[1], len(found))) if selection is None else selection[slice(*rows)]
    return {
        "total": len(found if selection is None else selection),
        "rows": window.tolist(),
        "columns": [_cells(found, each, window) for each in found.columns[slice(*columns)]],
    }


def column(document: Document, position: int) -> Work[Json]:
    found = (yield from table_of(document)).columns[position]
    field, values = found.field, found.values[~blanks(found.values)]
    filled = f"{len(values):,} of {count_text(len(found.values), 'cell')} filled"
    if not len(values):
        return {"facts": f"{filled}.", "top": []}
    if field.kind != "category":
        ordered = np.sort(values)
        low, middle, high = (value_text(field, float(ordered[place])) for place in (0, len(ordered) // 2, -1))
        return {"facts": f"{filled}, from {low} to {high}. The middle value is {middle}.", "top": []}
    counts = np.bincount(values)
    commonest = np.argsort(-counts, kind="stable")[:_BARS].tolist()
    return {
        "facts": f"{filled}, with {count_text(int(np.count_nonzero(counts)), 'category', 'categories')}.",
        "top": [bar(field.levels[code], counts[code] / counts.max(), f"{counts[code]:,}") for code in commonest],
    }


def _selection(document: Document, path: str) -> Work[Integers]:
    def make() -> Work[Integers]:
        tree, problem = (yield from tree_of(document)), (yield from problem_of(document))
        return problem.table_rows[reaches(tree, tree.find(parse_path(path)), (yield from leaves_of(document)))]

    return _selections.get(f"{path} {document.view['member']} {document.tree_key}", make)


def _cells(table: Table, column: Column, window: Integers) -> Json:
    assert table.source is not None
    texts = [text.strip()[:_LONGEST_CELL] for text in table.source.cells(column.field.position, window)]
    is_blank = blanks(column.values[window]).tolist()
    return {"texts": texts, "unread": [blank and bool(text) for blank, text in zip(is_blank, texts, strict=True)]}


def _bars(column: Column) -> list[int]:
    """A histogram, or the counts of the commonest categories."""
    values = column.values[~blanks(column.values)]
    if not len(values):
        return []
    if column.field.kind == "category":
        counts = np.sort(np.bincount(values))[::-1][:_BARS]
    else:
        halves = values / 2  # The full range may overflow.
        span = np.ptp(halves) or 1
        counts = np.bincount(np.minimum((halves - halves.min()) / span * _BARS, _BARS - 1).astype(np.intp))
    bars: list[int] = counts.tolist()
    return bars
