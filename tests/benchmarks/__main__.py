"""`python tests/benchmarks` runs them all. `--help` lists them."""

import os
import sys
from pathlib import Path

if __name__ == "__main__":
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Before NumPy is imported.
    sys.path[:1] = [str(Path(__file__).resolve().parents[2] / folder) for folder in ("py", "tests")]
    from benchmarks.run import main

    sys.exit(main())
