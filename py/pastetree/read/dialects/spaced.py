"""Tables whose cells are parted by spaces: what pandas and R print, what a PDF gives, and what people type."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, islice

from pastetree.progress import Work
from pastetree.read.dialects.gutters import CORNER, Cutter, cutter_from_rule, find_cutter, rough_cutter, words
from pastetree.read.dialects.lines import Numbered, Text, is_chatter
from pastetree.read.grid import Row, Sheet, grid_of
from pastetree.read.shape.names import is_types
from pastetree.read.shape.remarks import left_out
from pastetree.table import Assumed

HEAD_LINES = 2000  # The way to cut is found from these, and used for the rest.
MOST_TITLES = 3

_RULE = re.compile(r" *[-=─]{2,}(?: +[-=─]+)+|[-=─_]{5,}")
_UNPRINTED = re.compile(r"#.* more (?:rows?|variables?)\b.*|\s*\[ reached .*")
_ROW_NUMBER = re.compile(r"^(\s*)(?:(\d+):|\[(\d+),\])(?=\s)")


@dataclass(frozen=True)
class Spaced:
    head: Sequence[Row]  # The first lines, cut.
    rest: Iterator[Row]
    notes: tuple[str, ...]


def find_spaced(text: Text, is_chosen: bool = False) -> Spaced | None:
    """The text as such a table, if it can be cut as one. If the user has chosen spaces, it always can."""
    lines = (numbered for numbered in text.lines() if not is_chatter(numbered[1]))
    head, notes = _without_comments([(number, _plain(line)) for number, line in islice(lines, HEAD_LINES)])
    rule = next((line for _, line in head[:10] if _RULE.fullmatch(line) and " " in line.strip()), None)
    head = [(number, line) for number, line in head if not _RULE.fullmatch(line)]
    if not any(line for _, line in head):
        return None
    if not rule and (wrapped := _unwrapped(head)):
        return Spaced(wrapped, iter(()), notes)
    cut, head = (cutter_from_rule(rule), head) if rule else _cutter(head)
    cut = cut or rough_cutter([line for _, line in head if line]) or (words if is_chosen else None)
    if cut is None:
        return None
    return Spaced(_rows(head, cut), ((number, cut(line)) for number, line in lines), notes)


def read_spaced(text: Text, spaced: Spaced) -> Work[Sheet]:
    grid = yield from grid_of(chain(spaced.head, spaced.rest), text.n_lines)
    return Sheet(grid, Assumed("aligned text", separator=" "), text.notes + spaced.notes)


def _plain(line: str) -> str:
    """With plain spaces, and R's row numbers "1:" and "[1,]" as bare numbers of the same width."""
    numbered = _ROW_NUMBER.sub(lambda found: (found[1] + (found[2] or found[3])).ljust(len(found[0])), line)
    return numbered.replace("\u00a0", " ") if "  " in numbered.replace("\u00a0", " ") else numbered


def _without_comments(lines: Sequence[Numbered]) -> tuple[list[Numbered], tuple[str, ...]]:
    """A last comment with a word for each column is their names. A tibble's comments say what it does not show."""
    comments = [(number, line) for number, line in lines if line.startswith("#") or _UNPRINTED.fullmatch(line)]
    numbers = {number for number, _ in comments}
    kept = [(number, line) for number, line in lines if number not in numbers]
    first = next(((number, line) for number, line in kept if line), None)
    if first is None or not comments:
        return list(lines), ()
    if any(_UNPRINTED.fullmatch(line) for _, line in comments):
        return kept, ("Some rows or columns were not printed, so only the printed ones were read.",)
    number, line = next((comment for comment in comments if comment[0] == first[0] - 1), (0, ""))
    names = line if len(line.split()) == len(first[1].split()) else line.replace("#", " ", 1).strip()
    if (
        len(names.split()) == len(first[1].split())
        and not re.search(r"[^\W\d]{2}", first[1].split()[0] + "0")
        and ":" not in line
    ):
        kept = sorted([*kept, (number, names)])
        comments.remove((number, line))
    said = [(number, line) for number, line in comments if not re.match("# (?:A tibble|Groups):", line)]
    return kept, (left_out([number for number, _ in said], said[0][1], "as comments"),) if said else ()


def _cutter(lines: Sequence[Numbered]) -> tuple[Cutter | None, list[Numbered]]:
    """A way to cut the longest run of lines, less any title or footnote, and the lines with its header made whole."""
    runs = [list(run) for is_filled, run in groupby(lines, key=lambda numbered: bool(numbered[1])) if is_filled]
    run = max(runs, key=len)
    trims = sorted(((top, foot) for top in range(MOST_TITLES + 1) for foot in range(3)), key=sum)
    for top, foot in trims:
        if len(run) - top - foot < (2 if top + foot == 0 else 3):
            continue
        for table in _with_corner(run[top : len(run) - foot]):
            if cut := find_cutter([line for _, line in table if line.strip(" -.")]):
                replaced = {number for number, _ in run[top : len(run) - foot]}
                return cut, sorted([*table, *((number, line) for number, line in lines if number not in replaced)])
    return None, list(lines)


def _with_corner(lines: Sequence[Numbered]) -> Iterator[list[Numbered]]:
    """The likely forms of the table with a name over its row names, and then the table as it is."""
    (number, header), *body = lines
    width = len(body[-1][1])
    # A paste often loses the spaces with which it began.
    is_stripped = header[0] != " " and len(header) < width and all(len(line) == width for _, line in body[1:])
    for names in [header.rjust(width)] * is_stripped + [header]:
        indent = len(names) - len(names.lstrip())
        label_end = min(len(line) - len(line.lstrip()) + len(line.split()[0]) for _, line in body)
        if len(body) > 1 and len(words(body[0][1])) == 1 and len(body[0][1]) < indent:  # pandas names its index so.
            yield [(number, body[0][1] + names[len(body[0][1]) :]), *body[1:]]
        elif 0 < label_end <= indent and not (is_stripped and len(header.split()) == len(body[-1][1].split())):
            yield [(number, " " * (label_end - 1) + CORNER + names[label_end:]), *body]
    yield list(lines)


def _rows(lines: Sequence[Numbered], cut: Cutter) -> list[Row]:
    rows = [(number, [cell.strip(CORNER + " ") for cell in cut(line)]) for number, line in lines]
    return [(number, cells) for number, cells in rows if not _is_r_types(cells)]


def _is_r_types(cells: Sequence[str]) -> bool:
    return is_types(cells) and all(cell.startswith("<") and cell != "<NA>" for cell in cells if cell)


def _unwrapped(lines: Sequence[Numbered]) -> list[Row] | None:
    """A print that was too wide for the screen comes in blocks, each with some columns of the same rows."""
    filled = [(number, line.removesuffix("\\").rstrip()) for number, line in lines if line]
    labels = [line.split()[0] if line else "" for _, line in filled]
    if len(filled) < 4 or labels[1] not in labels[2:]:
        return None
    height = labels.index(labels[1], 2) - 1
    blocks = [filled[first : first + height] for first in range(0, len(filled), height)]
    if height < 2 or len(filled) % height or not all(block[0][1].startswith(" ") for block in blocks[1:]):
        return None
    parts = []
    for block in blocks:
        cut, table = _cutter(block)
        if cut is None:
            return None
        parts.append(_rows(table, cut))
    first, *later = parts
    if any([cells[0] for _, cells in part] != [cells[0] for _, cells in first] for part in later):
        return None
    return [
        (number, [*cells, *(cell for part in later for cell in part[index][1][1:])])
        for index, (number, cells) in enumerate(first)
    ]
