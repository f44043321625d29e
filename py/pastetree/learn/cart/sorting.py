"""Sorting that is quick in WebAssembly, where NumPy's radix sort of 16-bit keys is twenty times faster than its sort
of floats. Arrays are lines x items, and an order holds indexes into the flattened array."""

from collections.abc import Sequence

import numpy as np

from pastetree.arrays import Floats, Integers, Values


def digits(values: Integers, limit: int) -> list[Values]:
    """Whole numbers below the limit as 16-bit or 8-bit digits, the least significant first."""
    bits = (limit - 1).bit_length()
    return [
        (values >> shift if shift else values).astype(np.uint16 if bits - shift > 8 else np.uint8)
        for shift in range(0, bits, 16)
    ]


def stable_order(keys: Sequence[Values]) -> Integers:
    """The order that sorts each line by the last key, then by the one before it, and so on."""
    n_lines, length = keys[0].shape
    line_starts = np.arange(0, n_lines * length, length)[:, None]
    order = None
    for key in keys:
        step = (key if order is None else key.ravel()[order]).argsort(axis=1, kind="stable")
        if n_lines > 1:
            step += line_starts
        order = step if order is None else order.ravel()[step]
    assert order is not None
    return order


def number_order(values: Floats) -> Integers:
    """The order that sorts each line of numbers, with NaN last.

    Two radix passes over each number's rough place in the range leave NumPy's merge sort next to nothing to do.
    """
    halves = values * 0.5  # So that no difference overflows.
    low, high = np.fmin.reduce(halves, axis=1, keepdims=True), np.fmax.reduce(halves, axis=1, keepdims=True)
    share = (halves - low) / np.where(high > low, high - low, 1)
    place = (np.fmin(share * (2.0**31 - 2), 2.0**31 - 1)).astype(np.int32)
    return stable_order([*digits(place, 2**31), values])
