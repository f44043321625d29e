"""The gain of every cut along a line of ordered items, from running sums. docs/cart.md derives the formulas.

A gain here is the fall in weight times impurity, in the node's own whole-number units.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pastetree.arrays import Flags, Floats, Integers, Values
from pastetree.learn.cart.amounts import Amounts, Totals
from pastetree.learn.cart.segments import Segments, last_of_run
from pastetree.learn.cart.sorting import stable_order

BARRED = -np.inf  # The gain of a cut that may not be made.


@dataclass(frozen=True)
class Rules:
    n_classes: int  # 0 for regression.
    entropy: bool
    min_leaf: int
    chance_penalty: float

    @property
    def by_class(self) -> bool:
        """Whether gains need each class's weight, and not just one sum."""
        return self.entropy or self.n_classes > 2

    def term(self, class_weight: Values) -> Floats:
        """What one class adds to a side's sum of terms."""
        weight = class_weight.astype(np.float64)
        term: Floats = weight * (np.log2(np.maximum(weight, 1)) if self.entropy else weight)
        return term

    def purity(self, terms: Floats, weight: Values) -> Floats:
        """Weight times impurity, negated, but for a part that is the same for every split."""
        purity: Floats = terms - self.term(weight) if self.entropy else terms / np.maximum(weight, 1)
        return purity


def signal_gain(left_signal: Integers, left_weight: Floats, mean: Floats, weight: Floats) -> Floats:
    """The fall in squared error, given the sums on the left and the node's mean and weight."""
    gain = left_signal.astype(np.float64)
    gain -= left_weight * mean
    gain *= gain
    gain *= weight / (left_weight * np.maximum(weight - left_weight, 1))
    return gain


class Scanner:
    """Scans lines that hold the same segments of the same items, each line in its own order.

    What depends only on the position along a line is worked out once, for all lines.
    """

    def __init__(self, rules: Rules, segments: Segments, amounts: Amounts, totals: Totals) -> None:
        self.rules, self.segments, self.amounts, self.totals = rules, segments, amounts, totals

    def gains(self, lines: Amounts, cuttable: Flags | None) -> Floats:
        """Lines x positions: the gain of cutting after each item. `cuttable` says where the next item differs."""
        left_count = self._place if lines.count is None else _running(lines.count, self._count_carried)
        left_weight = left_count if lines.weight is None else _running(lines.weight, self._weight_carried)
        gains = (
            self._class_gains(lines, left_weight) if lines.signal is None else self._signal_gains(lines, left_weight)
        )
        if self.rules.min_leaf > 1:
            roomy = (left_count >= self.rules.min_leaf) & (left_count <= self._most_on_left)
            cuttable = roomy if cuttable is None else roomy & cuttable
        if cuttable is not None:
            gains = np.where(cuttable, gains, BARRED)
        gains[:, self.segments.ends - 1] = BARRED
        return gains

    def best(self, gains: Floats) -> Floats:
        """Lines x segments: the highest gain."""
        # Floats that are not negative sort as their bits do, and whole numbers are compared four times as quickly.
        return self.segments.highest(gains.view(np.int64)).view(np.float64)

    @cached_property
    def purity(self) -> Floats:
        """Of each segment as a whole, where gains go by class."""
        return self.rules.purity(self._terms / self._term_scale, self.totals.weight)

    def _signal_gains(self, lines: Amounts, left_weight: Integers) -> Floats:
        assert lines.signal is not None
        left_signal = _running(lines.signal, self._signal_carried)
        return signal_gain(left_signal, left_weight.astype(np.float64), self._mean, self._weight)

    def _class_gains(self, lines: Amounts, left_weight: Integers) -> Floats:
        """Moving an item across changes only its own class's term, so many classes cost no more than few."""
        assert lines.label is not None
        by_class = stable_order([lines.label])
        steps = self._unit_steps if lines.mass is None else self._steps(lines.mass.ravel()[by_class])
        left, right = np.empty(by_class.shape, dtype=np.int64), np.empty(by_class.shape, dtype=np.int64)
        left.ravel()[by_class], right.ravel()[by_class] = steps
        before, through, unit, purity = self._class_constants
        left_weights = left_weight.astype(np.float64)
        gains = self.rules.purity(_running(left, before).astype(np.float64) * unit, left_weights)
        gains += self.rules.purity(_running(right, through).astype(np.float64) * unit, self._weight - left_weights)
        gains -= purity
        return np.abs(gains, out=gains)  # Rounding can take a gain of nothing below zero.

    def _steps(self, weight: Integers) -> tuple[Integers, Integers]:
        """How the terms on the left and on the right change as each item moves left, in order of class."""
        carried, run_weight, scale = self._run_constants
        left = weight.cumsum(axis=-1) - carried
        right = run_weight - left
        return (
            self._whole_term(left, scale) - self._whole_term(left - weight, scale),
            self._whole_term(right, scale) - self._whole_term(right + weight, scale),
        )

    def _whole_term(self, class_weight: Integers, scale: Floats) -> Integers:
        """As whole numbers the steps cancel exactly, whatever order the items come in."""
        return (self.rules.term(class_weight) * scale).astype(np.int64)

    @cached_property
    def _runs(self) -> tuple[Segments, Integers, Integers]:
        """In order of class, the runs of items of one class and segment, with each run's segment and weight."""
        assert self.amounts.label is not None
        order = self.amounts.label.argsort(kind="stable")
        owner = self.segments.owner[order]
        runs = Segments.ending_at(last_of_run(owner) | last_of_run(self.amounts.label[order]))
        mass = self.amounts.mass
        return runs, owner[runs.starts], runs.sizes.astype(np.int64) if mass is None else runs.total(mass[order])

    @cached_property
    def _run_constants(self) -> tuple[Integers, Integers, Floats]:
        runs, segment, weight = self._runs
        return runs.carried(weight), runs.spread(weight), runs.spread(self._term_scale[segment])

    @cached_property
    def _unit_steps(self) -> tuple[Integers, Integers]:
        return self._steps(np.ones(self.segments.length, dtype=np.int64))

    @cached_property
    def _term_scale(self) -> Floats:
        scale: Floats = np.ldexp(1.0, 61 - np.frexp(self.rules.term(self.totals.weight))[1])
        return scale

    @cached_property
    def _terms(self) -> Integers:
        _, segment, weight = self._runs
        terms = np.zeros(len(self.segments), dtype=np.int64)
        np.add.at(terms, segment, self._whole_term(weight, self._term_scale[segment]))
        return terms

    @cached_property
    def _class_constants(self) -> tuple[Integers, Integers, Floats, Floats]:
        spread, through = self.segments.spread, self._terms.cumsum()
        return spread(through - self._terms), spread(-through), spread(1 / self._term_scale), spread(self.purity)

    @cached_property
    def _place(self) -> Integers:
        return np.arange(1, self.segments.length + 1) - self.segments.spread(self.segments.starts)

    @cached_property
    def _most_on_left(self) -> Integers:
        return self.segments.spread(self.totals.count - self.rules.min_leaf)

    @cached_property
    def _count_carried(self) -> Integers:
        return self.segments.carried(self.totals.count)

    @cached_property
    def _weight_carried(self) -> Integers:
        return self.segments.carried(self.totals.weight)

    @cached_property
    def _signal_carried(self) -> Integers:
        assert self.totals.signal is not None
        return self.segments.carried(self.totals.signal)

    @cached_property
    def _weight(self) -> Floats:
        return self.segments.spread(self.totals.weight.astype(np.float64))

    @cached_property
    def _mean(self) -> Floats:
        assert self.totals.signal is not None
        return self.segments.spread(self.totals.signal / self.totals.weight)


def _running(amounts: Integers, carried: Integers) -> Integers:
    """The running sum within each segment."""
    running = amounts.cumsum(axis=-1)
    running -= carried
    return running
