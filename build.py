"""Builds, serves and tests Pastetree. It needs only Python 3.11 or later: see `python build.py --help`."""

import sys
from pathlib import Path

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 - an older Python deserves a sentence, not a syntax error
        sys.exit("Building Pastetree needs Python 3.11 or later.")
    sys.path.insert(0, str(Path(__file__).resolve().parent / "py"))
    from sitebuild.commands import main

    sys.exit(main())
