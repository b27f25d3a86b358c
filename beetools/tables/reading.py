"""The reader of tables as people save them: CSV or TSV in any dialect, and xlsx."""

import contextlib
import csv
import re
import shutil
import tempfile
from array import array
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import IO, Any

from beetools.core.errors import MissingExtra, UsageError
from beetools.core.saved_text import decode_saved
from beetools.tables.formulas import plain_cell
from beetools.tables.sheet import Sheet, SheetRow, header_position, link_or_text, regularity, within_limit

SAMPLED_ROWS = 200
LARGEST_FILE = 128 << 20
_LONGEST_LINE = 10_000_000
_LINE = re.compile(r"[^\r\n]++\r?\n?|\r\n?|\n")
_SAMPLED_CHARACTERS = 1 << 18
_NO_SEPARATOR = "\x1f"
_SEPARATORS = f"\t;,|{_NO_SEPARATOR}"  # among equals the first wins, as commas also stand in prices
_DECLARED_SEPARATOR = re.compile(r'"?sep=([^\r\n"])', re.IGNORECASE)
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

Fit = Callable[[list[SheetRow]], Any]


@contextlib.contextmanager
def seekable(source: IO[bytes]) -> Iterator[IO[bytes]]:
    """The file, or a copy of a pipe, so that its start can show whether it is a table."""
    if source.seekable():
        yield source
        return
    with tempfile.TemporaryFile(buffering=0) as copy:
        shutil.copyfileobj(source, copy)
        copy.seek(0)
        yield copy


def is_workbook(start: bytes) -> bool:
    return start.startswith((_ZIP, _OLD_OFFICE))


def read_sheets(content: bytes | str, name: str, fit: Fit = regularity) -> list[Sheet]:
    """The sheets that are not empty. Text is split at the separator whose first rows `fit` best."""
    if len(content) > LARGEST_FILE:
        raise UsageError(
            f"{name}: a table may have {LARGEST_FILE >> 20} MB; split it, or leave out long columns"
        )
    if isinstance(content, str) or not is_workbook(content):
        text = content if isinstance(content, str) else decode_saved(content)
        sheets = [Sheet(name, within_limit(_text_rows(text, fit, name), name))]
    elif content.startswith(_OLD_OFFICE):
        raise UsageError(f"{name}: this is an old .xls workbook, or has a password; save it as xlsx or CSV")
    else:
        try:
            from beetools.tables.workbook_reading import workbook_sheets
        except ImportError:
            raise MissingExtra(f"{name}: reading a workbook", "xlsx") from None
        sheets = workbook_sheets(content, name)
    return [sheet for sheet in sheets if sheet.rows]


def rows_by_header(content: bytes | str, name: str = "") -> list[dict[str, str]]:
    """The rows of every sheet, each by its header's names. A link gives its URL, and an empty cell ""."""
    records = []
    for sheet in read_sheets(content, name):
        header = header_position(sheet.rows)
        headers = sheet.headers(header)
        for row in sheet.rows_below(header):
            records.append(
                {
                    label: link_or_text(row.cell(column))
                    for column, label in enumerate(headers)
                    if row.cell(column) or sheet.rows[header].cell(column)
                }
            )
    return records


def _text_rows(text: str, fit: Fit, name: str) -> Iterator[SheetRow]:
    text = text.replace("\0", "").lstrip("\ufeff")
    if any(line.end() - line.start() > _LONGEST_LINE for line in _LINE.finditer(text)):
        raise UsageError(f"{name}: a line has over {_LONGEST_LINE:,} characters, so this is no table")
    csv.field_size_limit(_LONGEST_LINE)
    if declared := _DECLARED_SEPARATOR.match(text):
        return (row for row in _split(text, declared[1]) if row.number > 1)
    samples = {
        separator: sample
        for separator in _SEPARATORS
        if (sample := list(islice(_split(text[:_SAMPLED_CHARACTERS], separator), SAMPLED_ROWS)))
    }
    return _split(text, max(samples, key=lambda separator: fit(samples[separator]), default=","))


def _split(text: str, separator: str) -> Iterator[SheetRow]:
    for number, fields in _records(text, separator):
        cells = list(map(plain_cell, fields))
        if any(cells) and not (cells[0].startswith("# ") and not any(cells[1:])):
            yield SheetRow(number, cells)


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """The rows with their lines' numbers.

    A line with a stray quote is read alone, or it would swallow others.
    """
    dialect: dict[str, Any] = {"delimiter": separator, "skipinitialspace": separator not in "\t "}
    ends = array("I", chain([0], (line.end() for line in _LINE.finditer(text))))
    done = 0
    while done < len(ends) - 1:
        start = done
        lines = (text[ends[at] : ends[at + 1]] for at in range(start, len(ends) - 1))
        reader = csv.reader(lines, strict=True, **dialect)
        try:
            for fields in reader:
                yield done + 1, fields
                done = start + reader.line_num
        except csv.Error:
            line = text[ends[done] : ends[done + 1]].rstrip("\r\n")
            quoting = csv.QUOTE_NONE if line.count('"') % 2 else csv.QUOTE_MINIMAL
            done += 1
            yield done, next(csv.reader([line], quoting=quoting, **dialect))  # type: ignore[arg-type]
