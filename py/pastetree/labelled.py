"""Rows with known answers, read for a model that already exists: a test table, or its own training table."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from pastetree.errors import InputError
from pastetree.fit import Advice, Fit
from pastetree.learn.preparation import prepare, problem_for
from pastetree.learn.problem import Problem
from pastetree.read.data import as_table
from pastetree.read.matching import match
from pastetree.settings import Settings
from pastetree.table import Column, Field, Table, find_column
from pastetree.tree import Schema, path_text

if TYPE_CHECKING:
    from pastetree.learn.completion import Completion


def problem_on(data: object, schema: Schema, settings: Settings, needed: Collection[int] | None = None) -> Problem:
    """The rows, with the schema's kinds, formats and spellings. `needed` are the inputs whose absence matters."""
    table = as_table(data)
    matched = match(table, schema.inputs, needed)
    problem = problem_for(table, schema, matched.columns, _answers(table, schema.target), settings)
    return replace(problem, advice=(*problem.advice, *map(Advice, matched.notes)))


def _answers(table: Table, target: Field) -> Column:
    try:
        matched = match(table, [target])
    except InputError:
        raise InputError(
            f"The table has no column called “{target.name}”, so there are no answers to check against."
        ) from None
    if unseen := matched.unseen.get(target.name):  # Such rows must count as mistakes, and not drop out as blanks.
        target = replace(target, levels=target.levels + unseen)
        matched = match(table, [target])
    return Column(target, matched.columns[0])


def training_problem(data: object, fit: Fit, target: str | None = None) -> Problem:
    """The table as training would take it, with the model's target, task and settings."""
    table, schema = as_table(data), fit.trees[0].schema
    present = table.kinds.keys()
    settings = replace(
        fit.settings,
        target=target or schema.target.name,
        task="regress" if schema.classes is None else "classify",
        ignore=tuple(name for name in fit.settings.ignore if name in present),
        keep=tuple(field.name for field in schema.inputs if field.name in present),
    )
    if fit.origin == "imported" and schema.target.name not in present:  # The name is only a stand-in.
        settings = replace(settings, target=target, task=None)
    return prepare(table, settings)


def completion_on(fit: Fit, data: object, target: str | None, columns: Mapping[str, str] | None) -> "Completion":
    """A pasted tree with the table's names, labels and counts. Any column but the target may serve it."""
    from pastetree.learn.completion import complete, likely_target

    table, schema = as_table(data), fit.trees[0].schema
    for name in (columns or {}).values():
        find_column(table, name)
    target = target or (schema.target.name if schema.target.name in table.kinds else likely_target(fit, table))
    settings = Settings(target, "cart", "classify" if schema.classes else None, keep=tuple(table.kinds))
    return complete(fit, prepare(table, settings), columns)


def completed(fit: Fit, data: object, target: str | None = None, columns: Mapping[str, str] | None = None) -> Fit:
    """As `completion_on`, with each open question as a note."""
    completion = completion_on(fit, data, target, columns)
    questions = (
        f"{each.sentence} “{each.columns[0]}” is used until you give a column for node “{path_text(each.path)}”."
        for each in completion.questions
    )
    return replace(completion.fit, notes=(*completion.fit.notes, *questions))
