"""A tree as a spreadsheet formula for row 2, which gives every row its answer when it is filled down."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from functools import cache

from pastetree.errors import InputError
from pastetree.formats import comparands
from pastetree.formats.outline import Among, Cut, Filled, Line, Test, labels, outline
from pastetree.table import Field
from pastetree.tree import Label, Schema, Tree
from pastetree.wording import count_text

# Excel's limits, which are the tightest.
MAX_LENGTH = 8_192
MAX_NESTING = 64
MAX_STRING = 255
MAX_ARGUMENTS = 255
MAX_COLUMNS = 16_384
FIRST_DAY = datetime(1900, 3, 1)  # Excel has no earlier years, and miscounts the days before this one.

_TEST_NESTING = 12  # The levels kept for the functions within one test.
_FEW = 3  # More categories than these are looked for in a list.
_LIST_MARKS = "¦|§¤"
# Text that a spreadsheet turns into a number or a date as it is pasted, such as 007, 1.50, 5%, 10-19 or Mar-24.
_CONVERTED = re.compile(
    r"(?=.*\d)(?!0$|-?[1-9]\d{0,10}$)(?:[-+\d.,:/%$€£() e]|[ap]m|(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]*)+",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Locale:
    separator: str
    decimal: str

    def call(self, function: str, *arguments: object) -> str:
        return f"{function}({self.separator.join(map(str, arguments))})"

    def joined(self, function: str, arguments: Sequence[str]) -> str:
        """AND or OR of the arguments, however few or many."""
        while len(arguments) > 1:
            starts = range(0, len(arguments), MAX_ARGUMENTS)
            arguments = [self.call(function, *arguments[start : start + MAX_ARGUMENTS]) for start in starts]
        return arguments[0]

    def number(self, number: float) -> str:
        """A spreadsheet keeps 15 digits."""
        return f"{number + 0.0:.15g}".upper().replace(".", self.decimal)

    def string(self, text: str) -> str:
        size = MAX_STRING if max(text, default="") <= "\uffff" else MAX_STRING // 2  # Excel counts an emoji as two.
        pieces = re.findall(rf"[\x00-\x1f]|[^\x00-\x1f]{{1,{size}}}", text) or [""]
        # A line break or tab would end the cell when the formula is pasted.
        quoted = (f"CHAR({ord(piece)})" if "" < piece < " " else '"' + piece.replace('"', '""') + '"' for piece in pieces)
        return "&".join(quoted)

    def moment(self, field: Field, when: datetime) -> str:
        clock = self.call("TIME", when.hour, when.minute, when.second)
        if when.microsecond:
            clock += f"+{self.number(when.microsecond / 1e6)}/{comparands.DAY}"
        if field.style.clock == "time":
            return clock
        if when < FIRST_DAY:
            raise InputError(
                f"“{field.name}” needs the date {when.date()}, and Excel's dates start in March 1900. "
                "Leave that column out, or export the tree as sql or python."
            )
        return self.call("DATE", when.year, when.month, when.day) + ("" if when.time() == time() else f"+{clock}")


class SheetColumn:
    """How a formula reads one cell and tests it. An empty cell, a mark such as NA and an error all fail every test."""

    def __init__(self, locale: Locale, field: Field) -> None:
        self._locale, self._field, self._kind = locale, field, comparands.cell_kind(field)
        self._cell = _cell_reference(field)
        self._spellings = comparands.Spellings(field, lambda text: re.sub(" +", " ", text).strip(" "))

    def test(self, test: Test) -> str:
        call = self._locale.call
        if self._kind == "category" and isinstance(test, Among):
            return call("IFERROR", self._among_categories(test), "FALSE")
        value = self._value()
        if isinstance(test, Filled):
            check, zero_passes = call("ISNUMBER", value), True
        elif isinstance(test, Cut):
            check, zero_passes = value + self._bound(test), test.below or test.threshold <= 0 and self._kind == "number"
        else:
            held = comparands.held_values(self._field, test)
            check, zero_passes = self._locale.joined("OR", [f"{value}={self._held(each)}" for each in held]), 0 in held
        # An empty cell counts as zero.
        return call("IFERROR", call("AND", f'{self._cell}<>""', check) if zero_passes else check, "FALSE")

    def _value(self) -> str:
        """The cell as a number, even if the sheet holds it as text."""
        locale, style = self._locale, self._field.style
        changes = [change for change in comparands.replacements(self._field) if change[0] not in "%,.() "]
        if self._kind == "date" or not (changes or style.decimal != locale.decimal):
            return locale.call("VALUE", self._cell)
        text = self._cell
        for old, new in changes:
            text = locale.call("SUBSTITUTE", text, locale.string(old), locale.string(new))
        marks = ('","', '"."') if style.decimal == "," else ('"."', '","')
        return locale.call("IF", locale.call("ISTEXT", self._cell), locale.call("NUMBERVALUE", text, *marks), self._cell)

    def _held(self, value: float) -> str:
        if self._kind == "number":
            return self._locale.number(value)
        return self._locale.moment(self._field, comparands.moment(self._field, value, per_second=1_000))

    def _bound(self, cut: Cut) -> str:
        """Where 15 digits round the threshold down, a cell of that very number is below it."""
        if self._kind == "number" and float(f"{cut.threshold:.15g}") < cut.threshold:
            return ("<=" if cut.below else ">") + self._held(cut.threshold)
        return comparands.operator(cut) + self._held(cut.threshold)

    def _among_categories(self, test: Among) -> str:
        call, string, cell = self._locale.call, self._locale.string, self._cell
        value = call("TRIM", cell) if self._spellings.trims else cell
        value = call("LOWER", value) if self._spellings.lowers else value
        texts = self._spellings.of(test)
        mark = next((mark for mark in _LIST_MARKS if not any(mark in level for level in self._field.levels)), None)
        if len(texts) > _FEW and mark:
            # FIND, unlike SEARCH and MATCH, minds letter case and has no wildcards.
            checks = [call("ISNUMBER", call("FIND", f'"{mark}"&{value}&"{mark}"', string(mark.join(["", *texts, ""]))))]
        else:
            # The = sign ignores letter case, and more besides beyond ASCII.
            plain = self._spellings.lowers and all(level.isascii() for level in self._field.levels)
            checks = [f"{value}={string(text)}" if plain else call("EXACT", value, string(text)) for text in texts]
        for text in texts:
            if text.lower() in ("true", "false"):
                checks.append(call("AND", call("ISLOGICAL", cell), f"{cell}={text.upper()}"))
            elif _CONVERTED.fullmatch(text):
                converted = call("IFERROR", f"{cell}={call('VALUE', string(text))}", "FALSE")
                checks.append(call("AND", call("ISNUMBER", cell), converted))
        return self._locale.joined("OR", checks)


def write(tree: Tree, separator: str = ",", decimal: str | None = None) -> str:
    """`separator` stands between arguments. The decimal mark is a comma beside semicolons, unless it is given."""
    locale = _locale(separator, decimal)
    columns = cache(lambda column: SheetColumn(locale, tree.schema.inputs[column]))
    answers = [_literal(locale, tree.schema, label) for label in labels(tree)]
    lines = outline(tree, answers, max_nesting=MAX_NESTING - _TEST_NESTING - 4)
    cases = [locale.joined("AND", [columns(test.column).test(test) for test in line.tests] or [""]) for line in lines]
    formula = "=" + _choices(locale, lines, cases)
    if (length := len(formula.encode("utf-16-le")) // 2) > MAX_LENGTH:
        leaves = count_text(max(1, int(0.9 * tree.n_leaves * MAX_LENGTH / length)), "leaf", "leaves")
        raise InputError(
            f"This tree needs a formula of {length:,} characters, and Excel takes {MAX_LENGTH:,}. "
            f"Limit it to about {leaves}, leave out columns of many categories, or export it as sql or python."
        )
    return formula


def _choices(locale: Locale, lines: Sequence[Line[str]], cases: Sequence[str]) -> str:
    """Nested IFs, which every spreadsheet has, or else IFS, which Excel has had since 2019."""
    formula, nesting = _nested(locale, lines, cases, per_call=1)
    if nesting + _TEST_NESTING > MAX_NESTING:
        formula, nesting = _nested(locale, lines, cases, per_call=MAX_ARGUMENTS // 2 - 1)
    return formula


def _nested(locale: Locale, lines: Sequence[Line[str]], cases: Sequence[str], per_call: int) -> tuple[str, int]:
    """The formula and how deeply its choices nest. It is built from the last line back, so inner blocks come first."""
    # For each unfinished block its else, and then its cases from the last, each with its answer and nesting.
    blocks: list[list[tuple[str, str, int]]] = []
    for line, case in zip(reversed(lines), reversed(cases), strict=True):
        answer, nesting = _block(locale, blocks.pop(), per_call) if line.answer is None else (line.answer, 0)
        if not line.tests:
            blocks.append([])
        blocks[-1].append((case, answer, nesting))
    return _block(locale, blocks.pop(), per_call)


def _block(locale: Locale, backwards: list[tuple[str, str, int]], per_call: int) -> tuple[str, int]:
    _, formula, nesting = backwards[0]
    for start in range(1, len(backwards), per_call):
        cases = backwards[start : start + per_call][::-1]
        pairs = [part for case, answer, _ in cases for part in (case, answer)]
        formula = locale.call("IF", *pairs, formula) if len(cases) == 1 else locale.call("IFS", *pairs, "TRUE", formula)
        nesting = 1 + max(nesting, *(inner for _, _, inner in cases))
    return formula, nesting


def _locale(separator: str, decimal: str | None) -> Locale:
    chosen = (separator, decimal or ("," if separator == ";" else "."))
    if chosen not in ((",", "."), (";", ","), (";", ".")):
        raise InputError("A formula's separator is “,” with a decimal point, or “;” with a decimal comma or point.")
    return Locale(*chosen)


def _literal(locale: Locale, schema: Schema, label: Label | None) -> str:
    if label is None or isinstance(label, str):
        return locale.string(label or "")
    if isinstance(label, bool):
        return str(label).upper()
    when = comparands.predicted_moment(schema, label)
    return locale.moment(schema.target, when) if when else locale.number(label)


def _cell_reference(field: Field) -> str:
    name = comparands.column_name(field)
    if field.sheet_column >= MAX_COLUMNS:
        raise InputError(f"“{name}” lies beyond a sheet's {MAX_COLUMNS:,} columns. Move it further left.")
    letters, number = "", field.sheet_column + 1
    while number:
        number, letter = divmod(number - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}2"
