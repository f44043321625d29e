"""The Content-Security-Policy of the real page and its worker, tried against a second server on this machine."""

import re
import shutil

import pytest

from helpers.hosting import Site

ANYWHERE = """{
    fetch: (url) => (self.WorkerGlobalScope?.prototype ?? self).fetch.call(self, url, { mode: "no-cors" }),
    request: (url) => new Promise((resolve) => {
        const request = Object.assign(new XMLHttpRequest(), { onloadend: resolve });
        request.open("GET", url);
        request.send();
    }),
    socket: (url) => new Promise((onerror) => Object.assign(new WebSocket(url.replace("http", "ws")), { onerror })),
    module: (url) => import(url),
    font: (url) => new FontFace("other", `url(${url})`).load(),
}"""
IN_PAGE = """Object.fromEntries(
    [["img", "src"], ["script", "src"], ["link", "href"], ["iframe", "src"], ["audio", "src"]].map(([tag, key]) => [
        tag,
        (url) => new Promise((end) => document.body.append(
            Object.assign(document.createElement(tag), { rel: "stylesheet", [key]: url, onload: end, onerror: end }),
        )),
    ]),
)"""


def attempt(where, ways, url):
    """Tries each way of asking for something under `url`, and gives the paths that it tried."""
    script = f"""async (url) => {{
        const ways = Object.entries({ways});
        await Promise.allSettled(ways.map(async ([name, way]) => way(url + name)));
        return ways.map(([name]) => new URL(url + name).pathname);
    }}"""
    return where.evaluate(script, url)


def tried_and_arrived(page, address, tmp_path):
    with Site(tmp_path) as other:
        with page.expect_worker() as started:
            page.goto(address)
        tried = attempt(page, f"{{...{ANYWHERE}, ...{IN_PAGE}}}", other.url + "page-")
        tried += attempt(started.value, ANYWHERE, other.url + "worker-")
    return set(tried), set(other.requests)


def test_without_the_policy_every_attempt_arrives(page, site, dist, tmp_path):
    open_site = shutil.copytree(dist, tmp_path / "open")
    index = open_site / "index.html"
    index.write_bytes(re.sub(rb'<meta http-equiv="Content-Security-Policy"[^>]*>', b"", index.read_bytes()))
    site.deploy(open_site)
    tried, arrived = tried_and_arrived(page, site.url, tmp_path)
    assert arrived == tried


@pytest.mark.parametrize("form", ["hosted", "single file"])
def test_with_it_none_does(page, site, dist, tmp_path, form):
    tried, arrived = tried_and_arrived(
        page, site.url if form == "hosted" else (dist / "pastetree.html").as_uri(), tmp_path
    )
    assert len(tried) == 15
    assert arrived == set()
