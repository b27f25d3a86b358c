"""The products of one argument: a database, a table, a Merchant feed or JSON lines."""

import logging
import os
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import zip_longest
from typing import IO

from beetools.core import json_text
from beetools.core.errors import UsageError
from beetools.core.jsonl import Input
from beetools.core.records import Record
from beetools.core.saved_text import decode_saved
from beetools.db.opening import open_database
from beetools.match.exports import Sourced, sold_rows
from beetools.match.rows import RowReader
from beetools.present.health import OK, health_of
from beetools.present.views import passes_by_site, seconds
from beetools.shop.columns import Named, columns_of, header_like
from beetools.shop.fields import STANDARD_FIELDS
from beetools.shop.words import folded, squashed
from beetools.tables.reading import LARGEST_FILE, is_workbook, read_sheets
from beetools.tables.sheet import (
    Sheet,
    SheetRow,
    header_position,
    regularity,
)
from beetools.tables.whole_file import SQLITE_SIGNATURE

log = logging.getLogger(__name__)

_IDENTIFYING = {"name", "gtin", "mpn"}
_HEADER_SEARCHED = 30
# In folded letters, without spaces.
_SUM = re.compile(
    "(grand|sub|sous|zwischen|gesamt)?(totals?|totale|totaal|totalt|sum|summe|summa|suma|somme|somma|soma)"
    "(general|generale|geral)?|gesamt(ergebnis|betrag)?|insgesamt|ialt|razem|celkem|yhteensa|итого|всего"
)
_JSON_OR_EMPTY = re.compile(r'\A\s*(\[\s*)?\{|^\{"[^"]+":|\A\s*\Z', re.MULTILINE)
_FEED = re.compile(r"\s*<(\?xml|rss|feed)\b")


class CatalogueSource:
    """Reads one argument, and counts what was wrong with it."""

    def __init__(self, path: str, file: IO[bytes] | None, named: Named, currency: str) -> None:
        """`file` can seek, and is None for a database's URL."""
        self._path, self._file, self._named, self._currency = path, file, named, currency
        self.name = "stdin" if path == "-" else path
        self.headers: dict[str, None] = {}  # all that were seen, in order
        self.taken: dict[str, str] = {}  # each field's header
        self.is_table = False
        self.bad_lines = 0
        self._problems: dict[str, list[str]] = {}

    def __iter__(self) -> Iterator[Sourced]:
        start = os.pread(self._file.fileno(), 4096, 0) if self._file else b""
        if self._file is None or start.startswith(SQLITE_SIGNATURE):
            if self._path == "-":
                raise UsageError("stdin: a database cannot come through a pipe; name its file")
            yield from self._database()
        elif _FEED.match(decode_saved(start)):
            yield from self._records((item, None) for item in self._feed(self._file))
        elif _JSON_OR_EMPTY.search(decode_saved(start)):
            lines = Input(lambda record: record, self._file.fileno(), self.name)
            yield from self._records((line, None) for line in lines)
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
            rows = db.stream("SELECT product, doubt, seen_at FROM products ORDER BY site, key")
            yield from self._records(
                (json_text.loads(product) | {"_doubt": doubt}, seen_at and seconds(seen_at))
                for product, doubt, seen_at in rows
            )

    def _feed(self, file: IO[bytes]) -> Iterator[Record]:
        from lxml import etree

        try:
            for _, item in etree.iterparse(file, tag=("{*}item", "{*}entry"), resolve_entities=False):
                yield {
                    etree.QName(each).localname: (each.text or each.get("href", "")).strip()
                    for each in item.iterchildren("*")
                }
                item.clear()
        except etree.XMLSyntaxError as error:
            raise UsageError(f"{self.name}: not a readable feed ({error.msg}); export it again") from None

    def _records(self, records: Iterable[tuple[Record, float | None]]) -> Iterator[Sourced]:
        """Each comes with the time at which it was last seen, if that is known."""

        @lru_cache(maxsize=256)
        def reader_of(keys: tuple[str, ...]) -> RowReader:
            self.headers.update(dict.fromkeys(keys))
            # The automatic miner has these. What stands beside its fields is a watchlist's, and not the
            # shop's.
            own = [
                key
                for key in keys
                if key in STANDARD_FIELDS or header_like(key, [name for _, name in self._named])
            ]
            return self._reader(tuple(own) if {"_key", "regular_price", "variants"} <= set(keys) else keys)

        for number, (record, seen_at) in enumerate(records, 1):
            place = f"{self.name}: product {number}"
            yield Sourced(record | reader_of(tuple(record)).product(record, place), place, seen_at=seen_at)
        if self.headers and _IDENTIFYING.isdisjoint(self.taken):
            raise self._unidentified(self.headers)

    def _reader(self, headers: tuple[str, ...], rows: Iterable[Record] = ()) -> RowReader:
        reader = RowReader(columns_of(headers, self._named), self._currency, self.note, rows)
        self.taken |= {field: column.header for field, column in reader.taken.items()}
        return reader

    def _table(self, content: bytes) -> Iterator[Sourced]:
        def fit(rows: list[SheetRow]) -> tuple[int, float]:
            return self._header(rows)[0], regularity(rows)

        self.is_table = True
        unread: list[str] = []
        for sheet in read_sheets(content, self.name, fit):
            header = self._header(sheet.rows)[1]
            headers = sheet.headers(header)
            if _IDENTIFYING.isdisjoint(columns_of(tuple(headers), self._named)):
                log.debug("%s: no catalogue; skipped", sheet.name)
                unread += filter(None, sheet.rows[header].cells)
                continue
            self.headers.update(dict.fromkeys(headers))
            rows = sheet.rows_below(header) if is_workbook(content) else self._fitting(sheet, header)
            cells = {
                f"{sheet.name}: line {row.number}": dict(zip_longest(headers, row.cells, fillvalue=""))
                for row in rows
            }
            yield from self._rows(cells, self._reader(tuple(headers), cells.values()))
        if not self.headers:
            raise self._unidentified(unread)

    def _rows(self, rows: dict[str, Record], reader: RowReader) -> Iterator[Sourced]:
        taken = {*reader.taken, *(column.header for column in reader.taken.values())}
        for row in sold_rows(
            [Sourced(reader.product(cells, place), place, cells) for place, cells in rows.items()], reader
        ):
            cells = row.cells or {}
            if _is_footer(row.product):
                self.note(
                    "is no product, and is left out", row.place, " ".join(filter(None, cells.values()))[:80]
                )
            else:
                others = {
                    header: str(cell)
                    for header, cell in cells.items()
                    if cell and header not in taken and header not in row.product
                }
                yield row._replace(product=row.product | others)

    def _header(self, rows: list[SheetRow]) -> tuple[int, int]:
        """How many fields the likeliest header names, and its position."""
        counts = [len(columns_of(tuple(row.cells), self._named)) for row in rows[:_HEADER_SEARCHED]]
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
