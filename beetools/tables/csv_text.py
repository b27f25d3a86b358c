"""The writer of CSV (RFC 4180) in which no spreadsheet finds a formula."""

import codecs
import csv
import io
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from beetools.core.cli import printable
from beetools.tables.cells import LONGEST_CELL, as_text

log = logging.getLogger(__name__)

# Importers may trim what is blank, and East Asian Excel takes the full-width signs too.
_FORMULA = re.compile(r"[\t\r]|[\s\x00-\x1f\ufeff]*[-+=@－＋＝＠]")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(?:[.,][0-9]+)?(?:e[-+]?[0-9]+)?")
# Where the list separator is ";", Excel ignores our quotes, and begins a cell in the middle of ours.
# There only what could call or refer to something is defused, so that a dash in prose stays as it is.
_INNER_FORMULA = re.compile(r'[;\t\r\n](?="*(?:=|[-+@][^;\t\r\n]*[(|!]))')


def table_lines(
    columns: Sequence[str], rows: Iterable[Iterable[object]], *, for_terminal: bool
) -> Iterator[bytes]:
    """The header and each row, as they come. Text that is too long for Excel stays whole, with a warning."""
    if not for_terminal:
        yield codecs.BOM_UTF8  # without it, Excel reads the machine's legacy encoding
    yield _line(columns, for_terminal)
    too_long: Counter[str] = Counter()
    for row in rows:
        texts = list(map(as_text, row))
        line = _line(texts, for_terminal)
        if len(line) > LONGEST_CELL:
            too_long.update(name for name, text in zip(columns, texts, strict=True) if _is_too_long(text))
        yield line
    for name, count in too_long.items():
        message = (
            '"%s" is longer than Excel\'s %s characters in %d of the rows; Excel will cut or misread them'
        )
        log.warning(message, name, f"{LONGEST_CELL:,}", count)


def _is_too_long(text: str) -> bool:
    return len(text.encode("utf-16-le")) > 2 * LONGEST_CELL


def _line(texts: Iterable[str], for_terminal: bool) -> bytes:
    buffer = io.StringIO()
    csv.writer(buffer).writerow(map(_defused, texts))
    line = buffer.getvalue()
    return (printable(line.removesuffix("\r\n")) + "\n" if for_terminal else line).encode()


def _defused(text: str) -> str:
    if _FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text):
        text = f"'{text}"
    return _INNER_FORMULA.sub(r"\g<0>'", text) if _INNER_FORMULA.search(text) else text
