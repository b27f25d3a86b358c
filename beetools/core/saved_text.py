"""Text files as people save them: any BOM, any line ending, UTF-8 or the Windows code page."""

import codecs
from pathlib import Path

from beetools.core.errors import UsageError


def wide_encoding(start: bytes) -> str | None:
    """UTF-16 or UTF-32, by the BOM or by the zero bytes of ASCII letters."""
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    zeros = [byte == 0 for byte in start[:4]]
    if zeros == [False, True, False, True]:
        return "utf-16-le"
    return "utf-16-be" if zeros == [True, False, True, False] else None


def decode_saved(content: bytes) -> str:
    if encoding := wide_encoding(content):
        return content.decode(encoding, "replace")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return content.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")


def read_saved_bytes(path: str | Path) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None


def read_saved(path: str | Path) -> str:
    """The file's text, with every line ending as a plain newline."""
    return decode_saved(read_saved_bytes(path)).replace("\r\n", "\n").replace("\r", "\n")
