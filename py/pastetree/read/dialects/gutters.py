"""How to cut lines in which only spaces part the cells, though cells and names may hold spaces too."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby, pairwise

from pastetree.read.shape.profile import sorts_of

Cutter = Callable[[str], list[str]]

CORNER = "\1"  # Stands in the header over row names, so that every column has a name while the lines are cut.
_WORD = re.compile(r"""(?<!\S)(?:"(?:[^"\\]|\\.)*"|`[^`]*`|'[^']*')(?!\S)|\S+""")
_FILLER = "\2"  # Follows a character that is two columns wide.


@dataclass
class _Stretch:
    """Character positions that some line uses, between gutters that no line does."""

    start: int
    stop: int


def words(line: str) -> list[str]:
    if not any(mark in line for mark in "\"`'"):
        return line.split()
    return [word[1:-1] if word[0] == word[-1] in "\"`'" and len(word) > 1 else word for word in _WORD.findall(line)]


def phrases(line: str) -> list[str]:
    return re.split(r"\s{2,}|\t", line.strip())


def find_cutter(lines: Sequence[str]) -> Cutter | None:
    """A way to cut that gives the header and every other line equally many cells."""
    aligned = _aligned(lines) or _aligned_by_width(lines)
    by_phrases = [phrases(line) for line in lines]
    if aligned and by_phrases == [aligned(line) for line in lines]:
        return aligned
    counts = [len(words(line)) for line in lines]
    if len(set(counts)) == 1 and counts[0] > 1:
        return words
    if aligned:
        return aligned
    if len({len(cells) for cells in by_phrases}) == 1 and len(by_phrases[0]) > 1 and not _has_run(by_phrases[1:]):
        return phrases
    is_short_of_corner = set(counts[1:]) == {counts[0] + 1} and counts[0] > 1
    if is_short_of_corner and len({words(line)[0] for line in lines[1:]}) == len(lines) - 1:
        grouped = [_by_measures(line, counts[0]) for line in lines[1:]]
        if not words(lines[1])[0].isalpha() or any(len(cells) != counts[0] for cells in grouped):
            return words
    cut = partial(_by_measures, width=counts[0])
    return cut if counts[0] > 1 and all(len(cut(line)) == counts[0] for line in lines) else None


def rough_cutter(lines: Sequence[str]) -> Cutter | None:
    """Words, if most lines have equally many and some are numbers. The other lines will be reported."""
    width, count = Counter(len(words(line)) for line in lines).most_common(1)[0]
    has_measures = any({"number", "date"} & set(sorts_of(words(line))) for line in lines[-5:])
    return words if width > 1 and count >= 0.7 * len(lines) and has_measures else None


def cutter_from_rule(rule: str) -> Cutter:
    """For a table whose names are underlined one by one."""
    starts = [dashes.start() for dashes in re.finditer(r"\S+", rule)]
    return partial(_cut_at, cuts=[start - 1 for start in starts[1:]], widen=False)


def _by_measures(line: str, width: int) -> list[str]:
    """For text from a PDF, which keeps no alignment: the words between two numbers or dates are one cell."""
    each = words(line)
    if len(each) == width:
        return each
    each = re.findall(r"\S+(?: \d\d?:\d\d\S*| [%€]| [AP]M)*", " ".join(each))
    cells: list[str] = []
    for is_text, run in groupby(zip(each, sorts_of(each), strict=True), key=lambda pair: pair[1] == "text"):
        texts = [word for word, _ in run]
        cells += [" ".join(texts)] if is_text and len(each) > width else texts
    return cells if len(cells) > 1 else each


def _aligned_by_width(lines: Sequence[str]) -> Cutter | None:
    return None if all(map(str.isascii, lines)) else _aligned([_widened(line) for line in lines], widen=True)


def _widened(line: str) -> str:
    return "".join(letter + _FILLER * (unicodedata.east_asian_width(letter) in "WF") for letter in line)


def _aligned(lines: Sequence[str], widen: bool = False) -> Cutter | None:
    """Cuts at the gutters, leaving out those that only happen to run through a name or a column's cells."""
    used = 0
    for line in lines:
        used |= int(re.sub(r"\s", "0", re.sub(r"\S", "1", line))[::-1] or "0", 2)
    stretches = [_Stretch(*run.span()) for run in re.finditer("1+", f"{used:b}"[::-1])]
    stretches = _whole_columns(stretches, lines)
    cut = partial(_cut_at, cuts=[stretch.stop for stretch in stretches[:-1]], widen=widen)
    rows = [cut(line.replace(_FILLER, "")) for line in lines]
    is_padded = any("  " in line for line in lines)
    is_sound = not any("  " in cell for cells in rows[1:] for cell in cells) and not _has_run(rows[1:])
    return cut if len(stretches) > 1 and is_padded and is_sound else None


def _whole_columns(stretches: list[_Stretch], lines: Sequence[str]) -> list[_Stretch]:
    """Joins each stretch that lacks a name, or has nothing but a name, to the neighbour that it is one space from."""
    index = 0
    while index < len(stretches):
        name, *cells = (line[stretches[index].start : stretches[index].stop].strip() for line in lines)
        partner = None if name and any(cells) else _partner(stretches, index, lines, by_name=bool(name))
        if partner is None:
            index += 1
            continue
        index = min(index, partner)
        stretches[index : index + 2] = [_Stretch(stretches[index].start, stretches[index + 1].stop)]
    return stretches


def _partner(stretches: Sequence[_Stretch], index: int, lines: Sequence[str], by_name: bool) -> int | None:
    def touches(gutter: int) -> bool:
        return any(re.match(r"\S \S", line[gutter - 1 :]) for line in (lines[:1] if by_name else lines[1:]))

    def cells(stretch: _Stretch) -> list[str]:
        return [line[stretch.start : stretch.stop] for line in lines]

    here = stretches[index]
    neighbours = [index - 1] * (index > 0 and touches(here.start - 1)) + [index + 1] * touches(here.stop)
    if len(neighbours) < 2:
        return next(iter(neighbours), None)
    left, right = (cells(stretches[neighbour]) for neighbour in neighbours)
    if not by_name and _is_numeric(left) != _is_numeric(right):
        return index + 1 if _is_numeric(left) else index - 1
    # Names and cells that are set flush right spill to their left.
    width = stretches[index + 1].stop - stretches[index + 1].start
    is_flush_right = all(len(cell.rstrip()) in (0, width) for cell in right)
    return (
        index + 1
        if is_flush_right and not left[0].endswith(" ") and CORNER not in left[0]
        else index - 1
        if not by_name
        else index + 1
    )


def _is_numeric(column: Sequence[str]) -> bool:
    return set(sorts_of([cell.strip() for cell in column[1:]])) <= {"number", "mark", ""}


def _has_run(rows: Sequence[Sequence[str]]) -> bool:
    """Whether some cell is several numbers, which shows that a cut was missed."""
    spaced = [cell for cells in rows for cell in cells if " " in cell]
    return any(
        sort == "text" and set(sorts_of(cell.split())) == {"number"}
        for cell, sort in zip(spaced, sorts_of(spaced), strict=True)
    )


def _cut_at(line: str, cuts: Sequence[int], widen: bool) -> list[str]:
    """A line that has something in a gutter is not one of the aligned ones, and no word of it is cut in two."""
    for wide in dict.fromkeys([_widened(line) if widen else line, line if line.isascii() else _widened(line)]):
        if not any(wide[cut : cut + 1].strip() for cut in cuts):
            cells = [wide[start:stop].replace(_FILLER, "").strip() for start, stop in pairwise([0, *cuts, len(wide)])]
            return [cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] in '`"' else cell for cell in cells]
    return phrases(line)
