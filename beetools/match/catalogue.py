"""One side's items: each product or variant, with its values made comparable."""

import logging
import re
import sys
import tempfile
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

from beetools.core import json_text
from beetools.core.records import Record
from beetools.core.urls import site_of
from beetools.match.item import DESCRIPTION_READ, Item
from beetools.match.names.profile import squashed
from beetools.match.names.vocabulary import folded
from beetools.match.sources import CatalogueSource, Sourced
from beetools.parse.values.currencies import read_currency
from beetools.parse.values.gtin import valid_gtin
from beetools.parse.values.prices import read_decimal
from beetools.shop.fields import FORMER_PRICES
from beetools.shop.stock import read_stock
from beetools.shop.variants import variant_records
from beetools.tables.sheet import NumberCell

log = logging.getLogger(__name__)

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

    def add(self, source: CatalogueSource) -> None:
        before = len(self.items)
        for sourced in source:
            self._add_product(sourced, source)
        source.report()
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
            item = _item(record, sourced.place, source)
            item.parent = parent
            self._keep(item, record, sourced.columns if self._is_mine else None)
        if parent is not None and not self._is_mine:
            # A GTIN that no variant claims still finds the product, which has no name here to be their rival.
            whole = _item(product, sourced.place, source)
            if whole.gtins and not any(set(whole.gtins) & set(item.gtins) for item in self.items[parent:]):
                whole.name = whole.brand = whole.mpn = ""
                self._keep(whole, product, None)

    def _keep(self, item: Item, record: Record, columns: Record | None) -> None:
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
        record |= {key: value for key, value in variant.items() if value is not None}
        option = _text(variant.get("name"))
        has_name = squashed(folded(name)) in squashed(folded(option))
        yield record | {"name": option if has_name else f"{name} {option}".strip(), "variant": option}


def _item(record: Record, place: str, source: CatalogueSource) -> Item:
    def text(field: str) -> str:
        return _text(record.get(field))

    def stated(field: str) -> str:
        return "" if _PLACEHOLDER.fullmatch(value := text(field)) else value

    size, price, currency = stated("size"), read_decimal(record.get("price")), stated("currency")
    return Item(
        name=" ".join(filter(None, [text("name"), stated("colour"), size and _labelled_size(size)])),
        brand=sys.intern(stated("brand")),
        mpn=stated("mpn"),
        sku=text("sku"),
        gtins=tuple(_gtins(stated("gtin"), place, source)),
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
        # Spreadsheets drop leading zeros, and databases add them.
        if gtin := valid_gtin(code) or (len(code) > 8 and valid_gtin(code.lstrip("0").zfill(14))):
            yield gtin.zfill(14)
        else:
            source.note("is not a valid GTIN, and is not used", place, typed)
