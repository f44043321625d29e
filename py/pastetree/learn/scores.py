"""How wrong predictions are, and how sure we can be of that."""

import numpy as np

from pastetree.arrays import Floats, Integers
from pastetree.learn.problem import Problem


def losses(problem: Problem, predicted: Floats, rows: Integers | slice = slice(None)) -> Floats:
    """For each row its mistake's cost, or its squared error in units of `problem.target_scale`."""
    actual = problem.target[rows]
    loss: Floats
    if problem.schema.classes is None:
        loss = (actual / problem.target_scale - predicted / problem.target_scale) ** 2
    elif problem.schema.costs is None:
        loss = (actual != predicted).astype(np.float64)
    else:
        loss = np.array(problem.schema.costs)[actual, predicted.astype(np.intp)]
    return loss


def score_of_loss(problem: Problem, mean_loss: Floats) -> Floats:
    """Accuracy or R². Where mistakes differ, the share that is avoided of the cost of always being most wrong."""
    if problem.schema.classes is None:
        scaled = problem.target / problem.target_scale
        centred = scaled - scaled[0]  # So that equal values have no variance at all.
        worst = mean(problem, (centred - mean(problem, centred)) ** 2)
    elif problem.schema.costs is None:
        worst = 1.0
    else:
        worst = mean(problem, np.max(problem.schema.costs, axis=1)[problem.target])
    return 1 - mean_loss / worst if worst else np.where(mean_loss > 0, 0.0, 1.0)


def mean(problem: Problem, values: Floats) -> float:
    """The weighted mean of a value for each row."""
    return float(np.average(values, weights=problem.weights))


def effective_rows(problem: Problem) -> float:
    """How many unweighted rows would give as steady a mean (Kish, 1965)."""
    weights = problem.row_weights / problem.row_weights.max()
    return float(weights.sum() ** 2 / (weights @ weights))


def standard_error(problem: Problem, mean_value: Floats, mean_square: Floats) -> Floats:
    """Of a weighted mean over the problem's rows."""
    return np.sqrt(np.maximum(mean_square - mean_value**2, 0) / effective_rows(problem))
