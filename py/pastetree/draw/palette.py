"""The colours of classes, and the ramp for predicted numbers. All of them show on both light and dark paper."""

import math
from dataclasses import dataclass

import numpy as np

from pastetree.tree import LEAF, Tree

# After Okabe and Ito's colour-blind-safe set, with a violet for its black.
CLASS_COLOURS = ("#2580d0", "#e69f00", "#009e73", "#cc79a7", "#6cc3f0", "#d1500a", "#e3d534", "#6a3fb5")
GREY = "#949ba6"
# It darkens steadily, so that its order survives colour blindness and a black-and-white printer.
_RAMP = ((232, 200, 60), (104, 192, 108), (28, 156, 160), (48, 110, 196), (108, 60, 180))


def class_colours(tree: Tree) -> list[str]:
    """A colour for each class. Beyond eight, the classes with the fewest rows are grey."""
    n_classes = len(tree.schema.classes or ())
    if tree.has_counts:
        sizes = tree.counts[0, :n_classes]
    else:
        known = tree.prediction[(tree.column == LEAF) & ~np.isnan(tree.prediction)]
        sizes = np.bincount(known.astype(np.intp), minlength=n_classes) if n_classes else np.zeros(0, dtype=np.intp)
    largest = sorted(np.argsort(-sizes, kind="stable")[: len(CLASS_COLOURS)].tolist())
    colours = dict(zip(largest, CLASS_COLOURS, strict=False))
    return [colours.get(index, GREY) for index in range(n_classes)]


def ramp_colour(position: float) -> str:
    """The colour at a position from 0 to 1."""
    along = min(max(position, 0), 1) * (len(_RAMP) - 1)
    stop = min(int(along), len(_RAMP) - 2)
    channels = (low + (high - low) * (along - stop) for low, high in zip(_RAMP[stop], _RAMP[stop + 1], strict=True))
    return "#" + "".join(f"{round(channel):02x}" for channel in channels)


@dataclass(frozen=True)
class Axis:
    """A range of numbers laid along a line."""

    low: float
    high: float

    def position(self, value: float) -> float:
        """From 0 to 1, clipped. Halving first keeps the widest ranges from overflowing."""
        span = self.high / 2 - self.low / 2
        return min(max((value / 2 - self.low / 2) / span, 0), 1) if span > 0 else 0.5

    def colour(self, value: float) -> str:
        return GREY if math.isnan(value) else ramp_colour(self.position(value))


def target_axis(tree: Tree) -> Axis:
    """The axis that a regression tree's leaves share. It covers the whole tree, so folding changes no colour."""
    known = np.isfinite(tree.prediction)
    if not known.any():
        return Axis(0, 0)
    means, spreads = tree.prediction[known], np.nan_to_num(tree.spread[known], posinf=0)
    with np.errstate(over="ignore"):
        # One wild value gives a few nodes a vast spread, which must not leave all the leaves with one colour.
        answers = tree.prediction[tree.column == LEAF]
        least, most = np.nan_to_num([np.fmin.reduce(answers), np.fmax.reduce(answers)])
        reach = max(most / 4 - least / 4, 3 * np.median(spreads))
        ends = max((means - spreads).min(), least - reach), min((means + spreads).max(), most + reach)
        low, high = np.nan_to_num(ends).tolist()
    low = max(low, 0) if means.min() >= 0 else low
    step = round_step(high / 20 - low / 20)
    if tree.schema.target.kind == "date" or not step or max(-low, high) > 1e300:
        return Axis(low, high)
    return Axis(math.floor(low / step) * step, math.ceil(high / step) * step)


def round_step(least: float) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that is at least so large, or 0 if there is none."""
    if not 1e-300 < least < 1e300:
        return 0
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least * (1 - 1e-9))
