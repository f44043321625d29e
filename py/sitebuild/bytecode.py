"""Python source to .pyc files, because compiling source is most of a stock Pyodide's start-up."""

import base64
import json
from pathlib import Path

from sitebuild.archives import Files
from sitebuild.cache import fingerprint, write_whole
from sitebuild.environment import node_tool
from sitebuild.folders import CACHE, NODE_MODULES
from sitebuild.programs import run

COMPILER = Path(__file__).with_name("compile.js")


def compiler_fingerprint() -> str:
    parts = (NODE_MODULES / "pyodide/package.json", COMPILER, COMPILER.with_name("compile_sources.py"))
    return fingerprint(*(path.read_bytes() for path in parts))


def sourceless(files: Files) -> Files:
    """The files with each .py replaced by its .pyc, which has no docstrings or assertions."""
    compiler = compiler_fingerprint()
    kept_at = {
        name: CACHE / "bytecode" / fingerprint(compiler, name, content)
        for name, content in files.items()
        if name.endswith(".py")
    }
    if changed := [name for name, path in kept_at.items() if not path.exists()]:
        request = json.dumps([(name, base64.b64encode(files[name]).decode()) for name in changed])
        answer = run("compile the Python modules", *node_tool("node"), COMPILER, feed=request.encode())
        for name, module in zip(changed, json.loads(answer), strict=True):
            write_whole(kept_at[name], base64.b64decode(module))
    others = {name: content for name, content in files.items() if name not in kept_at}
    return others | {f"{name}c": path.read_bytes() for name, path in kept_at.items()}
