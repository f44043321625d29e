"""A static server on the loopback address, for trying the site."""

import contextlib
import functools
import webbrowser
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from sitebuild.programs import say

# Windows takes media types from its registry, where they are often wrong, and browsers refuse such scripts.
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


class QuietHandler(SimpleHTTPRequestHandler):
    extensions_map = MEDIA_TYPES

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):  # A reload abandons the downloads under way.
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """Says nothing."""


def serve(folder: Path, port: int, *, open_browser: bool) -> None:
    handler = functools.partial(QuietHandler, directory=str(folder))
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), handler)
    except OSError:
        say(f"Port {port} is not free, so another is used.")
        server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    address = f"http://127.0.0.1:{server.server_port}/"
    say(f"Pastetree is at {address} (Ctrl+C stops it)")
    if open_browser:
        webbrowser.open(address)
    with server, contextlib.suppress(KeyboardInterrupt):
        server.serve_forever()
