"""What axe-core finds in every panel, and whether the page fits a phone."""

import pytest
from playwright.sync_api import expect

from helpers.page import PENGUINS


def each_view(app):
    app.load(PENGUINS, Method="CART", Greatest_depth="3").scored()
    yield "the tree"
    app.node("").click()
    app.section("The working")
    app.section("Change it by hand")
    yield "a node"
    size = app.page.get_by_role("button", name="Size:", include_hidden=True).inner_text()
    for button in (size, "Settings", "Scores", "Try a case", "Export", "Share", "Open", "Help", "How it was read"):
        app.page.keyboard.press("Escape")
        app.press(button)
        yield button
    app.page.keyboard.press("Escape")
    app.paste("hello")
    expect(app.message).not_to_be_empty()
    yield "an error"


@pytest.mark.parametrize(("scheme", "width"), [("light", 1440), ("dark", 390)])
def test_every_view_is_accessible_and_fits(app, axe, scheme, width):
    app.page.emulate_media(color_scheme=scheme)
    app.page.set_viewport_size({"width": width, "height": 844})
    for view in each_view(app):
        app.settled()
        assert axe(app.page) == [], view
        assert app.page.evaluate("document.documentElement.scrollWidth") <= width, view
