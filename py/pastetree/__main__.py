"""`python -m pastetree`, for where the command is not on the path."""

from pastetree.cli import main

raise SystemExit(main())
