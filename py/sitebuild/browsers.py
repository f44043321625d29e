"""A Chromium for the tests: the one on PATH, else Playwright's download, else the system's package."""

import os
import shutil

from sitebuild.environment import PYTHON
from sitebuild.programs import BuildError, run, say

# Without these, Chromium calls its maker's servers at every start.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]

TRIAL = f"""
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    playwright.chromium.launch(args={QUIET})
"""


def chromium_on_path() -> str | None:
    return shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")


def provide_chromium() -> None:
    if chromium_on_path():
        return
    try:
        say("Looking for Playwright's Chromium")
        run("download Chromium", PYTHON, "-m", "playwright", "install", "--only-shell", "chromium")
        run("start Playwright's Chromium", PYTHON, "-c", TRIAL)
    except BuildError as error:
        if not (shutil.which("apt-get") and os.geteuid() == 0):
            raise BuildError(f"{error}\nThe tests need a browser. Install Chromium, then run this again.") from error
        say("Installing the system's Chromium instead")
        run("update the list of packages", "apt-get", "update")
        run("install Chromium", "apt-get", "install", "--yes", "--no-install-recommends", "chromium")
