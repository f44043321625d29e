"""The line above the tree: what is predicted, from how many rows, and what the colours mean."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pastetree.draw.cards import band_markup
from pastetree.draw.folding import Shown
from pastetree.draw.markup import INK, MUTED, fill, number, rectangle, tooltip, write
from pastetree.draw.mixture import Colouring
from pastetree.draw.palette import GREY, ramp_colour
from pastetree.draw.text import Font, lines_of, printable, shorten
from pastetree.draw.view import View
from pastetree.tree import Tree
from pastetree.wording import count_text, label_text

_TITLE = Font(14, bold=True)
_KEY = Font(12)
_LINE = 20
_SPACE = 14
_RAMP_STEPS = 18
_RAMP_STEP_WIDTH = 4


@dataclass(frozen=True)
class Entry:
    """Markup for one line's height, drawn from the origin."""

    markup: str
    width: float


@dataclass(frozen=True)
class Legend:
    markup: str
    width: float
    height: float


def entries(colouring: Colouring, shown: Sequence[Shown], view: View) -> list[Entry]:
    tree = colouring.tree
    found = list(_title(tree)) if view.title else []
    if view.legend:
        found.extend(_number_key(colouring) if tree.schema.classes is None else _class_key(colouring, shown))
    return found


def flow(items: Sequence[Entry], limit: float) -> Legend:
    """The entries in as many lines as the width needs."""
    parts, x, y, width = [], 0.0, 0, 0.0
    for entry in items:
        if x and x + entry.width > limit:
            x, y = 0, y + _LINE
        parts.append(f'<g transform="translate({number(x)} {y})">{entry.markup}</g>')
        width = max(width, x + entry.width)
        x += entry.width + _SPACE
    return Legend("".join(parts), width, y + _LINE if items else 0)


def _words(text: str, x: float = 0, paint: str = MUTED) -> Entry:
    line = lines_of(_KEY, text)
    return Entry(write(line, x, 3, paint), x + line.width)


def _title(tree: Tree) -> Iterator[Entry]:
    if name := tree.schema.target.name.strip():
        line = shorten(name, _TITLE, 280)
        yield Entry(write(line, 0, 1.5) + tooltip(name), line.width)
    if tree.has_counts:
        yield _words(count_text(int(tree.rows[0]), "row"))


def _swatch(colour: str, name: str) -> Entry:
    line = shorten(name, _KEY, 240)
    return Entry(rectangle(0, 5, 10, 10, fill(colour), 2.5) + write(line, 15, 3) + tooltip(name), 15 + line.width)


def _class_key(colouring: Colouring, shown: Sequence[Shown]) -> Iterator[Entry]:
    tree = colouring.tree
    classes = tree.schema.classes or ()
    for index in colouring.coloured:
        yield _swatch(colouring.colours[index], label_text(tree.schema, classes[index]))
    grey = [label for label, colour in zip(classes, colouring.colours, strict=True) if colour == GREY]
    if grey:
        yield _swatch(GREY, label_text(tree.schema, grey[0]) if len(grey) == 1 else f"{len(grey):,} others")
    if any(box.kind == "leaf" and _is_outnumbered(tree, box.node) for box in shown):
        reason = "Costs" if tree.schema.costs else "Weights"
        yield _words(f"{reason} make some leaves predict a rarer class.")


def _is_outnumbered(tree: Tree, leaf: int) -> bool:
    counts = tree.counts[leaf]
    return tree.label(leaf) is not None and bool(counts[int(tree.prediction[leaf])] < counts.max())


def _number_key(colouring: Colouring) -> Iterator[Entry]:
    tree, axis = colouring.tree, colouring.axis
    if axis.low == axis.high:
        return
    low = _words(printable(label_text(tree.schema, axis.low, digits=12)), paint=INK)
    left = round(low.width + 5)
    # Steps, because a gradient needs an id, and ids clash when two pictures share a page.
    ramp = "".join(
        rectangle(
            left + step * _RAMP_STEP_WIDTH,
            6,
            (_RAMP_STEPS - step) * _RAMP_STEP_WIDTH,
            8,
            fill(ramp_colour(step / (_RAMP_STEPS - 1))),
        )
        for step in range(_RAMP_STEPS)
    )
    high = _words(
        printable(label_text(tree.schema, axis.high, digits=12)), left + _RAMP_STEPS * _RAMP_STEP_WIDTH + 5, INK
    )
    yield Entry(low.markup + ramp + high.markup, high.width)
    if tree.spread[0] > 0:
        words = _words("mean ± standard deviation", x=42)
        yield Entry(band_markup((0.2, 0.5, 0.8), GREY, 0, 10, 36) + words.markup, words.width)
