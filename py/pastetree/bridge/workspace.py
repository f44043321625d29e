"""What a document stands for: its table, problem and tree, each worked out when first asked for and then kept.

Nothing here is the only copy of anything, so the worker can be replaced at any moment.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Generic, TypeVar

from pastetree.arrays import Integers
from pastetree.bridge.document import Document
from pastetree.errors import InputError
from pastetree.fit import Fit
from pastetree.formats import model_file
from pastetree.formats.pasted import looks_like_tree
from pastetree.learn import training
from pastetree.learn.preparation import prepare
from pastetree.learn.problem import Problem
from pastetree.progress import Progress, Work
from pastetree.read.reading import reading_from
from pastetree.read.tables import read_source
from pastetree.routing import route
from pastetree.settings import settings_from
from pastetree.table import Table
from pastetree.tree import Tree

if TYPE_CHECKING:
    from pastetree.bridge.placing import Placed

Kept = TypeVar("Kept")

_START = 100_000  # Enough of a file to tell a tree from a table.


class NotStoredError(Exception):
    """The page has yet to send this table's bytes."""

    def __init__(self, key: str) -> None:
        self.key = key


class Shelf(Generic[Kept]):
    """The latest few results of one kind of work."""

    def __init__(self, room: int = 1) -> None:
        self._room = room
        self._kept: dict[str, Kept] = {}
        _SHELVES.append(self._kept.clear)

    def get(self, key: str, make: Callable[[], Work[Kept]]) -> Work[Kept]:
        if key in self._kept:
            found = self._kept.pop(key)
        else:
            self._make_room()  # Before the work, because the heap never shrinks from its peak.
            found = yield from make()
            self._make_room()
        self._kept[key] = found
        return found

    def _make_room(self) -> None:
        while len(self._kept) >= self._room:
            del self._kept[next(iter(self._kept))]


_SHELVES: list[Callable[[], None]] = []
_sources: dict[str, bytes | str] = {}
_read = Shelf[Table]()
_corrected = Shelf[Table]()
_problems = Shelf[Problem]()
_grown = Shelf[Fit](2)  # The first tree and the better one.
_placed = Shelf["Placed"](2)
_routed = Shelf[Integers]()
_read_model = lru_cache(1)(model_file.read)


def store(document: Document, key: str, pasted: bool, content: bytes = b"") -> None:
    """Keeps a table's bytes, and lets go of every table that the document no longer names."""
    for other in set(_sources) - {document.source, document.test, document.rows}:
        del _sources[other]
    if key == document.source:
        for clear in _SHELVES:
            clear()
    _sources[key] = content.decode(errors="replace") if pasted else content


def stored(key: str | None) -> bytes | str:
    if key is None:
        raise InputError("That needs the table, and this tree came without one.")
    if key not in _sources:
        raise NotStoredError(key)
    return _sources[key]


def text_of(source: bytes | str, whole: bool = False) -> str:
    if isinstance(source, str):
        return source
    return (source if whole else source[:_START]).decode(errors="replace")


def table_of(document: Document) -> Work[Table]:
    def correct() -> Work[Table]:
        from pastetree.read.corrections import corrected, corrections_from

        table = yield from _read.get(document.reading_key, lambda: _read_table(document))
        return corrected(table, corrections_from(document.corrections), reading_from(document.reading))

    if document.corrections:
        return _corrected.get(document.table_key, correct)
    return _read.get(document.reading_key, lambda: _read_table(document))


def _read_table(document: Document) -> Work[Table]:
    source = stored(document.source)
    if source == "":  # No paste is empty, so this stands for a table that the user types in.
        from pastetree.read.corrections import blank_table

        return blank_table(4, 4)
    if model_file.looks_like_model(source) or looks_like_tree(text_of(source)):
        raise InputError("This is a tree, not a table.")  # The page then asks for it as one.
    return (yield from read_source(source, reading_from(document.reading)))


def problem_of(document: Document) -> Work[Problem]:
    """The table's rows under the schema of the document's tree."""
    if document.model is None:
        return (yield from posed_problem(document))
    return (yield from placed_of(document)).problem


def posed_problem(document: Document) -> Work[Problem]:
    """What the table and settings ask to be learned."""

    def make() -> Work[Problem]:
        table = yield from table_of(document)
        yield Progress("Preparing the table", 0)
        return prepare(table, settings_from(document.settings))

    return _problems.get(document.problem_key, make)


def grown_fit(document: Document) -> Work[Fit]:
    """The tree that the table and settings give, whatever has been done to it since."""
    settings = replace(settings_from(document.settings), n_jobs=1)
    draft = document.draft and settings.method == "auto"

    def make() -> Work[Fit]:
        problem = yield from posed_problem(document)
        if not draft:
            return (yield from training.train(problem, settings))
        from pastetree.learn.auto.search import first_tree

        return (yield from first_tree(problem, settings))

    return _grown.get(document.problem_key + str(draft), make)


def fit_of(document: Document) -> Work[Fit]:
    """The document's tree or forest. With a table, its counts are that table's."""
    if document.model is None:
        return (yield from grown_fit(document))
    if document.source is None:
        return _read_model(document.model)
    return (yield from placed_of(document)).fit


def placed_of(document: Document) -> Work["Placed"]:
    def make() -> Work["Placed"]:
        from pastetree.bridge.placing import place_pasted, place_stored

        fit, table = _read_model(document.model or ""), (yield from table_of(document))
        if fit.origin == "imported":
            return place_pasted(fit, table, settings_from(document.settings).target, document.choices)
        return place_stored(fit, table, (yield from posed_problem(document)))

    return _placed.get(document.tree_key, make)


def member_of(document: Document, fit: Fit) -> int:
    """Which of the fit's trees is on show."""
    return min(int(document.view["member"]), len(fit.trees) - 1)


def tree_of(document: Document) -> Work[Tree]:
    fit = yield from fit_of(document)
    return fit.trees[member_of(document, fit)]


def leaves_of(document: Document) -> Work[Integers]:
    """The leaf that each of the problem's rows reaches in the tree on show."""

    def make() -> Work[Integers]:
        problem = yield from problem_of(document)
        return route((yield from tree_of(document)), problem.columns, len(problem))

    return _routed.get(f"{document.view['member']} {document.tree_key}", make)
