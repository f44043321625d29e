"""How far a tree is from the teacher's answers: the loss of a leaf, and the gain of a split, from histograms.

Every statistic is a whole number held in a float. Sums are then exact, so a histogram less one side's is the other's.
"""

from typing import Protocol

import numpy as np

from pastetree.arrays import Floats, Integers
from pastetree.learn.auto.bins import Bins
from pastetree.learn.auto.greedy import expected_costs
from pastetree.learn.auto.lesson import Lesson
from pastetree.learn.binned import totals_by_bin
from pastetree.learn.problem import Problem

_ENTROPY_AS_GINI = 0.6  # About how their gains compare, so that one price of a leaf serves both.


class Marks(Protocol):
    least_gain: float  # As a share of a leaf's price. A split that gains less seldom leads to one that pays.

    def sums(self, rows: Integers) -> Floats:
        """What `risk` needs to know of these rows."""

    def risk(self, sums: Floats) -> float:
        """The loss of the best leaf for the rows with these sums."""

    def histogram(self, rows: Integers) -> Floats:
        """Statistics x bins."""

    def merit(self, totals: Floats) -> Floats:
        """Weight times impurity, negated, but for a part that is the same for every split."""

    def impurity(self, whole: Floats, risk: float) -> float:
        """Weight times impurity of a node."""

    def leaning(self, totals: Floats, whole: Floats, line: Integers) -> Floats:
        """A number for each category, by which those of a line are put in order."""


class ClassMarks:
    """Splits are scored on each row's best answer, weighted by its lead over the next. Leaves pay expected costs."""

    least_gain = 0.25

    def __init__(self, lesson: Lesson, bins: Bins, problem: Problem, gini: bool) -> None:
        costs = expected_costs(problem, lesson.answers)
        regrets = (costs - costs.min(axis=1, keepdims=True)) * lesson.weights[:, None]
        self.unit = (float(regrets.sum(axis=0).min()) / len(regrets) or 1.0) / 4096
        regrets = np.minimum(np.rint(regrets / self.unit), 2.0**32)
        self._regrets, self._lead = regrets.T.copy(), np.partition(regrets, 1, axis=1)[:, 1].copy()
        self._cells = np.ascontiguousarray((bins.cells + regrets.argmin(axis=1) * len(bins)).T)
        self._size, self._gini = len(bins) * regrets.shape[1], gini

    def sums(self, rows: Integers) -> Floats:
        return _sums(self._regrets, rows)

    def risk(self, sums: Floats) -> float:
        return float(sums.min())

    def histogram(self, rows: Integers) -> Floats:
        totals = totals_by_bin(self._lead[rows], self._cells.take(rows, axis=0), self._size)
        return totals.reshape(len(self._regrets), -1)

    def merit(self, totals: Floats) -> Floats:
        weight = np.maximum(totals.sum(axis=0), 1)
        if self._gini:
            purity: Floats = (totals * totals).sum(axis=0) / weight - weight
            return purity
        certainty = (totals * np.log(np.maximum(totals, 1))).sum(axis=0) - weight * np.log(weight)
        # Rounding hides the last bit of the logarithm, which differs between platforms.
        rounded: Floats = np.rint(certainty * _ENTROPY_AS_GINI)
        return rounded

    def impurity(self, whole: Floats, risk: float) -> float:
        return -float(self.merit(whole)[0])

    def leaning(self, totals: Floats, whole: Floats, line: Integers) -> Floats:
        """How far a category's shares differ from the node's in the way that the line's most unusual category does."""
        weight = totals.sum(axis=0)
        apart: Floats = totals / np.maximum(weight, 1) - whole / whole.sum()
        if len(totals) > 2:
            unusual = np.lexsort((-(apart * apart).sum(axis=0) * weight, line))[line.searchsorted(line)]
            apart = (apart * apart[:, unusual]).sum(axis=0, keepdims=True)
        return apart[0, :]


class NumberMarks:
    """Squared error, of a standardised target. The statistics are the weight and the weighted sum."""

    least_gain = 0.5
    unit = 2.0**-28

    def __init__(self, lesson: Lesson, bins: Bins) -> None:
        weights, answers = np.maximum(np.rint(lesson.weights * 2**8), 1), np.rint(lesson.answers[:, 0] * 2**10)
        self._sums = np.array([weights, weights * answers, weights * answers**2])
        self._cells, self._size = np.ascontiguousarray(bins.cells.T), len(bins)

    def sums(self, rows: Integers) -> Floats:
        return _sums(self._sums, rows)

    def risk(self, sums: Floats) -> float:
        weight, total, squares = sums.tolist()
        return float(squares - total * total / weight)

    def histogram(self, rows: Integers) -> Floats:
        cells = self._cells.take(rows, axis=0)
        return np.array([totals_by_bin(amounts[rows], cells, self._size) for amounts in self._sums[:2]])

    def merit(self, totals: Floats) -> Floats:
        explained: Floats = totals[1] ** 2 / np.maximum(totals[0], 1)
        return explained

    def impurity(self, whole: Floats, risk: float) -> float:
        return risk

    def leaning(self, totals: Floats, whole: Floats, line: Integers) -> Floats:
        means: Floats = totals[1] / np.maximum(totals[0], 1)
        return means


def _sums(amounts: Floats, rows: Integers) -> Floats:
    return np.array([each[rows].sum() for each in amounts])
