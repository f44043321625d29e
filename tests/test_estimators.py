import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, parametrize_with_checks

import pastetree
from helpers.training import amounts, classes
from pastetree.estimators import ForestClassifier, ForestRegressor, TreeClassifier, TreeRegressor

ESTIMATORS = [TreeClassifier("cart"), TreeRegressor("cart"), ForestClassifier(5), ForestRegressor(5)]


def frame(make):
    data = pd.DataFrame(make(150))
    data["x0"] = pd.cut(data["x0"], [-9, -0.5, 0, 0.5, 9], labels=["low", "dip", "bump", "high"]).astype(str)
    data.loc[::10, ["x0", "x1"]] = None
    return data.drop(columns="y"), data["y"]


@parametrize_with_checks(ESTIMATORS)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.second_tier
@parametrize_with_checks([TreeClassifier(), TreeRegressor(), ForestClassifier(), ForestRegressor()])
def test_scikit_learn_checks_with_the_defaults(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_column_names_are_checked(estimator):
    check_dataframe_column_names_consistency(type(estimator).__name__, estimator)


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_search_in_a_pipeline_on_text_columns(estimator):
    X, y = frame(classes if "Classifier" in repr(estimator) else amounts)
    pipeline = make_pipeline(FunctionTransformer(lambda rows: rows.drop(columns="x2")), estimator)
    name = f"{pipeline.steps[-1][0]}__max_depth"
    search = GridSearchCV(pipeline, {name: np.array([0, 3])}, cv=3, error_score="raise").fit(X, y)
    assert search.best_params_ == {name: 3}
    assert search.best_score_ > 0.4


def test_same_tree_as_the_library():
    X, y = frame(classes)
    fitted, model = TreeClassifier(max_leaves=4).fit(X, y), pastetree.train(X.assign(y=y), max_leaves=4)
    assert fitted.model_.export("sql") == model.export("sql")
    assert fitted.predict_proba(X).tolist() == model.predict_proba(X).tolist()


@pytest.mark.parametrize("labels", [["Yes", "yes"], ["", "NA"], [False, True], [-1, 7], [2**60, 2**60 + 1]], ids=str)
def test_labels_come_back_as_they_were(labels):
    X, y = [[0], [1], [2], [3]], np.repeat(labels[::-1], 2)
    predicted = TreeClassifier().fit(X, y).predict(X)
    assert (predicted.tolist(), predicted.dtype) == (y.tolist(), y.dtype)


@pytest.mark.parametrize("wrap", [list, lambda rows: np.array(rows, dtype=object), pd.DataFrame])
def test_mixed_rows_without_names(wrap):
    X = wrap([[1.0, "oak"], [2.0, "oak"], [10.0, "oak"], [1.0, "elm"]])
    fitted = TreeClassifier("cart").fit(X, list("aabb"))
    assert fitted.predict(wrap([[1.5, "oak"], [9.0, "oak"]])).tolist() == ["a", "b"]


def test_input_with_the_name_of_the_target():
    X = pd.DataFrame({"target": [0, 1, 2, 3]})
    assert TreeRegressor("cart").fit(X, [1, 1, 5, 5]).predict(X).tolist() == [1, 1, 5, 5]


def test_weights_come_from_a_column():
    X = pd.DataFrame({"x": [1, 1, 1], "w": [1, 1, 5]})
    assert TreeClassifier("cart", weights="w").fit(X, list("aab")).predict(X).tolist() == list("bbb")
