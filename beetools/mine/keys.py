"""The `_key` of a product. It depends on the page alone, so that every pass and machine agrees on it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from typing import Any

from beetools.core import json_text
from beetools.core.records import Record
from beetools.extract.value_types import as_text
from beetools.shop.fields import has_value
from beetools.shop.urls.pagers import listing_of
from beetools.shop.urls.spelling import without_noise


def key_of(values: Record, names: list[str]) -> str | None:
    """None if any part is missing: the rest would name another product."""
    parts = [values.get(name) for name in names]
    if not all(map(has_value, parts)):
        return None
    if len(parts) == 1:
        return _spelt(parts[0])
    return "|".join(_spelt(part).replace("\\", "\\\\").replace("|", "\\|") for part in parts)


def _spelt(part: Any) -> str:
    return as_text(part).strip()


def url_keys(rows: list[Record], page_url: str, strip_params: Collection[str]) -> list[str | None]:
    """Each row's "url", or a hash of its fields where different rows share one."""
    urls = [row["url"] and without_noise(as_text(row["url"]), strip_params) for row in rows]
    if len(set(urls)) == len(urls):
        return urls
    # A row that moves on to a listing's next page is the same product.
    listing = listing_of(page_url).replace("&", "?").rstrip("/")
    hashes = [
        json_text.digest(row | {"url": listing if row["url"] == page_url else url})
        for row, url in zip(rows, urls, strict=True)
    ]
    sharers = Counter(url for url, _ in set(zip(urls, hashes, strict=True)))
    return [digest if url and sharers[url] > 1 else url for url, digest in zip(urls, hashes, strict=True)]
