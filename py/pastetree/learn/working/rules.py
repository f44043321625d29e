"""What the working needs of a method, and the working of the methods that split in two."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pastetree.arrays import Flags, Floats
from pastetree.learn.cart.candidates import best_splits, threshold_gains
from pastetree.learn.criteria import TIE_TOLERANCE
from pastetree.learn.places import Place
from pastetree.learn.problem import Problem
from pastetree.learn.working.arithmetic import MOST_TERMS, Measure, Parts, number, share_out
from pastetree.learn.working.sheet import Step
from pastetree.questions import question_text
from pastetree.table import blanks
from pastetree.tree import Split
from pastetree.wording import count_text

SAME_VALUE = "All rows here have the same value."
_LONGEST_NAME = 80


@dataclass(frozen=True)
class Entry:
    """A column's place in the ranking."""

    column: int
    figures: tuple[float, ...] = ()  # One for each heading, and the last is the score. Empty if it has no split.
    objection: str = ""  # Why the method may not choose it.


class Rule(ABC):
    """One method's way of choosing, at one node."""

    measure: Measure
    criterion: str
    wording: str  # How it chooses.
    headings: tuple[str, ...]
    best_is = "the highest gain"
    tie_goes_to = "the column that comes first in the table"
    lower_is_better = False
    curve_name = "Gain"

    def __init__(self, place: Place) -> None:
        self.place = place
        self.problem = place.problem
        self.unit_note = ""  # Says so where the sums are not in the target's own unit.

    @abstractmethod
    def ranking(self) -> list[Entry]:
        """Every column, best first and with ties in the order that settles them."""

    @abstractmethod
    def best_split(self, column: int) -> Split:
        """Of a column that has figures."""

    def figures(self, split: Split) -> tuple[float, ...]:
        """Those of a split that the method did not propose."""
        return self.gain_figures(self.whole.impurity - self.parts(split).impurity)

    def curve(self, column: int) -> tuple[Floats, Floats]:
        """Each allowed threshold of a column, and its score."""
        return np.zeros(0), np.zeros(0)

    @property
    def tolerance(self) -> float:
        return TIE_TOLERANCE * self.whole.impurity

    @property
    def impurity(self) -> float | None:
        return self.whole.impurity

    @property
    def weights(self) -> Floats:
        """Of each row of the problem."""
        problem = self.problem
        return problem.row_weights if problem.split_weights is None else problem.split_weights

    @cached_property
    def whole(self) -> Parts:
        return self.parts(None)

    def parts(self, split: Split | None, among: Flags | slice = slice(None)) -> Parts:
        rows = self.place.rows[among]
        taken = np.zeros(len(rows), dtype=np.intp) if split is None else self.place.branches(split)[among]
        return share_out(self.measure, taken, self.problem.target[rows], self.weights[rows])

    def names(self, split: Split, parts: Parts) -> list[str]:
        """Those of the branches that are written out."""
        field = self.place.field(split.column)
        return [clipped(question_text(field, split, branch)) for branch in parts.branches[:MOST_TERMS].tolist()]

    def node_steps(self) -> list[Step]:
        return self.whole.steps(["node"])

    def split_steps(self, split: Split, figures: tuple[float, ...]) -> list[Step]:
        parts = self.parts(split)
        gain = Step("Gain", f"{number(self.whole.impurity)} − {number(parts.impurity)}", number(figures[-1]))
        return [*parts.steps(self.names(split, parts)), parts.after_step(), gain]

    def gain_figures(self, gain: float) -> tuple[float, ...]:
        """The impurity after a split and its gain, without the rounding noise of either where it is 0."""
        after = self.whole.impurity - gain
        return (after if after > self.tolerance else 0.0), (gain if gain > self.tolerance else 0.0)

    def are_tied(self, one: Entry, other: Entry) -> bool:
        return abs(one.figures[-1] - other.figures[-1]) <= self.tolerance

    def has_one_value(self, column: int) -> bool:
        values = self.problem.columns[column][self.place.rows]
        return bool((values == values[0]).all() or blanks(values).all())


class Binary(Rule):
    """CART's rule, which is also the yardstick for auto, optimal and forests."""

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        by_class: Measure = "Entropy" if place.settings.criterion == "entropy" else "Gini"
        self.measure = "Variance" if place.problem.schema.classes is None else by_class
        self.criterion, formula = _FORMULAS[self.measure]
        if self.measure == "Gini" and len(place.problem.schema.classes or ()) == 2:
            formula += " Some courses write p(1 − p) for two classes, which is half of this and picks the same split."
        self.wording = (
            f"{formula} The gain of a split is the node's figure less the average of its two sides, weighted by "
            "rows. The highest gain wins."
        )
        self.headings = (f"{self.measure} after", "Gain")
        if self.measure == "Variance":
            unit, self.unit_note = _unit(self.problem)
            self.problem = replace(self.problem, target=self.problem.target / unit)

    @cached_property
    def _candidates(self) -> dict[int, tuple[Split, float]]:
        found = best_splits(self.problem, self.place.rows, self.place.settings)
        return {candidate.split.column: (candidate.split, candidate.gain) for candidate in found}

    def ranking(self) -> list[Entry]:
        too_few = f"No split leaves {count_text(self.place.settings.min_leaf or 1, 'row')} on each side."
        return [Entry(column, self.gain_figures(gain)) for column, (_, gain) in self._candidates.items()] + [
            Entry(column, objection=SAME_VALUE if self.has_one_value(column) else too_few)
            for column in range(len(self.problem.columns))
            if column not in self._candidates
        ]

    def best_split(self, column: int) -> Split:
        return self._candidates[column][0]

    def curve(self, column: int) -> tuple[Floats, Floats]:
        return threshold_gains(self.problem, self.place.rows, column, self.place.settings)


def _unit(problem: Problem) -> tuple[float, str]:
    """What a numeric target is divided by, so that its squares can be read and do not overflow."""
    target = problem.schema.target
    if target.kind == "date" and target.style.clock != "time":
        return 86_400, f"In the sums, “{target.name}” is counted in days since 1970."
    power = round(math.log10(problem.target_scale))
    if abs(power) < 100:
        return 1, ""
    power = max(-300, min(power, 300))
    return 10.0**power, f"In the sums, “{target.name}” is in units of 1e{power}."


def clipped(text: str) -> str:
    return text if len(text) <= _LONGEST_NAME else text[: _LONGEST_NAME - 1].rstrip(", ") + "…"


ENTROPY_FORMULA = "Entropy is −Σ p log₂ p over the shares p of the classes, in bits."
_FORMULAS = {
    "Gini": ("Gini impurity", "Gini impurity is 1 − Σ p² over the shares p of the classes."),
    "Entropy": ("Entropy", ENTROPY_FORMULA),
    "Variance": ("Variance", "Variance is Σ (y − mean)² / n, with n and not n − 1."),
}
