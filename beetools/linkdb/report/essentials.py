"""A product's name and price, whatever its miner calls them."""

import functools
from dataclasses import dataclass

from beetools.core.prices import read_decimal
from beetools.core.records import Record
from beetools.linkdb.export.cells import as_text
from beetools.linkdb.report.markup import shortened

_LONGEST_NAME = 200
_FORMER_PRICES = ("regular", "old", "list", "was", "original", "compare")


@dataclass(frozen=True)
class Roles:
    """Which fields hold them."""

    name: str
    price: str


def roles_in(product: Record) -> Roles:
    return _roles(tuple(product))


@functools.lru_cache(maxsize=256)
def _roles(fields: tuple[str, ...]) -> Roles:
    current = [field for field in fields if not any(word in field.lower() for word in _FORMER_PRICES)]
    return Roles(_field_for(["name", "title"], list(fields)), _field_for(["price"], current))


def _field_for(words: list[str], fields: list[str]) -> str:
    exact = (field for word in words for field in fields if field.lower() == word)
    partial = (field for word in words for field in fields if word in field.lower())
    return next(exact, None) or next(partial, words[0])


def name_of(product: Record) -> str:
    name = shortened(as_text(product.get(roles_in(product).name)), _LONGEST_NAME)
    return name or shortened(product["_key"], _LONGEST_NAME)


def price_of(product: Record) -> float | None:
    return read_decimal(product.get(roles_in(product).price))


def currency_of(product: Record) -> str:
    return shortened(as_text(product.get("currency")), 12)


def shown_price(price: float) -> str:
    """With two decimals, or as many more as it has."""
    return f"{price:,.2f}" if round(price, 2) == price else f"{price:,}"
