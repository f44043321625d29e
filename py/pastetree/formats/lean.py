"""A model cut down for a link, and a sentence on what it still gives away."""

from dataclasses import replace

import numpy as np

from pastetree.fit import Fit
from pastetree.routing import used_inputs
from pastetree.tree import LEAF


def leaned(fit: Fit) -> Fit:
    """The same predictions and picture, without notes or unused columns."""
    used = used_inputs(fit.trees)
    schema = fit.trees[0].schema
    renumbered = np.full(len(schema.inputs) + 1, LEAF, dtype=np.int32)  # The spare last item serves LEAF.
    renumbered[used] = np.arange(len(used))
    schema = replace(schema, inputs=tuple(schema.inputs[column] for column in used))
    trees = tuple(
        replace(tree, schema=schema, column=renumbered[tree.column], collapse=np.full(len(tree), np.nan), remarks={})
        for tree in fit.trees
    )
    settings = replace(fit.settings, target=None, ignore=(), keep=(), weights=None)
    return replace(fit, trees=trees, settings=settings, notes=())


def reveals(fit: Fit) -> str:
    return "It holds no rows. It reveals the names of the columns used, their categories, thresholds and counts."
