"""The products of one argument: a database, a table or JSON lines, with their fields under our names."""

import logging
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

from beetools.core import json_text
from beetools.core.errors import UsageError
from beetools.core.jsonl import Input
from beetools.core.records import Record
from beetools.core.saved_text import decode_saved
from beetools.db.opening import open_database
from beetools.match.columns import Named, fields_of
from beetools.match.names.profile import squashed
from beetools.match.names.vocabulary import folded
from beetools.parse.values.currencies import read_currency
from beetools.parse.values.numbers import PLAIN_DECIMAL
from beetools.parse.values.prices import read_decimal, read_price
from beetools.present.health import OK, health_of
from beetools.present.views import passes_by_site
from beetools.shop.fields import has_value
from beetools.tables.reading import LARGEST_FILE, is_workbook, read_sheets
from beetools.tables.sheet import (
    LinkCell,
    NumberCell,
    Sheet,
    SheetRow,
    header_position,
    link_or_text,
    regularity,
)
from beetools.tables.whole_file import SQLITE_SIGNATURE

log = logging.getLogger(__name__)

_IDENTIFYING = {"name", "gtin", "mpn"}
_HEADER_SEARCHED = 30
_NO_PRICE = "is not a price, and is not compared"
# In folded letters, without spaces.
_SUM = re.compile(
    "(grand|sub|sous|zwischen|gesamt)?(totals?|totale|totaal|totalt|sum|summe|summa|suma|somme|somma|soma)"
    "(general|generale|geral)?|gesamt(ergebnis|betrag)?|insgesamt|ialt|razem|celkem|yhteensa|итого|всего"
)
_JSON_OR_EMPTY = re.compile(r'\A\s*(\[\s*)?\{|^\{"[^"]+":|\A\s*\Z', re.MULTILINE)
_CENTS = re.compile(r"\d([.,])\d\d?(?![\d.,])")
_AMBIGUOUS = re.compile(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*")


class Sourced(NamedTuple):
    """A product as it was read, and where."""

    product: Record
    place: str  # for a message
    columns: Record | None = None  # a table's row, as it was typed


class CatalogueSource:
    """Reads one argument, and counts what was wrong with it."""

    def __init__(self, path: str, file: IO[bytes] | None, named: Named) -> None:
        """`file` can seek, and is None for a database's URL."""
        self._path, self._file, self._named = path, file, named
        self.name = "stdin" if path == "-" else path
        self.headers: dict[str, None] = {}  # all that were seen, in order
        self.price_header = "price"
        self.has_prices = False
        self.bad_lines = 0
        self._problems: dict[str, list[str]] = {}

    def __iter__(self) -> Iterator[Sourced]:
        start = os.pread(self._file.fileno(), 4096, 0) if self._file else b""
        if self._file is None or start.startswith(SQLITE_SIGNATURE):
            if self._path == "-":
                raise UsageError("stdin: a database cannot come through a pipe; name its file")
            yield from self._database()
        elif _JSON_OR_EMPTY.search(decode_saved(start)):
            lines = Input(lambda record: record, self._file.fileno(), self.name)
            yield from self._records(lines)
            self.bad_lines += lines.bad_lines
        else:
            yield from self._table(self._file.read(LARGEST_FILE + 1))

    def note(self, problem: str, place: str, value: object) -> None:
        """For `report`, as a whole column often has one fault."""
        self._problems.setdefault(problem, []).append(f'{place}: "{value}"')

    def report(self) -> None:
        for problem, (first, *others) in self._problems.items():
            log.warning("%s %s%s", first, problem, f" (and {len(others)} more like it)" if others else "")

    def _database(self) -> Iterator[Sourced]:
        with open_database(self._path, read_only=True) as db, db.snapshot():
            self.name = db.name
            for site, passes in passes_by_site(db.rows).items():
                health = health_of(passes, db.now())
                if health.condition != OK and db.exists("products WHERE site = ?", site):
                    log.warning("%s: %s: %s", db.name, site, health.summary)
            rows = db.stream("SELECT product FROM products ORDER BY site, key")
            yield from self._records(json_text.loads(product) for (product,) in rows)

    def _records(self, records: Iterable[Record]) -> Iterator[Sourced]:
        is_identified = False
        for number, record in enumerate(records, 1):
            self.headers.update(dict.fromkeys(record))
            fields = fields_of(tuple(record), self._named)
            self.has_prices |= "price" in fields
            is_identified |= not _IDENTIFYING.isdisjoint(fields)
            product = record | {field: record[key] for field, key in fields.items()}
            place, price = f"{self.name}: product {number}", product.get("price")
            if has_value(price) and read_decimal(price) is None:
                self.note(_NO_PRICE, place, price)
            yield Sourced(product, place)
        if self.headers and not is_identified:
            raise self._unidentified(self.headers)

    def _table(self, content: bytes) -> Iterator[Sourced]:
        def fit(rows: list[SheetRow]) -> tuple[int, float]:
            return self._header(rows)[0], regularity(rows)

        unread: list[str] = []
        for sheet in read_sheets(content, self.name, fit):
            header = self._header(sheet.rows)[1]
            headers = sheet.headers(header)
            fields = fields_of(tuple(headers), self._named)
            if _IDENTIFYING.isdisjoint(fields):
                log.debug("%s: no catalogue; skipped", sheet.name)
                unread += filter(None, sheet.rows[header].cells)
                continue
            log.debug(
                "%s: %s", sheet.name, ", ".join(f'{field} is "{name}"' for field, name in fields.items())
            )
            self.headers.update(dict.fromkeys(headers))
            self.has_prices |= "price" in fields
            self.price_header = fields.get("price", self.price_header)
            rows = sheet.rows_below(header) if is_workbook(content) else self._fitting(sheet, header)
            yield from self._rows(sheet.name, list(rows), headers, fields)
        if not self.headers:
            raise self._unidentified(unread)

    def _header(self, rows: list[SheetRow]) -> tuple[int, int]:
        """How many fields the likeliest header names, and its position."""
        counts = [len(fields_of(tuple(row.cells), self._named)) for row in rows[:_HEADER_SEARCHED]]
        usual = header_position(rows)
        return max(counts), usual if counts[usual] == max(counts) else counts.index(max(counts))

    def _fitting(self, sheet: Sheet, header: int) -> Iterator[SheetRow]:
        """An unquoted separator would shift the price into another column."""
        width = len(sheet.rows[header].cells)
        for row in sheet.rows_below(header):
            if any(row.cells[width:]):
                self.bad_lines += 1
                message = (
                    "%s: line %d has more cells than the header; quote what holds the separator; skipped"
                )
                log.error(message, sheet.name, row.number)
            else:
                yield row

    def _rows(
        self, name: str, rows: list[SheetRow], headers: list[str], fields: dict[str, str]
    ) -> Iterator[Sourced]:
        others = [header for header in headers if header not in (*fields.values(), *fields)]
        price = fields.get("price")
        marks = (
            Counter(_CENTS.findall(" ".join(row.cell(headers.index(price)) for row in rows))) if price else {}
        )
        decimal = next(iter(marks)) if len(marks) == 1 else None
        currency = read_currency(price.upper()) if price else None
        for row in rows:
            place = f"{name}: line {row.number}"
            cells = {header: row.cell(column) for column, header in enumerate(headers)}
            product: Record = {field: str(cells[header]) or None for field, header in fields.items()}
            if _is_footer(product):
                self.note("is no product, and is left out", place, " ".join(filter(None, row.cells))[:80])
                continue
            links = [cell.url for cell in row.cells if isinstance(cell, LinkCell)]
            if "url" in fields or links:
                product["url"] = (link_or_text(cells[fields["url"]]) if "url" in fields else links[0]) or None
            if price and (typed := cells[price]):
                product["price"] = self._price(typed, decimal, place)
                is_plain = not typed.strip("0123456789.,")
                if stated := product.get("currency") or (not is_plain and read_currency(typed)) or currency:
                    product["currency"] = stated
            product |= {header: str(cells[header]) for header in others if cells[header]}
            yield Sourced(product, place, cells)

    def _price(self, typed: str, decimal: str | None, place: str) -> float | None:
        if isinstance(typed, NumberCell) or ("e" in typed.lower() and PLAIN_DECIMAL.fullmatch(typed)):
            return float(typed)
        price = read_price(typed, decimal)
        if price is None:
            self.note(_NO_PRICE, place, typed)
        elif decimal is None and _AMBIGUOUS.fullmatch(typed):
            self.note(f"is read as {price:g}; write it with two decimals if that is wrong", place, typed)
        return price

    def _unidentified(self, headers: Iterable[str]) -> UsageError:
        listed = ", ".join(f'"{header[:40]}"' for header in list(headers)[:40])
        return UsageError(
            f"{self.name}: no column for the name, GTIN or MPN among {listed or 'no headers'};"
            " say which it is, as in --column name=HEADER"
        )


def _is_footer(product: Record) -> bool:
    """Whether a row names no product, as a row of units does, or is only labelled as a sum."""
    labels = [product[field] for field in ("sku", "name", "gtin", "mpn") if product.get(field)]
    if not labels:
        return not product.get("url")
    return len(labels) == 1 and not product.get("brand") and bool(_SUM.fullmatch(squashed(folded(labels[0]))))
