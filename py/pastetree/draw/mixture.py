"""What a node's rows are like, in the terms that the picture shows: colours and their shares, or a mean and spread."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pastetree.draw.folding import Shown
from pastetree.draw.palette import GREY, Axis, class_colours, target_axis
from pastetree.tree import Tree

Stripes = list[tuple[str, float]]  # Colours, with shares that add up to 1.


@dataclass(frozen=True)
class Mixture:
    rows: int
    colour: str  # Of the prediction.
    stripes: Stripes
    tint: float = 0.2  # How strongly the colour fills a leaf.
    band: tuple[float, float, float] | None = None  # Mean less spread, mean, mean plus spread: along the shared axis.


@dataclass(frozen=True, eq=False)
class Colouring:
    """A tree with its colours, worked out once."""

    tree: Tree

    @cached_property
    def colours(self) -> list[str]:
        return class_colours(self.tree)

    @cached_property
    def axis(self) -> Axis:
        return target_axis(self.tree)

    @cached_property
    def coloured(self) -> list[int]:
        """The classes that are not grey."""
        return [index for index, colour in enumerate(self.colours) if colour != GREY]

    def colour(self, node: int) -> str:
        """That of the node's prediction."""
        prediction = float(self.tree.prediction[node])
        if self.tree.schema.classes is None:
            return self.axis.colour(prediction)
        return GREY if math.isnan(prediction) else self.colours[int(prediction)]

    def mixture(self, shown: Shown) -> Mixture:
        return self._of_numbers(shown) if self.tree.schema.classes is None else self._of_classes(shown)

    def _of_classes(self, shown: Shown) -> Mixture:
        tree = self.tree
        counts = tree.counts[list(shown.members)].sum(axis=0) if shown.kind == "more" else tree.counts[shown.node]
        rows, prediction = int(counts.sum()), float(tree.prediction[shown.node])
        colour = self.colour(shown.node)
        if not rows:
            stripes = [(colour if shown.kind == "leaf" and not tree.has_counts else GREY, 1.0)]
            return Mixture(0, colour, stripes, tint=0.04 if tree.has_counts else 0.22)
        sizes = [(self.colours[index], int(counts[index])) for index in self.coloured]
        sizes.append((GREY, rows - sum(size for _, size in sizes)))
        purity = 0 if math.isnan(prediction) else int(counts[int(prediction)]) / rows
        return Mixture(rows, colour, [(hue, size / rows) for hue, size in sizes if size], 0.04 + 0.3 * purity**3)

    def _of_numbers(self, shown: Shown) -> Mixture:
        tree, members = self.tree, list(shown.members)
        rows, mean, spread = int(tree.rows[members].sum()), float(tree.prediction[shown.node]), 0.0
        if shown.kind != "more":
            spread = float(tree.spread[shown.node]) if math.isfinite(tree.spread[shown.node]) else 0
        elif rows:
            shares, means = tree.rows[members] / rows, np.nan_to_num(tree.prediction[members])
            mean = float(shares @ means)
            with np.errstate(over="ignore", invalid="ignore"):
                variance = shares @ (np.nan_to_num(tree.spread[members]) ** 2 + (means - mean) ** 2)
            spread = math.sqrt(np.nan_to_num(variance))
        if not math.isfinite(mean):
            return Mixture(rows, GREY, [(GREY, 1.0)])
        colour, position = self.axis.colour(mean), self.axis.position
        band = (position(mean - spread), position(mean), position(mean + spread))
        return Mixture(rows, colour, [(colour, 1.0)], 0.24, band)
