"""Sending rows down a tree: the one rule behind predictions, pictures and counts."""

from collections.abc import Sequence

import numpy as np

from pastetree.arrays import Flags, Floats, Integers, Values
from pastetree.table import BLANK
from pastetree.tree import LEAF, Split, ThresholdSplit, Tree


def branches(split: Split, values: Values) -> Integers:
    """The branch that each of a column's values takes."""
    if isinstance(split, ThresholdSplit):
        return np.where(np.isnan(values), split.otherwise, values >= split.threshold)
    highest = max(int(values.max(initial=BLANK)), *(max(group, default=BLANK) for group in split.groups))
    branch_of_code = np.full(highest + 2, split.otherwise)  # The spare last item serves BLANK, which is -1.
    for branch, group in enumerate(split.groups):
        branch_of_code[list(group)] = branch
    taken: Integers = branch_of_code[values]
    return taken


def route(tree: Tree, columns: Sequence[Values], n_rows: int) -> Integers:
    """The leaf that each row reaches. `columns` has one array for each of the schema's inputs."""
    leaves = np.zeros(n_rows, dtype=np.intp)
    waiting = [(0, np.arange(n_rows))]
    while waiting:
        node, rows = waiting.pop()
        split = tree.split(node)
        if split is None or not len(rows):
            leaves[rows] = node
            continue
        taken = branches(split, columns[split.column][rows])
        waiting.extend((child, rows[taken == branch]) for branch, child in enumerate(tree.children(node)))
    return leaves


def reaches(tree: Tree, node: int, leaves: Integers) -> Flags:
    """Which rows pass through the node, given the leaves that they reach."""
    below = np.zeros(len(tree), dtype=bool)
    below[node] = True
    for level in tree.levels[1:]:
        below[level] |= below[tree.parent[level]]
    return below[leaves]


def mean_value(trees: Sequence[Tree], columns: Sequence[Values], n_rows: int) -> Floats:
    """Rows x classes of probabilities, or rows x 1 of numbers, averaged over the trees."""
    total = np.zeros((n_rows, trees[0].value.shape[1]))
    for tree in trees:
        total += tree.value[route(tree, columns, n_rows)] / len(trees)
    return total


def predictions(trees: Sequence[Tree], columns: Sequence[Values], n_rows: int) -> Floats:
    """For each row the index of its class, or its number."""
    if len(trees) == 1:
        return trees[0].prediction[route(trees[0], columns, n_rows)]
    return trees[0].schema.decide(mean_value(trees, columns, n_rows))


def used_inputs(trees: Sequence[Tree]) -> list[int]:
    """The indexes of the inputs that some split asks about."""
    return sorted({column for tree in trees for column in tree.column.tolist()} - {LEAF})
