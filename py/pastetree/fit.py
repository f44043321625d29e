"""The outcome of training: what a model holds, and what a model file stores."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from pastetree.settings import Settings
from pastetree.tree import Tree


@dataclass(frozen=True)
class Sizes:
    """Validated score against size, smallest tree first. It is not stored in a model file."""

    leaves: tuple[int, ...]
    scores: tuple[float, ...]  # Higher is better: accuracy (by cost, where mistakes differ) or R².
    errors: tuple[float, ...]  # The standard error of each score.
    chosen: int  # An index into the three above.
    tree_at: Callable[[int], Tree]  # Quick: it takes an index and does no search.


@dataclass(frozen=True)
class Remedy:
    """One click's worth of change."""

    label: str  # For a button, such as "Leave it out".
    settings: Mapping[str, object]  # JSON values that replace those of the same names in the settings.


@dataclass(frozen=True)
class Advice:
    """A note, and what the user can do about it. Only the sentence is stored in a model file."""

    sentence: str
    remedies: tuple[Remedy, ...] = ()
    warning: bool = False  # Whether the tree or its score may mislead someone who has not read it.


@dataclass(frozen=True, eq=False)
class Fit:
    trees: tuple[Tree, ...]  # Several for a forest. They share one schema.
    settings: Settings
    notes: tuple[str, ...] = ()
    origin: str = "trained"  # Or "edited" by hand, or "imported" from another program.
    out_of_bag: float | None = None  # A forest's score on the rows that each tree did not see.
    sizes: Sizes | None = None
    advice: tuple[Advice, ...] = ()  # More about those notes that warn or have a remedy.
