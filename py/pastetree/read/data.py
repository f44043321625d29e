"""From Python's data to a table."""

from typing import Any

import numpy as np

from pastetree.table import BLANK, Column, Field, Table


def as_table(data: Any) -> Table:
    if isinstance(data, Table):
        return data
    if isinstance(data, np.ndarray):
        data = {f"column {position}": values for position, values in enumerate(data.T)}
    return Table(tuple(_column(str(name), position, data[name]) for position, name in enumerate(data)))


def _column(name: str, position: int, given: Any) -> Column:
    cells = [None if cell != cell else cell for cell in given]
    if not any(isinstance(cell, str) for cell in cells):
        return Column(Field(name, "number", position=position, sheet_column=position), np.array(cells, dtype=float))
    levels = tuple(sorted({str(cell) for cell in cells if cell is not None}))
    code = {level: index for index, level in enumerate(levels)}
    codes = np.array([BLANK if cell is None else code[str(cell)] for cell in cells], dtype=np.int32)
    return Column(Field(name, "category", levels, position=position, sheet_column=position), codes)
