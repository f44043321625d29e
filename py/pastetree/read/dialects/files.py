"""From the bytes of a file to UTF-8."""

import codecs
import io
import re
import zlib

from pastetree.errors import InputError
from pastetree.read.limits import MOST_BYTES, check_bytes

GZIP = b"\x1f\x8b"
EVIDENCE_BYTES = 2000  # How far past the first byte that is not ASCII the encoding is judged.
CUT_GZIP = "This gzip file is damaged or cut off. Download or save it again."


def is_workbook(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0"))


def unzipped(content: bytes) -> bytes:
    """The content, unpacked if it is gzip. It is measured first, so that a bomb takes no memory."""
    if not content.startswith(GZIP):
        return content
    import gzip

    try:
        with gzip.GzipFile(fileobj=io.BytesIO(content)) as file:
            size = file.seek(MOST_BYTES + 1)
            check_bytes(size, what="Unpacked, this file")
            file.seek(0)
            return file.read(size)
    except (OSError, EOFError, zlib.error):
        raise InputError(CUT_GZIP) from None


def guess_encoding(content: bytes) -> str:
    import chardet

    # chardet takes whatever begins with BM or MZ, as "BMI" does, for a picture or a program.
    start = 2 if content[:2].isalpha() else 0
    beyond_ascii = None if content.isascii() else re.search(rb"[\x80-\xff]", content)
    evidence = content[start : (beyond_ascii.end() if beyond_ascii else 0) + EVIDENCE_BYTES + 1]
    encoding = chardet.detect(
        evidence or content,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=max(len(evidence) - 1, EVIDENCE_BYTES),
        compat_names=False,
    )["encoding"]
    if encoding is None:
        raise InputError(
            "This file holds neither text nor a workbook. Save the table as CSV or .xlsx, or copy its cells and paste "
            "them. If it is text after all, choose its encoding."
        )
    return "utf-8" if encoding == "ascii" else encoding


def as_utf8(content: bytes, encoding: str) -> bytes:
    """Decodes a piece at a time, so that a large file is never held as a string."""
    decoder = codecs.getincrementaldecoder(encoding)()
    is_utf8 = codecs.lookup(encoding).name.startswith("utf-8")
    pieces, line = [], 1
    for start in range(0, len(content), 2**20):
        text = decoded(decoder, content[start : start + 2**20], start + 2**20 >= len(content), encoding, line)
        line += text.count("\n")
        if not is_utf8:
            pieces.append(text.encode(errors="replace"))
    return (content if is_utf8 else b"".join(pieces)).removeprefix(codecs.BOM_UTF8)


def decoded(decoder: codecs.IncrementalDecoder, piece: bytes, is_last: bool, encoding: str, first_line: int) -> str:
    try:
        return decoder.decode(piece, is_last)
    except UnicodeError as error:
        line = first_line + piece.count(b"\n", 0, getattr(error, "start", 0))
        raise InputError(
            f"Line {line} is not {encoding} text. The file may be cut off; if not, choose another encoding, "
            "or save it as UTF-8."
        ) from None


def encoding_notes(data: bytes, encoding: str) -> tuple[str, ...]:
    """Only the Unicode encodings can be told for certain."""
    if encoding.startswith("utf") or not (
        word := re.search(rb"[\w\x80-\xff]{0,20}[\xc0-\xff][\w\x80-\xff]{1,20}", data[: 2**20])
    ):
        return ()
    example = word[0].decode(errors="ignore")
    return (f"The file was read as {encoding}, giving “{example}”. If that looks wrong, choose another encoding.",)
