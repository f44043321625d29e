"""Rows with known answers, read for a model that already exists: a test table, or its own training table."""

from collections.abc import Collection
from dataclasses import replace

from pastetree.errors import InputError
from pastetree.fit import Advice, Fit
from pastetree.learn.preparation import prepare, problem_for
from pastetree.learn.problem import Problem
from pastetree.read.data import as_table
from pastetree.read.matching import match
from pastetree.settings import Settings
from pastetree.tree import Schema


def problem_on(data: object, schema: Schema, settings: Settings, needed: Collection[int] | None = None) -> Problem:
    """The rows, with the schema's kinds, formats and spellings. `needed` are the inputs whose absence matters."""
    table = as_table(data)
    matched = match(table, schema.inputs, needed)
    try:
        answers = match(table, [schema.target])
    except InputError:
        raise InputError(
            f"The test table has no column called “{schema.target.name}”, so there are no answers to check against."
        ) from None
    problem = problem_for(table, schema, [*matched.columns, *answers.columns], settings)
    return replace(problem, advice=(*problem.advice, *map(Advice, matched.notes)))


def training_problem(data: object, fit: Fit) -> Problem:
    """The table as training would take it, with the model's target, task and settings."""
    schema = fit.trees[0].schema
    table = as_table(data)
    present = table.kinds.keys()
    settings = replace(
        fit.settings,
        target=schema.target.name,
        task="regress" if schema.classes is None else "classify",
        ignore=tuple(name for name in fit.settings.ignore if name in present),
        keep=tuple(field.name for field in schema.inputs if field.name in present),
    )
    return prepare(table, settings)


def on_training_table(fit: Fit, data: object) -> tuple[Fit, Problem]:
    return fit, training_problem(data, fit)
