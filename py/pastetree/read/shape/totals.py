"""Rows that add up the others. A word such as Total is not proof: it is also a company and a kind of eclipse."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pastetree.arrays import Floats
from pastetree.progress import Work
from pastetree.read.cells.habits import Habits, Parsed
from pastetree.read.cells.numbers import read_numbers, split_plain
from pastetree.read.grid import Grid
from pastetree.read.shape.profile import Line, Profile, line_at

MOST_CHECKED = 30  # Columns whose sums are compared.

_TOTAL = (
    r"(?:sub-? ?)?tota(?:l|ls|le|les|ux|al|lt|li)|sum|summe|summa|suma|somme|soma|(?:ins)?gesamt(?:summe|ergebnis)?"
    r"|zwischensumme|eindtotaal|razem|celkem|toplam|yhteensä|итого|всего|合计|总计|合計|總計|総計|小计|小計|합계"
)
_AVERAGE = r"average|avg|mean|durchschnitt|mittelwert|moyenne|promedio|média|gemiddelde"
# Other rows that sum up a column: their label, what they hold, and how far off rounding may leave it.
_SUMMARIES: Sequence[tuple[str, Callable[[Floats], Any], float]] = (
    (_AVERAGE, np.mean, 0.02),
    ("median", np.median, 0.005),
    ("min|minimum", np.min, 0.005),
    ("max|maximum", np.max, 0.005),
    (r"sd|st(?:d|andard)?\.? ?dev(?:iation)?|std", lambda values: np.std(values, ddof=1), 0.15),
    ("count", len, 0),
)
_SURE_LABEL = re.compile(rf"\W*(?:grand |overall |column )?(?:{_TOTAL})(?: g[eé]n[eé]ral| geral| result)?\W*", re.I)
_LABEL = re.compile(
    rf"(?<!\w)(?:{_TOTAL}|{_AVERAGE})(?!\w)|^(?:all|overall|Σ|{'|'.join(name for name, _, _ in _SUMMARIES)})\W?$",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass(frozen=True)
class Totals:
    certain: Sequence[int] = ()  # Rows of the body.
    doubtful: Sequence[int] = ()


def find_totals(body: Grid, profile: Profile, labels: dict[int, list[str]], habits: Habits) -> Work[Totals]:
    """`labels` holds the first cells of the rows that are to be looked at."""
    suspects = [line_at(body, row) for row, cells in labels.items() if _LABEL.search("\n".join(cells))]
    last = line_at(body, len(body) - 1)
    if len(body) > 3 and _is_unlabelled(profile, last) and last.row not in [line.row for line in suspects]:
        suspects.append(last)
    # A label that most rows bear, or that recurs in rows as full as any, is a category.
    uses = [_label(line) for line in suspects]
    if 2 * len(suspects) > len(labels) + 1:
        return Totals()
    suspects = [line for line in suspects if uses.count(_label(line)) == 1 or _is_bare(profile, line)]
    if not suspects or len(body) < 2:
        return Totals()
    numbers = yield from _numbers(body, profile, habits)
    records = np.ones(len(body), dtype=bool)
    records[[line.row for line in suspects]] = False
    certain, doubtful, section = [], [], 0
    for line in suspects:
        parts = (numbers[section : line.row][records[section : line.row]], numbers[records])
        is_sure = _SURE_LABEL.fullmatch(_label(line)) is not None
        is_last = not records[line.row :].any()
        if any(_adds_up(numbers[line.row], part, _label(line)) for part in parts) and (
            is_last or is_sure or _is_bare(profile, line) or "otal" in _label(line)[1:]
        ):
            certain.append(line.row)
            section = line.row + 1
        elif is_sure and (_is_bare(profile, line) or (is_last and _exceeds(numbers[line.row], parts[1]))):
            certain.append(line.row)
        elif is_sure and is_last:
            doubtful.append(line.row)
    return Totals(certain, doubtful)


def _label(line: Line) -> str:
    return next((cell for cell in line.cells[:3] if _LABEL.search(cell)), "")


def _is_unlabelled(profile: Profile, line: Line) -> bool:
    """Whether the line has nothing but numbers, where the other rows always have more."""
    always = [
        position
        for position in profile.used
        if all(profile_line.cell(position) for profile_line in _rest(profile, line))
    ]
    return "text" not in line.sorts and "number" in line.sorts and any(not line.cell(position) for position in always)


def _rest(profile: Profile, line: Line) -> list[Line]:
    return [other for other in profile.usual if other.cells != line.cells]


def _is_bare(profile: Profile, line: Line) -> bool:
    """Whether the label stands among numbers or dates, or is the only word in a row that should have several."""
    if not _label(line):
        return False
    if line.cells.index(_label(line)) in profile.measures:
        return True
    has_other_words = sum(position not in profile.measures for position in profile.used) > 1
    return (
        line.sorts.count("text") == 1
        and (has_other_words or "date" in profile.measures.values())
        and "date" not in line.sorts
    )


def _numbers(body: Grid, profile: Profile, habits: Habits) -> Work[Floats]:
    """rows x some columns of numbers."""
    positions = [position for position, sort in profile.measures.items() if sort == "number"][:MOST_CHECKED]
    numbers = np.full((len(body), len(positions)), np.nan)
    for index, position in enumerate(positions):
        split = yield from split_plain(body, position, habits)
        parsed = yield from read_numbers("", body, position, split, habits, forced=True)
        if isinstance(parsed, Parsed):
            numbers[:, index] = parsed.values
    return numbers


def _adds_up(claimed: Floats, part: Floats, label: str) -> bool:
    """Whether the claimed numbers are what the label says of the part's: some of them, or with no label all."""
    is_sure = _SURE_LABEL.fullmatch(label) is not None
    named = (each[1:] for each in _SUMMARIES if re.search(rf"\b(?:{each[0]})\b", label, re.IGNORECASE))
    summary, slack = next(named, (np.sum, 0.005 if label else 1e-6))
    agrees = []
    for value, column in zip(claimed.tolist(), part.T, strict=True):
        known = column[~np.isnan(column)]
        if value == value and value != 0 and len(known) >= (1 if is_sure else 2):
            with np.errstate(over="ignore", invalid="ignore"):
                agrees.append(abs(value - summary(known)) <= slack * abs(value))
    if not label:
        return len(part) > 3 and bool(agrees) and all(agrees)
    return any(agrees) and (is_sure or 2 * sum(agrees) >= len(agrees))


def _exceeds(claimed: Floats, part: Floats) -> bool:
    """Whether some claimed number is beyond the sum, as when only some of the rows were copied."""
    with np.errstate(over="ignore"):
        return len(part) > 2 and bool((claimed > np.nansum(np.abs(part), axis=0)).any())
