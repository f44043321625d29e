"""Slow results, kept in .cache under a hash of what they were made from."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path

from sitebuild.folders import CACHE


def fingerprint(*parts: bytes | str) -> str:
    whole = hashlib.sha256()
    for part in parts:
        whole.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
    return whole.hexdigest()[:16]


def write_whole(path: Path, content: bytes) -> None:
    """Writes so that no reader, and no interrupted build, ever finds half a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.{os.getpid()}.part")
    draft.write_bytes(content)
    draft.replace(path)


def cached(kind: str, key: str, make: Callable[[], bytes]) -> bytes:
    path = CACHE / kind / key
    if not path.exists():
        write_whole(path, make())
    return path.read_bytes()
