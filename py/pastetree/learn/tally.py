"""Filling a tree's counts and predictions from the rows that reach each node."""

from dataclasses import replace

import numpy as np

from pastetree.arrays import Floats, Integers, Values
from pastetree.learn.problem import Problem
from pastetree.routing import route
from pastetree.tree import Tree


def recount(tree: Tree, problem: Problem) -> Tree:
    """The same splits, with counts and values from the problem's rows."""
    return tally(tree, problem, route(tree, problem.columns, len(problem)))


def tally(tree: Tree, problem: Problem, leaves: Integers) -> Tree:
    """As `recount`, given each row's leaf. A node that no row reaches predicts as its parent does."""
    schema = problem.schema
    weights = np.ones(len(problem)) if problem.weights is None else problem.weights
    width = 1 if schema.classes is None else len(schema.classes)
    cells = leaves if schema.classes is None else leaves * width + problem.target
    counts = _sum_up(tree, np.bincount(cells, minlength=len(tree) * width).reshape(-1, width))
    class_weight = _sum_up(tree, np.bincount(cells, weights, minlength=len(tree) * width).reshape(-1, width))
    weight = class_weight.sum(axis=1)
    if schema.classes is None:
        mean, spread = _moments(tree, problem.target, weights, leaves, weight)
        value = mean[:, None]
    else:
        value, spread = class_weight / np.where(weight > 0, weight, 1)[:, None], np.full(len(tree), np.nan)
    for node in np.flatnonzero(weight[1:] == 0) + 1:
        value[node] = value[tree.parent[node]]
    return replace(
        tree, schema=schema, counts=counts, weight=weight, value=value, prediction=schema.decide(value), spread=spread
    )


def _sum_up(tree: Tree, totals: Values) -> Values:
    """Adds the leaves' totals into their ancestors, in place."""
    for level in tree.levels[:0:-1]:
        np.add.at(totals, tree.parent[level], totals[level].copy())
    return totals


def _moments(tree: Tree, target: Floats, weights: Floats, leaves: Integers, weight: Floats) -> tuple[Floats, Floats]:
    """Each node's mean and standard deviation, at any scale or offset, and exact for a leaf of equal values."""
    scale = np.ldexp(1.0, np.frexp(np.abs(target).max())[1] - 1)  # A power of two, so dividing loses nothing.
    scaled = target / scale
    divisor = np.where(weight > 0, weight, 1)
    mean = np.zeros(len(tree))
    mean[leaves] = scaled
    mean += np.bincount(leaves, weights * (scaled - mean[leaves]), minlength=len(tree)) / divisor
    squares = np.bincount(leaves, weights * (scaled - mean[leaves]) ** 2, minlength=len(tree))
    for level in tree.levels[:0:-1]:
        parents = tree.parent[level]
        np.add.at(mean, parents, mean[level] * (weight[level] / divisor[parents]))
        np.add.at(squares, parents, squares[level] + weight[level] * (mean[level] - mean[parents]) ** 2)
    return mean * scale, np.sqrt(squares / divisor) * scale
