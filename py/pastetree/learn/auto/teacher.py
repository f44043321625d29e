"""The teacher: a forest and a smooth model, mixed in the share that does best on rows that they have not seen."""

from dataclasses import dataclass, replace

import numpy as np

from pastetree.arrays import Floats, Integers
from pastetree.learn.auto.greedy import CHANCE_PENALTY
from pastetree.learn.auto.smoother import Smoother, fit_smoother
from pastetree.learn.auto.space import Space, space_for
from pastetree.learn.cart.growth import grow
from pastetree.learn.problem import Problem
from pastetree.learn.scores import effective_rows
from pastetree.progress import Progress, Work, part
from pastetree.routing import mean_value, route
from pastetree.settings import Settings
from pastetree.tree import Tree

STAGE = "Training the teacher"
MOST_ROWS = 3000  # For the smoother, and for each tree of the forest.
_BLOCK = 1024  # Rows between two pauses.
MIN_LEAF = 2
POWER = 1


@dataclass(frozen=True)
class Effort:
    trees: int
    landmarks: int
    mixed_rows: int


@dataclass(frozen=True, eq=False)
class Teacher:
    """Its answers are rows x outputs: the probability of each class, or the one number."""

    problem: Problem
    forest: list[Tree]
    space: Space
    smoother: Smoother
    smooth_share: float
    held_out: Floats  # For each of the problem's rows, an answer that did not use that row.

    def answers(self, sources: Integers) -> Work[Floats]:
        """For rows that take each cell from the row named in `sources`, which is rows x columns."""
        columns = [values[sources[:, column]] for column, values in enumerate(self.problem.columns)]
        mixed = np.zeros((len(sources), self.held_out.shape[1]))
        for start in range(0, len(self.forest), 4):
            yield Progress(STAGE, 0.5 * start / len(self.forest))
            trees = self.forest[start : start + 4]
            mixed += mean_value(trees, columns, len(sources)) * ((1 - self.smooth_share) * len(trees) / len(self.forest))
        for start in range(0, len(sources), _BLOCK):
            yield Progress(STAGE, 0.5 + 0.5 * start / len(sources))
            block = slice(start, start + _BLOCK)
            mixed[block] += self.smooth_share * self.smoother.answers(self.space.of_mixed(sources[block]))
        known = outputs_of(self.problem)
        return np.clip(mixed, known.min(axis=0), known.max(axis=0))


def outputs_of(problem: Problem) -> Floats:
    """The table's own answers, in the form of the teacher's."""
    if problem.schema.classes is None:
        return problem.target[:, None]
    outputs: Floats = np.eye(len(problem.schema.classes))[problem.target]
    return outputs


def draw_rows(problem: Problem, count: int, random: np.random.Generator) -> Integers:
    """With replacement, each as often as its weight deserves."""
    ends = np.cumsum(problem.row_weights)
    return np.minimum(ends.searchsorted(random.random(count) * ends[-1], side="right"), len(problem) - 1)


def train_teacher(problem: Problem, effort: Effort, random: np.random.Generator) -> Work[Teacher]:
    """The rows must be in random order, and a numeric target of moderate size."""
    outputs, weights = outputs_of(problem), problem.row_weights / problem.row_weights.mean()
    forest, rough = yield from part(_grow_forest(problem, effort.trees, random), STAGE, 0, 0.6)
    space = space_for(problem, _importance(forest, len(problem.columns))**POWER)
    landmarks = np.argsort(random.random(len(problem)) / weights, kind="stable")[: effort.landmarks]
    first = slice(MOST_ROWS)
    work = fit_smoother(space.points[first], outputs[first], weights[first] / weights[first].mean(), space.points[landmarks])
    smoother, smooth = yield from part(work, STAGE, 0.6, 1)
    smooth = np.vstack([smooth, smoother.answers(space.points[MOST_ROWS:])])
    # Stacked regression (Breiman, 1996), for two models.
    apart = (smooth - rough) * weights[:, None]
    share = float(np.clip((apart * (outputs - rough)).sum() / ((apart * (smooth - rough)).sum() or 1), 0, 1))
    return Teacher(problem, forest, space, smoother, share, rough + share * (smooth - rough))


def _grow_forest(problem: Problem, n_trees: int, random: np.random.Generator) -> Work[tuple[list[Tree], Floats]]:
    """The trees, and each row's mean answer from those that did not see it."""
    count = min(round(effective_rows(problem.row_weights)), MOST_ROWS)
    samples = [np.bincount(draw_rows(problem, count, random), minlength=len(problem)) for _ in range(n_trees)]
    settings = Settings(features_per_split=(len(problem.columns) + 2) // 3, min_leaf=MIN_LEAF, max_depth=20, seed=int(random.integers(2**31)))
    # The weights have done their part in the draws.
    work = grow(replace(problem, weights=None), settings, samples, chance_penalty=CHANCE_PENALTY)
    forest = yield from part(work, STAGE, 0, 0.8)
    total, votes = np.zeros((len(problem), forest[0].value.shape[1])), np.zeros((len(problem), 1))
    for index, (tree, sample) in enumerate(zip(forest, samples, strict=True)):
        yield Progress(STAGE, 0.8 + 0.2 * index / n_trees)
        unseen = np.flatnonzero(sample == 0)
        total[unseen] += tree.value[route(tree, [values[unseen] for values in problem.columns], len(unseen))]
        votes[unseen] += 1
    return forest, np.where(votes > 0, total / np.maximum(votes, 1), forest[0].value[0])


def _importance(forest: list[Tree], n_columns: int) -> Floats:
    """The squared error that each column's splits remove."""
    importance = np.zeros(n_columns)
    for tree in forest:
        parent = tree.parent[1:]
        removed = tree.weight[1:] * ((tree.value[1:] - tree.value[parent]) ** 2).sum(axis=1)
        importance += np.bincount(tree.column[parent], removed, n_columns)
    return importance
