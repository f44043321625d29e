"""Runs every python and sh block of the README and the docs, in order within a page."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^( *)```(python|sh)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
# Building and installing have tests of their own.
SET_UP = re.compile(r"^(python build\.py|(python -m )?pip install) ?.*$", re.MULTILINE)
LINK = re.compile(r"\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)")


def blocks(page):
    """Each block's language and code, behind enough empty lines that errors give the page's line numbers."""
    text = page.read_text(encoding="utf-8")
    for block in BLOCK.finditer(text):
        indent, language, code = block.groups()
        yield language, "\n" * text.count("\n", 0, block.start(3)) + re.sub(f"(?m)^{indent}", "", code)


@pytest.mark.parametrize("page", [page for page in PAGES if any(blocks(page))], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    for table in (ROOT / "web/examples").glob("*.csv"):
        shutil.copy(table, tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    variables = {"__name__": "__main__"}
    for language, code in blocks(page):
        if language == "python":
            exec(compile(code, page, "exec"), variables)
        else:
            done = subprocess.run(
                ["sh", "-ec", SET_UP.sub("", code)], capture_output=True, encoding="utf-8", check=False
            )
            assert done.returncode == 0, f"{code.strip()}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"))
    for name, anchor in LINK.findall(prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
