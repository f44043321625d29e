"""Changes made in the page's grid, applied to the table as it was read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from pastetree.arrays import Integers
from pastetree.errors import InputError
from pastetree.progress import finish
from pastetree.read.assembly import assembled, column_of
from pastetree.read.cells.columns import read_column
from pastetree.read.cells.habits import Habits
from pastetree.read.grid import column_grid, typed_cell
from pastetree.read.limits import check_extent
from pastetree.read.reading import Reading
from pastetree.read.shape.names import distinct_names, one_line, unnamed
from pastetree.read.source import Place, Written
from pastetree.table import BLANK, Assumed, Column, Field, Table

_DETAILS: dict[str, dict[str, type]] = {
    "set": {"row": int, "column": int, "text": str},
    "add-row": {},
    "delete-row": {"row": int},
    "add-column": {},
    "rename": {"column": int, "text": str},
}


@dataclass(frozen=True)
class Correction:
    """Rows and columns are counted from 0, in the table as the earlier corrections left it."""

    action: str
    row: int = 0
    column: int = 0
    text: str = ""


@dataclass
class _Changes:
    """What the corrections come to. A row is known by its place in the table as read; added rows count on."""

    rows: Integers
    n_ever: int  # How many rows there have been.
    names: list[str]
    texts: dict[int, dict[int, str]] = field(default_factory=dict)  # By column and row.


def corrections_from(listed: object) -> list[Correction]:
    """Corrections from JSON, which may have come in a link."""
    if not isinstance(listed, list | tuple) or not all(map(_is_correction, listed)):
        raise InputError("The saved changes to this table cannot be read. Paste the table again.")
    return [Correction(each["action"], **{key: each[key] for key in _DETAILS[each["action"]]}) for each in listed]


def _is_correction(given: object) -> bool:
    if not isinstance(given, Mapping) or str(given.get("action")) not in _DETAILS:
        return False
    return all(type(given.get(key)) is kind for key, kind in _DETAILS[given["action"]].items())


def blank_table(n_rows: int, n_columns: int) -> Table:
    """A table to type into."""
    columns = [_empty_column(unnamed(position), position, position, n_rows) for position in range(n_columns)]
    return assembled(columns, Written([_empty_place(n_rows)] * n_columns, Habits(), ()), Assumed("typed cells"))


def corrected(table: Table, corrections: Sequence[Correction], reading: Reading) -> Table:
    """A corrected column is decided again as a whole. `reading.kinds` goes by the names that the columns end with."""
    source = table.source
    assert isinstance(source, Written)
    changes = _changes(table, corrections)
    columns, places = list(table.columns), list(source.places)
    for position, name in enumerate(changes.names[len(columns) :], len(columns)):
        columns.append(_empty_column(name, position, columns[-1].field.sheet_column + 1, len(table)))
        places.append(_empty_place(len(table)))
    rows_changed = not len(changes.rows) == changes.n_ever == len(table)
    grids = {grid: grid.extended(changes.n_ever).take(changes.rows) for grid in {place.grid for place in places}}
    habits = source.habits.under(reading)
    for position, (name, column, place) in enumerate(zip(changes.names, columns, places, strict=True)):
        if rows_changed:
            column, place = _with_rows(column, changes), replace(place, grid=grids[place.grid])
        is_touched = position in changes.texts or name != column.field.name or not source.places[position:]
        if is_touched or (rows_changed and (place.notes or _has_lost_level(column))):
            place = _with_texts(place, changes.texts.get(position, {}), changes.rows)
            kind = reading.kinds.get(name, place.declared)
            parsed = finish(read_column(name, place.grid, place.position, kind, habits))
            column = column_of(name, parsed, position, column.field.sheet_column)
            place = replace(place, notes=parsed.notes)
        columns[position], places[position] = column, place
    return assembled(columns, replace(source, places=places), table.assumed)


def _changes(table: Table, corrections: Sequence[Correction]) -> _Changes:
    changes = _Changes(np.arange(len(table), dtype=np.int32), len(table), list(table.kinds))
    for each in corrections:
        if not (0 <= each.row < len(changes.rows) and 0 <= each.column < len(changes.names)):
            raise InputError("Read this way, the table lacks a row or column that was changed. Undo the last step.")
        if each.action == "set":
            changes.texts.setdefault(each.column, {})[int(changes.rows[each.row])] = each.text
        elif each.action == "add-row":
            changes.rows = np.append(changes.rows, np.int32(changes.n_ever))
            changes.n_ever += 1
        elif each.action == "delete-row":
            if len(changes.rows) == 1:
                raise InputError("A table needs at least one row.")
            changes.rows = np.delete(changes.rows, each.row)
        elif each.action == "add-column":
            changes.names = distinct_names([*changes.names, ""])
        else:
            _rename(changes.names, each.column, one_line(each.text))
        check_extent(len(changes.rows), len(changes.names), len(changes.rows) * len(changes.names))
    return changes


def _rename(names: list[str], position: int, name: str) -> None:
    if not name or name in names[:position] + names[position + 1 :]:
        raise InputError("A column needs a name that no other column has.")
    names[position] = name


def _empty_column(name: str, position: int, sheet_column: int, n_rows: int) -> Column:
    return Column(Field(name, "number", position=position, sheet_column=sheet_column), np.full(n_rows, np.nan))


def _empty_place(n_rows: int) -> Place:
    return Place(column_grid([b""] * n_rows), 0)


def _with_rows(column: Column, changes: _Changes) -> Column:
    blank = BLANK if column.field.kind == "category" else np.nan
    padded = np.pad(column.values, (0, changes.n_ever - len(column.values)), constant_values=blank)
    return Column(column.field, padded[changes.rows])


def _has_lost_level(column: Column) -> bool:
    levels = column.field.levels
    return bool(levels) and not np.bincount(column.values + 1, minlength=len(levels) + 1)[1:].all()


def _with_texts(place: Place, texts: Mapping[int, str], rows: Integers) -> Place:
    if not texts:
        return place
    grid, cells = place.grid, place.grid.written(place.position)
    for index in np.flatnonzero(np.isin(rows, list(texts))).tolist():
        cells[index] = typed_cell(texts[int(rows[index])], grid.quoted)
    return replace(place, grid=column_grid(cells, grid.line, grid.quoted), position=0)
