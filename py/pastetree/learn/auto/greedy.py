"""The greedy tree, with the best subtree of each size and their validated scores."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pastetree.arrays import Floats, Integers
from pastetree.learn.auto.curves import Curve, measure, training_rows
from pastetree.learn.auto.subtrees import Subtrees, best_subtrees
from pastetree.learn.cart.growth import grow
from pastetree.learn.problem import Problem
from pastetree.progress import Progress, Work, part
from pastetree.settings import Settings
from pastetree.tree import Tree

STAGE = "Growing the tree"
# A split of categories loses from its gain all that their number would gain by chance.
CHANCE_PENALTY = 1.0


def greedy_curve(problem: Problem, settings: Settings) -> Work[Curve]:
    """`settings.max_leaves` must be given."""
    kept = yield from part(training_rows(problem, settings.seed), STAGE, 0, 0)
    work = greedy_subtrees(problem, settings, [None, *(rows.astype(np.int8) for rows in kept)])
    whole, *trials = yield from part(work, STAGE, 0, 0.9)
    return (yield from part(measure(whole, problem, list(zip(trials, kept, strict=True))), STAGE, 0.9, 1))


def greedy_subtrees(problem: Problem, settings: Settings, samples: Sequence[Integers | None]) -> Work[list[Subtrees]]:
    assert settings.max_leaves is not None
    every_column = replace(settings, features_per_split=None)
    found = []
    for tree in (yield from grow(problem, every_column, samples, chance_penalty=CHANCE_PENALTY)):
        yield Progress(STAGE, 1)
        found.append(best_subtrees(tree, training_risk(tree, problem), settings.max_leaves))
    return found


def training_risk(tree: Tree, problem: Problem) -> Floats:
    """What each node, as a leaf, adds to the mean loss of the rows that it was grown on."""
    if problem.schema.classes is None:
        per_row = (tree.spread / problem.target_scale) ** 2
    else:
        per_row = expected_costs(problem, tree.value).min(axis=1)
    risk: Floats = per_row * (tree.weight / tree.weight[0])
    return risk


def expected_costs(problem: Problem, shares: Floats) -> Floats:
    """Rows x classes: the cost of answering with each class, given the share or chance of each."""
    if problem.schema.costs is None:
        mistaken: Floats = shares.sum(axis=1, keepdims=True) - shares
        return mistaken
    expected = np.zeros(shares.shape)
    for share, costs in zip(shares.T, problem.schema.costs, strict=True):  # BLAS would add in an order of its own.
        expected += share[:, None] * costs
    return expected
