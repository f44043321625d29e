"""Zip and gzip files that come out the same from the same content."""

import gzip
import io
import zipfile
from pathlib import Path

from sitebuild.cache import cached, fingerprint

Files = dict[str, bytes]


def read_zip(path: Path) -> Files:
    with zipfile.ZipFile(path) as archive:
        return {entry.filename: archive.read(entry) for entry in archive.infolist() if not entry.is_dir()}


def stored_zip(files: Files) -> bytes:
    """A zip file with no compression: one gzip around it all is smaller, and the browser undoes that natively."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # The default depends on the machine.
            archive.writestr(entry, content)
    return buffer.getvalue()


def gzipped(content: bytes) -> bytes:
    return cached("gzip", fingerprint(content), lambda: gzip.compress(content, mtime=0))
