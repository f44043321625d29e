"""Starting Chromium under Playwright."""

from sitebuild.browsers import QUIET, chromium_on_path


def launch(playwright):
    """The Chromium on PATH, or else Playwright's own."""
    return playwright.chromium.launch(executable_path=chromium_on_path(), args=QUIET)
