"""Finding columns that give the answer away, alone or as the terms of a sum or product."""

from dataclasses import dataclass

import numpy as np

from pastetree.arrays import Floats, Integers, Values
from pastetree.learn.problem import Problem
from pastetree.progress import Progress, Work

_STAGE = "Looking for leaks"
_FEWEST_ROWS = 20  # In a classroom table, a column that decides everything is the lesson.
_SAMPLE = 2000
_MIXED_CLASSES = 0.05  # The share of the target's disorder that a leak may leave.
_MIXED_NUMBERS = 0.02
_EXACT = 1e-5  # The share of the variance that rounding the cells may leave.
_MOST_TERMS = 12
_MOST_COLUMNS = 200  # Of a wider table's columns, those most like the target are tried as terms.


@dataclass(frozen=True)
class Leak:
    columns: tuple[str, ...]
    formula: str = ""  # Such as "Sales − COGS", where the target is that simple.


def find_leaks(problem: Problem) -> Work[list[Leak]]:
    if len(problem) < _FEWEST_ROWS or problem.target.min() == problem.target.max():
        return []
    rows = _sample(problem)
    target, classifies = problem.target[rows], problem.schema.classes is not None
    leaks, numbers = [], {}
    for index, (field, column) in enumerate(zip(problem.schema.inputs, problem.columns, strict=True)):
        if index % 20 == 0:
            yield Progress(_STAGE, index / len(problem.columns))
        if _decides_classes(column[rows], target) if classifies else _decides_numbers(column[rows], target):
            leaks.append(Leak((field.name,)))
        elif field.kind != "category" and not classifies:
            numbers[field.name] = column[rows]
    if len(numbers) > 1 and (together := _linear_leak(numbers, target, "+−") or _product_leak(numbers, target)):
        leaks.append(together)
    return leaks


def _sample(problem: Problem) -> Integers:
    """Rows in random order, with as many of a rare class as of a common one where it has them."""
    rows = np.random.default_rng(0).permutation(len(problem))
    if problem.schema.classes is None:
        return rows[:_SAMPLE]
    shuffled = problem.target[rows].astype(np.int16)
    by_class = np.argsort(shuffled, kind="stable")
    rank = np.arange(len(rows)) - np.searchsorted(shuffled[by_class], shuffled[by_class])
    return rows[np.sort(by_class[rank < max(_SAMPLE // len(problem.schema.classes), 10)])]


def _neighbours(values: Values, target: Values) -> tuple[Values, Values]:
    """The targets of rows that are next to each other when sorted by the column (as in Chatterjee, 2021).

    Different categories are not neighbours. If most rows have none, the column is too fine to judge.
    """
    order = np.argsort(values, kind="stable")
    close = np.ones(len(order) - 1, dtype=bool) if values.dtype.kind == "f" else np.diff(values[order]) == 0
    close &= close.mean() >= 0.5
    return target[order][:-1][close], target[order][1:][close]


def _decides_classes(values: Values, target: Values) -> bool:
    first, second = _neighbours(values, target)
    shares = np.bincount(target) / len(target)
    by_chance = len(first) * (1 - shares @ shares)
    borders = np.count_nonzero(shares) - 1 if values.dtype.kind == "f" else 0
    return bool(
        by_chance >= 8 + 2 * borders and np.count_nonzero(first != second) - borders <= _MIXED_CLASSES * by_chance
    )


def _decides_numbers(values: Values, target: Values) -> bool:
    ordered = np.sort(target)
    # Ranks, so that neither a few huge values nor the scale matters.
    ranks = (np.searchsorted(ordered, target) + np.searchsorted(ordered, target, side="right")) / 2
    first, second = _neighbours(values, ranks)
    return bool(len(first) and np.mean((first - second) ** 2) < _MIXED_NUMBERS * 2 * ranks.var())


def _product_leak(numbers: dict[str, Floats], target: Floats) -> Leak | None:
    """A product is a sum of logarithms."""
    rows = target > 0
    logarithms = {name: np.log(values[rows]) for name, values in numbers.items() if not (values[rows] <= 0).any()}
    return _linear_leak(logarithms, np.log(target[rows]), "×÷") if len(logarithms) > 1 and rows.mean() > 0.5 else None


def _linear_leak(numbers: dict[str, Floats], target: Floats, signs: str) -> Leak | None:
    """A few columns of which the target is a linear function, on the rows where nothing is blank."""
    names = sorted(numbers, key=lambda name: np.count_nonzero(np.isnan(numbers[name])))
    complete = np.logical_and.accumulate([~np.isnan(numbers[name]) for name in names])
    width = np.count_nonzero(complete.sum(axis=1) >= max(len(target) / 4, _FEWEST_ROWS))
    if width < 2:
        return None
    names = [name for name in numbers if name in set(names[:width])] if width < len(names) else list(numbers)
    cells = np.column_stack([*(numbers[name] for name in names), target])[complete[width - 1]]
    size = np.abs(cells).max(axis=0).clip(min=np.finfo(float).tiny)
    centred = cells / size - (cells / size).mean(axis=0)
    standard = centred / np.linalg.norm(centred, axis=0).clip(min=1e-10)
    terms = _exact_terms(standard[:, :-1], standard[:, -1]) if np.ptp(cells[:, -1] / size[-1]) > 1e-10 else []
    if len(terms) < 2:
        return None
    slopes = np.linalg.lstsq(centred[:, terms], centred[:, -1], rcond=None)[0]
    constant = np.mean(cells[:, -1] / size[-1] - (cells[:, terms] / size[terms]) @ slopes)
    columns = tuple(names[term] for term in terms)
    if abs(constant) > 1e-3 or not np.allclose(np.abs(slopes), size[terms] / size[-1], rtol=5e-3, atol=0):
        return Leak(columns)
    added, taken = ([name for name, slope in zip(columns, slopes, strict=True) if slope * way > 0] for way in (1, -1))
    return Leak(columns, f" {signs[1]} ".join([f" {signs[0]} ".join(added), *taken]) if added else "")


def _exact_terms(inputs: Floats, target: Floats) -> list[int]:
    """Starts from the best pair and adds the best column until nothing is left. Columns have length 1 and mean 0."""

    def left_by(terms: list[int]) -> float:
        residue = target - inputs[:, terms] @ np.linalg.lstsq(inputs[:, terms], target, rcond=None)[0]
        return float(residue @ residue)

    tried = np.sort(np.argsort(-np.abs(target @ inputs), kind="stable")[:_MOST_COLUMNS])
    likeness, pull = inputs[:, tried].T @ inputs[:, tried], target @ inputs[:, tried]
    pair_gain = pull[:, None] ** 2 + _extra_gain(pull - pull[:, None] * likeness, 1 - likeness**2)
    following, chosen, left = int(np.argmax(pair_gain.max(axis=1).round(9))), [], 1.0
    while left > _EXACT:
        spare = likeness[following, following]
        if len(chosen) >= min(_MOST_TERMS, len(target) // 4) or spare < 1e-12:
            return []
        chosen.append(int(tried[following]))
        # Sweep the chosen column out of the target and of the other columns.
        along, left = likeness[following] / spare, left - pull[following] ** 2 / spare
        likeness, pull = likeness - np.outer(along, likeness[following]), pull - along * pull[following]
        following = int(np.argmax(_extra_gain(pull, np.diag(likeness)).round(9)))
    for term in list(chosen):
        others = [other for other in chosen if other != term]
        if others and left_by(others) <= max(2 * left, 1e-12):
            chosen = others
    return sorted(chosen)


def _extra_gain(pull: Floats, spare: Floats) -> Floats:
    """The variance that a column explains, given its covariance with the rest and its own unexplained variance."""
    return np.where(spare > 1e-12, pull**2 / spare.clip(min=1e-12), 0.0)
