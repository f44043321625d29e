"""The curve of validated score against size, and the tree at each of its points."""

import re
from dataclasses import replace

import numpy as np

from pastetree.bridge.document import Document, Json
from pastetree.bridge.workspace import Shelf, fit_of, grown_fit, posed_problem
from pastetree.draw.charts import score_against_size
from pastetree.draw.frame import WIDTH
from pastetree.fit import Sizes
from pastetree.formats import model_file
from pastetree.learn.training import size_curve
from pastetree.progress import Work
from pastetree.wording import count_text, score_text

_curves = Shelf[Sizes]()


def sizes(document: Document) -> Work[Json]:
    curve = yield from _curve(document)
    fit = yield from fit_of(document)
    current = int(np.abs(np.array(curve.leaves) - fit.trees[0].n_leaves).argmin())
    regress = fit.trees[0].schema.classes is None
    measure = "R²" if regress else "balanced accuracy" if fit.settings.balanced else "accuracy"
    figures = [score_text(score, regress) for score in curve.scores]
    svg = score_against_size(curve.leaves, curve.scores, curve.errors, current, measure)
    return {
        "svg": svg,
        "span": [float(edge) / WIDTH for edge in re.findall(r'data-(?:left|right)="([\d.]+)"', svg)],
        "captions": [
            f"{count_text(leaves, 'leaf', 'leaves')}: {measure} {figure}"
            for leaves, figure in zip(curve.leaves, figures, strict=True)
        ],
        "best": int(np.argmax(curve.scores)),
        "current": current,
    }


def resize(document: Document, index: int) -> Work[Json]:
    """The tree at that size. Its settings name the size, so that its own test trains to the same one."""
    curve = yield from _curve(document)
    fit = yield from grown_fit(document)
    tree = curve.tree_at(index)
    if tree.n_leaves != fit.trees[0].n_leaves:
        fit = replace(
            fit,
            trees=(tree,),
            settings=replace(fit.settings, max_leaves=tree.n_leaves, prune="none"),
            notes=(f"You chose this size, {count_text(tree.n_leaves, 'leaf', 'leaves')}, on the curve.",),
        )
    return {"model": model_file.write(fit)}


def _curve(document: Document) -> Work[Sizes]:
    def make() -> Work[Sizes]:
        fit = yield from grown_fit(document)
        return fit.sizes or (yield from size_curve((yield from posed_problem(document)), fit.settings))

    return _curves.get(document.problem_key + str(document.draft), make)
