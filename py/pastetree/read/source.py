"""The cells behind a table, kept for showing them and for reading them another way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from pastetree.arrays import Integers
from pastetree.progress import Work
from pastetree.read.cells.habits import Habits
from pastetree.read.grid import BLOCK, Grid, grid_of
from pastetree.table import Column, Field, Style, level_text


@dataclass(frozen=True, eq=False)
class Place:
    """Where one column's cells are, and what was noted in reading them."""

    grid: Grid
    position: int
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Written:
    """A `Source`."""

    places: Sequence[Place]  # One for each of the table's columns.
    habits: Habits
    shape_notes: tuple[str, ...]  # Those that are about no one column.

    def cells(self, position: int, rows: Integers) -> Sequence[str]:
        place = self.places[position]
        return place.grid.take(rows).texts(place.position)


def column_grid(texts: Mapping[int, str], column: Column | Place, lines: Integers) -> Work[Grid]:
    """A grid of one column: its cells, or its values written out, with some rows' texts replaced."""

    def cells(rows: slice) -> list[str]:
        if isinstance(column, Place):
            return column.grid.take(rows).texts(column.position)
        return [cell_text(column.field, value) for value in column.values[rows].tolist()]

    rows = (
        (line, [texts.get(row, cell)])
        for first in range(0, len(lines), BLOCK)
        for row, (line, cell) in enumerate(
            zip(lines[first : first + BLOCK].tolist(), cells(slice(first, first + BLOCK)), strict=True), first
        )
    )
    return (yield from grid_of(rows, int(np.max(lines, initial=1))))


def cell_text(field: Field, value: float) -> str:
    """A held value as text that reads back as it."""
    if field.kind == "category":
        return str(field.cell(value) or "")
    return "" if value != value else level_text(Style(clock=field.style.clock, made_from=field.kind), value)
