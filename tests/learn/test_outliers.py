import numpy as np
import pytest

import pastetree
from helpers.training import amounts, note_on, posed
from pastetree.learn.outliers import wild_rows


@pytest.mark.parametrize("wild", [[1e6], [-999, -999, -999], [1e308, -1e307]], ids=str)
def test_typos_and_codes_are_found(wild):
    data = amounts(400)
    data["y"][7 : 7 + len(wild)] = wild
    assert wild_rows(posed(data)[0]).tolist() == list(range(7, 7 + len(wild)))


@pytest.mark.parametrize("seed", range(10))
def test_skewed_and_mostly_zero_amounts_are_ordinary(seed):
    data, random = amounts(300, seed), np.random.default_rng(seed)
    for target in (random.lognormal(size=300), np.array([50, 70] + [0] * 298)):
        assert not len(wild_rows(posed({**data, "y": target})[0]))


def test_the_note_counts_rows_as_the_table_does():
    data = amounts(100)
    data["y"][[0, 10]] = np.nan, 123456
    notes = pastetree.train(data, method="cart", max_depth=1).notes
    assert note_on(notes, "far beyond").startswith("Row 11 has 123,456 for “y”")


def test_a_tree_that_predicts_the_wild_rows_is_not_called_a_guess():
    data = amounts(500)
    data["x2"][:4] = data["y"][:4] = -999
    assert "than guessing" not in pastetree.evaluate(data, method="cart", max_depth=3).headline
