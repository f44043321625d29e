"""The tests and the linters, run with the project's own tools."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from sitebuild.environment import PYTHON, SCRIPTS, node_tool
from sitebuild.folders import NODE_MODULES, ROOT
from sitebuild.programs import say


def run_tests(site: Path, arguments: Sequence[str], *, second_tier: bool) -> int:
    """Gives pytest's exit status. `arguments` are pytest's own, and come last so that they can overrule ours."""
    choice = [] if second_tier else ["-m", "not second_tier"]
    # Two at a time: each browser already keeps more than one core busy.
    # Files keep their order, so that the slow ones in tests/browser are not left to the end.
    sharing = [] if arguments else ["--numprocesses", "2", "--dist", "loadfile", "--no-loadscope-reorder"]
    # Spare BLAS threads spin while they wait, on the core that the other tests need.
    variables = {"PASTETREE_DIST": str(site), "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    status = _run(PYTHON, "-m", "pytest", *choice, *sharing, *arguments, **variables)
    if not second_tier:
        say("The second tier was left out. `python build.py test --all` runs it too: see docs/development.md.")
    return status


def run_linters() -> int:
    """Runs every one, even after a failure, and gives an exit status."""
    node = node_tool("node")
    tsc = (*node, NODE_MODULES / "typescript/bin/tsc")
    linters = {
        "ruff check": (PYTHON, "-m", "ruff", "check"),
        "ruff format": (PYTHON, "-m", "ruff", "format", "--check"),
        "mypy": (PYTHON, "-m", "mypy"),
        "import-linter": (SCRIPTS / "lint-imports", "--no-logo"),
        "Biome": (*node, NODE_MODULES / "@biomejs/biome/bin/biome", "check", "--error-on-warnings"),
        "tsc": tsc,
        "tsc, on the service worker": (*tsc, "--project", "web/runtime/service-worker"),
    }
    failed = []
    for name, command in linters.items():
        say(f"-- {name}")
        if _run(*command):
            failed.append(name)
    say(f"Failed: {', '.join(failed)}" if failed else "The linters found nothing.")
    return 1 if failed else 0


def _run(*command: str | Path, **variables: str) -> int:
    # So that a test which starts Python, or the pastetree command, gets this checkout's.
    paths = {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ.get('PATH', '')}"}
    caching = {"PYTHONDONTWRITEBYTECODE": ""}  # The tools are installed uncompiled, and compiled at their first use.
    return subprocess.run(command, cwd=ROOT, env=os.environ | paths | caching | variables).returncode
