"""Bagging and random forests (Breiman, 1996 and 2001)."""

import numpy as np

from pastetree.fit import Fit
from pastetree.learn.cart.growth import grow
from pastetree.learn.problem import Problem
from pastetree.progress import Work
from pastetree.settings import Settings


def grow_forest(problem: Problem, settings: Settings) -> Work[Fit]:
    random, n = np.random.default_rng(settings.seed), len(problem)
    samples = [np.bincount(random.integers(n, size=n), minlength=n) for _ in range(settings.trees or 100)]
    trees = yield from grow(problem, settings, samples)
    return Fit(tuple(trees), settings)
