"""The lesson's cells as a few bins a column, so that a node's splits can all be scored from one histogram."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pastetree.arrays import Flags, Floats, Integers, Values
from pastetree.learn.auto.lesson import Lesson
from pastetree.learn.auto.teacher import Teacher
from pastetree.progress import Progress, Work
from pastetree.routing import branches
from pastetree.table import BLANK, blanks
from pastetree.tree import GroupSplit, Split, ThresholdSplit

_EVEN_CUTS, _FOREST_CUTS = 24, 40


@dataclass(frozen=True, eq=False)
class Question:
    column: int
    second: Flags  # For each bin of every column: whether it takes the second branch.


@dataclass(frozen=True, eq=False)
class Bins:
    """Bins are numbered one column after another, and each column starts with one for blanks.

    A line is a column's bins in an order to cut. Numbers with blanks have two, with the blanks at either end.
    """

    values: list[Values]  # For each column, the lowest number or the code in each of its bins.
    cells: Integers  # Columns x rows.
    order: Integers  # The bins of every line. Lines of categories come last, and each node sorts them for itself.
    line_starts: Integers
    n_category_bins: int

    def __len__(self) -> int:
        return len(self.column)

    @cached_property
    def column(self) -> Integers:
        """Of each bin."""
        return np.repeat(np.arange(len(self.values)), [len(values) for values in self.values])

    @cached_property
    def line(self) -> Integers:
        """Of each place in `order`."""
        return np.repeat(np.arange(len(self.line_starts)), np.diff(self.line_starts, append=len(self.order)))

    def cut(self, order: Integers, place: int) -> Question:
        """The question that sends the bins after this place in its line to the second branch."""
        second = np.zeros(len(self), dtype=bool)
        second[order[place + 1 : self.line.searchsorted(self.line[place], side="right")]] = True
        return Question(int(self.column[order[place]]), second)

    def question(self, split: Split) -> Question:
        second = np.zeros(len(self), dtype=bool)
        second[self.column == split.column] = branches(split, self.values[split.column]) == 1
        return Question(split.column, second)

    def split(self, question: Question, rows: Integers) -> Split:
        """Blanks and categories that none of these rows has follow the larger branch."""
        own, values = self.column == question.column, self.values[question.column]
        second, sizes = question.second[own], np.bincount(self.cells[question.column, rows], minlength=len(self))[own]
        otherwise = int(second[0] if sizes[0] else 2 * sizes[second].sum() > len(rows))
        if values.dtype.kind == "f":
            return ThresholdSplit(question.column, float(values[1:][second[1:]].min(initial=np.inf)), otherwise)
        sides = (values[(values != BLANK) & (sizes > 0) & side] for side in (~second, second))
        return GroupSplit(question.column, tuple(tuple(side.tolist()) for side in sides), otherwise)


def bins_for(lesson: Lesson, teacher: Teacher) -> Work[Bins]:
    split_column, threshold, gain = teacher.forest.gains()
    pruned_column, pruned_threshold, _ = teacher.pruned.gains()
    paired = [split for pair in teacher.pairs for split in pair if isinstance(split, ThresholdSplit)]
    all_values, cells, number_lines, category_lines, start = [], [], [], [], 0
    for column, values in enumerate(lesson.columns):
        yield Progress("Sorting the examples", column / len(lesson.columns))
        real = values[: lesson.n_real]
        if values.dtype.kind == "f":
            sharp = [*pruned_threshold[pruned_column == column], *(s.threshold for s in paired if s.column == column)]
            own = split_column == column
            lowest, blank = _lowest_numbers(real[~blanks(real)], threshold[own], gain[own], sharp), np.nan
        else:
            lowest, blank = np.unique(real[real != BLANK]), BLANK
        all_values.append(np.concatenate([[blank], lowest]))
        cells.append(start + np.where(blanks(values), 0, lowest.searchsorted(values, side="right")))
        line = start + np.arange(len(lowest) + 1)
        if values.dtype.kind != "f":
            category_lines.append(line)
        else:
            number_lines += [line, np.roll(line, -1)] if blanks(real).any() else [line]
        start += len(line)
    lines = number_lines + category_lines
    line_starts = np.cumsum([0, *map(len, lines[:-1])]).astype(np.intp)
    return Bins(
        all_values, np.array(cells, dtype=np.intp), np.concatenate(lines), line_starts, sum(map(len, category_lines))
    )


def _lowest_numbers(numbers: Floats, thresholds: Floats, gains: Floats, sharp: Sequence[float]) -> Floats:
    """Some cuts are evenly spaced. More go where the forest gained most, and one to each of the sharp thresholds."""
    ordered = np.sort(numbers)
    if len(distinct := np.unique(ordered)) <= _EVEN_CUTS + _FOREST_CUTS:
        return distinct
    order = np.argsort(thresholds, kind="stable")
    gained = np.cumsum(gains[order])
    steps = (np.arange(_FOREST_CUTS) + 0.5) / _FOREST_CUTS
    popular = thresholds[order[gained.searchsorted(steps * gained[-1])]] if len(order) else []
    places = np.concatenate(
        [ordered.searchsorted([*popular, *sharp]), np.arange(_EVEN_CUTS) * len(ordered) // _EVEN_CUTS]
    )
    return np.unique(ordered[places[places < len(ordered)]])
