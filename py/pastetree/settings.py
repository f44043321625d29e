"""What the user can ask of training. None means the method's own default."""

from dataclasses import dataclass
from typing import Literal

from pastetree.tree import Label


@dataclass(frozen=True)
class Settings:
    target: str | None = None
    method: str = "auto"
    task: Literal["classify", "regress"] | None = None
    ignore: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()  # Columns to use even though they look like identifiers or free text.
    criterion: Literal["gini", "entropy"] | None = None
    max_depth: int | None = None
    max_leaves: int | None = None
    min_split: int | None = None
    min_leaf: int | None = None
    prune: Literal["none", "cv", "1se"] | None = None
    features_per_split: int | None = None
    trees: int | None = None
    seed: int = 0
    weights: str | None = None  # The column that holds each row's weight.
    balanced: bool = False
    costs: tuple[tuple[Label, Label, float], ...] = ()  # Actual, predicted, cost. Other mistakes cost 1.
    n_jobs: int = 1
