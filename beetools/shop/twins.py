"""Tells whether two pages show the same product."""

from collections.abc import Sequence

from beetools.core.records import Record

_MARKS = ("gtin", "mpn", "description", "images")


def are_twins(one: Record, other: Record) -> bool:
    """Have two products one name and no mark that differs?

    Their offers may, as they were read at two times.
    """
    if not one.get("name") or one["name"] != other.get("name"):
        return False
    skus = [_own_sku(product) for product in (one, other)]
    marks: list[Sequence[object]] = [skus, *([one.get(name), other.get(name)] for name in _MARKS)]
    shared = [ours == theirs for ours, theirs in marks if ours and theirs]
    return all(shared) if shared else one.get("price") == other.get("price")


def _own_sku(product: Record) -> str:
    """The SKU, unless it may only be an id from the URL."""
    sku = str(product.get("sku") or "")
    return "" if sku in str(product.get("url")) else sku
