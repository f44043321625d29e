"""Scores on rows that the tree has not seen."""

from dataclasses import dataclass

from pastetree.arrays import Floats, Values
from pastetree.fit import Advice
from pastetree.tree import Label


@dataclass(frozen=True, eq=False)
class Evaluation:
    headline: str
    measure: str  # "accuracy", "balanced accuracy" or "R²".
    score: float
    interval: tuple[float, float]
    baseline: float
    notes: tuple[str, ...]
    advice: tuple[Advice, ...]
    rows: Values
    actual: Values
    predicted: Values
    classes: tuple[Label, ...] | None = None
    confusion: Values | None = None
    precision: Floats | None = None
    recall: Floats | None = None
    roc: Floats | None = None
    auc: float | None = None
    cost: float | None = None
    rmse: float | None = None
    mae: float | None = None
