"""From a problem to a finished fit: the method, the pruning that was asked for, and the notes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from pastetree.arrays import Integers
from pastetree.errors import InputError
from pastetree.fit import Fit, Sizes
from pastetree.learn.advice import advise
from pastetree.learn.methods import METHODS
from pastetree.learn.parallel import run_jobs
from pastetree.learn.problem import Problem
from pastetree.learn.pruning import grow_and_size
from pastetree.learn.stopping import size_notes
from pastetree.progress import Work, part
from pastetree.settings import Settings
from pastetree.tree import Tree

# Finding a tie means searching the top node again, and larger tables only tie where a column is repeated.
_MOST_CELLS_FOR_TIES = 50_000


def train(problem: Problem, settings: Settings) -> Work[Fit]:
    """The fit that the user sees."""
    fit = yield from learn(problem, settings)
    return (yield from with_notes(fit, problem))


def learn(problem: Problem, settings: Settings) -> Work[Fit]:
    """As `train`, with only the learner's own notes: for folds and resamples."""
    method = METHODS[settings.method]
    if settings.prune in ("cv", "1se") and not method.sizes_itself:
        return grow_and_size(problem, settings, _grow_samples)
    return method(problem, settings)


def with_notes(fit: Fit, problem: Problem) -> Work[Fit]:
    """A learner's fit, with all that the user should know about the table and the tree."""
    found = yield from advise(problem, fit.settings)
    advice = sorted([*problem.advice, *found], key=lambda each: not each.warning)
    tie = yield from _tie_at_top(fit, problem)
    notes = [*(each.sentence for each in advice), *fit.notes, *size_notes(fit, problem), *tie]
    return replace(fit, notes=tuple(dict.fromkeys(notes)), advice=tuple(advice))


def size_curve(problem: Problem, settings: Settings) -> Work[Sizes]:
    """The validated score of each pruned form of the method's tree. The tree itself is the chosen one."""
    if settings.method == "forest":
        raise InputError("A forest is not pruned, so it has no sizes to choose from.")
    if settings.method == "auto":
        from pastetree.learn.auto import search

        return (yield from search.size_curve(problem, settings))
    fit = yield from grow_and_size(problem, settings, _grow_samples)
    assert fit.sizes is not None
    return fit.sizes if settings.prune in ("cv", "1se") else replace(fit.sizes, chosen=len(fit.sizes.leaves) - 1)


def grow_cart(problem: Problem, settings: Settings) -> Work[Fit]:
    from pastetree.learn.cart.growth import grow

    trees = yield from grow(problem, settings)
    return Fit(tuple(trees), settings)


def _tie_at_top(fit: Fit, problem: Problem) -> Work[list[str]]:
    from pastetree.learn.working import top_tie

    if len(fit.trees) > 1 or len(fit.trees[0]) == 1 or len(problem) * len(problem.columns) > _MOST_CELLS_FOR_TIES:
        return []
    return (yield from part(top_tie(fit, problem), "Looking for ties", 0, 1))


def _grow_samples(problem: Problem, settings: Settings, samples: Sequence[Integers | None]) -> Work[list[Tree]]:
    """The method's tree for each sample of rows, before any pruning by cross-validation."""
    if settings.method == "cart" and settings.n_jobs == 1:  # The engine grows many small trees faster together.
        from pastetree.learn.cart.growth import grow

        return (yield from grow(problem, settings, samples))
    jobs = [partial(_grow_sample, problem, settings, sample, index) for index, sample in enumerate(samples)]
    return (yield from run_jobs(jobs, "Growing", settings.n_jobs))


def _grow_sample(problem: Problem, settings: Settings, sample: Integers | None, index: int) -> Work[Tree]:
    if settings.method == "cart":
        from pastetree.learn.cart.growth import grow

        return (yield from grow(problem, settings, [sample], first_tree=index))[0]
    unsized = replace(settings, prune="none" if settings.prune else None, n_jobs=1)
    rows = problem if sample is None else problem.subset(np.flatnonzero(sample))
    return (yield from METHODS[settings.method](rows, unsized)).trees[0]
