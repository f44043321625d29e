"""Growing unpruned trees."""

import heapq
from collections.abc import Sequence

import numpy as np

from pastetree.arrays import Integers
from pastetree.learn.cart.candidates import best_splits
from pastetree.learn.problem import Problem
from pastetree.learn.tally import recount
from pastetree.nodes import Node, build_tree
from pastetree.progress import Progress, Work
from pastetree.routing import branches
from pastetree.settings import Settings
from pastetree.tree import Tree


def grow(
    problem: Problem, settings: Settings, samples: Sequence[Integers | None] = (None,), *, chance_penalty: float = 0.0
) -> Work[list[Tree]]:
    """One unpruned tree for each sample."""
    trees = []
    for index, sample in enumerate(samples):
        own = problem if sample is None else problem.subset(np.repeat(np.arange(len(problem)), sample))
        nodes, waiting, fresh, leaves = [Node()], [], [(0, 0, np.arange(len(own)))], 1
        while True:
            for node, depth, rows in fresh:
                if len(rows) >= (settings.min_split or 2) and depth != settings.max_depth and np.ptp(own.target[rows]):
                    for best in best_splits(own, rows, settings)[:1]:
                        heapq.heappush(waiting, (-best.gain * len(rows), node, depth, rows, best.split))
            if not waiting or leaves == settings.max_leaves:
                break
            _, node, depth, rows, split = heapq.heappop(waiting)
            taken = branches(split, own.columns[split.column][rows])
            nodes[node] = Node(split, [len(nodes), len(nodes) + 1])
            fresh = [(len(nodes) + side, depth + 1, rows[taken == side]) for side in (0, 1)]
            nodes += [Node(), Node()]
            leaves += 1
            yield Progress("Growing the tree", index / len(samples))
        trees.append(recount(build_tree(problem.schema, nodes), own))
    return trees
