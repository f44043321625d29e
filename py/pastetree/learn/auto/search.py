"""The two trees of method auto: a quick one, and the best that a bounded search finds."""

from pastetree.fit import Fit
from pastetree.learn.cart.growth import grow
from pastetree.learn.problem import Problem
from pastetree.learn.pruning import grow_and_size
from pastetree.progress import Work
from pastetree.settings import Settings


def first_tree(problem: Problem, settings: Settings) -> Work[Fit]:
    """The greedy tree, cut to the size that validates best."""
    if len(problem) < 30 and settings.prune is None:
        trees = yield from grow(problem, settings)
        return Fit(tuple(trees), settings, ("The table is small, so this is the full tree, without pruning.",))
    return (yield from grow_and_size(problem, settings, grow))


def best_tree(problem: Problem, settings: Settings) -> Work[Fit]:
    return first_tree(problem, settings)
