"""What differs between the kinds of SQL, a row each."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from pastetree.errors import InputError


def _doubling(opening: str, closing: str) -> Callable[[str], str]:
    return lambda text: opening + text.replace(closing, closing * 2) + closing


def _escaping(quote: str) -> Callable[[str], str]:
    # Spark fills in ${name} wherever it stands.
    special = re.compile(rf"[\\{quote}]|([\x00-\x1f]|\$(?={{))")
    return lambda text: quote + special.sub(_escape, text) + quote


def _escape(found: re.Match[str]) -> str:
    return f"\\u{ord(found[0]):04x}" if found[1] else f"\\{found[0]}"


def _spark_name(name: str) -> str:
    if "${" in name:
        raise InputError(f"Spark would read the ${{ in the column name “{name}” as a variable. Rename the column.")
    return _doubling("`", "`")(name)


def _mysql_string(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'"


def _sqlserver_string(text: str) -> str:
    """A backslash before a line break would be taken as a continued line, so the string is joined there."""
    return " + ".join(map(_doubling("N'", "'"), re.split(r"(?<=\\)(?=[\r\n])", text)))


def _sqlite_date(text: str, layout: str) -> str | None:
    """SQLite has no strptime, but printf reads the number at the start of a text."""
    found = re.fullmatch(r"(%d|%m)([-./])(?!\1)(?:%d|%m)\2%Y", layout)
    if not found:
        return None
    second = f"substr({text}, instr({text}, '{found[2]}') + 1)"
    month, day = (second, text) if found[1] == "%d" else (text, second)
    return f"printf('%s-%02d-%02d', substr(trim({text}), -4), {month}, {day})"


@dataclass(frozen=True)
class Dialect:
    """The defaults are standard SQL. In a template, {0} stands for a column or a literal."""

    name: Callable[[str], str] = _doubling('"', '"')
    string: Callable[[str], str] = _doubling("'", "'")
    booleans: tuple[str, str] = ("FALSE", "TRUE")
    preface: str = ""
    nests_selects: bool = True  # Whether a SELECT within a FROM may use the outer query's columns.

    text: str = "CAST({0} AS VARCHAR)"  # Any column as text.
    always_text: bool = False  # Whether a column of words needs that too, for an enum's or a character set's sake.
    exact: str = "{0}"  # Text that compares letter for letter, whatever the column's collation.
    lowers_ascii_only: bool = False
    booleans_are_digits: bool = False
    imports_yes_as_true: bool = False

    always_reads: bool = False  # Whether even a column of clean numbers or dates goes through the templates below.
    is_text: str | None = None  # Whether the column's type is text.
    # A number from a cell of any type, or NULL from a mark such as NA. {1} is the cell as text.
    number: str = "CASE WHEN SUBSTR(LTRIM({1}, ' +-.'), 1, 1) BETWEEN '0' AND '9' THEN CAST({0} AS DOUBLE PRECISION) END"
    date: str = "{0}"  # From a date or its ISO 8601 text.
    time: str = "{0}"
    parse_date: Callable[[str, str], str | None] = lambda text, layout: None  # From text in a layout of strptime's.

    date_literal: str = "TIMESTAMP {0}"
    time_literal: str = "TIME {0}"
    dates_may_be_text: bool = False
    ticks: int = 1_000_000  # In a second.


_QUOTE, _ESCAPE = _doubling("'", "'"), _escaping("'")
_IS_NUMBER = "'^ *[-+]?[.]?[0-9][0-9.eE+-]* *$'"
# All that SQLite, PostgreSQL and DuckDB have in common.
_STANDARD = Dialect(
    preface="/* For numbers that SQLite imported as text, export with the sqlite dialect. */",
    lowers_ascii_only=True,
    booleans_are_digits=True,
    date_literal="{0}",
    time_literal="{0}",
    dates_may_be_text=True,
)

DIALECTS = {
    "standard": _STANDARD,
    "sqlite": replace(
        _STANDARD,
        preface="",
        name=_doubling("`", "`"),  # In double quotes, the name of a column that does not exist is read as a string.
        text="{0}",
        always_reads=True,
        is_text="typeof({0}) = 'text'",
        number="IIF({0} = CAST({0} AS NUMERIC), {0} + 0, NULL)",
        date="strftime('%Y-%m-%d %H:%M:%f', {0})",
        time="strftime('%H:%M:%f', IIF({0} GLOB '?:*', '0' || {0}, {0}))",
        parse_date=_sqlite_date,
        ticks=1_000,
    ),
    "postgresql": Dialect(
        text="{0}::text",
        always_text=True,
        lowers_ascii_only=True,  # In the C locale.
        is_text="pg_typeof({0})::text ~ '^(text|char)'",
        number=f"CASE WHEN {{1}} ~ {_IS_NUMBER} THEN {{0}}::float8 END",
        date="{0}::timestamp",
        time="{0}::time",
    ),
    "duckdb": Dialect(
        text="{0}::VARCHAR",
        imports_yes_as_true=True,
        is_text="typeof({0}) = 'VARCHAR'",
        number="NULLIF(TRY_CAST({0} AS DOUBLE), 'NaN')",
        date="{0}::TIMESTAMP",
        time="{0}::TIME",
        parse_date=lambda text, layout: f"TRY_STRPTIME({text}, {_QUOTE(layout)})",
    ),
    "mysql": Dialect(
        name=_doubling("`", "`"),
        string=_mysql_string,
        nests_selects=False,  # MariaDB does not.
        text="CONVERT({0} USING utf8mb4)",
        always_text=True,
        exact="{0} COLLATE utf8mb4_bin",
        booleans_are_digits=True,
        is_text="CHARSET({0}) <> 'binary'",
        number=f"IF({{1}} REGEXP {_IS_NUMBER}, {{0}} + 0e0, NULL)",
        date="CAST({0} AS DATETIME(6))",
        time="CAST({0} AS TIME(6))",
    ),
    "sqlserver": Dialect(
        name=_doubling("[", "]"),
        string=_sqlserver_string,
        booleans=("CAST(0 AS BIT)", "CAST(1 AS BIT)"),
        text="CONVERT(NVARCHAR(4000), {0}, 126)",
        exact="{0} COLLATE Latin1_General_100_BIN2",
        booleans_are_digits=True,
        is_text="CAST(SQL_VARIANT_PROPERTY({0}, 'BaseType') AS VARCHAR(20)) LIKE '%char'",
        number="CASE WHEN {1} LIKE '%[0-9]%' THEN TRY_CAST({0} AS FLOAT) END",
        date="CAST({0} AS DATETIME2)",
        time="CAST({0} AS TIME)",
        date_literal="CAST({0} AS DATETIME2)",
        time_literal="CAST({0} AS TIME)",
    ),
    "bigquery": Dialect(
        name=_escaping("`"),
        nests_selects=False,
        string=_ESCAPE,
        text="CAST({0} AS STRING)",
        always_reads=True,  # It compares no DATE with a TIMESTAMP, and no TIMESTAMP with a DATETIME.
        is_text="TYPEOF({0}) = 'STRING'",
        number="SAFE_CAST({0} AS FLOAT64)",
        date="SAFE_CAST({0} AS DATETIME)",
        time="SAFE_CAST({0} AS TIME)",
        parse_date=lambda text, layout: f"SAFE.PARSE_DATETIME({_ESCAPE(layout)}, {text})",
        date_literal="DATETIME {0}",
    ),
    "spark": Dialect(
        name=_spark_name,
        nests_selects=False,
        string=_ESCAPE,
        text="CAST({0} AS STRING)",
        always_reads=True,  # It reads a file's numbers as text, and would cut 2.7 to 2 to compare it with a 2.
        is_text="TYPEOF({0}) = 'string'",
        number="NANVL(TRY_CAST({0} AS DOUBLE), NULL)",
        date="TRY_CAST({0} AS TIMESTAMP)",
        time="TRY_CAST(CONCAT('1970-01-01 ', {0}) AS TIMESTAMP)",
        time_literal="CAST(CONCAT('1970-01-01 ', {0}) AS TIMESTAMP)",
    ),
}
