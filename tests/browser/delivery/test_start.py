"""Starting Python on a bad network, or in a browser that cannot."""

import pytest

OUTCOME = "python.ready.then(() => 'ready', (error) => `${error.kind}: ${error.message}`)"


@pytest.fixture
def page(browser):
    with browser.new_context(service_workers="block") as context:
        yield context.new_page()


def answering(name, body, length=None):
    """Interference that answers requests for a file with `body`, claiming `length` bytes."""

    def interfere(handler):
        if name not in handler.path:
            return False
        handler.send_response(200)
        handler.send_header("Content-Length", str(length or len(body)))
        handler.end_headers()
        handler.wfile.write(body)
        return True

    return interfere


def test_early_calls_wait_and_progress_only_rises(page, bare_site):
    page.goto(bare_site.url)
    script = """() => {
        const stop = new AbortController();
        const calls = [run("seen = [1]"), run("seen.append(2)", { signal: stop.signal }), run("result = seen")];
        stop.abort();
        return Promise.all(calls);
    }"""
    assert [answer.get("kind", answer.get("result")) for answer in page.evaluate(script)] == [None, "stopped", [1]]
    shares = [share for share, _ in page.evaluate("heard.loading")]
    assert shares == sorted(shares)
    assert shares[0] < 0.5
    assert shares[-1] == 1
    assert not [path for path in bare_site.requests if "chardet" in path or "calamine" in path]


@pytest.mark.parametrize("name", ["numpy", "worker"])
def test_network_lost_in_mid_load_then_back(page, bare_site, name):
    bare_site.interfere = answering(name, b"the start", length=100_000)
    page.goto(bare_site.url)
    assert page.evaluate(OUTCOME).startswith("unavailable: Part of Pastetree could not be downloaded")
    assert page.evaluate("run('')")["kind"] == "unavailable"

    bare_site.interfere = None
    page.evaluate("python.retry()")
    assert page.evaluate("run('result = 2')") == {"result": 2}
    assert len([path for path in bare_site.requests if "pyodide.asm.wasm" in path]) == 1


def test_a_download_that_hangs_is_given_up(page, bare_site):
    page.clock.install()
    page.route("**/numpy*", lambda route: None)
    page.goto(bare_site.url)
    with page.expect_request("**/numpy*"):
        page.evaluate("void python")
    page.clock.fast_forward("01:00")
    assert "could not be downloaded" in page.evaluate(OUTCOME)


@pytest.mark.parametrize("damage", ["another page", "changed bytes"])
def test_a_damaged_file_is_refused_and_fetched_again(page, bare_site, first_edition, damage):
    real = next(first_edition.glob("assets/numpy*")).read_bytes()
    body = b"<h1>Sign in to the hotel's network</h1>" if damage == "another page" else real[:999] + b"??" + real[1001:]
    bare_site.interfere = answering("numpy", body)
    page.goto(bare_site.url)
    assert "arrived damaged" in page.evaluate(OUTCOME)
    assert page.evaluate("run('')")["kind"] == "unavailable"
    assert len([path for path in bare_site.requests if "numpy" in path]) == 2


def test_a_page_whose_build_has_gone_asks_for_a_reload(page, bare_site):
    bare_site.interfere = lambda handler: "pastetree-" in handler.path and not handler.send_error(404)
    page.goto(bare_site.url)
    assert page.evaluate(OUTCOME).endswith("Reload the page.")


def test_a_host_that_forbids_webassembly(page, bare_site):
    bare_site.headers["Content-Security-Policy"] = "script-src 'self'; worker-src blob:"
    page.goto(bare_site.url)
    assert "WebAssembly" in page.evaluate(OUTCOME)


def test_a_browser_without_webassembly(page, bare_site):
    page.add_init_script("delete globalThis.WebAssembly")
    page.goto(bare_site.url)
    assert "WebAssembly" in page.evaluate(OUTCOME)


def test_a_host_that_forbids_the_worker(page, bare_site):
    bare_site.headers["Content-Security-Policy"] = "worker-src 'none'"
    page.goto(bare_site.url)
    assert page.evaluate(OUTCOME).startswith("unavailable: Python could not start")
