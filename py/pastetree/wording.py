"""Numbers, dates, labels and branches in words, so that the picture, the rules and the page all say the same."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

from pastetree.table import BLANK, EPOCH, Field, Style
from pastetree.tree import GroupSplit, Label, Schema, Split, ThresholdSplit, Tree

_DAY = 86_400
_DURATIONS = (("day", _DAY), ("hour", 3600), ("minute", 60), ("second", 1))
_FIRST_SECOND = (datetime.min - EPOCH).total_seconds()
_LAST_SECOND = (datetime(9999, 12, 31, 23, 59, 59) - EPOCH).total_seconds()
_CURRENCY_SIGNS = frozenset("$€£")
# By whether the column holds dates, whether the split is inclusive, and the branch.
_SIGNS = ((("<", "≥"), ("≤", ">")), (("before", "from"), ("up to", "after")))
_ARITHMETIC = Context(prec=40)  # Our own, since a caller may have changed the thread's.


def count_text(count: int, noun: str, plural: str = "") -> str:
    """Such as "1 row" and "1,200 rows". Give the plural where an s does not make it."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def list_text(items: Sequence[str], joiner: str = "and", limit: int | None = None) -> str:
    """Such as "a, b and c", or past the limit "a, b and 5 more"."""
    if limit is not None and len(items) > limit + 1:
        items = [*items[:limit], f"{len(items) - limit:,} more"]
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}" if len(items) > 1 else "".join(items)


def percent_text(share: float) -> str:
    """A whole percentage, which is 0% or 100% only if that is exactly so."""
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 - 1e-12 else f"{share:.0%}"


def score_text(score: float, regress: bool) -> str:
    """R² as a decimal, or accuracy as a percentage."""
    return f"{score:z.2f}" if regress else f"{score:.1%}"


def column_name(field: Field) -> str:
    """For use in a sentence. A pasted tree may not say what its columns are called."""
    return field.name if field.name.strip() else "an unnamed column"


def value_text(field: Field, value: float, digits: int | None = None) -> str:
    """A held value in its column's unit. `digits` rounds a number to that many, but never its whole part."""
    if field.kind == "category":
        return "blank" if value == BLANK else field.levels[int(value)]
    if math.isnan(value):
        return "blank"
    if field.kind == "date" and _FIRST_SECOND <= value <= _LAST_SECOND:
        return _moment_text(field.style, value)
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    number = _in_unit(field.style, value)
    if digits is not None:
        whole_digits = number.adjusted() + 1
        number = Context(prec=max(digits, whole_digits) if whole_digits <= 15 else digits).plus(number)
    return _number_text(field.style, number)


def label_text(schema: Schema, label: Label | None, digits: int = 4) -> str:
    """A class as the table has it, or a predicted number rounded to so many digits."""
    if label is None:
        return "?"
    if isinstance(label, str | bool):
        return str(label)
    if schema.target.kind == "category":
        return _number_text(Style(), Decimal(repr(float(label))))
    if schema.classes is None and schema.target.kind == "date":
        unit = _DAY if schema.target.style.clock == "date" else 60
        return value_text(schema.target, round(label / unit) * unit)
    return value_text(schema.target, label, digits if schema.classes is None else None)


def prediction_text(tree: Tree, node: int) -> str:
    """What a node predicts. A number has three digits, and more where the target varies only in its later ones."""
    label, spread = tree.label(node), float(tree.spread[0])
    if tree.schema.classes is not None or not isinstance(label, float) or not 0 < spread < math.inf:
        return label_text(tree.schema, label, digits=6)
    steady_digits = int(math.log10(min(max(abs(label) / spread, 1), 1e12)))
    return label_text(tree.schema, label, digits=3 + steady_digits)


def spread_text(field: Field, spread: float) -> str:
    """A standard deviation in its column's unit, or for dates as a length of time."""
    if not math.isfinite(spread):
        return "?"
    if field.kind != "date":
        return value_text(field, spread, digits=2)
    noun, unit = next((pair for pair in _DURATIONS if spread >= 2 * pair[1]), _DURATIONS[-1])
    return count_text(round(spread / unit), noun)


def shown_threshold(field: Field, split: ThresholdSplit) -> float:
    """The value with the fewest digits that parts the node's training rows as the threshold does."""
    low, high = split.gap
    if not -math.inf < low < split.threshold <= high < math.inf:
        return split.threshold
    rounded = _round_moments if field.kind == "date" else _round_numbers
    return next((near for near in rounded(field.style, split.threshold) if low < near <= high), split.threshold)


def is_inclusive(split: ThresholdSplit) -> bool:
    """Whether the split came from another program's `x <= t`, which is held as `x <` the next float after t."""
    if not math.isnan(split.gap[0]) or not math.isfinite(split.threshold):
        return False
    below = math.nextafter(split.threshold, -math.inf)
    return below == 0 or len(repr(below)) + 2 < len(repr(float(split.threshold)))


def without_noise(split: ThresholdSplit) -> ThresholdSplit:
    """The split as it treats every number that can be typed, that is of up to 15 digits.

    In floats, halfway from 17.4 to 17.5 is 17.450000000000003. Being below that is being at most 17.45.
    """
    tidy, (low, high) = float(f"{split.threshold:.12g}"), split.gap
    if not (low < tidy < high and 0 < abs(tidy - split.threshold) <= 2 * math.ulp(tidy)):
        return split
    threshold = tidy if tidy > split.threshold else math.nextafter(tidy, math.inf)
    return replace(split, threshold=threshold, gap=(math.nan, math.nan))


def threshold_text(field: Field, split: ThresholdSplit, exact: bool = False) -> str:
    """The value that a split compares with, shortened unless `exact`."""
    split = without_noise(split) if exact else split
    if is_inclusive(split):
        return value_text(field, math.nextafter(split.threshold, -math.inf))
    return value_text(field, split.threshold if exact else shown_threshold(field, split))


def branch_text(field: Field, split: Split, branch: int, exact: bool = False) -> str:
    """The answer that takes a branch, such as "< 2.5 or blank" or "oak, elm".

    Blanks are mentioned only where training met some, or every tree would be strewn with "or blank".
    """
    takes_blanks = branch == split.otherwise
    if isinstance(split, GroupSplit):
        if not split.groups[branch]:
            return "blank" if split.saw_blanks else "anything else"
        answer = ", ".join(field.levels[code] for code in split.groups[branch])
    elif math.isinf(split.threshold):
        if branch == int(split.threshold < 0):
            return "anything" if takes_blanks else "not blank"
        return "blank" if takes_blanks else "nothing"
    else:
        sign = _SIGNS[field.kind == "date"][is_inclusive(without_noise(split) if exact else split)][branch]
        answer = f"{sign} {threshold_text(field, split, exact)}"
    return f"{answer} or blank" if takes_blanks and split.saw_blanks else answer


def _in_unit(style: Style, value: float) -> Decimal:
    return Decimal(repr(float(value))).scaleb(2 if style.percent else 0, _ARITHMETIC)


def _round_numbers(style: Style, value: float) -> Iterator[float]:
    """The value rounded both ways to more and more digits, the nearer first. A whole number beats a fraction."""
    number = _in_unit(style, value)
    leading = number.adjusted()
    for place in [max(leading, 0), *range(leading, leading - 17, -1)]:
        step = Decimal((0, (1,), place))
        both = [number.quantize(step, way, _ARITHMETIC) for way in (ROUND_CEILING, ROUND_FLOOR)]
        both.sort(key=lambda near: _ARITHMETIC.subtract(near, number).copy_abs())
        yield from (float(near.scaleb(-2 if style.percent else 0, _ARITHMETIC)) for near in both)


def _round_moments(style: Style, seconds: float) -> Iterator[float]:
    """The starts of the years, months, days, hours, minutes and seconds on either side, the nearer first."""
    pairs: list[tuple[float, ...]] = []
    if style.clock != "time" and _FIRST_SECOND <= seconds <= _LAST_SECOND - 366 * _DAY:
        moment = EPOCH + timedelta(seconds=seconds)
        year, month = moment.year, moment.month
        for starts in ([(year + 1, 1), (year, 1)], [(year + month // 12, month % 12 + 1), (year, month)]):
            pairs.append(tuple((datetime(*start, 1) - EPOCH).total_seconds() for start in starts))
    pairs.extend((-(-seconds // unit) * unit, seconds // unit * unit) for unit in (_DAY, 3600, 60, 1))
    for pair in pairs:
        yield from sorted(pair, key=lambda near: abs(near - seconds))


def _moment_text(style: Style, seconds: float) -> str:
    """Always year first, since 03/04/2025 means different days to different readers."""
    moment = EPOCH + timedelta(seconds=seconds)
    clock = moment.time().isoformat("auto" if moment.second or moment.microsecond else "minutes")
    if style.clock == "time":
        return clock
    return moment.date().isoformat() if clock == "00:00" else f"{moment.date().isoformat()} {clock}"


def _number_text(style: Style, number: Decimal) -> str:
    size = number.copy_abs().normalize(_ARITHMETIC)
    is_money = not _CURRENCY_SIGNS.isdisjoint(style.prefix + style.suffix)
    if size and not -7 < size.adjusted() < 15:
        digits = f"{size:e}".replace("e+", "e")
    else:
        # Four digits stay together, because they are so often a year.
        digits = f"{size:,f}" if size >= 10_000 or is_money else f"{size:f}"
        if is_money and size.as_tuple().exponent == -1:
            digits += "0"
    if style.decimal == ",":
        digits = digits.translate(str.maketrans(",.", ".,"))
    suffix = style.suffix + ("%" if style.percent and "%" not in style.suffix else "")
    return f"{'-' if number < 0 else ''}{style.prefix}{digits}{suffix}"
