"""Reads text files as people save them: in any encoding, with any BOM and any line ending."""

import json
from pathlib import Path

from beetools.core.errors import UsageError


def decode_saved(content: bytes) -> str:
    try:
        return content.decode(json.detect_encoding(content))  # UTF-8, -16 or -32, with or without a BOM
    except UnicodeDecodeError:
        from turbohtml.detect import detect  # only now, as it is slow to import

        return content.decode(detect(content).codec or "utf-8", "replace").removeprefix("\ufeff")


def read_saved_bytes(path: str | Path) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None


def read_saved(path: str | Path) -> str:
    """The file's text, with every line ending as a plain newline."""
    return decode_saved(read_saved_bytes(path)).replace("\r\n", "\n").replace("\r", "\n")
