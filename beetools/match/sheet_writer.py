"""Writes a sheet of the buyer's workbook row by row, in named styles."""

import datetime
from collections.abc import Iterable, Sequence
from typing import Any

from beetools.match.additions import TypedCell
from beetools.tables.cells import LONGEST_CELL
from beetools.tables.workbook import write_text

_MOST_LINKS = 65_530  # Excel's limit for a sheet
_ADDED_WIDTH = 20
_PRICE = {"num_format": "#,##0.00", "align": "right"}
_LINK = {"font_color": "#0563C1", "underline": 1}
_STYLES: dict[str, dict[str, Any]] = {
    "header": {"num_format": "@", "bold": True, "bottom": 1},
    "text": {"num_format": "@", "indent": 1},
    "text link": {"num_format": "@", "indent": 1} | _LINK,
    "number": {},
    "whole": {"num_format": "0"},
    "price": _PRICE,
    "price link": _PRICE | _LINK,
    "undercut": _PRICE | {"bg_color": "#FFC7CE", "font_color": "#9C0006"},
    "sold out": _PRICE | {"num_format": '#,##0.00" (sold out)"', "font_color": "#767676"},
    "aside": _PRICE | {"italic": True, "font_color": "#767676"},
    "share": {"num_format": "0.0%"},
    "gap": {"num_format": "+0.0%;-0.0%;0.0%"},
    "score": {"num_format": "0.00"},
    "answer": {"num_format": "@", "bg_color": "#FFF2CC"},
}

Cell = tuple[object, str, str]  # its value, its style and the URL that it links to


class Styles(dict[str, Any]):
    """A workbook's formats, by our names for them. Any other name is a user's format for numbers."""

    def __init__(self, book: Any) -> None:
        self._book = book

    def __missing__(self, name: str) -> Any:
        return self.setdefault(name, self._book.add_format(_STYLES.get(name, {"num_format": name})))


class SheetWriter:
    """One sheet that is being written."""

    def __init__(self, sheet: Any, styles: Styles) -> None:
        self._sheet, self._styles = sheet, styles
        self._rows = self._columns = self._links = self.unlinked = 0
        self.own_headers: list[str] = []

    def add_header(
        self,
        front: Sequence[tuple[str, int]],
        added: Sequence[str],
        back: Sequence[tuple[str, int]],
        *,
        frozen: int,
    ) -> None:
        """Our columns come with their widths, before and behind those that the user has added."""
        columns = [*front, *((header, _ADDED_WIDTH) for header in added), *back]
        self.own_headers, self._columns = [header for header, _ in (*front, *back)], len(columns)
        for column, (_, width) in enumerate(columns):
            self._sheet.set_column(column, column, width)
        self._sheet.freeze_panes(1, frozen)
        self.add_row((header, "header", "") for header, _ in columns)

    def add_row(self, cells: Iterable[Cell | TypedCell | None]) -> None:
        for column, cell in enumerate(cells):
            if isinstance(cell, TypedCell):
                self._write_typed(column, cell)
            elif cell:
                self._write(column, *cell)
        self._rows += 1

    def _write(self, column: int, value: object, style: str, url: str) -> None:
        if url and self._links < _MOST_LINKS:
            self._links += 1
            self._sheet.write_url(self._rows, column, url)  # the value then replaces its text
        elif url:
            self.unlinked += 1
        if isinstance(value, int | float | datetime.date | datetime.time | datetime.timedelta):
            self._sheet.write(self._rows, column, value, self._styles[style])
        elif value:
            write_text(self._sheet, self._rows, column, str(value)[:LONGEST_CELL], self._styles[style])
        elif style == "answer":
            self._sheet.write_blank(self._rows, column, None, self._styles[style])

    def _write_typed(self, column: int, cell: TypedCell) -> None:
        if cell.is_formula:  # without a stored result, every program works it out anew
            self._sheet.write_formula(
                self._rows, column, cell.formula_in(self._rows + 1), self._styles[cell.number_format], ""
            )
        else:
            self._write(column, cell.value, cell.number_format, "")

    def offer_choices(self, column: int, choices: list[str]) -> None:
        self._sheet.data_validation(1, column, self._rows, column, {"validate": "list", "source": choices})

    def finish(self, *, printed: int) -> None:
        """The header gets its filters, and the first columns print on the width of one page."""
        self._sheet.autofilter(0, 0, self._rows - 1, self._columns - 1)
        self._sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        self._sheet.print_area(0, 0, self._rows - 1, printed - 1)
        self._sheet.set_landscape()
        self._sheet.fit_to_pages(1, 0)
        self._sheet.repeat_rows(0)
