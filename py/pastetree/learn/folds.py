"""Dealing rows into folds for cross-validation.

A row's fold comes from its contents and the seed, so sorting the table changes nothing.
"""

import numpy as np
from numpy.typing import NDArray

from pastetree.arrays import Integers
from pastetree.learn.problem import Problem

Hashes = NDArray[np.uint64]

_TARGET_BANDS = 10  # A numeric target is stratified by its deciles.
_CHANCE_OF_A_TWIN = 0.01  # Where a row is less likely than this to have an equal by chance, an equal is a copy.


def folds(problem: Problem, count: int, seed: int) -> Integers:
    """Each row's fold, from 0. Every fold has rows, so a small table has fewer folds than were asked for.

    Each class is spread evenly. Copies of a row share a fold, so that none is tested on a tree that has seen it.
    """
    hashes = fingerprints(problem)
    by_hash = np.argsort(hashes, kind="stable")
    is_first = np.concatenate([[True], hashes[by_hash][1:] != hashes[by_hash][:-1]])
    if not is_first.all() and not equal_rows_are_copies(problem):
        # Equal rows must fall at random: dealt in turn, they would make each fold a replica of the others.
        position = np.arange(len(problem))
        hashes[by_hash] += (position - np.maximum.accumulate(position * is_first)).astype(np.uint64)
    keys = _mix(hashes + _mix(np.array([seed], dtype=np.uint64)))
    order = np.lexsort((keys, _strata(problem)))
    turn = np.concatenate([[0], np.cumsum(keys[order][1:] != keys[order][:-1])])
    fold = np.empty(len(problem), dtype=np.intp)
    fold[order] = turn % count
    return fold


def fingerprints(problem: Problem) -> Hashes:
    """A number for each row, the same for rows with the same inputs and target."""
    hashes = np.zeros(len(problem), dtype=np.uint64)
    for values in (*problem.columns, problem.target):
        # Adding zero makes -0.0 into 0.0, and the bits of a NaN differ between platforms.
        numbers = np.where(values != values, np.inf, values + 0.0)
        hashes = _mix(hashes + numbers.view(np.uint64))
    return hashes


def copy_groups(problem: Problem) -> Integers:
    """Numbers the rows from 0, giving a row and its copies the same number."""
    distinct, groups = np.unique(fingerprints(problem), return_inverse=True)
    return groups if len(distinct) == len(problem) or equal_rows_are_copies(problem) else np.arange(len(problem))


def equal_rows_are_copies(problem: Problem) -> bool:
    """Whether rows are so detailed that two would hardly be equal by chance, as answers to three questions are."""
    twins = float(len(problem))
    for values in problem.columns:
        shares = np.unique(values, return_counts=True)[1] / len(problem)
        twins *= float(shares @ shares)
        if twins < _CHANCE_OF_A_TWIN:
            return True
    return False


def _strata(problem: Problem) -> Integers:
    if problem.schema.classes is not None:
        return problem.target
    edges = np.sort(problem.target)[np.arange(1, _TARGET_BANDS) * len(problem) // _TARGET_BANDS]
    return np.searchsorted(edges, problem.target)


def _mix(bits: Hashes) -> Hashes:
    """SplitMix64 (Steele, Lea and Flood, 2014): every bit of the input changes half of the output's."""
    bits = bits + np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))
