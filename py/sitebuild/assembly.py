"""The whole site, put together in a folder."""

import tempfile
from pathlib import Path

from sitebuild import bundles, pages, runtime
from sitebuild.archives import Files, gzipped
from sitebuild.cache import write_whole
from sitebuild.example import example_picture
from sitebuild.folders import WEB
from sitebuild.licences import licences_page
from sitebuild.programs import BuildError


def build_site(out: Path, *, address: str | None = None, page: Path = WEB, replaced: Files | None = None) -> None:
    """Writes the site to `out`. Tests put their own `page` around the runtime, and files `replaced` in the wheel."""
    _check_is_ours(out)
    template, script, styles = pages.read_page(page)
    with tempfile.TemporaryDirectory() as scratch:
        python = runtime.python_files(runtime.build_wheel(Path(scratch)), replaced or {})
    assets = {f"python/{name}": content for name, content in python.items()}
    assets["worker.js"] = bundles.worker_script().encode()
    assets |= {f"examples/{path.name}": path.read_bytes() for path in sorted(WEB.glob("examples/*"))}
    app = pages.App(
        template=template,
        script=script,
        styles=styles,
        example=example_picture() if "<!--example-->" in template else "",
        licences=licences_page(),
        assets={name: gzipped(content) for name, content in assets.items()},
        on_demand=runtime.ON_DEMAND,
        address=address,
    )
    _write(out, pages.hosted_files(app) | {"pastetree.html": pages.single_file(app)})


def _check_is_ours(out: Path) -> None:
    if out.exists() and not (out / "service-worker.js").exists() and (out.is_file() or any(out.iterdir())):
        raise BuildError(f"{out} already holds something that is not a build. Choose an empty or new folder.")


def _write(out: Path, files: Files) -> None:
    for name, content in files.items():
        write_whole(out / name, content)
    for path in out.glob("assets/*"):
        if f"assets/{path.name}" not in files:
            path.unlink()
