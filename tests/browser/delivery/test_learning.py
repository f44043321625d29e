"""In Pyodide an index has 32 bits and NumPy is another build."""

import pytest

from helpers.pyodide import pyodide

TRAIN = """
import pastetree
from helpers.training import mixed
tables = [mixed(400, 0), mixed(400, 2), mixed(500, 4)]
methods = [{}, {"method": "optimal", "max_depth": 2}, {"method": "forest", "trees": 3}]
models = [pastetree.train(table, **settings) for table in tables for settings in methods]
result = [tree.export("preorder") for model in models for tree in model.trees]
"""


@pytest.fixture(scope="module")
def python():
    with pyodide() as started:
        started.add_tests()
        yield started


def test_the_engine_is_as_brute_force_would_have_it(python):
    assert " passed" in python.pytest("tests/learn/cart/test_growth.py")


def test_the_page_and_the_library_grow_the_same_trees(python):
    native = {}
    exec(TRAIN, native)
    assert python.run(TRAIN) == native["result"]
