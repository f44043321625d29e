"""The boxes of the picture: questions, leaves, and the stubs that stand for what is folded."""

import math
from dataclasses import dataclass

from pastetree.conditions import outcome_text
from pastetree.draw.folding import Shown
from pastetree.draw.markup import BOX, INK, MUTED, QUESTION_BOX, fill, number, rectangle, tooltip, write
from pastetree.draw.mixture import Mixture
from pastetree.draw.palette import GREY
from pastetree.draw.text import Font, Lines, lines_of, printable, wrap
from pastetree.draw.view import Direction
from pastetree.tree import Tree
from pastetree.wording import column_name, count_text, prediction_text

HISTOGRAM_HEIGHT = 24

_HISTOGRAM_ROOM = HISTOGRAM_HEIGHT + 6
_QUESTION = Font(13)
_PREDICTION = Font(15, bold=True)
_STUB = Font(12, bold=True)
_EVIDENCE = Font(11)
_PADDING = 8
_RADIUS = 6
_BAR = 4
_PILE = 3  # How far the cards below a stub's own stick out.
# The width beyond which text would rather wrap, and the width that it may not pass.
_QUESTION_WIDTHS = {"down": (120, 150), "right": (76, 130), "outline": (140, 170)}
_PREDICTION_WIDTHS = {"down": (84, 130), "right": (170, 170), "outline": (120, 140)}


@dataclass(frozen=True)
class Card:
    """A box's content and the least size that holds it."""

    shown: Shown
    mixture: Mixture
    heading: Lines
    evidence: Lines  # Such as "47 of 48". It has no lines for a question, or where counts are unknown.
    width: float
    height: float
    known: bool = True  # Whether the tree says what the heading should be.


def question_card(
    tree: Tree, shown: Shown, mixture: Mixture, direction: Direction, bundle: float, histogram: bool
) -> Card:
    """`bundle` is the breadth of the ribbons that leave it."""
    name = tree.schema.inputs[tree.column[shown.node]].name
    heading = wrap(name if name.strip() else "?", _QUESTION, *_QUESTION_WIDTHS[direction])
    width, height = max(heading.width + 2 * _PADDING + 2, 36), heading.height + 10.0
    if histogram:
        width, height = max(width, 96), height + _HISTOGRAM_ROOM
    if direction == "right":
        height = max(height, bundle + _RADIUS)
    else:
        width = max(width, bundle + 2 * _RADIUS + 2)
    return Card(shown, mixture, heading, lines_of(_EVIDENCE), _even(width), _even(height), bool(name.strip()))


def end_card(tree: Tree, shown: Shown, mixture: Mixture, direction: Direction, ribbon: float) -> Card:
    """A leaf or a stub, at the end of a ribbon of that width."""
    label = tree.label(shown.node)
    if shown.kind != "leaf":
        heading = lines_of(_STUB, "+" + count_text(_leaves_behind(tree, shown), "leaf", "leaves"))
    elif label is None:
        heading = lines_of(_QUESTION, "leaf")
    else:
        heading = wrap(prediction_text(tree, shown.node), _PREDICTION, *_PREDICTION_WIDTHS[direction])
    evidence = lines_of(_EVIDENCE, _evidence(tree, shown, mixture.rows)) if tree.has_counts else lines_of(_EVIDENCE)
    stacked = direction == "down"
    bar_width, bar_height = _bar_size(tree, mixture, stacked)
    if stacked:
        width, height = (
            max(heading.width, evidence.width, bar_width),
            heading.height + evidence.height + bar_height + 10.0,
        )
    else:
        width = max(heading.width + (evidence.width + 12 if evidence.lines else 0), bar_width)
        height = max(heading.height + bar_height + 10, ribbon + _RADIUS)
    known = shown.kind != "leaf" or label is not None
    return Card(shown, mixture, heading, evidence, _even(width + 2 * _PADDING), _even(height), known)


def card_markup(tree: Tree, card: Card, x: float, y: float, width: float, direction: Direction, histogram: str) -> str:
    """The node's group. `histogram` is markup to go below a question, made for a box at the origin."""
    shown = card.shown
    if shown.kind == "question":
        classes, body = "node", _question(card, histogram)
    else:
        classes = {"leaf": "node leaf", "folded": "node folded", "more": "node folded more"}[shown.kind]
        body = (_leaf_box(card, width) if shown.kind == "leaf" else _stub_box(card, width)) + _bar(card, width)
        body += _end_text(card, width, direction)
    opening = f'<g class="{classes}" data-path="{shown.path}" transform="translate({number(x)} {number(y)})">'
    return f"{opening}{body}{tooltip(_description(tree, card))}</g>"


def band_markup(band: tuple[float, float, float], colour: str, x: float, y: float, width: float) -> str:
    """A mean and its spread on an axis whose left end is (x, y)."""
    low, mean, high = (x + position * width for position in band)
    return (
        rectangle(x, y - 0.5, width, 1, fill(GREY))
        + rectangle(low, y - 2.5, high - low, 5, fill(colour), radius=1.5)
        + rectangle(mean - 0.75, y - 4.5, 1.5, 9, INK)
    )


def _bar_size(tree: Tree, mixture: Mixture, stacked: bool) -> tuple[int, int]:
    """The least room for what goes at the foot of a leaf: an axis, a bar of classes, or nothing."""
    if mixture.band:
        return 56 if stacked else 110, _BAR + 4
    return (44 if stacked else 96, _BAR + 2) if tree.has_counts else (28, 0)


def _even(size: float) -> int:
    return 2 * math.ceil(size / 2)


def _leaves_behind(tree: Tree, shown: Shown) -> int:
    return int(tree.leaves_below[list(shown.members)].sum())


def _evidence(tree: Tree, shown: Shown, rows: int) -> str:
    if not rows:
        return "no rows"
    if shown.kind == "folded" and tree.schema.classes is None:
        return printable(f"mean {prediction_text(tree, shown.node)}")
    if shown.kind != "leaf" or not tree.schema.classes or tree.label(shown.node) is None:
        return count_text(rows, "row")
    return f"{tree.counts[shown.node, int(tree.prediction[shown.node])]:,} of {rows:,}"


def _description(tree: Tree, card: Card) -> str:
    shown = card.shown
    if shown.kind == "leaf":
        return outcome_text(tree, shown.node)
    name = column_name(tree.schema.inputs[tree.column[shown.node]])
    rows = f" ({count_text(card.mixture.rows, 'row')})" if tree.has_counts else ""
    return name + rows if shown.kind == "question" else f"{card.heading.lines[0]}, split by {name}{rows}"


def _question(card: Card, histogram: str) -> str:
    top = (card.height - card.heading.height - (_HISTOGRAM_ROOM if histogram else 0)) / 2
    return (
        rectangle(0, 0, card.width, card.height, QUESTION_BOX, _RADIUS)
        + write(card.heading, card.width / 2, top, INK if card.known else MUTED, "middle")
        + histogram
    )


def _leaf_box(card: Card, width: float) -> str:
    if not card.known:
        return rectangle(0, 0, width, card.height, f'{BOX} stroke-dasharray="4 3"', _RADIUS)
    colour = card.mixture.colour
    tint = f'class="tint" {fill(colour, card.mixture.tint)} stroke="{colour}" stroke-width="1.5"'
    return rectangle(0, 0, width, card.height, BOX, _RADIUS) + rectangle(0, 0, width, card.height, tint, _RADIUS)


def _stub_box(card: Card, width: float) -> str:
    """A card on top of a pile."""
    edge = f"M4 {number(card.height)}q0 {_PILE} 4 {_PILE}H{number(width - 8)}q4 0 4 -{_PILE}"
    pile = f'<path {fill(GREY, 0.25)} stroke="{GREY}" stroke-opacity="0.7" d="{edge}"/>'
    return rectangle(0, 0, width, card.height, BOX, _RADIUS) + pile


def _end_text(card: Card, width: float, direction: Direction) -> str:
    paint = INK if card.known and card.shown.kind == "leaf" else MUTED
    if direction == "down":
        heading = write(card.heading, width / 2, 5, paint, "middle")
        return heading + write(card.evidence, width / 2, 5 + card.heading.height, MUTED, "middle")
    evidence_top = 5 + card.heading.height - card.evidence.height - (0.5 if card.shown.kind == "leaf" else 0)
    return write(card.heading, _PADDING, 5, paint) + write(card.evidence, width - _PADDING, evidence_top, MUTED, "end")


def _bar(card: Card, width: float) -> str:
    mixture, top, length = card.mixture, card.height - _BAR - 6, width - 2 * _PADDING
    if mixture.band:
        return band_markup(mixture.band, mixture.colour, _PADDING, top + _BAR / 2, length)
    if not card.evidence.lines:
        return ""
    if not mixture.rows:
        return rectangle(_PADDING, top, length, _BAR, fill(GREY, 0.25))
    parts, left = [], float(_PADDING)
    for colour, share in mixture.stripes:
        parts.append(rectangle(left, top, share * length, _BAR, fill(colour)))
        left += share * length
    return "".join(parts)
