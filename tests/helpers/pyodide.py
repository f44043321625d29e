"""Running Python source, or test modules, inside the site's own Pyodide in Chromium.

with pyodide() as python:
    python.run("import numpy; result = numpy.intp(given).itemsize", given=1)  # 4
"""

import contextlib
import importlib.util
import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from playwright.sync_api import sync_playwright

from helpers.chromium import launch
from helpers.hosting import Site
from sitebuild import environment
from sitebuild.archives import stored_zip
from sitebuild.assembly import build_site
from sitebuild.folders import ROOT

BARE_PAGE = Path(__file__).with_name("bare_page")
PYTEST_AND_ITS_NEEDS = ["pytest", "_pytest", "pluggy", "iniconfig", "packaging", "pygments"]

RUN = """async ([source, given, address]) => {
    const payload = address ? new Uint8Array(await (await fetch(address)).arrayBuffer()) : undefined;
    return JSON.stringify(await python.call("run", { source, given }, { payload }));
}"""
UNPACK = """
import importlib, io, os, sys, zipfile
zipfile.ZipFile(io.BytesIO(payload)).extractall("/project")
os.chdir("/project")
sys.path[:0] = ["/project/tests", "/project/borrowed"]
importlib.invalidate_caches()
"""
PYTEST = """
import contextlib, io, pytest
options = ["-q", "--import-mode=importlib", "--tb=short", "--capture=sys"]
options += ["-pno:faulthandler", "-pno:cacheprovider", "-pno:debugging"]
with contextlib.redirect_stdout(io.StringIO()) as report, contextlib.redirect_stderr(report):
    result = [int(pytest.main([*options, *given])), report.getvalue()]
"""


def build_bare_site(out, edition=1):
    """The real runtime and wheel, with a page that has no interface and a bridge that runs any source.

    Each edition is a different build, whose wheel says which it is in edition.txt.
    """
    environment.set_up(for_tests=False)
    replaced = {
        "pastetree/bridge/__init__.py": (BARE_PAGE / "bridge.py").read_bytes(),
        "pastetree/edition.txt": f"Edition: {edition}".encode(),
    }
    build_site(out, page=BARE_PAGE, replaced=replaced)
    return out


class Pyodide:
    def __init__(self, evaluate, payloads):
        self._evaluate = evaluate
        self._payloads = payloads

    def run(self, source, given=None, payload=None):
        """Runs source that sees `given` (any JSON) and `payload` (bytes), and gives its variable `result`.

        Variables last from one run to the next. An exception there is raised here, with its traceback.
        """
        if payload is not None:
            (self._payloads / "payload").write_bytes(payload)
        return json.loads(self._evaluate(RUN, [source, given, None if payload is None else "/payloads/payload"]))

    def heap_bytes(self):
        """The size of the WebAssembly heap, which never shrinks and so is also its peak."""
        return self.run("import pyodide_js; result = pyodide_js._module.HEAPU8.length")

    def add_tests(self):
        """Makes tests/ importable there as it is here (`import helpers.x`), and pytest too."""
        files = {
            path.relative_to(ROOT).as_posix(): path.read_bytes()
            for path in [*ROOT.glob("tests/**/*"), *ROOT.glob("web/examples/*")]
            if path.is_file() and path.suffix != ".pyc" and path.name != "conftest.py"
        }
        for package in PYTEST_AND_ITS_NEEDS:
            folder = Path(importlib.util.find_spec(package).origin).parent
            for path in folder.rglob("*.py"):
                files[f"borrowed/{path.relative_to(folder.parent).as_posix()}"] = path.read_bytes()
        files["borrowed/py.py"] = (
            Path(importlib.util.find_spec("pytest").origin).parents[1].joinpath("py.py").read_bytes()
        )
        self.run(UNPACK, payload=stored_zip(files))

    def pytest(self, *arguments):
        """Runs test modules that need only pytest and NumPy, by their paths from the root. Gives the report."""
        self.add_tests()
        status, report = self.run(PYTEST, given=arguments)
        assert status == 0, report
        return report


@contextlib.contextmanager
def pyodide():
    """A new Python, built from the checkout as it is now."""
    # Playwright allows one instance to a thread, and the browser tests may have theirs open.
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(1) as thread:
        stack = contextlib.ExitStack()

        def open_page():
            site = stack.enter_context(Site(build_bare_site(Path(scratch, "site"))))
            site.folders["/payloads/"] = scratch
            page = launch(stack.enter_context(sync_playwright())).new_page(service_workers="block")
            page.goto(site.url)
            page.evaluate("python.ready")
            return page

        try:
            page = thread.submit(open_page).result()
            yield Pyodide(lambda *arguments: thread.submit(page.evaluate, *arguments).result(), Path(scratch))
        finally:
            thread.submit(stack.close).result()
