"""How a PMML document declares a column, tidies its cells and tests them."""

import re
from collections.abc import Callable, Iterable
from datetime import time, timedelta

from pastetree.formats import comparands, notation
from pastetree.formats.outline import Among, Filled, Test
from pastetree.spelling import NO_BREAK_SPACE
from pastetree.table import Field

_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}
)
_OPERATORS = {"<": "lessThan", "<=": "lessOrEqual", ">": "greaterThan", ">=": "greaterOrEqual"}
_DATE_TYPES = {"date": "date", "datetime": "dateTime", "time": "time"}
_IS_NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"


def opening(tag: str, **attributes: object) -> str:
    given = (f' {name}="{str(value).translate(_ESCAPES)}"' for name, value in attributes.items() if value is not None)
    return f"<{tag}{''.join(given)}>"


def element(tag: str, *content: str, **attributes: object) -> str:
    """On one line."""
    start = opening(tag, **attributes)
    return f"{start}{''.join(content)}</{tag}>" if content else f"{start[:-1]}/>"


def block(tag: str, lines: Iterable[str], **attributes: object) -> list[str]:
    return [opening(tag, **attributes), *(f"  {line}" for line in lines), f"</{tag}>"]


def apply(function: str, *arguments: str) -> str:
    return element("Apply", *arguments, function=function)


def constant(value: str | float) -> str:
    return element(
        "Constant", str(value).translate(_ESCAPES), dataType="string" if isinstance(value, str) else "double"
    )


def reference(name: str) -> str:
    return element("FieldRef", field=name)


class PmmlColumn:
    def __init__(self, field: Field, new_name: Callable[[str], str]) -> None:
        self.name = comparands.column_name(field)
        self._field, self._kind = field, comparands.cell_kind(field)
        self._spellings = comparands.Spellings(field, lambda text: text.strip(" \t\r\n"))
        self._changes = notation.changes(field) if self._kind == "number" else []
        self._optype = "continuous" if field.kind != "category" else "categorical"
        self._type = {"number": "double", "date": _DATE_TYPES[field.style.clock], "category": "string"}[self._kind]
        self._tidied = self._tidying()
        self._tested = new_name(f"{self.name} (tidied)") if self._tidied else self.name

    def data_field(self) -> str:
        if self._tidied:
            return element("DataField", name=self.name, optype="categorical", dataType="string")
        marks = dict.fromkeys(["", *notation.blank_marks(self._field)]) if self._kind != "category" else ()
        missing = (element("Value", value=mark, property="missing") for mark in marks)
        return element("DataField", *missing, name=self.name, optype=self._optype, dataType=self._type)

    def derived_fields(self) -> list[str]:
        if not self._tidied:
            return []
        unless_missing = apply("if", apply("isNotMissing", reference(self.name)), self._tidied)
        return block("DerivedField", [unless_missing], name=self._tested, optype=self._optype, dataType=self._type)

    def mining_field(self) -> str:
        """Text among numbers is blank, as in a table. A date in another layout is an error, since it is not blank."""
        is_number = self._kind == "number" and not self._tidied
        return element("MiningField", name=self.name, invalidValueTreatment="asMissing" if is_number else None)

    def predicate(self, test: Test) -> str:
        if isinstance(test, Filled):
            return element("SimplePredicate", field=self._tested, operator="isNotMissing")
        if isinstance(test, Among):
            return self._among(test)
        is_date = self._kind == "date"
        operator, value = (comparands.operator(test), test.threshold) if is_date else comparands.shortest(test)
        return element("SimplePredicate", field=self._tested, operator=_OPERATORS[operator], value=self._held(value))

    def _among(self, test: Among) -> str:
        """A list of tests rather than an Array, whose quoting evaluators disagree on."""
        if self._kind == "category":
            options = self._spellings.of(test)
        else:
            options = [self._held(value) for value in comparands.held_values(self._field, test)]
        equals = [element("SimplePredicate", field=self._tested, operator="equal", value=option) for option in options]
        return equals[0] if len(equals) == 1 else element("CompoundPredicate", *equals, booleanOperator="or")

    def _held(self, value: float) -> str:
        if self._kind == "number":
            return comparands.number_text(value)
        when = comparands.moment(self._field, value)
        if self._type == "date":
            later = when.time() != time() and when.date() < when.date().max
            return (when.date() + timedelta(days=later)).isoformat()
        return when.time().isoformat() if self._type == "time" else when.isoformat()

    def _tidying(self) -> str | None:
        """The expression that makes a comparable value of the cell's text, where one is needed."""
        value = reference(self.name)
        if self._field.style.padded:
            value = apply("replace", value, constant(NO_BREAK_SPACE), constant(" "))
        value = apply("trimBlanks", value)
        if self._kind == "category" and self._spellings.trims:
            return apply("lowercase", value) if self._spellings.lowers else value
        for old, new in self._changes:
            pattern, replacement = ("^(.+)-$", "-$1") if (old, new) == notation.TRAILING_MINUS else _literal(old, new)
            value = apply("replace", value, constant(pattern), constant(replacement))
        return apply("if", apply("matches", value, constant(_IS_NUMBER)), value) if self._changes else None


def _literal(old: str, new: str) -> tuple[str, str]:
    """A pattern and a replacement in which no character is special. A lone space might be trimmed from the XML."""
    pattern = "[ ]" if old == " " else re.sub(r"[$()*+.?[\\\]^{|}]", r"\\\g<0>", old)
    return pattern, re.sub(r"[$\\]", r"\\\g<0>", new)
