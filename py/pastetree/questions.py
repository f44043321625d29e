"""A branch as a textbook writes it, with its column's name and the midpoint as its threshold."""

import re
from dataclasses import replace

from pastetree.table import Field
from pastetree.tree import GroupSplit, Split, ThresholdSplit
from pastetree.wording import branch_text

# Characters that would break a line, command a terminal or turn the direction of writing.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def answer_text(field: Field, split: Split, branch: int) -> str:
    """Such as "< 2.45" where the picture has "< 3": a student checks the midpoint, but not its rounding noise."""
    if isinstance(split, ThresholdSplit) and field.kind == "number":
        low, high = split.gap
        tidy = float(f"{split.threshold:.12g}")
        return branch_text(field, replace(split, threshold=tidy) if low < tidy <= high else split, branch, exact=True)
    return branch_text(field, split, branch)


def question_text(field: Field, split: Split, branch: int) -> str:
    """Such as "length < 2.45", "Outlook = Sunny" or "age is blank"."""
    answer = answer_text(field, split, branch)
    if isinstance(split, GroupSplit) and split.groups[branch]:
        return f"{field.name} = {answer}"
    return f"{field.name} {answer}" if answer[0] in "<≥≤>" else f"{field.name} is {answer}"


def printable(line: str) -> str:
    """The line with its control characters escaped as Python escapes them."""
    return _UNPRINTABLE.sub(lambda found: repr(found[0])[1:-1], line)
