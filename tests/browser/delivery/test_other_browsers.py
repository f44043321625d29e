"""The main job in Firefox and in WebKit: hosted, offline and as the single file."""

import shutil

import pytest

from helpers.other_browsers import Visitor, firefox, webkit
from helpers.page import TENNIS, orders

pytestmark = pytest.mark.second_tier


@pytest.fixture(scope="module", params=[firefox, webkit], ids=["Firefox", "WebKit"])
def visitor(request):
    with request.param() as driver:
        yield Visitor(driver)


def open_files(visitor, files):
    for word, path in files.items():
        visitor.find("input[type=file]").send_keys(str(path))
        visitor.shows(word)


def test_hosted_and_then_offline(visitor, site, files_for_readers):
    visitor.copy(orders())
    visitor.visit(site.url)
    visitor.paste()
    visitor.shows("basket", "returned", "kept")
    visitor.until(lambda: "%" in visitor.text_of("[data-testid=quality]"))
    visitor.find("[data-testid=share]").click()
    link = visitor.until(lambda: visitor.find("[data-testid=share-link]").get_property("value"))
    assert link.startswith(site.url + "#")
    visitor.until(lambda: visitor.driver.execute_script("return Boolean(navigator.serviceWorker.controller)"))

    site.stop()
    visitor.copy(TENNIS.replace(",", "\t"))
    visitor.visit(link)
    visitor.shows("basket", "returned", "kept")
    visitor.paste()
    visitor.shows("Outlook", "Humidity", "Wind")
    open_files(visitor, files_for_readers)


def test_the_single_file(visitor, dist, tmp_path, files_for_readers):
    visitor.copy(orders())
    visitor.visit(shutil.copy(dist / "pastetree.html", tmp_path / "my copy.html").as_uri())
    visitor.paste()
    visitor.shows("basket", "returned", "kept")
    open_files(visitor, files_for_readers)
