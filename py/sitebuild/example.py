"""The first example's picture, drawn ahead of time so that the page is never empty."""

from sitebuild.cache import cached, fingerprint
from sitebuild.environment import PYTHON
from sitebuild.folders import PACKAGE, WEB
from sitebuild.programs import run
from sitebuild.runtime import source_fingerprint

TABLE = WEB / "examples/penguins.csv"
PROGRAM = """
import sys, pastetree
sys.stdout.buffer.write(pastetree.train(pastetree.read_table(sys.argv[1])).export("svg").encode())
"""


def example_picture() -> str:
    def draw() -> bytes:
        return run("draw the example", PYTHON, "-c", PROGRAM, TABLE, folder=PACKAGE.parent)

    return cached("example", fingerprint(source_fingerprint(), TABLE.read_bytes()), draw).decode()
