"""Recognising columns that name a row, or describe it in free text, and so say nothing about the next row."""

import re

import numpy as np

from pastetree.arrays import Values
from pastetree.table import Field, blanks

_FEWEST_VALUES = 8  # Fewer different values than this are a classroom table's data, unless the name says otherwise.
_LAST_WORDS = {"id", "ids", "uid", "uuid", "guid", "identifier", "key", "no", "nr", "num", "number", "ref", "#"}
_WHOLE_NAMES = re.compile(r"index|idx|obs|rows?|row ?(names?|index|labels?)|serial|unnamed 0|(\w{4,})?(er|nt|ct|row)id")
# "Order number" names a row, but "atomic number" and "Reynolds number" measure it.
_NUMBERED_THINGS = re.compile(
    r"s|sl|sr|id|row|line|serial|record|case|order|invoice|ticket|account|customer|client|patient|employee|student"
    r"|member|policy|phone|reference|ref|tracking|transaction|sample|code|roll|item|entry|loan|claim|application"
)


def why_set_aside(field: Field, values: Values) -> str | None:
    """What the column looks like, to follow its name in a sentence, or None if it looks like data."""
    named = _named_as_identifier(field.name)
    if field.kind == "date" or (field.kind == "number" and not named):
        return None
    filled = values[~blanks(values)]
    distinct = np.flatnonzero(np.bincount(filled)) if field.kind == "category" else np.unique(filled)
    if field.kind == "number" and (distinct != np.floor(distinct)).any():
        return None
    all_differ = len(distinct) == len(filled)
    if len(distinct) < _FEWEST_VALUES and not (named and all_differ and len(distinct) > 2):
        return None
    if len(distinct) < 0.5 * len(filled):
        return None
    if field.kind == "category" and np.mean([field.levels[code].count(" ") for code in distinct[:1000]]) >= 4:
        return "looks like free text"
    if named or len(distinct) >= 0.9 * len(filled):
        rows = "every row" if all_differ else "most rows"
        return f"looks like an identifier, with a different value in {rows}"
    return None


def _named_as_identifier(name: str) -> bool:
    words = re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    if not words:
        return False
    if words[0] == "id" or _WHOLE_NAMES.fullmatch(" ".join(words)):
        return True
    if words[-1] in ("no", "nr", "num", "number"):
        return (len(words) == 1 and words[0] in ("no", "nr")) or any(map(_NUMBERED_THINGS.fullmatch, words[-2:-1]))
    return words[-1] in _LAST_WORDS
