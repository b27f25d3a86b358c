"""The visible sheets of an xlsx workbook, with each cell as the text that was typed."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from beetools.core.errors import UsageError
from beetools.tables.formulas import plain_cell
from beetools.tables.sheet import MOST_ROWS, NumberCell, Sheet, SheetRow, link_cell, within_limit
from beetools.tables.workbook_links import SheetSurvey, sheet_parts, survey

_MOST_COLUMNS = 1000
_LARGEST_SHEET, _LARGEST_REST = 300 << 20, 100 << 20  # unpacked; the rest is read into memory whole
_LEADING_ZEROS = re.compile("00+")


def workbook_sheets(content: bytes, name: str) -> list[Sheet]:
    try:
        # The warnings are about the styles and extensions that openpyxl skips.
        with zipfile.ZipFile(io.BytesIO(content)) as archive, warnings.catch_warnings(action="ignore"):
            _check_size(archive, name)
            surveys = {title: survey(archive, part) for title, part in sheet_parts(archive).items()}
            book = openpyxl.load_workbook(
                io.BytesIO(content), read_only=True, data_only=True, keep_links=False
            )
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            names = [f'{name}, sheet "{sheet.title}"' if len(visible) > 1 else name for sheet in visible]
            return [
                Sheet(its_name, within_limit(_rows(sheet, surveys[sheet.title], its_name), its_name))
                for sheet, its_name in zip(visible, names, strict=True)
            ]
    except UsageError:
        raise
    except Exception as error:  # a damaged file raises whatever zipfile, the XML parser or openpyxl meets
        raise UsageError(f"{name}: not a readable xlsx workbook ({error}); save it as xlsx or CSV") from None


def _check_size(archive: zipfile.ZipFile, name: str) -> None:
    parts = [part for part in archive.infolist() if part.filename.endswith((".xml", ".rels"))]
    sheets = sum(part.file_size for part in parts if re.search(r"worksheets/[^/]*$", part.filename))
    if sheets > _LARGEST_SHEET or sum(part.file_size for part in parts) - sheets > _LARGEST_REST:
        raise UsageError(
            f"{name}: a workbook may unpack to {_LARGEST_SHEET >> 20} MB of sheets and"
            f" {_LARGEST_REST >> 20} MB"
            " of texts; split it, or save it as CSV"
        )


def _rows(sheet: Any, found: SheetSurvey, name: str) -> Iterator[SheetRow]:
    if found.last_column > _MOST_COLUMNS or found.last_row > MOST_ROWS:
        raise UsageError(
            f"{name}: it has a value past column {_MOST_COLUMNS:,} or row {MOST_ROWS:,}; delete that"
        )
    sheet.reset_dimensions()  # some programs state a wrong size
    linked_rows = {row for row, _ in found.links}
    rows = sheet.iter_rows(max_row=found.last_row, max_col=found.last_column) if found.last_row else ()
    for number, cells in enumerate(rows, 1):
        if all(cell.value is None for cell in cells) and number not in linked_rows:
            continue
        texts = list(map(_text, cells))
        for column, text in enumerate(texts if found.ranges or number in linked_rows else ()):
            if link := found.link_at(number, column + 1, bool(text)):
                texts[column] = link_cell(text or link, link.url)
        while texts and not texts[-1]:
            texts.pop()
        if texts:
            yield SheetRow(number, texts)


def _text(cell: Any) -> str:
    value = cell.value
    if value is None or isinstance(value, str):
        return plain_cell(unescape(value or ""))
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if not isinstance(value, int | float):
        return str(value)
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")  # Excel keeps 15 digits
    shown_as = cell.number_format or ""
    if shown_as.endswith("%"):
        return f"{number.scaleb(2):f}%"
    text = NumberCell(f"{number:f}".zfill(len(shown_as) if _LEADING_ZEROS.fullmatch(shown_as) else 0))
    if sign := _sign_in(shown_as):
        text.sign = sign
    return text


@lru_cache(maxsize=256)
def _sign_in(number_format: str) -> str:
    """What a format shows beside the digits, as the "£" of [$£-809]#,##0.00."""
    shown = re.sub(r"\[\$([^\]-]*)[^\]]*\]", r"\1", number_format.partition(";")[0])
    return re.sub(r'\[.*?\]|[_*].|General|[\\"#0?.,@()\s+-]', "", shown)
