"""One side's items: each product or variant, with its values made comparable."""

import logging
import re
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from decimal import Decimal
from pathlib import Path

from beetools.core import json_text
from beetools.core.records import Record
from beetools.core.urls import site_of
from beetools.match.exports import Sourced
from beetools.match.item import DESCRIPTION_READ, Item
from beetools.match.sources import CatalogueSource
from beetools.parse.values.currencies import read_currency
from beetools.parse.values.gtin import valid_gtin
from beetools.parse.values.prices import read_decimal
from beetools.shop.columns import watchlist_keys
from beetools.shop.fields import FORMER_PRICES, STANDARD_FIELDS
from beetools.shop.offers import TAXES, condition_in
from beetools.shop.stock import read_stock
from beetools.shop.variants import variant_records
from beetools.shop.words import folded, squashed
from beetools.tables.sheet import NumberCell

log = logging.getLogger(__name__)

_OLDEST_DAYS = 8  # a weekly crawl, and a day's grace
_IN_STORE = re.compile(r"\d(0[24]|2)|0{6}2")  # GS1 leaves these to every firm, for its own use
_EXPONENT = re.compile(r"\d[.,]\d+e\+?\d\d|\de\+\d\d", re.IGNORECASE)
_PLACEHOLDER = re.compile(
    r"(?i)\W*(n\W?a|k\W?a|none|null|nan|unknown|unbranded|generic|no ?name|keine|does not apply|0*)\W*"
)


class Catalogue:
    """The items of one or more sources. Their records wait in a temporary file, as they may be large."""

    def __init__(self, *, is_mine: bool = False) -> None:
        self.items: list[Item] = []
        self._is_mine = is_mine
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._size = 0
        self._families: dict[str, int] = {}

    def add(self, source: CatalogueSource) -> None:
        before = len(self.items)
        for sourced in source:
            self._add_product(sourced, source)
        source.report()
        skus = Counter(
            item.sku for item in self.items[before:] if item.parent is not None and source.is_table
        )
        for item in self.items[before:] if skus else ():
            item.has_own_sku = bool(item.sku) and skus[item.sku] == 1
        if len(self.items) == before:
            log.warning("%s: there is no product in it", source.name)

    def product(self, item: Item) -> Record:
        """As it is written out: with our names for its fields, and a variant's own values."""
        return self._stored(item)[0]

    def columns(self, item: Item) -> Record:
        """Its row as it was typed, or the short fields of its record."""
        product, typed, numbers = self._stored(item)
        if typed is not None:
            return typed | {header: NumberCell(typed[header]) for header in numbers}
        return {
            name: value
            for name, value in product.items()
            if not (isinstance(value, list | dict) or name.startswith("_") or name == "description")
        }

    def _stored(self, item: Item) -> tuple[Record, Record | None, list[str]]:
        self._file.seek(item.offset)
        product, typed, numbers = json_text.loads(self._file.readline())
        return product, typed, numbers

    def _add_product(self, sourced: Sourced, source: CatalogueSource) -> None:
        product = sourced.product
        if not self._is_mine:
            product["_site"] = _site(product, source.name)
        variants = list(_variants(product))
        parent = len(self.items) if len(variants) > 1 else None
        for record in variants or [product]:
            item = _item(record, sourced, source)
            item.parent = (
                self._families.setdefault(sourced.family, len(self.items)) if sourced.family else parent
            )
            self._keep(item, record, sourced.cells if self._is_mine else None)
        if parent is not None and not self._is_mine:
            # A GTIN that no variant claims still finds the product, which has no name here to be their rival.
            whole = _item(product, sourced, source)
            if whole.gtins and not any(set(whole.gtins) & set(item.gtins) for item in self.items[parent:]):
                whole.name = whole.brand = whole.mpn = ""
                self._keep(whole, product, None)

    def _keep(self, item: Item, record: Record, columns: Mapping[str, str] | None) -> None:
        numbers = [header for header, cell in (columns or {}).items() if isinstance(cell, NumberCell)]
        typed = columns and {header: str(cell) for header, cell in columns.items()}
        item.offset = self._size
        self._size += self._file.write(json_text.dumps([record, typed, numbers]) + b"\n")
        self.items.append(item)


def _site(product: Record, source_name: str) -> str:
    url = _text(product.get("url"))
    stated = _text(product.get("_site") or product.get("site"))
    return stated or (url.startswith(("http://", "https://")) and site_of(url)) or Path(source_name).stem


def _variants(product: Record) -> Iterator[Record]:
    variants, name = variant_records(product), _text(product.get("name"))
    for variant in variants:
        record = {key: value for key, value in product.items() if key != "variants"}
        is_shown = len(variants) == 1 or (variant.get("sku") and variant["sku"] == product.get("sku"))
        if not is_shown:
            record |= {key: None for key in ("gtin", *FORMER_PRICES) if key in record}
        record |= {key: value for key, value in variant.items() if value is not None or key == "price"}
        option = _text(variant.get("name"))
        has_name = squashed(folded(name)) in squashed(folded(option))
        yield record | {"name": option if has_name else f"{name} {option}".strip(), "variant": option}


def _item(record: Record, sourced: Sourced, source: CatalogueSource) -> Item:
    def text(field: str) -> str:
        return _text(record.get(field))

    def stated(field: str) -> str:
        return "" if _PLACEHOLDER.fullmatch(value := text(field)) else value

    size, price, currency = stated("size"), read_decimal(record.get("price")), stated("currency")
    condition = condition_in(text("condition")) if text("condition") else None
    options = [stated("colour"), size and _labelled_size(size)]
    days = abs(time.time() - sourced.seen_at) / 86400 if sourced.seen_at else 0
    return Item(
        name=" ".join(
            filter(None, [text("name"), *(each for each in options if each not in text("name").split())])
        ),
        other_names=sourced.other_names,
        tax=record["tax"] if record.get("tax") in TAXES else None,
        vat=read_decimal(record.get("vat")),
        condition=condition or "new",
        cost=read_decimal(record.get("cost")),
        doubt=f"the price is {days:.0f} days old" if days > _OLDEST_DAYS else text("_doubt") or None,
        is_old=days > _OLDEST_DAYS,
        my_skus=tuple(_my_skus(record)),
        brand=sys.intern(stated("brand")),
        mpn=stated("mpn"),
        sku=text("sku"),
        gtins=tuple(_gtins(stated("gtin"), sourced.place, source)),
        description=text("description")[:DESCRIPTION_READ],
        price=price if price and price > 0 else None,
        currency=sys.intern(currency and (read_currency(currency) or currency.upper())),
        in_stock=read_stock(text("availability")) is not False,
        site=sys.intern(text("_site")),
        key=text("_key"),
        url=text("url"),
        variant=text("variant"),
    )


def _text(value: object) -> str:
    if isinstance(value, dict):  # as schema.org gives a brand
        return _text(value.get("name"))
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    return "" if value is None else str(value).strip()


def _labelled_size(size: str) -> str:
    return f"size {size}" if re.fullmatch(r"\d+([.,]5)?|[SML]", size, re.IGNORECASE) else size


def _gtins(text: str, place: str, source: CatalogueSource) -> Iterator[str]:
    if _EXPONENT.fullmatch(text):
        number = Decimal(text.replace(",", "."))
        if len(number.as_tuple().digits) <= number.adjusted():
            problem = "is a GTIN that a spreadsheet has cut short, and is not used; format the column as text"
            source.note(problem, place, text)
            return
        text = f"{number:f}"
    for typed in filter(None, re.split(r"[;|/]|,(?!\d{3}\b|0+$)", text)):
        code = re.sub(r"[.,]0{1,2}$|[\s.,'-]", "", folded(typed))
        # Spreadsheets drop leading zeros, and databases add them. So ten digits may be an ISBN or a UPC.
        forms = [code, code.lstrip("0").zfill(14), code.zfill(10)] if len(code) > 8 else [code]
        if not (gtins := {gtin.zfill(14) for form in forms if (gtin := valid_gtin(form))}):
            source.note("is not a valid GTIN, and is not used", place, typed)
        yield from sorted(gtin for gtin in gtins if not _IN_STORE.match(gtin))


def _my_skus(record: Record) -> Iterator[str]:
    """A harvested product has its watchlist's cells beside the shop's own SKU."""
    keys = tuple(key for key in record if key not in STANDARD_FIELDS) if "_key" in record else ()
    for key in watchlist_keys(keys, "sku"):
        value = record[key]
        if key.startswith("my_") or value != record.get("sku"):
            yield from filter(None, map(_text, value if isinstance(value, list) else [value]))
