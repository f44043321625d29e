"""Paste a table, get a decision tree that you can read, trust, use and share."""

from importlib import import_module
from typing import Any

from pastetree.errors import InputError as InputError

_HOMES = {
    "Table": "table",
    "read_table": "read.tables",
    "parse_table": "read.tables",
    "Model": "model",
    "train": "model",
    "load": "model",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'pastetree' has no attribute {name!r}")
    return getattr(import_module(f"pastetree.{_HOMES[name]}"), name)
