"""Rows for prediction, read as the model's own columns were."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from pastetree.arrays import Values
from pastetree.read.data import as_table
from pastetree.table import BLANK, Field


@dataclass(frozen=True, eq=False)
class Matched:
    columns: tuple[Values, ...]  # One for each field.
    n_rows: int
    notes: tuple[str, ...]
    missing: tuple[str, ...]  # The needed columns that the rows lack.
    unseen: Mapping[str, tuple[str, ...]]  # By column, the categories that the model never saw.


def match(data: object, fields: Sequence[Field], needed: Collection[int] | None = None) -> Matched:
    table = as_table(data)
    by_name = {column.field.name: column for column in table.columns}
    columns: list[Values] = []
    for field in fields:
        given = by_name.get(field.name)
        if field.kind != "category":
            columns.append(given.values if given else np.full(len(table), np.nan))
            continue
        code: dict[object, int] = {level: index for index, level in enumerate(field.levels)}
        cells = given.cells() if given else [None] * len(table)
        columns.append(np.array([code.get(cell, BLANK) for cell in cells], dtype=np.int32))
    return Matched(tuple(columns), len(table), (), tuple(f.name for f in fields if f.name not in by_name), {})
