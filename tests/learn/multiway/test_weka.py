"""C4.5 against the real J48, line by line."""

import random

import numpy as np
import pytest

from helpers.textbook import grown, noisy_table
from helpers.weka import as_j48, j48_lines, without_empty_leaves

pytestmark = pytest.mark.second_tier


def assert_same(tree, expected):
    found = as_j48(tree)
    if any("= other" in line for line in found):  # Very many empty branches are pooled.
        found, expected = without_empty_leaves(found), without_empty_leaves(expected)
    assert found == expected


@pytest.mark.parametrize("seed", range(16))
@pytest.mark.parametrize(("options", "settings"), [((), {}), (("-U",), {"prune": "none"})], ids=["pruned", "unpruned"])
def test_same_tree(tmp_path, seed, options, settings):
    table = noisy_table(seed, n_rows=[30, 120, 400, 1500][seed % 4])
    assert_same(grown(table, "c45", **settings), j48_lines(table, tmp_path, *options))


@pytest.mark.parametrize("min_leaf", [1, 5, 30])
def test_min_leaf_is_the_minimum_of_cases(tmp_path, min_leaf):
    table = noisy_table(min_leaf, n_rows=600)
    assert_same(grown(table, "c45", min_leaf=min_leaf), j48_lines(table, tmp_path, "-M", str(min_leaf)))


@pytest.mark.parametrize("seed", range(3))
def test_whole_weights_are_counts(tmp_path, seed):
    table = noisy_table(seed)
    weights = random.Random(seed).choices([1, 2, 5], k=200)
    tree = grown({"weight": weights, **table}, "c45", weights="weight")
    repeated = {name: np.repeat(values, weights).tolist() for name, values in table.items()}
    assert_same(tree, j48_lines(repeated, tmp_path))
