"""How SQL reads one column and tests it. A column is cleaned only as far as its training cells needed."""

import re
from collections.abc import Sequence
from datetime import datetime, time

from pastetree.formats import comparands, notation
from pastetree.formats.dialects import Dialect
from pastetree.formats.outline import Among, Cut, Filled, Test
from pastetree.spelling import NO_BREAK_SPACE
from pastetree.table import Field

_TRUTH = {"false": False, "true": True}
_YES_OR_NO = {"no": False, "yes": True, "f": False, "t": True}


def number_literal(number: float) -> str:
    """A long decimal is written with an exponent, or a database would hold it as a decimal and then round it."""
    text = comparands.number_text(number)
    return text if "e" in text or len(text.strip("-0.").replace(".", "")) <= 15 else f"{number:.17g}e0"


def moment_literal(dialect: Dialect, field: Field, when: datetime) -> str:
    """As text it is a prefix of every longer way to write that moment, so it sorts right where dates are text."""
    is_time = field.style.clock == "time"
    text = comparands.iso_text(field, when) if is_time or dialect.dates_may_be_text else str(when)
    template = dialect.time_literal if is_time else dialect.date_literal
    if when.microsecond:
        text = text.rstrip("0")
    elif dialect.dates_may_be_text and not when.second:
        text = text.removesuffix(":00")
    return template.format(dialect.string(text))


def _is_among(value: str, options: Sequence[str]) -> str:
    first, *others = dict.fromkeys(options)
    return f"{value} IN ({', '.join([first, *others])})" if others else f"{value} = {first}"


class SqlColumn:
    def __init__(self, dialect: Dialect, field: Field, index: int) -> None:
        self._dialect, self._field, self._kind = dialect, field, comparands.cell_kind(field)
        self._name = dialect.name(comparands.column_name(field))
        self._text = dialect.text.format(self._name)
        if field.style.padded and self._kind != "number":
            self._text = self._replaced(self._text, [(NO_BREAK_SPACE, " ")])
        self._marks = notation.blank_marks(field)
        self._spellings = comparands.Spellings(field, lambda text: text.strip(" "), dialect.lowers_ascii_only)
        # The cell as what it stands for, and NULL for a blank.
        self._value = {"number": self._number, "date": self._date, "category": self._category}[self._kind]()
        self.definition: str | None = None  # For a SELECT that reads the cell once, so that the tests stay short.
        if dialect.nests_selects and self._kind != "category" and self._value != self._name:
            # PostgreSQL keeps 63 bytes of a name, so what makes it different comes first.
            alias = dialect.name(f"{index + 1}: {field.name[:40]}")
            self.definition, self._value = f"{self._value} AS {alias}", alias

    def test(self, test: Test) -> str:
        if isinstance(test, Filled):
            return f"{self._value} IS NOT NULL"
        if isinstance(test, Among):
            return self._among(test)
        if self._kind == "date":
            return self._date_cut(test)
        operator, number = comparands.shortest(test)
        return f"{self._value} {operator} {number_literal(number)}"

    def unreadable(self) -> str | None:
        """A test for a date in a layout that the database cannot read, which must not pass for a blank."""
        if self._kind != "date" or self._value == self._name:
            return None
        return f"{self._is_filled()} AND {self._value} IS NULL"

    def _is_filled(self) -> str:
        return f"TRIM({self._text}) NOT IN ({', '.join(map(self._dialect.string, ['', *self._marks]))})"

    def _replaced(self, text: str, changes: Sequence[notation.Change]) -> str:
        for old, new in changes:
            if (old, new) == notation.TRAILING_MINUS:
                text = f"REPLACE(CASE WHEN {text} LIKE '%-%' THEN '-#' ELSE '#' END, '#', REPLACE({text}, '-', ''))"
            else:
                text = f"REPLACE({text}, {self._dialect.string(old)}, {self._dialect.string(new)})"
        return text

    def _number(self) -> str:
        value = self._cleaned_number()
        # The likes of 10-20, which some databases would read as 10.
        if any(re.fullmatch(r"[-+.,\s]*\d[-+.,\s\deE]*", mark) for mark in self._marks):
            return f"CASE WHEN {self._is_filled()} THEN {value} END"
        return value

    def _cleaned_number(self) -> str:
        dialect, changes = self._dialect, notation.changes(self._field)
        as_it_is, cleaned = dialect.number.format(self._name, self._text), self._replaced(self._text, changes)
        if not changes:
            return as_it_is if dialect.always_reads or self._marks else self._name
        if dialect.is_text:
            is_text = dialect.is_text.format(self._name)
        elif (".", "") in changes:
            return self._name  # Without the column's type, there is no telling the text 1.250 from the number 1.25.
        elif notation.TRAILING_MINUS in changes:
            is_text = f"{self._text} NOT LIKE '%e-%'"  # Moving the minus would spoil a number such as 1e-05.
        else:
            is_text = f"{cleaned} <> {self._text}"  # A number must not pass through text, which may round it.
        return f"CASE WHEN {is_text} THEN {dialect.number.format(cleaned, cleaned)} ELSE {as_it_is} END"

    def _date(self) -> str:
        dialect, layout, text = self._dialect, self._field.style.date_format, f"TRIM({self._text})"
        source = text if self._field.style.padded else self._name
        if self._field.style.clock == "time":
            template, is_iso = dialect.time, f"{text} LIKE '%_:__%' AND UPPER({text}) NOT LIKE '%M%'"
        else:
            template, is_iso = dialect.date, f"{text} LIKE '____-__-__%'"
        value = template.format(source)
        if self._field.style.clock != "time" and layout.endswith("%z"):
            value, is_iso = self._zoned(text, is_iso)
        elif "T" in layout and template == "{0}":  # Where dates are text, a T sorts after the space.
            value = self._replaced(text, [("T", " ")])
        elif layout in ("", "%Y-%m-%d") and not self._marks and source == self._name:
            return value if dialect.always_reads else self._name
        parsed = not notation.is_iso(self._field) and dialect.parse_date(text, layout, dialect.string)
        otherwise = f" WHEN {self._is_filled()} THEN {template.format(parsed)}" if parsed else ""
        return f"CASE WHEN {is_iso} THEN {value}{otherwise} END"

    def _zoned(self, text: str, is_iso: str) -> tuple[str, str]:
        """The moment in UTC, and a test for the cells that allow it. Not every database can apply an offset."""
        if self._dialect.zoned:
            return self._dialect.zoned.format(text), is_iso
        bare = self._replaced(text, [("T", " "), ("Z", ""), ("+00:00", ""), ("+0000", ""), ("+00", "")])
        return self._dialect.date.format(bare), f"{is_iso} AND REPLACE({bare}, '+', '-') NOT LIKE '%:%-%'"

    def _category(self) -> str:
        # A database may have made numbers, dates or booleans of categories that look like them.
        looks_typed = all(
            re.fullmatch(r"[-+\d.:/ ]+", level) or level.lower() in _TRUTH | _YES_OR_NO for level in self._field.levels
        )
        value = self._text if looks_typed or self._dialect.always_text or self._field.style.padded else self._name
        value = f"TRIM({value})" if self._spellings.trims else value
        return self._dialect.exact.format(f"LOWER({value})" if self._spellings.lowers else value)

    def _among(self, test: Among) -> str:
        found = _is_among(self._value, self._options(test))
        levels = self._field.levels
        if self._kind != "category" or not all(re.fullmatch(r"-?\d{1,15}(\.\d+)?", level) for level in levels):
            return found
        if not self._dialect.reads_text_as_number or len(set(map(float, levels))) < len(levels):
            return found
        # Beside a column that lost the zeros of its codes on loading, the database reads '007' as 7 too.
        return f"({found} OR {_is_among(self._name, [self._dialect.string(levels[code]) for code in test.codes])})"

    def _options(self, test: Among) -> list[str]:
        if self._kind == "category":
            texts = self._spellings.of(test)
            return [self._dialect.string(text) for text in (*texts, *self._as_booleans(texts))]
        held = comparands.held_values(self._field, test)
        if self._kind == "number":
            return [number_literal(number) for number in held]
        moments = [comparands.moment(self._field, seconds) for seconds in held]
        options = [moment_literal(self._dialect, self._field, when) for when in moments]
        if self._dialect.dates_may_be_text:
            digits = "milliseconds" if self._dialect.ticks == 1_000 else "auto"
            start = len("1970-01-01 ") if self._field.style.clock == "time" else 0
            options += [self._dialect.string(when.isoformat(" ", digits)[start:]) for when in moments]
        return options

    def _as_booleans(self, texts: list[str]) -> list[str]:
        """The texts of the same categories in a column that the database holds as booleans."""
        meanings = _TRUTH | _YES_OR_NO if self._dialect.imports_yes_as_true else _TRUTH
        levels = [level.lower() for level in self._field.levels]
        if not all(level in meanings for level in levels) or len(set(map(meanings.get, levels))) < len(levels):
            return []
        truths = [meanings[text.lower()] for text in texts if text.lower() in meanings]
        digits = [str(int(truth)) for truth in truths if self._dialect.booleans_are_digits]
        return [*(str(truth).lower() for truth in truths), *digits]

    def _date_cut(self, cut: Cut) -> str:
        when = comparands.moment(self._field, cut.threshold, self._dialect.ticks)
        test = f"{self._value} {comparands.operator(cut)} {moment_literal(self._dialect, self._field, when)}"
        is_bare = self._dialect.dates_may_be_text and not self._dialect.always_reads
        if is_bare and self._field.style.clock == "date" and when.time() != time():
            # Beside a DATE column a bare string loses its time, so that day is settled apart.
            day = self._dialect.string(when.date().isoformat())
            return f"({test} OR {self._value} = {day})" if cut.below else f"{test} AND {self._value} <> {day}"
        return test
