"""The command line of build.py."""

import argparse
from pathlib import Path

from sitebuild import environment
from sitebuild.assembly import build_site
from sitebuild.folders import DIST
from sitebuild.programs import BuildError, say
from sitebuild.server import serve


def main() -> int:
    parser = argparse.ArgumentParser(prog="python build.py")
    parser.add_argument("command", nargs="?", default="build", choices=["build", "serve", "lock"])
    parser.add_argument("--out", type=Path, default=DIST)
    parser.add_argument("--address")
    parser.add_argument("--port", type=int, default=8642)
    parser.add_argument("--no-browser", action="store_true")
    options = parser.parse_args()
    try:
        environment.set_up(for_tests=False)
        build_site(options.out.resolve(), address=options.address)
        if options.command == "serve":
            serve(options.out, options.port, open_browser=not options.no_browser)
    except BuildError as error:
        say(str(error))
        return 1
    return 0
