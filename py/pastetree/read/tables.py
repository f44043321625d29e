"""From a file or pasted text to a table."""

import csv
import io
import os
from pathlib import Path

from pastetree.errors import InputError
from pastetree.progress import Progress, Work, finish
from pastetree.read.data import as_table
from pastetree.read.reading import Reading, reading_from
from pastetree.table import Table


def read_table(source: str | os.PathLike[str] | bytes, **choices: object) -> Table:
    """The table in a file, given its path or its bytes."""
    content = source if isinstance(source, bytes) else Path(source).read_bytes()
    return finish(read_source(content, reading_from(choices)))


def parse_table(text: str, **choices: object) -> Table:
    """The table in pasted text."""
    return finish(read_source(text, reading_from(choices)))


def read_source(source: bytes | str, reading: Reading) -> Work[Table]:
    yield Progress("Reading the table", 0)
    text = source.decode("utf-8-sig") if isinstance(source, bytes) else source
    separator = reading.separator or ("\t" if "\t" in text[:10_000] else ",")
    rows = [row for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator) if row]
    if len(rows) < 2 or len({len(row) for row in rows}) > 1:
        raise InputError("This is not a table.")
    columns: dict[str, object] = {}
    for name, *cells in zip(*rows, strict=True):
        try:
            columns[name] = [float(cell) if cell else None for cell in cells]
        except ValueError:
            columns[name] = [cell or None for cell in cells]
    return as_table(columns)
