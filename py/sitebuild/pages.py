"""web/index.html filled in twice: for hosting, and as the whole app in one file."""

import base64
import json
import re
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from sitebuild import bundles
from sitebuild.archives import Files, gzipped
from sitebuild.cache import fingerprint
from sitebuild.folders import WEB
from sitebuild.policy import HOSTED_POLICY, policy_tag, single_file_policy, source_hash
from sitebuild.programs import BuildError

STYLE_LINK = re.compile(r'[ \t]*<link rel="stylesheet" href="([^"]+)"\s*/?>\n?')
SCRIPT = '<script type="module" src="main.js"></script>'
MEDIA_TYPES = {".gzip": "application/octet-stream", ".svg": "image/svg+xml", ".woff2": "font/woff2"}


@dataclass(frozen=True)
class App:
    """What both forms are made of."""

    template: str
    script: str
    styles: str
    example: str
    licences: bytes
    assets: Files  # gzipped, by the name that readAsset takes
    on_demand: tuple[str, ...]
    address: str | None


def read_page(folder: Path) -> tuple[str, str, str]:
    """The folder's index.html without its links to styles and script, then those two bundled."""
    template = (folder / "index.html").read_text(encoding="utf-8")
    for part in ("<!--head-->", SCRIPT, "</body>"):
        if template.count(part) != 1:
            raise BuildError(f"{folder / 'index.html'} must hold {part} once.")
    styles = bundles.style_sheet(folder, STYLE_LINK.findall(template))
    return STYLE_LINK.sub("", template).replace(SCRIPT, ""), bundles.page_script(folder / "main.js"), styles


def hosted_files(app: App) -> Files:
    """index.html and what it loads. Each of those is named by its content, so that two builds cannot be mixed."""
    files = {path.relative_to(WEB).as_posix(): path.read_bytes() for path in sorted(WEB.glob("icons/*"))}
    files["manifest.json"] = (WEB / "manifest.json").read_bytes()
    files["licences.html"] = app.licences

    def publish(name: str, content: bytes) -> str:
        path = PurePosixPath(name)
        address = f"assets/{path.stem}-{fingerprint(content)}{path.suffix}"
        files[address] = content
        return address

    fonts = bundles.font_faces(lambda name, content: f"../{publish(name, content)}")
    head = [
        policy_tag(HOSTED_POLICY),
        '<link rel="manifest" href="manifest.json">',
        '<link rel="icon" href="icons/icon.svg">',
        '<link rel="apple-touch-icon" href="icons/icon-192.png">',
        f'<link rel="stylesheet" href="{publish("page.css", (fonts + app.styles).encode())}">',
        f'<script type="module" src="{publish("page.js", app.script.encode())}"></script>',
    ]
    # Not ".gz", which some servers label as an encoding for the browser to undo.
    addresses = {name: publish(f"{name}.gzip", content) for name, content in app.assets.items()}
    build = fingerprint(_filled(app, head, _contents(app, addresses, build="")), *files, *files.values())
    files["index.html"] = _filled(app, head, _contents(app, addresses, build))
    hashes = {name: source_hash(content) for name, content in files.items()}
    return files | {"service-worker.js": bundles.service_worker_script(build, hashes).encode()}


def single_file(app: App) -> bytes:
    styles = bundles.font_faces(_data_address) + app.styles
    icon = _data_address("icon.svg", (WEB / "icons/icon.svg").read_bytes())
    head = [
        policy_tag(single_file_policy(app.script, styles)),
        f'<link rel="icon" href="{icon}">',
        f"<style>{styles}</style>",
        f'<script type="module">{app.script}</script>',
    ]
    app = replace(app, assets=app.assets | {"licences.html": gzipped(app.licences)})
    addresses = {name: _data_address(f"{name}.gzip", content) for name, content in app.assets.items()}
    return _filled(app, head, _contents(app, addresses, build=None))


def _filled(app: App, head: list[str], contents: str) -> bytes:
    parts = {"<!--head-->": "\n".join(head), "<!--example-->": app.example, "</body>": f"{contents}\n</body>"}
    # In one pass, because the script may itself hold one of the placeholders.
    return re.sub("|".join(parts), lambda match: parts[match[0]], app.template).encode()


def _contents(app: App, addresses: dict[str, str], build: str | None) -> str:
    """What web/runtime/assets.js reads. It comes last, so that the example shows before the single file is parsed."""
    assets = {name: {"url": addresses[name], "size": len(content)} for name, content in app.assets.items()}
    contents = json.dumps({"build": build, "address": app.address, "onDemand": app.on_demand, "assets": assets})
    escaped = contents.replace("<", r"\u003c")
    return f'<script type="application/json" id="build-contents">{escaped}</script>'


def _data_address(name: str, content: bytes) -> str:
    return f"data:{MEDIA_TYPES[PurePosixPath(name).suffix]};base64,{base64.b64encode(content).decode()}"
