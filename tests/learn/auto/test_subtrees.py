"""The best subtree of each size, against a list of them all."""

from itertools import product

import numpy as np
import pytest

from helpers.engine import grown, random_case
from pastetree.learn.auto.subtrees import best_subtrees


def every_subtree(tree, risk, node=0):
    """Each one's leaves and risk."""
    below = [every_subtree(tree, risk, child) for child in tree.children(node)]
    return [(1, risk[node]), *(tuple(np.sum(pair, axis=0)) for pair in product(*below) if below)]


@pytest.mark.parametrize("seed", range(25))
def test_no_subtree_of_a_size_has_less_risk(seed):
    tree = grown(random_case(seed)[0], max_depth=4)
    risk = tree.weight**1.5 * np.random.default_rng(seed).uniform(0.5, 1, len(tree))
    found, every = best_subtrees(tree, risk, 9), every_subtree(tree, risk)
    for most, index in enumerate(found.within(np.arange(1, 10)).tolist(), 1):
        assert found.risks[index] == pytest.approx(min(total for leaves, total in every if leaves <= most))
        assert found[index].n_leaves == found.leaves[index]
        assert risk[found.is_leaf[index]].sum() == pytest.approx(found.risks[index])
