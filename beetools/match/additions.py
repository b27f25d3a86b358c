"""What the user has added to a workbook of ours, so that the next one has it too."""

import datetime
import logging
import os
import shutil
import warnings
import zipfile
from collections.abc import Collection, Iterable, Sequence
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import openpyxl
from openpyxl.formula.translate import Translator, TranslatorError

from beetools.core.errors import BeeError
from beetools.tables.workbook_links import sheet_parts, survey

log = logging.getLogger(__name__)

_AUTHOR = "bee-match"
_LONGEST_PROPERTY = 255


class TypedCell(NamedTuple):
    """A cell as the user left it."""

    value: Any
    number_format: str
    is_formula: bool
    row: int  # from 1

    def formula_in(self, row: int) -> str:
        """Its formula, for when its product has moved to another row."""
        try:
            return str(Translator(self.value, f"A{self.row}").translate_formula(f"A{row}"))
        except TranslatorError:
            return str(self.value)


Rows = list[list[TypedCell | None]]


class AddedColumns(NamedTuple):
    """The user's columns in one of our sheets."""

    headers: list[str]
    rows: dict[tuple[str, ...], list[TypedCell | None]]  # by the cells that name the row

    def beside(self, *key: str) -> list[TypedCell | None]:
        return self.rows.get(key) or [None] * len(self.headers)


class OldWorkbook:
    """The workbook that is about to be replaced, if there is one."""

    def __init__(self, name: str) -> None:
        self._name = name
        self.sheets: dict[str, Rows] = {}
        self._written: set[str] = set()
        self._is_edited = os.path.isfile(name) and os.path.getsize(name) > 0
        if self._is_edited and zipfile.is_zipfile(name):
            with (
                open(name, "rb") as file,
                zipfile.ZipFile(name) as archive,
                warnings.catch_warnings(action="ignore"),
            ):
                self._read(openpyxl.load_workbook(file, read_only=True, keep_links=False), archive)

    def _read(self, book: Any, archive: zipfile.ZipFile) -> None:
        stamps = book.properties
        self._is_edited = stamps.creator != _AUTHOR or stamps.modified != stamps.created
        self._written = {str(each.value) for each in book.custom_doc_props}
        parts = sheet_parts(archive)
        for sheet in book.worksheets:
            found = survey(archive, parts[sheet.title])
            sheet.reset_dimensions()
            rows = (
                sheet.iter_rows(max_row=found.last_row, max_col=found.last_column) if found.last_row else ()
            )
            self.sheets[sheet.title] = [
                [_typed(cell, number) for cell in row] for number, row in enumerate(rows, 1)
            ]

    def added_columns(self, title: str, ours: Collection[str], keys: Sequence[str]) -> AddedColumns:
        """Those with a header that we have never written, or with none.

        `keys` are the headers that name a row.
        """
        first, *rows = self.sheets.get(title) or [[]]
        headers = [str(cell.value) if cell else "" for cell in first]
        added = [
            at
            for at, header in enumerate(headers)
            if header not in ours
            and header[:_LONGEST_PROPERTY] not in self._written
            and (header or any(row[at] for row in rows))
        ]
        places = [headers.index(key) for key in keys if key in headers]
        named = {tuple(str(cell.value) if (cell := row[at]) else "" for at in places): row for row in rows}
        return AddedColumns(
            [headers[at] for at in added], {key: [row[at] for at in added] for key, row in named.items()}
        )

    def keep_copy(self) -> None:
        """Colours, charts and overtyped cells are not carried over, so an edited workbook is kept whole."""
        if not self._is_edited:
            return
        path = Path(self._name)
        saved = datetime.datetime.fromtimestamp(path.stat().st_mtime).strftime("%Y-%m-%d_%H%M%S")
        names = (path.with_stem(f"{path.stem}.{saved}{f'-{number}' if number else ''}") for number in count())
        copy = next(name for name in names if not name.exists())
        try:
            shutil.copy2(path, copy)
        except OSError as error:
            raise BeeError(f"{copy}: the edited workbook cannot be kept: {error.strerror}") from None
        log.info("%s: as you left it, it is kept as %s", self._name, copy)


def stamp(book: Any, headers: Iterable[str]) -> None:
    """Marks a workbook as ours and as unedited: a program that saves it sets a new time of change."""
    midnight = datetime.datetime.combine(datetime.datetime.now(datetime.UTC), datetime.time())
    book.set_properties({"author": _AUTHOR, "created": midnight})
    for number, header in enumerate(headers, 1):
        book.set_custom_property(f"{_AUTHOR} column {number}", header[:_LONGEST_PROPERTY], "text")


def _typed(cell: Any, row: int) -> TypedCell | None:
    if cell.value is None:
        return None
    return TypedCell(getattr(cell.value, "text", cell.value), cell.number_format, cell.data_type == "f", row)
