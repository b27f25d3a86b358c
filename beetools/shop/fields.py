"""A product's fields: which there are, and which of them hold its name, price and stock."""

import functools
import math
import re
from typing import Any, NamedTuple

from beetools.core.cli import shortened
from beetools.core.records import Record
from beetools.tables.cells import as_text

DEEPEST_VALUE = 100  # levels of lists and objects; jq reads 256, and a product lies within a page

_LONGEST_NAME = 200
FORMER_PRICES = ("regular_price",)  # they come and go with a sale
PRICE_FIELDS = ("price", *FORMER_PRICES)
PRICE_TERMS = (*PRICE_FIELDS, "currency", "tax")  # they are read together, and mean nothing apart
OFFER_FIELDS = (*PRICE_TERMS, "condition", "availability")
# What the automatic miner reads.
STANDARD_FIELDS = (
    *("url", "name", *OFFER_FIELDS, "sku", "gtin", "mpn", "brand"),
    *("description", "images", "breadcrumbs", "rating", "attributes", "variants"),
)
# The likeliest first. Not "brand_name", "regular_price" or "price_per_kg".
_NAMES = ("name", "title", "(product|item)[_ -]?(name|title)")
_PRICES = ("price", "(product|item|current|final|sale)[_ -]?price", "price[_ -](?!old|was)[a-z]{3}")
_STOCKS = ("availability", "(is[_ -]?)?(in[_ -]?stock|available)", "stock([_ -]?(status|count|level))?")


class FieldNames(NamedTuple):
    """The fields of a product that hold its name, price and stock."""

    name: str
    price: str
    stock: str


@functools.lru_cache(maxsize=256)
def field_names(fields: tuple[str, ...]) -> FieldNames:
    """Finds them among a product's fields, whatever its miner calls them."""

    def first_match(patterns: tuple[str, ...]) -> str:
        matches = (field for pattern in patterns for field in fields if re.fullmatch(pattern, field.lower()))
        return next(matches, patterns[0])

    return FieldNames(*map(first_match, (_NAMES, _PRICES, _STOCKS)))


def has_value(value: Any) -> bool:
    """Is the field filled? Zero and false count, and nothing blank or empty does."""
    if isinstance(value, str):
        return bool(value) and not value.isspace()
    return bool(value) if isinstance(value, list | dict) else value is not None


def own_values(product: Record, mined: Record) -> Record:
    """The fields that its miner read. `mined` is what the page says of that miner."""
    handed_down = mined.get("handed_down") or ()
    return {
        name: value
        for name, value in product.items()
        if not (name == "url" or name.startswith("_") or name in handed_down)
    }


def watched_values(product: Record, mined: Record) -> Record:
    """The fields whose changes count."""
    if (watch := mined.get("watch")) is None:
        return own_values(product, mined)
    return {name: product[name] for name in watch if name in product}


def name_of(product: Record) -> str:
    return text_of(product.get(field_names(tuple(product)).name)) or text_of(product.get("_key"))


def text_of(value: object) -> str:
    """A field's value as one short, printable line."""
    return "" if value is None else shortened(value if type(value) is str else as_text(value), _LONGEST_NAME)


def drop_unwritable(values: Record) -> list[str]:
    """Sets to null each value that would stop a later stage, and gives the names of their fields."""
    names = [name for name, value in values.items() if not _is_writable(value, DEEPEST_VALUE)]
    values.update(dict.fromkeys(names))
    return names


def _is_writable(value: object, depth: int) -> bool:
    if isinstance(value, dict | list):
        members = value.values() if isinstance(value, dict) else value
        return depth > 0 and all(_is_writable(member, depth - 1) for member in members)
    return not isinstance(value, float) or math.isfinite(value)
