"""Reads one row of a catalogue, or one record, as a product with our names for its fields."""

import contextlib
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from datetime import date, datetime, timedelta
from typing import Any

from beetools.core.records import Record
from beetools.parse.values.currencies import read_currency
from beetools.parse.values.prices import read_cell_price, read_decimal
from beetools.shop.columns import FIELDS, Columns, KnownColumn, columns_of
from beetools.shop.fields import has_value
from beetools.shop.offers import TAX_RATES, is_running
from beetools.tables.sheet import LinkCell, NumberCell, link_or_text

_AMOUNTS = ("price", "sale_price", "cost", "target")
_TEXTS = tuple(field for field in FIELDS if field not in (*_AMOUNTS, "vat"))
_CENTS = re.compile(r"\d([.,])(?:\d\d?|\d{4,})(?![\d.,])")
_AMBIGUOUS = re.compile(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*")
_DAY = re.compile(r"(\d{1,4})([-./])(\d\d?)\2(\d{1,4})")
_NAMED_MONTHS = [f"{day} {year}" for day in ("%d %b", "%d %B", "%b %d", "%B %d") for year in ("%Y", "%y")]
_ATTRIBUTE = re.compile(r'(\w+)=("[^"]*"|[^,]*)')

Cells = Mapping[str, Any]
Note = Callable[[str, str, object], None]  # a problem, its place and the value


class RowReader:
    """Reads the rows that have these columns. `currency` is that of --currency, or empty."""

    def __init__(self, columns: Columns, currency: str, note: Note, rows: Iterable[Cells] = ()) -> None:
        self._note, self._country = note, currency[:2].lower() or None
        self._columns = dict(columns)
        for field in columns.keys() & set(_AMOUNTS):  # of a price in several currencies, mine
            self._columns[field] = sorted(
                columns[field],
                key=lambda each: (
                    bool(currency) and self._currency_in(each.header.upper()) not in (None, currency)
                ),
            )
        self.taken = {field: self._columns[field][0] for field in FIELDS if field in columns}
        if "price" not in self.taken and "sale_price" in self.taken:
            self.taken["price"] = self.taken.pop("sale_price")
        amounts = [self.taken[field].header for field in _AMOUNTS if field in self.taken]
        marks = Counter(mark for row in rows for header in amounts for mark in _CENTS.findall(row[header]))
        self._decimal = next(iter(marks)) if len(marks) == 1 else None
        price = self.taken.get("price")
        self._tax = price and price.tax
        self._currency = price and self._currency_in(price.header.upper())

    def cell(self, cells: Cells, field: str) -> Any:
        """The first value of the field's likeliest columns, which are one for each language."""
        return next(iter(self.values(cells, field)), None)

    def values(self, cells: Cells, field: str) -> list[Any]:
        columns = self._columns.get(field, [])
        alike = (
            each for each in columns if each.rank == columns[0].rank or (field == "gtin" and not each.is_weak)
        )
        return [cells[each.header] for each in alike if has_value(cells[each.header])]

    def product(self, cells: Cells, place: str) -> Record:
        product = {field: self.cell(cells, field) for field in _TEXTS if field in self.taken}
        links = [cell.url for cell in cells.values() if isinstance(cell, LinkCell)]
        if isinstance(url := product.get("url", links[0] if links else None), str):
            product["url"] = link_or_text(url)
        product = {field: str(value) if isinstance(value, str) else value for field, value in product.items()}
        more = {
            name: value.strip('"')
            for name, value in _ATTRIBUTE.findall(str(self.cell(cells, "attributes") or ""))
        }
        for field, (column, *_) in columns_of(tuple(more)).items():
            if field in ("gtin", "mpn", "brand") and not (product.get(field) or column.is_weak):
                product[field] = more[column.header]
        product |= {
            field: self._amount(cells, self.taken[field], "") for field in _AMOUNTS[2:] if field in self.taken
        }
        if (rate := self._rate(cells)) is not None:
            product["vat"] = rate
        return product | self._offer(cells, place, product.get("currency"))

    def _offer(self, cells: Cells, place: str, currency: str | None) -> Record:
        if (column := self.taken.get("price")) is None or not any(
            has_value(cells[self.taken[field].header]) for field in _AMOUNTS[:2] if field in self.taken
        ):
            return {"price": None} if column else {}
        offer: Record = {"price": (price := self._amount(cells, column, place))}
        sale = self.taken.get("sale_price")
        lower = sale and self._amount(cells, sale, place)
        if sale and lower and lower < (price or math.inf) and self._is_on_sale(cells, place):
            offer, column = {"price": lower, "regular_price": price}, sale
        typed = cells[column.header]
        shown = f"1 {typed.sign}" if isinstance(typed, NumberCell) else str(typed)
        if (
            currency := currency
            or (shown.strip("0123456789., ") and self._currency_in(shown))
            or self._currency
        ):
            offer["currency"] = currency
        return offer | ({"tax": self._tax} if self._tax else {})

    def _currency_in(self, text: str) -> str | None:
        return read_currency(re.sub("[-_]", " ", text), self._country)

    def _amount(self, cells: Cells, column: KnownColumn, place: str) -> float | None:
        """What is wrong with it is noted if it has a `place`."""
        if not has_value(typed := cells[column.header]):
            return None
        if not isinstance(typed, str) or isinstance(typed, NumberCell):
            amount = read_decimal(typed)
        else:
            amount = read_cell_price(typed, self._decimal)
            if place and amount and self._decimal is None and _AMBIGUOUS.fullmatch(typed):
                self._note(
                    f"is read as {amount:g}; write it with two decimals if that is wrong", place, typed
                )
        if place and amount is None and re.search(r"\w", str(typed)) and not self._currency_in(str(typed)):
            self._note("is not a price, and is not compared", place, typed)
        return amount

    def _rate(self, cells: Cells) -> float | None:
        """In percent. A column of tax may hold amounts or codes, so a bare number must be a usual rate."""
        found = re.fullmatch(r"\D*?(\d\d?(?:[.,]\d+)?) ?%?", str(self.cell(cells, "vat")))
        if not found:
            return None
        rate = float(found[1].replace(",", "."))
        rate = round(rate * 100, 2) if rate < 1 else rate
        return rate if rate in (0, *TAX_RATES) or "%" in found[0] + self.taken["vat"].header else None

    def _is_on_sale(self, cells: Cells, place: str) -> bool:
        start, end = (str(self.cell(cells, field) or "") for field in ("sale_start", "sale_end"))
        if re.match(r"\d{4}-[^/]*/", start):  # a feed has both in one cell
            return is_running(*start.split("/", 1))
        days = {text: _iso_day(text) for text in (start, end) if text}
        if unread := next((text for text, day in days.items() if day is None), None):
            self._note("is not a date like 2026-03-24, so the sale's price is not taken", place, unread)
        return not unread and is_running(days.get(start), days.get(end))


def _iso_day(text: str) -> str | None:
    """With slashes the month comes first, as Magento writes it, unless it cannot."""
    if found := re.fullmatch(r"(\d{5})([.,]\d+)?", text):  # a spreadsheet's count of days
        return str(date(1899, 12, 30) + timedelta(int(found[1])))
    for form in _NAMED_MONTHS:
        with contextlib.suppress(ValueError):
            return str(datetime.strptime(" ".join(re.split(r"[\s,.-]+", text)[:3]), form).date())
    if not (found := _DAY.search(text)):
        return None
    year, month, day = map(int, found.group(1, 3, 4))
    if year <= 31:
        year, month, day = (day, year, month) if found[2] == "/" and year <= 12 else (day, month, year)
    return f"{year if year > 99 else 2000 + year}-{month:02}-{day:02}"
