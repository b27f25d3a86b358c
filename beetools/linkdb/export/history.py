"""All changes of the products that a key, a SKU or a URL names."""

import heapq
import re
from collections.abc import Iterator

from beetools.core import json_text
from beetools.core.records import Record
from beetools.core.urls import resolve, site_of
from beetools.db.database import Database
from beetools.linkdb.query import changes
from beetools.shop.urls.spelling import without_noise
from beetools.shop.variants import variant_records


def history(db: Database, name: str) -> Iterator[Record]:
    """A key wins. A SKU may be a variant's or the watchlist's, and it or the URL may be a former one."""
    if next(changes.of_product(db, name), None) is not None:
        return changes.of_product(db, name)
    named = _named(db, name.strip())
    streams = [changes.of_product(db, key) for key in {key for _, key in named}]
    merged = heapq.merge(*streams, key=lambda change: change["id"])
    return (change for change in merged if (change["site"], change["key"]) in named)


def _named(db: Database, name: str) -> set[tuple[str, str]]:
    address = _address(name)
    sought = name.casefold()
    # A rough sieve, of the letters and digits that JSON spells as they are.
    pattern = "%".join(["", *re.findall("[a-z0-9]+", (address or name).lower()), ""])
    named = set()
    for (text,) in db.stream("SELECT product FROM changes WHERE lower(product) LIKE ?", pattern):
        product = json_text.loads(text)
        if sought in _skus(product) or (address and address == _address(str(product.get("url")))):
            named.add((product["_site"], product["_key"]))
    return named


def _skus(product: Record) -> set[str]:
    return {
        str(value).casefold()
        for record in (product, *variant_records(product))
        for field, value in record.items()
        if field.lower() in ("sku", "my_sku") and value is not None
    }


def _address(text: str) -> str | None:
    """A URL without what differs between copies of it: the scheme, "www.", tracking and a last slash."""
    url = resolve(None, text) if re.match("(?i)https?://", text) else None
    return url and f"{site_of(url)}/{without_noise(url).split('/', 3)[3]}".rstrip("/")
