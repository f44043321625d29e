"""Each column's best split of one node."""

from dataclasses import dataclass

import numpy as np

from pastetree.arrays import Floats, Integers
from pastetree.learn.criteria import TIE_TOLERANCE, entropy, gini, variance
from pastetree.learn.problem import Problem
from pastetree.settings import Settings
from pastetree.table import blanks
from pastetree.tree import GroupSplit, Split, ThresholdSplit


@dataclass(frozen=True)
class Candidate:
    split: Split
    gain: float  # The node's impurity less the weighted mean of its two sides'.


def best_splits(problem: Problem, rows: Integers, settings: Settings) -> list[Candidate]:
    """Each column's best split, best first by the tie rule."""
    found = [c for column in range(len(problem.columns)) for c in _search(problem, rows, column, settings)[0]]
    ranked, tolerance = [], TIE_TOLERANCE * _sums(problem, rows, settings)[1]
    while found:
        best = max(c.gain for c in found)
        ranked.append(found.pop(next(i for i, c in enumerate(found) if c.gain >= best - tolerance)))
    return ranked


def threshold_gains(problem: Problem, rows: Integers, column: int, settings: Settings) -> tuple[Floats, Floats]:
    """Every allowed threshold of a column, ascending, and its gain."""
    return _search(problem, rows, column, settings)[1:]


def _sums(problem, rows, settings):
    y = problem.target[rows]
    w = np.ones(len(rows)) if problem.split_weights is None else problem.split_weights[rows]
    if problem.schema.classes is None:
        return np.c_[np.ones(len(y)), w, w * (y - y.mean())], variance(y, w)
    sums = np.c_[np.ones(len(y)), w, np.eye(len(problem.schema.classes))[y] * w[:, None]]
    return sums, float((entropy if settings.criterion == "entropy" else gini)(sums[:, 2:].sum(0)))


def _search(problem, rows, column, settings):
    sums, impurity = _sums(problem, rows, settings)
    x = problem.columns[column][rows]
    values, cell = np.unique(x, return_inverse=True)
    cells = np.zeros((len(values), sums.shape[1]))
    np.add.at(cells, cell, sums)
    total, blank, m = cells.sum(0), bool(blanks(x).any()), len(values)
    if x.dtype.kind == "f":
        orders = [np.arange(m)] + ([np.roll(np.arange(m), 1)] if blank else [])
    else:
        orders = [np.argsort(cells[:, k] / cells[:, 1], kind="stable") for k in range(2, cells.shape[1])]
    left = np.concatenate([cells[order].cumsum(0)[:-1] for order in orders])
    right = total - left
    if problem.schema.classes is None:
        gain = (left[:, 2] ** 2 / left[:, 1] + right[:, 2] ** 2 / right[:, 1] - total[2] ** 2 / total[1]) / total[1]
    else:
        f = entropy if settings.criterion == "entropy" else gini
        gain = impurity - (left[:, 1] * f(left[:, 2:]) + right[:, 1] * f(right[:, 2:])) / total[1]
    gain[np.minimum(left[:, 0], right[:, 0]) < (settings.min_leaf or 1)] = -np.inf
    if not np.isfinite(gain).any():
        return [], np.zeros(0), np.zeros(0)
    at = int(np.argmax(gain >= gain.max() - TIE_TOLERANCE * impurity))
    which, cut = divmod(at, m - 1)
    order, heavier = orders[which], int(right[at, 1] > left[at, 1])
    if x.dtype.kind == "f":
        low, high = float(values[order[cut]]), float(values[order[cut + 1]])
        middle = low / 2 + high / 2
        split = ThresholdSplit(column, middle if middle > low else high, 1 - which if blank else heavier, blank, (low, high))
        if middle != middle:
            split = ThresholdSplit(column, np.inf, 1, True)
        cuts = values[:-1] / 2 + values[1:] / 2
        ok = np.isfinite(gain[: m - 1] + cuts)
        return [Candidate(split, float(gain[at]))], cuts[ok], gain[: m - 1][ok]
    sides = [sorted(values[order[: cut + 1]].tolist()), sorted(values[order[cut + 1 :]].tolist())]
    otherwise = int(-1 in sides[1]) if blank else heavier
    groups = [tuple(c for c in side if c >= 0) for side in sides]
    if not groups[0] or (groups[1] and groups[1] < groups[0]):
        groups, otherwise = groups[::-1], 1 - otherwise
    return [Candidate(GroupSplit(column, tuple(groups), otherwise, blank), float(gain[at]))], np.zeros(0), np.zeros(0)
