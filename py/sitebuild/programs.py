"""Running other programs, and failing with a sentence."""

import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from sitebuild.folders import ROOT


class BuildError(Exception):
    """The build cannot go on. The text says why, for whoever ran it."""


def say(words: str) -> None:
    print(words, file=sys.stderr, flush=True)


def run(
    purpose: str,
    *command: str | Path,
    feed: bytes = b"",
    folder: Path = ROOT,
    variables: Mapping[str, str] | None = None,
) -> bytes:
    """Gives what the command wrote. `purpose` completes the sentence "Could not ..."."""
    try:
        finished = subprocess.run(command, input=feed, capture_output=True, cwd=folder, env=variables)
    except OSError as error:
        raise BuildError(f"Could not {purpose}: {error}") from error
    if finished.returncode:
        complaint = (finished.stderr or finished.stdout).decode(errors="replace").strip()
        raise BuildError(f"Could not {purpose}:\n{complaint[-4000:]}")
    return finished.stdout
