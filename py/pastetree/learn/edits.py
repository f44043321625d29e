"""Changing a tree by hand."""

from dataclasses import dataclass
from typing import Literal

from pastetree.tree import Path


@dataclass(frozen=True)
class Edit:
    """One change to the node at `path`. All but the first two fields belong to "split"."""

    action: Literal["split", "leaf", "regrow"]
    path: Path = ()
    column: str | None = None  # None keeps the node's own column, or at a leaf takes the best one.
    threshold: float | None = None  # As the column holds it: dates are seconds since 1970.
    groups: tuple[tuple[str, ...], ...] | None = None  # The categories of each branch, by name.
    blanks: int | None = None  # The branch for blanks and unseen categories.
