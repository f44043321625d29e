"""From the bytes of a file to text."""

import io
import re
import zlib

from pastetree.errors import InputError
from pastetree.read.limits import MEGABYTE, MOST_BYTES, check_bytes

GZIP = b"\x1f\x8b"
GZIP_FAULTS = (OSError, EOFError, zlib.error)
CUT_GZIP = "This gzip file is damaged or cut off. Download or save it again."
# A table has too few words to tell code pages apart. With more on offer, £5 is read as Polish and °C as Korean.
GUESSED = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
GUESSED_LEGACY = ("cp1252", "cp1251", "cp1253", "cp932", "gb18030")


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
    except GZIP_FAULTS:
        raise InputError(CUT_GZIP) from None


def guess_encoding(content: bytes) -> str:
    import chardet

    # chardet takes whatever begins with BM or MZ, as "BMI" does, for a picture or a program.
    shown = content[2:] if content[:2].isalpha() else content
    candidates = GUESSED + GUESSED_LEGACY
    encoding = chardet.detect(shown, max_bytes=MOST_BYTES, include_encodings=candidates, compat_names=False)["encoding"]
    if encoding is None:
        raise InputError(
            "This file holds neither text nor a workbook. Save the table as CSV or .xlsx, or copy its cells and paste "
            "them. If it is text after all, choose its encoding."
        )
    return "utf-8" if encoding == "ascii" else encoding


def decoded(content: bytes, encoding: str) -> str:
    try:
        return content.decode(encoding)
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise undecodable(f"Line {line}", encoding) from None


def undecodable(where: str, encoding: str) -> InputError:
    advice = "The file may be cut off, or be no table. If it is one, choose another encoding or save it as UTF-8."
    return InputError(f"{where} is not {encoding} text. {advice}")


def encoding_notes(data: bytes, encoding: str) -> tuple[str, ...]:
    """`data` is the text as UTF-8. Only the Unicode encodings can be told for certain."""
    if encoding.startswith("utf"):
        return ()
    word = re.search(rb"\w{0,20}[\x80-\xff][\w\x80-\xff]{0,20}", data[: MEGABYTE // 8])
    example = f", giving “{word[0].decode(errors='ignore')}”" if word else ""
    return (f"The file was read as {encoding}{example}. If letters look wrong, choose another encoding.",)
