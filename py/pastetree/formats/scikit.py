"""A fitted scikit-learn tree or forest as a model that gives the same answers."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pastetree.arrays import Floats, Integers
from pastetree.errors import InputError
from pastetree.fit import Fit
from pastetree.nodes import Node, build_tree
from pastetree.settings import Settings
from pastetree.table import Field, Style
from pastetree.tree import Label, Schema, ThresholdSplit, Tree

_NO_CHILD = -1


def from_sklearn(estimator: Any, feature_names: Sequence[str] | None = None, target: str = "prediction") -> Fit:
    members = _members(estimator)
    schema = _schema(estimator, feature_names, target)
    trees = tuple(_tree(member, schema) for member in members)
    method = "cart" if len(trees) == 1 else "forest"
    return Fit(trees, Settings(method=method), ("This model was fitted by scikit-learn.",), origin="imported")


def _members(estimator: Any) -> list[Any]:
    # By name, so that the refusal reads well where scikit-learn is not even installed.
    ancestors = {kind.__name__ for kind in type(estimator).__mro__}
    if ancestors.isdisjoint({"BaseDecisionTree", "ForestClassifier", "ForestRegressor"}):
        raise InputError(
            f"A {type(estimator).__name__} cannot be converted. Give a decision tree, a random forest or extra trees "
            "from scikit-learn: of a pipeline its last step, and of a search its best_estimator_."
        )
    if not hasattr(estimator, "tree_") and not getattr(estimator, "estimators_", None):
        raise InputError(f"This {type(estimator).__name__} has not been fitted. Call its fit method first.")
    if estimator.n_outputs_ != 1:
        raise InputError(f"This model predicts {estimator.n_outputs_} columns at once. Fit one model for each.")
    return [estimator] if hasattr(estimator, "tree_") else list(estimator.estimators_)


def _schema(estimator: Any, feature_names: Sequence[str] | None, target: str) -> Schema:
    count = int(estimator.n_features_in_)
    unnamed = [f"column {position + 1}" for position in range(count)]  # As the columns of an array are read.
    given = getattr(estimator, "feature_names_in_", unnamed) if feature_names is None else feature_names
    names = [str(name) for name in given]
    if len(names) != count or len(set(names)) != count:
        raise InputError(f"Give {count} different feature names, one for each column that the model was fitted on.")
    inputs = tuple(Field(name, "number", position=place, sheet_column=place) for place, name in enumerate(names))
    if not hasattr(estimator, "classes_"):
        return Schema(inputs, Field(target, "number", position=count, sheet_column=count), None)
    classes = tuple(map(_label, estimator.classes_.tolist()))
    if isinstance(classes[0], float):
        return Schema(inputs, Field(target, "number", position=count, sheet_column=count), classes)
    style = Style(exact_spelling=True, boolean=isinstance(classes[0], bool))
    return Schema(inputs, Field(target, "category", tuple(map(str, classes)), style, count, count), classes)


def _label(label: object) -> Label:
    if isinstance(label, bool):
        return label
    # Whole numbers that a float cannot hold would run together.
    return float(label) if isinstance(label, int | float) and float(label) == label else str(label)


def _tree(estimator: Any, schema: Schema) -> Tree:
    arrays = estimator.tree_
    value: Floats = arrays.value[:, 0, :]
    spread = np.full(len(value), np.nan)
    if schema.classes is None:
        counts, prediction = arrays.n_node_samples[:, None], value[:, 0]
        if estimator.criterion in ("squared_error", "friedman_mse"):
            spread = np.sqrt(np.maximum(arrays.impurity, 0))
    else:
        counts = _class_counts(value * arrays.weighted_n_node_samples[:, None], arrays.n_node_samples)
        prediction = value.argmax(axis=1)
    nodes = [
        Node(
            counts=counts[node],
            weight=weight,
            value=value[node].tolist(),
            prediction=prediction[node],
            spread=deviation,
        )
        for node, (weight, deviation) in enumerate(zip(arrays.weighted_n_node_samples, spread, strict=True))
    ]
    left, right, rows = arrays.children_left, arrays.children_right, arrays.n_node_samples
    for node in np.flatnonzero(left != _NO_CHILD).tolist():
        otherwise = 0 if arrays.missing_go_to_left[node] else 1
        children = nodes[node].children = [int(left[node]), int(right[node])]
        threshold = _exact_threshold(float(arrays.threshold[node]))
        # Where a node had no blanks they go with the greater number of rows, so any other way shows that it had some.
        against_the_stream = rows[children[otherwise]] < rows[children[1 - otherwise]]
        saw_blanks = bool(np.isinf(threshold) or (against_the_stream and estimator.splitter == "best"))
        nodes[node].split = ThresholdSplit(int(arrays.feature[node]), threshold, otherwise, saw_blanks, _gap(threshold))
    return build_tree(schema, nodes)


def _exact_threshold(threshold: float) -> float:
    """The `t` for which `x < t` just where scikit-learn finds `float32(x) <= threshold`."""
    if threshold >= float(np.finfo(np.float32).max):
        return np.inf
    last_left = np.float32(threshold)
    if float(last_left) > threshold:
        last_left = np.nextafter(last_left, np.float32(-np.inf))
    middle = (float(last_left) + float(np.nextafter(last_left, np.float32(np.inf)))) / 2
    return float(np.nextafter(middle, np.inf)) if np.float32(middle) == last_left else middle


def _gap(threshold: float) -> tuple[float, float]:
    """The training values are not known, but float32's noise is, and it is not worth showing: 2.45, not 2.4500001."""
    noise = abs(threshold) * 2**-22
    return (threshold - noise, threshold + noise) if 1e-300 < noise < 0.25 else (np.nan, np.nan)


def _class_counts(weights: Floats, rows: Integers) -> Integers:
    """Nodes x classes of real rows, from their weights; all 0, for unknown, if a class's rows differ in weight.

    scikit-learn keeps only each node's total of rows. With one weight for each class, those totals are linear in
    the weights' inverses.
    """
    inverses, _, rank, _ = np.linalg.lstsq(weights, rows.astype(np.float64), rcond=None)
    for counts in [weights, *([weights * inverses] if rank == weights.shape[1] else [])]:
        whole: Integers = np.rint(counts).astype(np.int64)
        if np.allclose(counts, whole, rtol=1e-9, atol=1e-6) and whole.min() >= 0 and (whole.sum(axis=1) == rows).all():
            return whole
    return np.zeros(weights.shape, dtype=np.int64)
