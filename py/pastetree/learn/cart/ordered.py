"""Each node's entries in the order of a column, for columns with many values."""

from dataclasses import dataclass

import numpy as np

from pastetree.arrays import Integers
from pastetree.learn.cart.segments import Segments
from pastetree.learn.cart.sorting import digits, stable_order


@dataclass(frozen=True, eq=False)
class Ordered:
    """Lines x positions: the level's entries, sorted by code within each node, and their codes."""

    entries: Integers
    codes: Integers


@dataclass(frozen=True, eq=False)
class Moves:
    """Where one level's entries stand in the next: all left children come first, and then all right children."""

    destination: Integers  # Of each entry. Those that reached a leaf go to `n_kept`.
    n_left: int
    n_kept: int


def sort_afresh(nodes: Segments, codes: Integers, n_codes: int) -> Ordered:
    """Takes the codes of lines x entries."""
    by_node = [np.tile(digit, (len(codes), 1)) for digit in digits(nodes.owner, len(nodes))]
    order = stable_order([*digits(codes, n_codes), *by_node])
    return Ordered(order - np.arange(0, codes.size, nodes.length)[:, None], codes.ravel()[order])


class Presorted:
    """Lines that are sorted once, at the roots, and then kept in order as entries move to the children."""

    def __init__(self, n_lines: int, n_entries: int) -> None:
        # An item holds a code above an entry, as moving it costs the same as moving either.
        self._items = np.empty((n_lines, n_entries), dtype=np.int64)

    def store(self, block: slice, ordered: Ordered) -> None:
        items = self._items[block, : ordered.entries.shape[1]]
        np.left_shift(ordered.codes.astype(np.int64), 32, out=items)
        items |= ordered.entries.astype(np.int64)

    def follow(self, block: slice, moves: Moves) -> Ordered:
        """Moves a block of lines down a level."""
        items = self._items[block, : len(moves.destination)]
        before = items.astype(np.int32)
        after = moves.destination[before]
        items = items + (after - before).astype(np.int64)
        side = (after >= moves.n_left).view(np.uint8) + (after >= moves.n_kept).view(np.uint8)
        items = items.ravel()[np.ascontiguousarray(stable_order([side])[:, : moves.n_kept])]
        self._items[block, : moves.n_kept] = items
        return Ordered(items.astype(np.int32).astype(np.intp, copy=False), (items >> 32).astype(np.int32))
