import numpy as np
import pytest
from sklearn import datasets

from helpers.training import amounts, classes, inputs, noise, posed
from pastetree.learn.leaks import Leak, find_leaks
from pastetree.progress import finish


def leaks(data):
    return finish(find_leaks(posed(data)[0]))


GIVEAWAYS = {
    "a copy in other words": lambda yes, random: np.where(yes, "Y", "N"),
    "a copy with a few slips": lambda yes, random: yes ^ (random.random(len(yes)) < 0.005),
    "several categories for each class": lambda yes, random: np.char.mod("k%d", yes * 5 + random.integers(5, size=400)),
    "filled only afterwards": lambda yes, random: np.where(yes, random.normal(size=len(yes)), np.nan),
    "zero until afterwards": lambda yes, random: yes * random.uniform(1, 9, len(yes)),
    "a score behind the label": lambda yes, random: yes + random.random(len(yes)),
}


@pytest.mark.parametrize("share", [0.5, 0.05])
@pytest.mark.parametrize("kind", GIVEAWAYS)
def test_column_that_gives_the_class_away(kind, share):
    data = noise(400, share=share)
    assert leaks({"after": GIVEAWAYS[kind](data["y"] == "yes", np.random.default_rng(7)), **data}) == [Leak(("after",))]


def test_very_rare_class_in_a_large_table():
    data = noise(30_000, share=0.001)
    assert leaks({"after": data["y"] == "yes", **data}) == [Leak(("after",))]


@pytest.mark.parametrize("rows", [25, 500])
@pytest.mark.parametrize("disguise", [np.exp, lambda y: -1.2 * y, lambda y: np.round(y, 1)])
def test_column_that_gives_the_amount_away(disguise, rows):
    data = amounts(rows)
    assert leaks({"after": disguise(data["y"]), **data}) == [Leak(("after",))]


def ledger():
    random = np.random.default_rng(0)
    units, price = random.integers(1, 50, 300), random.uniform(5, 90, 300).round(2)
    gross, discount, cost = units * price, random.uniform(0, 40, 300).round(2), random.uniform(0, 2500, 300).round(2)
    return {"units": units, "price": price, "gross": gross, "discount": discount, "net": gross - discount, "cost": cost}


def test_difference_is_found_in_its_fewest_terms():
    data = ledger()
    assert leaks({**data, "profit": (data["net"] - data["cost"]).round(2)}) == [Leak(("net", "cost"), "net − cost")]


def test_sum_of_several_with_blanks_and_noise_columns():
    data = inputs(300, columns=30)
    total = data["x3"] + data["x7"] - data["x11"] + data["x20"]
    data["x3"][:30] = data["x5"][20:] = np.nan
    assert leaks({**data, "y": total}) == [Leak(("x3", "x7", "x11", "x20"), "x3 + x7 + x20 − x11")]


def test_product():
    data = ledger()
    assert leaks({name: data[name] for name in ("units", "price", "cost", "gross")}) == [
        Leak(("units", "price"), "units × price")
    ]


def test_weighted_sum_has_no_formula():
    data = inputs(100)
    assert leaks({**data, "y": 3 * data["x0"] - data["x2"] + 7}) == [Leak(("x0", "x2"))]


@pytest.mark.parametrize(
    "load", [datasets.load_iris, datasets.load_wine, datasets.load_breast_cancer, datasets.load_diabetes]
)
def test_real_tables_have_none(load):
    assert leaks(load(as_frame=True).frame) == []


@pytest.mark.parametrize("rows", [20, 30, 100])
def test_no_false_alarm_by_chance(rows):
    for seed in range(10):
        wide = inputs(rows, seed + 50, columns=40)
        for target in (noise(rows, seed, 0.1), classes(rows, seed), amounts(rows, seed)):
            assert leaks({**wide, "y": target["y"]}) == []


def test_a_category_for_each_row_is_no_leak():
    data = {"name": [f"n{row:03}" for row in range(100)], "y": ["a"] * 50 + ["b"] * 50}
    assert leaks(data) == []
