"""Finding a tree's categories and classes among a table's, where the two were not written by the same hand."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from pastetree.table import Field, level_text, level_value
from pastetree.tree import Label


def loose(name: Label) -> str:
    """What is left of a name without its case, its outer spaces and the way that a number or truth was written."""
    text = str(name).strip().casefold()
    text = {"false": "0", "true": "1"}.get(text, text)
    with suppress(ValueError):
        return repr(float(text) + 0.0)
    return text


class Names:
    """A list of names that is searched exactly and then loosely, and that can grow at its end."""

    def __init__(self, names: Iterable[Label]) -> None:
        self.names = list(names)
        self._exact = {str(name): index for index, name in enumerate(self.names)}
        self._loose = {loose(name): index for index, name in reversed(list(enumerate(self.names)))}

    def find(self, name: Label) -> int | None:
        return self._exact.get(str(name), self._loose.get(loose(name)))

    def add(self, name: Label) -> int:
        index = self._exact.setdefault(str(name), len(self.names))
        if index == len(self.names):
            self.names.append(name)
        return index


class Levels(Names):
    """A column's categories."""

    def __init__(self, field: Field) -> None:
        super().__init__(field.levels)
        self._style = field.style
        self._with_commas = [(code, set(level.split(", "))) for code, level in enumerate(field.levels) if ", " in level]

    def spelled(self, name: str) -> str | None:
        """The name as this column would write it, or None if it holds numbers or dates and the name is neither."""
        if self._style.made_from == "category":
            return name
        try:
            value = level_value(self._style, name)
            return level_text(self._style, value) if value - value == 0 else None
        except (ValueError, TypeError):  # The latter is from a date with a time zone.
            return None

    def find_group(self, group: Sequence[str]) -> tuple[list[int], list[str]]:
        """The codes of the categories that the column has, and the names of those that it has not."""
        found = {name: self.find(self.spelled(name) or name) for name in group}
        codes = [code for code in found.values() if code is not None]
        missing = {name for name, code in found.items() if code is None}
        if missing and len(group) > 1:  # A pasted "Smith, Jo" is read as two categories until a table shows better.
            whole = [
                (code, pieces) for code, pieces in self._with_commas if pieces <= found.keys() and pieces & missing
            ]
            codes += [code for code, _ in whole]
            missing -= {piece for _, pieces in whole for piece in pieces}
        return codes, [name for name in group if name in missing]
