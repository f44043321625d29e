"""Restoring from a table what a pasted tree lacks: the names of its columns, its labels and its counts."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from pastetree.errors import InputError
from pastetree.fit import Fit
from pastetree.learn.fitting_columns import Search, Spot
from pastetree.learn.names import Names
from pastetree.learn.problem import Problem
from pastetree.learn.rebase import as_asked, find_input, rebase, with_own_answers
from pastetree.learn.subtrees import branch_rows
from pastetree.learn.tally import recount
from pastetree.learn.targets import as_classes
from pastetree.nodes import build_tree, list_nodes
from pastetree.routing import used_inputs
from pastetree.table import Column, Table, blanks
from pastetree.tree import LEAF, GroupSplit, Path, ThresholdSplit, Tree, path_text
from pastetree.unknowns import are_numbered, is_unnamed
from pastetree.wording import branch_text, count_text, list_text

MOST_QUESTIONS = 20


@dataclass(frozen=True)
class Question:
    """Several columns fit one node."""

    path: Path
    sentence: str
    columns: tuple[str, ...]  # The likeliest first. That one is used until another is chosen.


@dataclass(frozen=True)
class Completion:
    fit: Fit
    questions: tuple[Question, ...]  # From the top down. An answer may settle those below it.
    problem: Problem  # Under the fit's schema; see `rebase`.


def complete(fit: Fit, problem: Problem, choices: Mapping[str, str] | None = None) -> Completion:
    """`choices` answers earlier questions: a column's name for the `path_text` of a node."""
    pasted = fit.trees[0]
    sources = _named_sources(pasted, problem)
    pasted = _with_written_ranges(pasted, problem, sources)
    questions = _find_unnamed(pasted, problem, sources, choices or {})
    tree, problem = rebase(pasted, problem, sources)
    tree, n_strays = _with_blanks_placed(tree, problem)
    tree = with_own_answers(pasted, recount(tree, problem))
    settings = replace(fit.settings, target=problem.schema.target.name)
    completed = Fit((tree,), settings, tuple(_notes(pasted, tree, n_strays, len(questions))), origin="imported")
    return Completion(completed, tuple(questions[:MOST_QUESTIONS]), problem)


def likely_target(fit: Fit, table: Table) -> str | None:
    """The last column that has all of the tree's classes and that the tree does not name, if there is one."""
    schema = fit.trees[0].schema
    asked = {field.name for field in schema.inputs}
    for column in reversed(table.columns if schema.classes else ()):
        values = np.unique(column.values[~blanks(column.values)])
        if column.field.name not in asked and len(values) <= 1000:
            labels = Names(as_classes(column.field, values)[0])
            if all(labels.find(label) is not None for label in schema.classes or ()):
                return column.field.name
    return None


def _named_sources(tree: Tree, problem: Problem) -> dict[int, int]:
    """The problem's column for each input that the tree gives by name or by place."""
    fields, given = tree.schema.inputs, problem.schema.inputs
    if not are_numbered(fields):
        names = Names(field.name for field in given)
        named = [used for used in used_inputs([tree]) if not is_unnamed(fields[used])]
        return {used: find_input(problem, fields[used].name, names) for used in named}
    target = problem.schema.target
    by_place = {field.position - (field.position > target.position): index for index, field in enumerate(given)}
    for field in fields:
        if field.position not in by_place:
            raise InputError(
                f"The tree asks about {field.name}, counting from 0 without the target “{target.name}”. "
                "The table has no such column, or it is left out."
            )
    return {index: by_place[field.position] for index, field in enumerate(fields)}


def _with_written_ranges(tree: Tree, problem: Problem, sources: Mapping[int, int]) -> Tree:
    """Keys such as "<=30" and ">30" were read as a threshold, but may be the very categories of the table."""
    ranges = {
        column: {"".join(level.split()).replace("≤", "<=").replace("≥", ">="): level for level in field.levels}
        for column, field in enumerate(problem.schema.inputs)
        if any(level.startswith(("<", "≤")) for level in field.levels)
    }
    if not ranges:
        return tree
    inputs, nodes = list(tree.schema.inputs), list_nodes(tree)
    for node in nodes:
        if not isinstance(split := node.split, ThresholdSplit):
            continue
        offered = [ranges.get(sources[split.column], {})] if split.column in sources else ranges.values()
        if sides := next(filter(None, (_sides_among(split.threshold, levels) for levels in offered)), None):
            field = inputs[split.column]
            inputs[split.column] = field = replace(field, levels=tuple(dict.fromkeys([*field.levels, *sides])))
            groups = tuple((field.levels.index(side),) for side in sides)
            node.split = GroupSplit(split.column, groups, split.otherwise, split.saw_blanks)
    still_cut = {node.split.column for node in nodes if isinstance(node.split, ThresholdSplit)}
    if any(inputs[column].levels for column in still_cut):
        return tree
    inputs = [replace(field, kind="category") if field.levels else field for field in inputs]
    return build_tree(replace(tree.schema, inputs=tuple(inputs)), nodes)


def _sides_among(threshold: float, levels: Mapping[str, str]) -> list[str]:
    """The two categories that spell the threshold's sides, or none. `levels` is keyed by their plainest spelling."""
    for signs, value in ((("<", ">="), threshold), (("<=", ">"), math.nextafter(threshold, -math.inf))):
        for amount in (repr(value), repr(value).removesuffix(".0")):
            if all(sign + amount in levels for sign in signs):
                return [levels[sign + amount] for sign in signs]
    return []


def _find_unnamed(tree: Tree, problem: Problem, sources: dict[int, int], choices: Mapping[str, str]) -> list[Question]:
    """Adds the column of each unnamed node to `sources`."""
    if len(sources) == len(used_inputs([tree])):
        return []
    for used, source in sources.items():
        if as_asked(tree.schema.inputs[used], Column(problem.schema.inputs[source], problem.columns[source])) is None:
            raise InputError(f"The tree has a threshold for “{tree.schema.inputs[used].name}”, which holds categories.")
    search, questions = Search(tree, problem, dict(sources)), []
    waiting = [Spot(0, np.arange(len(problem)))]
    for spot in waiting:
        names = [problem.schema.inputs[column].name for column in search.candidates(spot.node)]
        if not names:
            raise InputError(
                f"No column of the table fits the node with the branches {_branch_list(tree, spot.node)}. "
                "Load the table that the tree was made from, and check its target and the columns left out."
            )
        choice = choices.get(path_text(tree.path(spot.node))) if choices else None
        columns = [search.candidates(spot.node)[names.index(choice)]] if choice in names else search.ranked(spot)
        if len(columns) > 1:
            questions.append((spot.node, columns))
        sources[int(tree.column[spot.node])] = columns[0]
        waiting += [child for child in search.children(spot, columns[0])[0] if tree.n_children[child.node]]
        spot.below.clear()
    return [_question(tree, problem, *asked) for asked in questions[: MOST_QUESTIONS + 1]]


def _question(tree: Tree, problem: Problem, node: int, columns: list[int]) -> Question:
    names = tuple(problem.schema.inputs[column].name for column in columns)
    listed = list_text([f"“{name}”" for name in names], limit=5)
    sentence = f"{listed} fit the node with the branches {_branch_list(tree, node)}. Which does it ask about?"
    return Question(tree.path(node), sentence, names)


def _branch_list(tree: Tree, node: int) -> str:
    split = tree.split(node)
    assert split is not None
    field = tree.schema.inputs[split.column]
    return list_text([f"“{branch_text(field, split, branch)}”" for branch in range(split.n_branches)], limit=5)


def _with_blanks_placed(tree: Tree, problem: Problem) -> tuple[Tree, int]:
    """Where the text did not say, blanks and other values follow most rows. Also counts the rows of other values."""
    otherwise, saw_blanks, is_stray = tree.otherwise.copy(), tree.saw_blanks.copy(), np.zeros(len(problem), dtype=bool)
    waiting = [(0, np.arange(len(problem)))]
    for node, rows in waiting:
        if (split := tree.split(node)) is None:
            continue
        values = problem.columns[split.column][rows]
        is_blank = unplaced = blanks(values)
        takes_the_rest = isinstance(split, GroupSplit) and not split.groups[split.otherwise]
        if isinstance(split, GroupSplit) and not takes_the_rest:
            unplaced = ~np.isin(values, [code for group in split.groups for code in group])
            is_stray[rows[unplaced & ~is_blank]] = True
        # The classic rule sends all that is not below a threshold to the right, and so blanks too.
        if not (split.saw_blanks or takes_the_rest or (isinstance(split, ThresholdSplit) and is_blank.any())):
            sizes = [len(share) for share in branch_rows(split, problem, rows[~unplaced])]
            if isinstance(split, ThresholdSplit) or sizes[split.otherwise] < max(sizes):
                split = replace(split, otherwise=sizes.index(max(sizes)))
        otherwise[node], saw_blanks[node] = split.otherwise, split.saw_blanks or is_blank.any()
        waiting += zip(tree.children(node), branch_rows(split, problem, rows), strict=True)
    return replace(tree, otherwise=otherwise, saw_blanks=saw_blanks), int(is_stray.sum())


def _notes(pasted: Tree, tree: Tree, n_strays: int, n_questions: int) -> list[str]:
    leaves, notes = tree.column == LEAF, []
    if n_questions:
        notes.append("Where several columns fit a node, the likeliest is used until you choose.")
    if pasted.has_counts and not np.array_equal(pasted.rows, tree.rows):
        notes.append(
            "The pasted counts differ from the table's, which are shown. Is this the table that made the tree?"
        )
    if tree.schema.classes is not None:
        said = tree.value[np.arange(len(tree)), tree.prediction.astype(np.intp)]
        overruled = leaves & (tree.rows > 0) & (said < tree.value.max(axis=1) - 1e-12) & (tree.schema.costs is None)
        if overruled.any():
            where = count_text(int(overruled.sum()), "leaf", "leaves")
            notes.append(f"In {where}, the pasted answer is not the commonest among the table's rows. It is kept.")
    if n_strays:
        notes.append(f"The tree has no branch for a value in {count_text(n_strays, 'row')}. Those follow most rows.")
    if n_empty := int(np.count_nonzero(leaves & (tree.rows == 0))):
        notes.append(
            f"No row of the table reaches {n_empty:,} of the tree's {count_text(tree.n_leaves, 'leaf', 'leaves')}."
        )
    return notes
