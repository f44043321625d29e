"""Making an ordinary tree of the student's: splits, counts and classes from the table's own rows."""

from dataclasses import replace

import numpy as np

from pastetree.arrays import Floats, Integers
from pastetree.learn.auto.bins import Bins
from pastetree.learn.auto.greedy import expected_costs
from pastetree.learn.auto.lesson import Lesson
from pastetree.learn.auto.student import Plan
from pastetree.learn.problem import Problem
from pastetree.learn.sides import split_between
from pastetree.learn.tally import tally
from pastetree.nodes import Node, build_tree
from pastetree.progress import Progress, Work
from pastetree.routing import branches
from pastetree.settings import Settings
from pastetree.tree import Tree

STAGE = "Counting the rows"
_TEACHER_BIAS = 0.02  # The squared error of the teacher's mean over a leaf, as a share of its error on one row.
_AGREEING_ROWS = 5  # This many rows with the same number are believed, whatever the teacher says.


def on_real_rows(
    plan: Plan, bins: Bins, columns: list[int], problem: Problem, settings: Settings
) -> Work[tuple[Tree, list[Integers]]]:
    """The tree, and the lesson's rows in each of its nodes. `columns` are the problem's that the lesson has.

    Each split is written as CART would write it. One that parts too few rows gives way to its larger side.
    """
    nodes, leaves = [Node()], np.zeros(len(problem), dtype=np.intp)
    taught: list[Integers] = []
    waiting = [(plan, np.arange(len(problem)), np.arange(bins.cells.shape[1]))]
    while waiting:
        yield Progress(STAGE, len(taught) / (len(taught) + len(waiting)))
        plan, rows, examples = waiting.pop(0)
        node, target = nodes[len(taught)], problem.target[rows]
        if plan.question is None or len(rows) < (settings.min_split or 2) or target.min() == target.max():
            leaves[rows] = len(taught)
            taught.append(examples)
            continue
        column = columns[plan.question.column]
        values = problem.columns[column][rows]
        second = branches(bins.split(plan.question, examples), values) == 1
        n_second = int(np.count_nonzero(second))
        if min(n_second, len(rows) - n_second) < (settings.min_leaf or 1):
            waiting.insert(0, (plan.sides[2 * n_second > len(rows)], rows, examples))
            continue
        taught.append(examples)
        node.split = split_between(problem, column, rows, second)
        follows = plan.question.second[bins.cells[plan.question.column, examples]]
        is_swapped = bool(branches(node.split, values[:1])[0] != second[0])
        for side in (is_swapped, not is_swapped):
            node.children.append(len(nodes))
            nodes.append(Node())
            waiting.append((plan.sides[side], rows[second == side], examples[follows == side]))
    return tally(build_tree(problem.schema, nodes), problem, leaves), taught


def class_risks(tree: Tree, taught: list[Integers], lesson: Lesson, problem: Problem) -> Floats:
    """What each node adds to the loss that the teacher expects, if it answers as its real rows say."""
    costs = expected_costs(problem, lesson.answers) * (lesson.weights / len(lesson.weights))[:, None]
    return np.array([costs[rows, int(answer)].sum() for rows, answer in zip(taught, tree.prediction, strict=True)])


def steadied_means(
    tree: Tree, taught: list[Integers], lesson: Lesson, centre: float, scale: float, noise: float
) -> tuple[Tree, Floats]:
    """The tree with each mean drawn toward the teacher's, and each node's risk. `noise` is the teacher's squared error.

    The surer a node's own mean is, the less it moves (Fay and Herriot, 1979). The lesson is in standard units.
    """
    powers = (
        lesson.weights
        / len(lesson.weights)
        * np.array([np.ones(len(lesson.weights)), *lesson.answers.T, *lesson.answers.T**2])
    )
    weight, total, squares = np.array([powers[:, rows].sum(axis=1) for rows in taught]).T
    weight = np.maximum(weight, 1e-300)
    own, n_rows, variance = tree.prediction / scale - centre / scale, tree.rows, (tree.spread / scale) ** 2
    # A few rows say little of their own spread, so four more are imagined with the teacher's error.
    doubt = (n_rows * variance + 4 * noise) / (n_rows + 3.0) / n_rows
    pull = doubt / np.maximum(doubt + _TEACHER_BIAS * noise, 1e-300)
    pull[(variance == 0) & (n_rows >= _AGREEING_ROWS)] = pull[0] = 0
    shift = pull * (total / weight - own)
    answers = tree.prediction + shift * scale
    risk = squares - total**2 / weight + weight * (own + shift - total / weight) ** 2
    return replace(tree, value=answers[:, None], prediction=answers), np.maximum(risk, 0)
