"""build.py as a user runs it."""

import re
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest

from sitebuild.folders import ROOT

BUILD = [sys.executable, ROOT / "build.py"]
ADDRESS = re.compile(r"http://127\.0\.0\.1:\d+/")


def build(*arguments):
    return subprocess.run([*BUILD, *arguments], capture_output=True, text=True)


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_serve_builds_the_same_site_again_and_serves_it(tmp_path):
    assert build("--out", tmp_path).returncode == 0
    first = files_in(tmp_path)
    (tmp_path / "assets/page-of-an-older-build.js").touch()

    command = [*BUILD, "serve", "--out", ".", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(found[0] for line in server.stderr if (found := ADDRESS.search(line)))
            with build_opener(ProxyHandler({})).open(address + "service-worker.js") as response:
                assert response.headers["Content-Type"] == "text/javascript"
        finally:
            server.terminate()
    assert files_in(tmp_path) == first


def test_a_folder_of_other_things_is_left_alone(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    refused = build("--out", tmp_path)
    assert refused.returncode == 1
    assert refused.stderr.endswith("Choose an empty or new folder.\n")
    assert list(files_in(tmp_path).values()) == [b"mine"]


@pytest.mark.parametrize("address", ["example.org/trees", "https://", "https://example.org/#tree", "http://[::1"])
def test_an_address_that_links_cannot_use_is_refused(address):
    refused = build("--address", address)
    assert refused.returncode == 2
    assert "--address" in refused.stderr.splitlines()[-1]
