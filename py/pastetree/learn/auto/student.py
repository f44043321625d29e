"""A tree that learns from the teacher's answers on rows mixed from the real ones.

These are the born-again trees of Breiman and Shang (1996), with rows mixed from neighbours as by Bucilă, Caruana and
Niculescu-Mizil (2006). Deep in the tree, where the table has a handful of rows left, there are still many to go by.
"""

from dataclasses import dataclass, replace

import numpy as np

from pastetree.arrays import Floats, Integers
from pastetree.learn.auto.greedy import CHANCE_PENALTY
from pastetree.learn.auto.space import squared_distances
from pastetree.learn.auto.teacher import Teacher, draw_rows, outputs_of
from pastetree.learn.cart.growth import grow
from pastetree.learn.problem import Problem
from pastetree.learn.sides import split_between
from pastetree.learn.tally import recount, tally
from pastetree.nodes import Node, build_tree
from pastetree.progress import Progress, Work, part
from pastetree.routing import branches, route
from pastetree.settings import Settings
from pastetree.tree import Tree

STAGE = "Learning from the teacher"
_NEIGHBOURS = 0.125  # The share of the landmarks, nearest first, that a row may take cells from.
_BLOCK = 512  # Rows between two pauses.
SCALE = 1


@dataclass(frozen=True, eq=False)
class Lesson:
    """The real rows and then the mixed ones, each with an answer."""

    rows: Problem  # For classes, the target is the best answer and the weight is its lead over the next.
    answers: Floats
    weights: Floats


def prepare_lesson(teacher: Teacher, n_mixed: int, random: np.random.Generator) -> Work[Lesson]:
    problem = teacher.problem
    sources = yield from part(_mix_rows(teacher, n_mixed, random), STAGE, 0, 0.2)
    answers = np.vstack([outputs_of(problem), (yield from part(teacher.answers(sources), STAGE, 0.2, 1))])
    weights = np.concatenate([problem.row_weights / problem.row_weights.mean(), np.ones(n_mixed)])
    columns = tuple(np.concatenate([values, values[own]]) for values, own in zip(problem.columns, sources.T, strict=True))
    rows = Problem(replace(problem.schema, costs=None), columns, answers[:, 0], np.arange(len(answers)), weights)
    if problem.schema.classes is not None:
        costs = _costs_of_answers(problem, answers)
        best, second = np.sort(costs, axis=1)[:, :2].T
        lead = np.maximum((second - best) / ((second - best).max() or 1), 2.0**-10)
        rows = replace(rows, target=costs.argmin(axis=1).astype(np.int32), weights=weights * lead)
    return Lesson(rows, answers, weights)


def study(lesson: Lesson, problem: Problem, settings: Settings) -> Work[tuple[Tree, Floats]]:
    """An unpruned tree with the problem's counts, and the mean loss that the lesson expects of each node as a leaf.

    A class is always the one that the real rows give. A number is the lesson's mean.
    """
    times_as_many = len(lesson.rows) / len(problem)
    # The limits count real rows. These rougher ones steer the search, and `_on_real_rows` enforces them.
    rough = replace(settings, min_leaf=max(1, round((settings.min_leaf or 0.5) * times_as_many)), min_split=None)
    (draft,) = yield from grow(lesson.rows, rough, chance_penalty=CHANCE_PENALTY * SCALE * times_as_many)
    tree = yield from _on_real_rows(draft, problem, settings)
    leaves = route(tree, lesson.rows.columns, len(lesson.rows))
    if problem.schema.classes is None:
        taught = tally(tree, lesson.rows, leaves)
        risk = taught.weight * taught.spread**2
        return replace(tree, value=taught.value, prediction=taught.prediction), risk / taught.weight[0]
    # Each row is shared out among the classes.
    n_classes, shares = lesson.answers.shape[1], lesson.answers * lesson.weights[:, None]
    shared = replace(lesson.rows, target=np.tile(np.arange(n_classes), len(shares)), weights=shares.ravel())
    taught = tally(tree, shared, np.repeat(leaves, n_classes))
    if REAL_CLASS is False:
        tree = replace(tree, value=taught.value, prediction=taught.prediction)
    costs = _costs_of_answers(problem, taught.value)[np.arange(len(tree)), tree.prediction.astype(np.intp)]
    return tree, costs * taught.weight / taught.weight[0]
REAL_CLASS = True


def _mix_rows(teacher: Teacher, count: int, random: np.random.Generator) -> Work[Integers]:
    """Rows x columns of real rows to take cells from: half from one row, and each of the rest from a neighbour of it."""
    problem, points = teacher.problem, teacher.space.points
    bases, which = np.unique(draw_rows(problem, count, random), return_inverse=True)
    others = np.unique(draw_rows(problem, 256, random))
    n_near = max(3, round(_NEIGHBOURS * len(others)))
    near = []
    for start in range(0, len(bases), _BLOCK):
        yield Progress(STAGE, start / len(bases))
        distances = squared_distances(points[bases[start : start + _BLOCK]], points[others])
        # Short whole numbers sort several times faster.
        steps = np.minimum(distances * 1024 + 0.5, 2**15 - 1).astype(np.int16)
        near.append(others[np.argsort(steps, axis=1, kind="stable")[:, :n_near]])
    choices = np.vstack(near)
    choices = np.hstack([choices, np.broadcast_to(bases[:, None], choices.shape)])
    picks = (random.random((count, len(problem.columns))) * choices.shape[1]).astype(np.intp)
    return choices[which[:, None], picks]


def _costs_of_answers(problem: Problem, probabilities: Floats) -> Floats:
    """Rows x classes: the expected cost of answering with each class."""
    if problem.schema.costs is None:
        return probabilities.sum(axis=1, keepdims=True) - probabilities
    expected = np.zeros(probabilities.shape)
    for chance, costs in zip(probabilities.T, problem.schema.costs, strict=True):
        expected += chance[:, None] * costs
    return expected


def _on_real_rows(draft: Tree, problem: Problem, settings: Settings) -> Work[Tree]:
    """Rewrites each split from the real rows that reach it. One that parts too few of them gives way to its larger side."""
    nodes = [Node()]
    waiting = [(nodes[0], 0, np.arange(len(problem)))]
    while waiting:
        yield Progress(STAGE, 1)
        node, drafted, rows = waiting.pop()
        split = draft.split(drafted)
        if split is None or len(rows) < (settings.min_split or 2):
            continue
        second = branches(split, problem.columns[split.column][rows]) == 1
        n_second, children = np.count_nonzero(second), draft.children(drafted)
        if min(n_second, len(rows) - n_second) < (settings.min_leaf or 1):
            waiting.append((node, children[int(2 * n_second > len(rows))], rows))
            continue
        node.split = split_between(problem, split.column, rows, second)
        taken = branches(node.split, problem.columns[split.column][rows])
        for branch in (0, 1):
            own = taken == branch
            node.children.append(len(nodes))
            nodes.append(Node())
            waiting.append((nodes[-1], children[int(second[own][0])], rows[own]))
    return recount(build_tree(problem.schema, nodes), problem)
