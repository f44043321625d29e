"""Installing Pastetree as a user does: outside the checkout, with nothing but what it declares."""

import shutil
import subprocess
import sys
import venv
from xml.etree import ElementTree

import pytest

from sitebuild.environment import SCRIPTS
from sitebuild.folders import ROOT, WEB
from sitebuild.programs import run
from sitebuild.runtime import build_wheel

pytestmark = pytest.mark.second_tier  # They need git, and pip's index.

SOURCES = {"wheel": build_wheel, "git URL": lambda _: f"git+{ROOT.as_uri()}"}


@pytest.mark.parametrize("source", SOURCES)
def test_the_installed_command_draws_a_tree(source, tmp_path):
    venv.create(tmp_path / "elsewhere")
    scripts = tmp_path / "elsewhere" / SCRIPTS.name
    pip = (sys.executable, "-m", "pip", "--python", scripts.parent)
    run("install Pastetree", *pip, "install", "--no-compile", SOURCES[source](tmp_path), folder=tmp_path)
    shutil.copy(WEB / "examples/penguins.csv", tmp_path / "table.csv")

    command = [scripts / "pastetree", "train", "table.csv", "--format", "svg"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr
    picture = ElementTree.fromstring(done.stdout)
    leaves = " ".join(text for leaf in picture.iterfind(".//*[@class='node leaf']") for text in leaf.itertext())
    assert all(species in leaves for species in ("Adelie", "Chinstrap", "Gentoo"))
    assert not list(scripts.parent.rglob("sitebuild"))
