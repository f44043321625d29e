"""What method auto promises."""

import numpy as np
import pytest

import pastetree
from helpers.engine import differences, random_case
from helpers.searches import asked, assert_ordinary, fitted, hidden_xor
from helpers.training import amounts, classes, inputs, mixed, noise, posed, take
from pastetree.learn.auto.search import best_tree, first_tree, size_curve
from pastetree.progress import finish
from pastetree.tree import LEAF


@pytest.mark.parametrize("n_classes", [0, 2, 4])
@pytest.mark.parametrize("limits", [{}, {"min_leaf": 20, "min_split": 60}])
def test_the_result_is_an_ordinary_tree(n_classes, limits):
    fit, problem = fitted(mixed(400, n_classes), **limits)
    assert fit.trees[0].n_leaves > 1
    assert_ordinary(fit.trees[0], problem, **limits)


def test_awkward_problems():
    for seed in range(60):
        problem, settings = random_case(seed)
        for search in (first_tree, best_tree):
            (tree,) = finish(search(problem, settings)).trees
            assert_ordinary(tree, problem, settings.min_leaf or 1, settings.min_split or 2)
            assert tree.depth <= (settings.max_depth or len(problem))


def test_limits_on_size_hold():
    assert pastetree.train(amounts(500), max_leaves=5).n_leaves == 5
    assert pastetree.train(amounts(500), max_depth=2).depth == 2


@pytest.mark.parametrize("seed", range(3))
def test_no_split_has_two_sides_that_say_the_same(seed):
    (tree,) = fitted(mixed(600, 3, seed))[0].trees
    says = [{answer} for answer in tree.prediction.tolist()]
    for node in np.flatnonzero(tree.column != LEAF)[::-1]:
        says[node] = set().union(*(says[child] for child in tree.children(node)))
        assert len(says[node]) > 1


@pytest.mark.parametrize("flipped", [0, 0.1])
def test_an_exclusive_or_is_found_among_noise(flipped):
    (tree,) = fitted(hidden_xor(1000, 18, flipped=flipped))[0].trees
    assert asked(tree) == {"x1", "x18"}


def test_noise_gives_next_to_no_tree():
    assert np.median([pastetree.train(noise(400, seed)).n_leaves for seed in range(7)]) <= 2


def test_hundreds_of_categories_do_not_beat_a_signal():
    data = classes(1000, noise=1.5)
    data = {"shop": [f"s{code}" for code in np.random.default_rng(5).integers(300, size=1000)], **data}
    assert "shop" not in asked(fitted(data)[0].trees[0])


def test_a_sharp_rule_is_learned_exactly():
    data = inputs(600, columns=6)
    data["y"] = np.where((data["x2"] > 0.3) & (data["x4"] < 0.8), "yes", "no")
    model = pastetree.train(data)
    assert model.n_leaves == 3
    assert (model.predict(data) == data["y"]).all()


@pytest.mark.parametrize("make", [classes, amounts])
def test_it_beats_pruned_cart_on_new_rows(make):
    fresh = make(5000, seed=99)

    def score(**settings):
        return np.mean([pastetree.train(make(300, seed), **settings).evaluate(fresh).score for seed in range(5)])

    assert score() > score(method="cart", prune="cv") + 0.005


@pytest.mark.parametrize("n_classes", [0, 3])
def test_the_order_of_rows_does_not_matter(n_classes):
    data = mixed(300, n_classes)
    one, other = (fitted(each)[0].trees[0] for each in (data, take(data, np.arange(300)[::-1])))
    assert set(differences(one, other)) <= {"value", "prediction", "spread"}


def test_a_leaf_that_is_not_its_mean_says_why():
    data = amounts(300)
    (tree,), model = fitted(data)[0].trees, pastetree.train(data)
    answers = model.predict(data)
    for leaf in np.flatnonzero(tree.column == LEAF).tolist():
        is_mean = np.isclose(data["y"][answers == tree.prediction[leaf]].mean(), tree.prediction[leaf])
        assert is_mean or "mean of the rows here" in tree.remarks[leaf]
    assert tree.remarks


def test_the_curve_of_sizes_passes_through_the_tree():
    problem, settings = posed(mixed(300, 2), method="auto")
    sizes, (tree,) = finish(size_curve(problem, settings)), finish(best_tree(problem, settings)).trees
    assert not differences(sizes.tree_at(sizes.chosen), tree)
    assert [sizes.tree_at(index).n_leaves for index in range(len(sizes.leaves))] == list(sizes.leaves)
