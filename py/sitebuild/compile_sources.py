"""Compiles modules for the Python that runs this file, which is Pyodide's. See bytecode.py."""

import base64
import json
import marshal
from importlib.util import MAGIC_NUMBER, source_hash

UNCHECKED_HASH = (1).to_bytes(4, "little")  # PEP 552


def compile_sources(request: str) -> str:
    """Turns a JSON list of [file name, source] into one of .pyc files. Bytes are in base64."""
    compiled = []
    for name, encoded in json.loads(request):
        source = base64.b64decode(encoded)
        code = compile(source, name, "exec", dont_inherit=True, optimize=2)
        compiled.append(base64.b64encode(MAGIC_NUMBER + UNCHECKED_HASH + source_hash(source) + marshal.dumps(code)))
    return json.dumps([module.decode() for module in compiled])
