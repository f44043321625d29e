"""The real page in its forms: installable, and as one file."""

import io
import shutil

import openpyxl
from playwright.sync_api import expect

from helpers.chromium import until
from sitebuild.browsers import QUIET, chromium_on_path


def test_the_example_shows_before_python_has_arrived(page, site):
    page.route("**/pyodide.asm.wasm*", lambda route: None)
    page.goto(site.url)
    expect(page.get_by_test_id("tree")).to_contain_text("Gentoo")
    expect(page.locator("body")).to_have_attribute("data-state", "loading")


def test_the_site_can_be_installed(browser, site, tmp_path):
    # Nothing can be installed from the private windows that the other tests use.
    options = {"executable_path": chromium_on_path(), "args": QUIET}
    with browser.browser_type.launch_persistent_context(tmp_path, **options) as context:
        page = context.new_page()
        page.goto(site.url)
        session = context.new_cdp_session(page)
        manifest = session.send("Page.getAppManifest")
        assert (manifest["errors"], manifest["manifest"]["startUrl"]) == ([], site.url)
        assert session.send("Page.getInstallabilityErrors") == {"installabilityErrors": []}


def test_the_licences_can_be_read(page, site, axe):
    page.goto(site.url + "licences.html")
    page.get_by_text("pyodide 3").click()
    expect(page.get_by_text("Mozilla Public License Version 2.0")).to_be_visible()
    assert axe(page) == []


def workbook():
    book = openpyxl.Workbook()
    for row in [("Größe", "Urteil"), *((size, "groß" if size > 20 else "klein") for size in range(40))]:
        book.active.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def test_the_single_file_works_alone_with_no_network(page, dist, tmp_path):
    alone = shutil.copy(dist / "pastetree.html", tmp_path / "my copy (1).html")
    requests, complaints = [], []
    page.context.set_offline(True)
    page.context.on("request", lambda request: requests.append(request.url[:200]))
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
    page.goto(alone.as_uri())
    expect(page.locator("body")).to_have_attribute("data-state", "ready")
    until(page, "(await document.fonts.load('bold 12px Arimo', 'aж')).length === 2")

    files = {
        "klein": ("sizes.xlsx", workbook()),
        "большой": (
            "sizes.csv",
            ("размер;ответ\n" + "1;маленький\n9;большой\n2;маленький\n8;большой\n" * 10).encode("cp1251"),
        ),
    }
    for word, (name, content) in files.items():
        page.locator("input[type=file]").first.set_input_files({"name": name, "mimeType": "", "buffer": content})
        expect(page.get_by_test_id("tree")).to_contain_text(word)
    assert [url for url in requests if not url.startswith(("data:", "blob:"))] == [alone.as_uri()]
    assert complaints == []
