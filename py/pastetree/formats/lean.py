"""A model cut down for a link, and a sentence on what it still gives away."""

from dataclasses import replace

import numpy as np

from pastetree.arrays import Floats
from pastetree.fit import Fit
from pastetree.routing import used_inputs
from pastetree.table import Field
from pastetree.tree import LEAF, ThresholdSplit, Tree
from pastetree.wording import count_text, list_text, shown_threshold


def leaned(fit: Fit) -> Fit:
    """The same predictions and picture, without notes, unused columns, unnamed categories or training values."""
    schema, named = fit.trees[0].schema, _named_codes(fit)
    lean_schema = replace(schema, inputs=tuple(_with_levels(schema.inputs[column], named[column]) for column in named))
    new_column = {LEAF: LEAF} | {column: index for index, column in enumerate(named)}
    new_code = {(column, code): index for column in named for index, code in enumerate(named[column])}
    trees = tuple(
        replace(
            tree,
            schema=lean_schema,
            column=np.array([new_column[column] for column in tree.column.tolist()], dtype=np.int32),
            group_code=np.array([new_code[pair] for pair in _named_in(tree)], dtype=np.int32),
            # Rounding a whole forest's thresholds takes seconds, and only its first tree is drawn unasked.
            gap=_shown_gaps(tree) if tree is fit.trees[0] else np.full_like(tree.gap, np.nan),
            collapse=np.full(len(tree), np.nan),
            remarks={},
        )
        for tree in fit.trees
    )
    settings = replace(fit.settings, target=None, ignore=(), keep=(), weights=None)
    return Fit(trees, settings, origin=fit.origin, out_of_bag=fit.out_of_bag)


def reveals(fit: Fit) -> str:
    """What someone who has the lean file can learn of the table."""
    schema, named = fit.trees[0].schema, _named_codes(fit)
    names = [field.name for field in (*(schema.inputs[column] for column in named), schema.target) if field.name]
    n_categories = sum(map(len, named.values())) + len(schema.classes or ())
    parts = {
        f"{count_text(len(names), 'column name')} ({list_text(names, limit=5)})": names,
        count_text(n_categories, "category", "categories"): n_categories,
        "the thresholds": any(np.isfinite(tree.threshold).any() for tree in fit.trees),
        "how many rows reach each node": fit.trees[0].has_counts,
        "each node's average and spread": schema.classes is None,
    }
    sentence = f"It holds no rows, but it reveals {list_text(['the shape', *filter(parts.get, parts)])}"
    if any(np.any(tree.rows == 1) for tree in fit.trees):
        return f"{sentence}; a leaf of one row gives away that row's {schema.target.name or 'answer'}."
    return f"{sentence}."


def _named_in(tree: Tree) -> list[tuple[int, int]]:
    """The column and code of each category that a split names."""
    return list(zip(tree.column[tree.group_node].tolist(), tree.group_code.tolist(), strict=True))


def _named_codes(fit: Fit) -> dict[int, list[int]]:
    """By each column that is asked about, the categories that some split names."""
    named: dict[int, list[int]] = {column: [] for column in used_inputs(fit.trees)}
    for column, code in sorted({pair for tree in fit.trees for pair in _named_in(tree)}):
        named[column].append(code)
    return named


def _with_levels(field: Field, codes: list[int]) -> Field:
    return replace(field, levels=tuple(field.levels[code] for code in codes))


def _shown_gaps(tree: Tree) -> Floats:
    """A gap's ends are cells of the table. These gaps just cover the threshold and its rounded form in the picture."""
    gaps = np.full_like(tree.gap, np.nan)
    for node in np.flatnonzero(np.isfinite(tree.gap).all(axis=1)).tolist():
        split = tree.split(node)
        assert isinstance(split, ThresholdSplit)
        low, high = sorted([split.threshold, shown_threshold(tree.schema.inputs[split.column], split)])
        gaps[node] = np.nextafter(low, -np.inf), high
    return gaps
