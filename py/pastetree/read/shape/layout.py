"""The names and the records of a sheet, with a sentence for every row that is left out."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from pastetree.arrays import Flags, Integers
from pastetree.errors import InputError
from pastetree.progress import Work
from pastetree.read.cells.columns import habits_of
from pastetree.read.cells.habits import Habits
from pastetree.read.grid import EMPTY, NOT_A_TABLE, Grid, Sheet
from pastetree.read.reading import NO_HEADER, Reading
from pastetree.read.shape import body as rules
from pastetree.read.shape.header import find_header
from pastetree.read.shape.names import has_gaps, is_subheader, is_types, name_key, one_line, two_tiers
from pastetree.read.shape.profile import Line, Profile, count_filled, line_at, profile_of
from pastetree.read.shape.remarks import rows_left_out, wrong_length
from pastetree.read.shape.totals import find_totals
from pastetree.table import Field

MOST_OVERLONG = 0.2  # If more of the rows than this have too many cells, the separator or the header is wrong.


@dataclass(frozen=True, eq=False)
class Layout:
    names: Sequence[str]  # One for each position, as written: some may be empty or alike.
    body: Grid
    header: int | None  # Its line, or NO_HEADER, or None where the dialect has no such line.
    habits: Habits
    notes: Sequence[str]


class Records:
    """The rows that are still taken for records, and why the others are not."""

    def __init__(self, grid: Grid, n_filled: Integers, notes: Sequence[str] = ()) -> None:
        self.grid, self.notes = grid, list(notes)
        self.is_lone: Flags = n_filled == 1
        self.after_gap: Flags = np.concatenate([[False], n_filled[:-1] == 0])

    def drop(self, rows: Collection[int] | Integers, why: str = "") -> None:
        if not len(rows):
            return
        if why:
            self.notes.append(rows_left_out(self.grid, np.asarray(rows), why))
        kept = np.ones(len(self.grid), dtype=bool)
        kept[np.asarray(rows)] = False
        self.grid, self.is_lone, self.after_gap = self.grid.take(kept), self.is_lone[kept], self.after_gap[kept]

    def drop_overlong(self, width: int, is_strict: bool) -> None:
        rows = rules.overlong(self.grid, width)
        if not len(rows):
            return
        fault = wrong_length(self.grid, rows, width)
        if is_strict or len(rows) > max(1, MOST_OVERLONG * len(self.grid)) or len(rows) == len(self.grid):
            raise InputError(f"{fault}. Put quotes around any cell that holds the separator, or choose another one.")
        self.notes.append(f"{fault}, and {'were' if len(rows) > 1 else 'was'} left out.")
        self.drop(rows)

    def note_short(self, width: int) -> None:
        rows = np.flatnonzero(self.grid.n_cells < width)
        if len(rows):
            is_end = len(rows) == 1 and rows[0] == len(self.grid) - 1
            doubt = "The table may have been cut off there." if is_end else "Check that no cell has slipped left."
            self.notes.append(f"{wrong_length(self.grid, rows, width)}, so the last were read as blank. {doubt}")


def lay_out(sheet: Sheet, reading: Reading, fields: Sequence[Field] | None = None) -> Work[Layout]:
    """`fields` are a model's inputs, where these are rows for it to predict."""
    wanted = None if fields is None else [field.name for field in fields]
    grid = sheet.grid
    n_filled = yield from count_filled(grid)
    if not n_filled.any():
        raise InputError(EMPTY)
    profile = yield from profile_of(grid, n_filled)
    sample = [[line.cell(position) for line in profile.usual] for position in profile.used]
    habits = habits_of(sample, reading, sheet.assumed.separator)
    if sheet.names is not None:
        return Layout(sheet.names, grid, None, habits, sheet.notes)
    header, first = _header(sheet, profile, n_filled, reading, wanted)
    notes = list(sheet.notes)
    names, top, first = _names(grid, profile, n_filled, header, first, reading, notes)
    if (titles := np.flatnonzero(n_filled[:top])).size:
        notes.insert(len(sheet.notes), rows_left_out(grid, titles, "as text above the table"))
    stop = int(np.flatnonzero(n_filled)[-1]) + 1
    if first >= stop:
        raise InputError(_no_rows(grid, top))
    records = Records(grid.take(slice(first, stop)), n_filled[first:stop], notes)
    _drop_empty(records, n_filled[first:stop], is_one_column=len(names) == 1 and wanted is not None)
    if not reading.keep_rows:
        yield from _drop_non_records(records, profile, header, habits)
    if not len(records.grid):
        raise InputError(_no_rows(grid, top))
    records.drop_overlong(len(names), is_strict=wanted is not None)
    records.note_short(max(position + 1 for position, name in enumerate(names) if name or position in profile.used))
    return Layout(names, records.grid, int(grid.line[header.row]) if header else NO_HEADER, habits, records.notes)


def _no_rows(grid: Grid, header_row: int) -> str:
    if grid.n_cells[header_row] == 1:
        return NOT_A_TABLE
    return (
        f"There are no rows under line {grid.line[header_row]}, which was read as the names of the columns. "
        "Copy the whole table, with its rows."
    )


def _header(
    sheet: Sheet, profile: Profile, n_filled: Integers, reading: Reading, wanted: Collection[str] | None
) -> tuple[Line | None, int]:
    grid = sheet.grid
    if reading.header == NO_HEADER:
        return None, 0
    if reading.header is not None:
        row = int(np.searchsorted(grid.line, reading.header))
        if row == len(grid) or grid.line[row] != reading.header or not n_filled[row]:
            raise InputError(f"Line {reading.header} holds no names. Give the line of the header, counted from 1.")
        return line_at(grid, row), row + 1
    if sheet.has_header:
        return line_at(grid, 0), 1
    header, first = find_header(grid, profile, n_filled)
    if wanted is None:
        return header, first
    keys = {name_key(name) for name in wanted}
    candidates = [*([header] if header else []), *profile.head]
    named = max(candidates, key=lambda line: len(keys.intersection(map(name_key, line.cells))))
    if not keys.isdisjoint(map(name_key, named.cells)):
        return named, named.row + 1
    # Words that name none of the model's columns are a record, unless they stand over numbers.
    is_record = header is not None and not profile.fit(header)[1]
    return (None, first - 1) if is_record else (header, first)


def _names(
    grid: Grid,
    profile: Profile,
    n_filled: Integers,
    header: Line | None,
    first: int,
    reading: Reading,
    notes: list[str],
) -> tuple[list[str], int, int]:
    """A name for each position, the first row of the header, and the first row after it and its units."""
    if header is None:
        if reading.header is None:
            notes.append(f"Line {grid.line[first]} looks like data, so the columns were named by their numbers.")
        return [""] * profile.width, first, first
    header = _over_row_names(grid, profile, header, notes)
    names, top = list(header.cells), header.row
    if top and n_filled[top - 1] and has_gaps(profile, names):
        upper = line_at(grid, top - 1)
        if len(upper.cells) == len(names) and (len(upper.filled) > 1 or not upper.cells[0]) and not upper.has_measure:
            names = two_tiers(upper.cells, names)
            top -= names != list(header.cells)
    in_report = bool(n_filled[:top].any())
    while first < min(len(grid), header.row + 4) and not reading.keep_rows:
        line = line_at(grid, first)
        if not line.filled or not is_subheader(profile, line, in_report):
            break
        if not is_types(line.cells) and any(line.cell(position) for position in _unnamed(profile, names)):
            names = two_tiers(names, line.cells)
        else:
            notes.append(rows_left_out(grid, np.array([first]), "as units or labels under the names"))
        first += 1
    return [*map(one_line, names), *[""] * (profile.width - len(names))], top, first


def _unnamed(profile: Profile, names: Sequence[str]) -> list[int]:
    return [position for position in profile.used[1:] if position >= len(names) or not names[position]]


def _over_row_names(grid: Grid, profile: Profile, header: Line, notes: list[str]) -> Line:
    """R writes no name over its row names, and a paste may have lost the tab that it began with."""
    if len(header.cells) > max(profile.used):
        return header
    fault = f"Line {grid.line[header.row]} has {len(header.cells)} names for {max(profile.used) + 1} columns"
    labels = profile.others(0, header)
    if len(header.cells) == max(profile.used) and len(set(labels)) == len(labels):
        notes.append(f"{fault}, so the first column was taken for the names of the rows.")
        return header.shifted()
    notes.append(f"{fault}. If a cell holds the separator, put quotes around it.")
    return header


def _drop_empty(records: Records, n_filled: Integers, is_one_column: bool) -> None:
    """An empty line is no row. A row of empty cells is one, and so is an empty cell in a lone column to predict."""
    if is_one_column:
        return
    empty = np.flatnonzero(n_filled == 0)
    of_cells = empty[records.grid.n_cells[empty] > 1]
    if len(of_cells):
        records.notes.append(rows_left_out(records.grid, of_cells, "as empty"))
    records.drop(empty)


def _drop_non_records(records: Records, profile: Profile, header: Line | None, habits: Habits) -> Work[None]:
    stop = rules.second_table(records.grid, profile, records.after_gap, header)
    records.drop(np.arange(stop, len(records.grid)), "as another table, under a gap and with other names")
    stop = rules.footer_start(records.grid, profile, records.after_gap)
    records.drop(np.arange(stop, len(records.grid)), "as text below the table")
    repeats = rules.repeated_headers(records.grid, header.cells) if header else []
    if header and not profile.fit(header)[1] and not _is_only_in_copies(profile, header):
        repeats = []
    sections = list(rules.headings(records.grid, profile, records.is_lone, repeats))
    repeats = (np.array(repeats, dtype=np.intp) - np.searchsorted(sections, repeats)).tolist()
    records.drop(sections, "as a heading or remark within the table")
    records.drop(repeats, "as a repeat of the header")
    labels = rules.first_cells(records.grid, profile)
    if dots := rules.ellipses(records.grid, labels):
        records.drop(dots, "as dots that stand for rows which were not printed. Only the printed rows were read")
        labels = rules.first_cells(records.grid, profile)
    if not len(records.grid):
        return
    totals = yield from find_totals(records.grid, profile, labels, habits)
    for row in totals.doubtful:
        line = records.grid.line[row]
        records.notes.append(f"Line {line} is called a total but does not add up, so it was kept as a row.")
    records.drop(totals.certain, "as a total or average of other rows")


def _is_only_in_copies(profile: Profile, header: Line) -> bool:
    """Among words, a row like the header is a record if those words occur in other rows too."""
    others = [line for line in profile.usual if line.cells != header.cells]
    return not any(line.cell(position) == name for line in others for position, name in enumerate(header.cells) if name)
