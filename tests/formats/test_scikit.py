import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.ensemble import ExtraTreesRegressor, GradientBoostingClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, ExtraTreeClassifier

from pastetree.errors import InputError
from pastetree.formats import model_file
from pastetree.formats.scikit import from_sklearn
from pastetree.routing import mean_value, predictions
from pastetree.wording import threshold_text


def training_rows(seed):
    chance = np.random.default_rng(seed)
    rows = (chance.normal(size=(150, 4)) * [1, 1e-3, 1e8, 5]).round(5)
    rows[:, 3] = rows[:, 3].round()
    rows[:, :2][chance.random((150, 2)) < 0.2] = np.nan
    return rows, (1 * np.isnan(rows[:, 0]) + (rows[:, 3] > 0) + (chance.random(150) < 0.3)) % 3


def rows_on_thresholds(fit, rows):
    """Training rows with cells moved onto the thresholds, a float to either side, or left blank."""
    chance = np.random.default_rng(0)
    moved = np.tile(rows, (20, 1))
    for column in range(rows.shape[1]):
        cuts = np.concatenate(
            [tree.threshold[(tree.column == column) & np.isfinite(tree.threshold)] for tree in fit.trees]
        )
        near = np.concatenate([cuts, np.nextafter(cuts, np.inf), np.nextafter(cuts, -np.inf), [np.nan]])
        chosen = chance.random(len(moved)) < 0.5
        moved[chosen, column] = chance.choice(near, chosen.sum())
    return np.vstack([rows, moved])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "estimator",
    [
        DecisionTreeClassifier(),
        DecisionTreeClassifier(class_weight="balanced", min_samples_leaf=4),
        DecisionTreeClassifier(max_leaf_nodes=9),
        ExtraTreeClassifier(),
        DecisionTreeRegressor(min_samples_leaf=3),
        RandomForestClassifier(7, min_samples_leaf=5),
        ExtraTreesRegressor(4),
    ],
    ids=str,
)
def test_every_row_gets_the_estimators_answer(estimator, seed):
    rows, target = training_rows(seed)
    estimator.set_params(random_state=seed).fit(rows, target)
    fit = model_file.read(model_file.write(from_sklearn(estimator)))
    rows = rows_on_thresholds(fit, rows)
    np.testing.assert_allclose(predictions(fit.trees, list(rows.T), len(rows)), estimator.predict(rows), atol=1e-12)
    if hasattr(estimator, "classes_"):
        np.testing.assert_allclose(mean_value(fit.trees, list(rows.T), len(rows)), estimator.predict_proba(rows))


@pytest.mark.parametrize("class_weight", [None, "balanced", {0: 1, 1: 3, 2: 0.1}])
def test_counts_are_of_real_rows(class_weight):
    rows, target = training_rows(0)
    rows, target = np.nan_to_num(rows), target.astype(int)
    estimator = DecisionTreeClassifier(max_depth=3, class_weight=class_weight, random_state=0).fit(rows, target)
    expected = estimator.decision_path(rows).T @ np.eye(3, dtype=int)[target]
    assert sorted(from_sklearn(estimator).trees[0].counts.tolist()) == sorted(expected.tolist())


def test_counts_that_cannot_be_known_are_not_made_up():
    rows, target = training_rows(0)
    estimator = DecisionTreeClassifier(max_depth=3).fit(rows, target, sample_weight=np.linspace(1, 2, len(rows)))
    assert not from_sklearn(estimator).trees[0].has_counts


def test_names_labels_and_thresholds_read_well():
    iris = load_iris()
    frame = pd.DataFrame(iris.data[:, 2:3], columns=["petal"])
    tree = from_sklearn(DecisionTreeClassifier(max_depth=1).fit(frame, iris.target_names[iris.target])).trees[0]
    assert (tree.schema.inputs[0].name, tree.label(1)) == ("petal", "setosa")
    assert threshold_text(tree.schema.inputs[0], tree.split(0)) == "2.45"


@pytest.mark.parametrize(
    ("estimator", "names", "words"),
    [
        (DecisionTreeClassifier(), None, "not been fitted"),
        (GradientBoostingClassifier(n_estimators=1).fit([[0], [1]], [0, 1]), None, "cannot be converted"),
        (DecisionTreeRegressor().fit([[0], [1]], [[0, 1], [1, 2]]), None, "2 columns at once"),
        (DecisionTreeRegressor().fit([[0, 1], [1, 2]], [0, 1]), ["a", "a"], "2 different feature names"),
    ],
)
def test_refusals(estimator, names, words):
    with pytest.raises(InputError, match=words):
        from_sklearn(estimator, names)
