"""The trees among the teacher's models: a random forest, and one pruned tree for tables that follow sharp rules."""

from dataclasses import dataclass, replace

import numpy as np

from pastetree.arrays import Flags, Floats, Integers
from pastetree.learn.auto.greedy import CHANCE_PENALTY, greedy_curve
from pastetree.learn.auto.sample import draw_rows
from pastetree.learn.cart.growth import grow
from pastetree.learn.problem import Problem
from pastetree.learn.scores import effective_rows
from pastetree.progress import Progress, Work, part
from pastetree.routing import mean_value
from pastetree.settings import Settings
from pastetree.tree import Tree

STAGE = "Growing a forest"
_MOST_ROWS, _MOST_CELLS = 5000, 80_000  # For each tree of the forest.
_MOST_LEAVES = 64  # Of the pruned tree.


@dataclass(frozen=True, eq=False)
class Voters:
    trees: list[Tree]
    held_out: Floats  # Rows x outputs: an answer for each of the problem's rows from trees that did not see it.

    def gains(self) -> tuple[Integers, Floats, Floats]:
        """For every split its column, its threshold, and the squared error that it removes from the mean tree."""
        parts = []
        for tree in self.trees:
            parent, is_split = tree.parent[1:], tree.n_children > 0
            removed = tree.weight[1:] * ((tree.value[1:] - tree.value[parent]) ** 2).sum(axis=1)
            gain = np.bincount(parent, removed, len(tree)) / (tree.weight[0] * len(self.trees))
            parts.append((tree.column[is_split], tree.threshold[is_split], gain[is_split]))
        column, threshold, gain = map(np.concatenate, zip(*parts, strict=True))
        return column, threshold, gain

    def importance(self) -> Floats:
        column, _, gain = self.gains()
        return np.bincount(column, gain, len(self.trees[0].schema.inputs)).astype(np.float64)


def grow_forest(problem: Problem, n_trees: int, random: np.random.Generator) -> Work[Voters]:
    n_columns = len(problem.columns)
    count = min(round(effective_rows(problem.row_weights)), _MOST_ROWS, max(300, _MOST_CELLS // n_columns))
    samples = [np.bincount(draw_rows(problem, count, random), minlength=len(problem)) for _ in range(n_trees)]
    seed = int(random.random() * 2**31)
    settings = Settings(features_per_split=(n_columns + 2) // 3, min_leaf=2, max_depth=20, seed=seed)
    # The weights have done their part in the draws.
    work = grow(replace(problem, weights=None), settings, samples, chance_penalty=CHANCE_PENALTY)
    trees = yield from part(work, STAGE, 0, 0.8)
    held_out = yield from part(_held_out(problem, trees, [sample == 0 for sample in samples]), STAGE, 0.8, 1)
    return Voters(trees, held_out)


def grow_pruned_tree(problem: Problem, seed: int) -> Work[Voters]:
    curve = yield from greedy_curve(problem, Settings(max_leaves=_MOST_LEAVES, seed=seed))
    best = curve.best()
    trees = [trial[int(trial.within(curve.subtrees.leaves)[best])] for trial, _ in curve.trials]
    unseen = [~rows for _, rows in curve.trials]
    # A large table has only some of its folds tested. Its rows are too many for a tree of this size to learn by heart.
    untested = np.ones(len(problem), dtype=bool) & ~np.any(unseen, axis=0)
    work = _held_out(problem, [*trees, curve.subtrees[best]], [*unseen, untested])
    return Voters([curve.subtrees[best]], (yield from part(work, STAGE, 1, 1)))


def _held_out(problem: Problem, trees: list[Tree], unseen: list[Flags]) -> Work[Floats]:
    """A row that every tree has seen is given the mean of all rows."""
    total, votes = np.zeros((len(problem), trees[0].value.shape[1])), np.zeros((len(problem), 1))
    for index, (tree, flags) in enumerate(zip(trees, unseen, strict=True)):
        yield Progress(STAGE, index / len(trees))
        rows = np.flatnonzero(flags)
        total[rows] += mean_value([tree], [values[rows] for values in problem.columns], len(rows))
        votes[rows] += 1
    return np.where(votes > 0, total / np.maximum(votes, 1), trees[0].value[0])
