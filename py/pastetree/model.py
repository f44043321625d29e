"""The library's model."""

from pathlib import Path
from typing import Any

import numpy as np

from pastetree.fit import Fit
from pastetree.progress import finish
from pastetree.routing import mean_value, predictions, used_inputs
from pastetree.settings import settings_from


class Model:
    def __init__(self, fit: Fit) -> None:
        self._fit = fit
        self.notes = fit.notes
        self.classes = fit.trees[0].schema.classes
        self.n_leaves = sum(tree.n_leaves for tree in fit.trees)
        self.depth = max(tree.depth for tree in fit.trees)

    def _match(self, rows: Any) -> Any:
        from pastetree.read.matching import match

        return match(rows, self._fit.trees[0].schema.inputs, used_inputs(self._fit.trees))

    def predict(self, rows: Any) -> Any:
        matched = self._match(rows)
        found = predictions(self._fit.trees, matched.columns, matched.n_rows)
        return found if self.classes is None else np.array(self.classes, dtype=object)[found.astype(np.intp)]

    def predict_proba(self, rows: Any) -> Any:
        matched = self._match(rows)
        return mean_value(self._fit.trees, matched.columns, matched.n_rows)

    def export(self, format: str = "text", **options: Any) -> str:
        if format == "svg":
            from pastetree.draw.picture import draw

            return draw(self._fit.trees[0])
        from pastetree.formats.registry import export

        return export(self._fit, format, **options)

    def save(self, path: Any) -> None:
        Path(path).write_text(self.export("json"), encoding="utf-8")


def train(data: Any, target: str | None = None, **settings: Any) -> Model:
    from pastetree.learn import training
    from pastetree.learn.preparation import prepare
    from pastetree.read.data import as_table

    chosen = settings_from({"target": target, **settings})
    return Model(finish(training.train(prepare(as_table(data), chosen), chosen)))


def load(path: Any) -> Model:
    from pastetree.formats.model_file import read

    return Model(read(Path(path).read_bytes()))
