"""A sheet as it was read: its rows of text cells, and the header among them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from beetools.core.errors import UsageError

_ROWS_ABOVE_A_HEADER = 30
MOST_CELLS, MOST_ROWS = 5_000_000, 1_048_576
_LABEL = re.compile(r"\D{1,60}")


class NumberCell(str):
    """A workbook's number, as a plain decimal. Unlike typed text, its "1.234" has one meaning."""

    sign = ""  # the currency that its format shows


class LinkCell(str):
    """The text of a cell that links to `url`."""

    url: str


def link_cell(text: str, url: str) -> LinkCell:
    cell = LinkCell(text or url)
    cell.url = url
    return cell


def link_or_text(cell: str) -> str:
    return cell.url if isinstance(cell, LinkCell) else str(cell)


class SheetRow(NamedTuple):
    """A row that is not empty, with its line in the file or its number in the sheet."""

    number: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Sheet(NamedTuple):
    """A CSV file, or one sheet of a workbook. `name` says which, for messages."""

    name: str
    rows: list[SheetRow]

    def headers(self, header: int | None) -> list[str]:
        """A distinct name for each column, from the row at position `header` where that gives one."""
        row = SheetRow(0, []) if header is None else self.rows[header]
        names: dict[str, None] = {}
        for column in range(max(len(row.cells) for row in self.rows)):
            name = str(row.cell(column)) or f"column_{column + 1}"
            while name in names:
                name = f"{name}_{column + 1}"
            names[name] = None
        return list(names)

    def rows_below(self, header: int) -> Iterator[SheetRow]:
        """Without the header's repeats, which printed and joined tables have."""
        return (row for row in self.rows[header + 1 :] if row.cells != self.rows[header].cells)


def within_limit(rows: Iterable[SheetRow], name: str) -> list[SheetRow]:
    """Reads the rows, and refuses a table that would not fit in memory."""
    kept, cells = [], 0
    for row in rows:
        kept.append(row)
        if (cells := cells + len(row.cells)) > MOST_CELLS or len(kept) > MOST_ROWS:
            raise UsageError(
                f"{name}: a table may have {MOST_ROWS:,} rows and {MOST_CELLS:,} cells; split it"
            )
    return kept


def header_position(rows: Sequence[SheetRow]) -> int:
    """The position of the first row that has about as many labels as any. Those above it are titles."""
    weights = [sum(map(_header_weight, row.cells)) for row in rows[:_ROWS_ABOVE_A_HEADER]]
    return next(position for position, weight in enumerate(weights) if weight >= 0.7 * max(weights))


def _header_weight(cell: str) -> int:
    return 0 if not cell or cell.endswith(":") else 2 if _LABEL.fullmatch(cell) else 1


def regularity(rows: Sequence[SheetRow]) -> float:
    """The share of rows that have the usual number of cells, with half a point for a shorter row."""
    widths = Counter(len(row.cells) for row in rows)
    usual = max(widths.keys() - {1}, key=lambda width: (widths[width], width), default=0)
    shorter = sum(count for width, count in widths.items() if 1 < width < usual)
    return (widths[usual] + shorter / 2) / len(rows) if usual else 0.0
