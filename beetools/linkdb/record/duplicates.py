"""Gives a product the key that it already has under another address."""

import re
from collections import defaultdict
from collections.abc import Mapping

from beetools.core import json_text
from beetools.core.records import Record, page_url
from beetools.core.urls import origin_of
from beetools.db.database import Database, chunks
from beetools.linkdb.rows import SEEN, SIGHTINGS, Sighting, storable_key
from beetools.shop.fields import own_values
from beetools.shop.twins import are_twins
from beetools.shop.urls.locales import locale_folder
from beetools.shop.urls.products import may_be_one_product
from beetools.shop.urls.shapes import segments_of

_MOST_NAMESAKES = 50
_DIGITS = re.compile(r"\d+")
_DEPEND_ON_THE_WAY_THERE = ("breadcrumbs", "rating")
_TELL_PRODUCTS_APART = ("sku", "gtin", "description", "images")


def is_automatic(mined: Record) -> bool:
    """Did a miner find its products without selectors, and so under whatever address a link had?"""
    return bool(mined.get("auto") or mined.get("tiles"))


def content_hash_of(product: Record, mined: Record) -> str | None:
    """A digest of all that a product is, wherever it is. None where too little is known to go by."""
    if mined.get("tiles"):
        return json_text.digest([product.get(name) for name in ("_site", "name", "price")])
    if not (mined.get("auto") and any(map(product.get, _TELL_PRODUCTS_APART))):
        return None
    values = own_values(product, mined)
    return json_text.digest([product.get("_site"), values | dict.fromkeys(_DEPEND_ON_THE_WAY_THERE)])


def rename_moved(db: Database, pages: list[Record]) -> None:
    """Gives a product that the judging has found at a new address the key of its old one."""
    products = [product for page in pages for product in page.get("products") or ()]
    if not (products and db.exists("key_aliases")):
        return
    names = [(storable_key(str(one.get("_site"))), storable_key(str(one.get("_key")))) for one in products]
    rows = db.rows("SELECT site, alias, key FROM key_aliases WHERE alias IN ?", [key for _, key in names])
    keys = {(site, alias): key for site, alias, key in rows}
    for product, name in zip(products, names, strict=True):
        if name in keys:
            product["_key"] = keys[name]


def rename_duplicates(
    db: Database, pages: list[tuple[str, Record]], known: Mapping[str, list[Sighting]]
) -> None:
    """Gives the automatic miner's products that differ in nothing but their address the key of the first.

    Each page comes with its request. A page keeps the key it has had, so duplicates may change one by one.
    """
    newcomers, renamed = [], []
    in_batch = {str(one.get("url")): one for _, page in pages for one in page.get("products") or ()}
    for request, page in pages:
        for product in page.get("products") or ():
            mined = (page.get("mined") or {}).get(str(product.get("_miner")), {})
            if not mined.get("auto") or mined["rows"] != 1:
                continue
            if earlier := _earlier_key(product, known.get(request, [])):
                renamed.append((product, earlier))
            elif twin := _short_twin(db, product, in_batch):
                renamed.append((product, twin))
            elif content_hash := content_hash_of(product, mined):
                newcomers.append((product, content_hash, product.get("url") != page_url(page)))
    if newcomers:
        alike = f"sightings WHERE content_hash IN ? AND state = '{SEEN}'"
        select = f"SELECT content_hash, MIN(key) FROM {alike} GROUP BY 1"
        keys = db.pairs(select, [content_hash for _, content_hash, _ in newcomers])
        for product, content_hash, is_canonical in newcomers:
            key = keys.setdefault(content_hash, product.get("_key"))
            # Two canonical URLs that differ by an id are two products, however alike.
            if not (
                is_canonical and _DIGITS.sub("#", str(key)) == _DIGITS.sub("#", str(product.get("_key")))
            ):
                renamed.append((product, key))
    _rename(db, [(product, key) for product, key in renamed if key != product.get("_key")])
    _rename(db, _tiles_known_by_another_key(db, [page for _, page in pages]))


def _tiles_known_by_another_key(db: Database, pages: list[Record]) -> list[tuple[Record, str]]:
    """Pairs each new tile with the key that its product has from another listing."""
    tiles = [
        (product, content_hash_of(product, mined))
        for page in pages
        for product in page.get("products") or ()
        if (mined := (page.get("mined") or {}).get(str(product.get("_miner")), {})).get("tiles")
    ]
    found, keys = [], defaultdict(list)
    for chunk in chunks(tiles):
        known = set(
            db.column(
                "SELECT key FROM sightings WHERE key IN ?", [str(each.get("_key")) for each, _ in chunk]
            )
        )
        new = [(product, content_hash) for product, content_hash in chunk if product.get("_key") not in known]
        select = (
            f"SELECT DISTINCT content_hash, key FROM sightings WHERE content_hash IN ? AND state = '{SEEN}'"
        )
        for content_hash, key in db.rows(select, [content_hash for _, content_hash in new]) if new else ():
            keys[content_hash].append(key)
        for product, content_hash in new:
            own, name = str(product.get("_key")), str(product.get("name"))
            key = next(
                (key for key in keys[content_hash][:_MOST_NAMESAKES] if may_be_one_product(own, key, name)),
                None,
            )
            if key is None:
                keys[content_hash].append(own)
            elif key != own:
                found.append((product, key))
    return found


def _short_twin(db: Database, product: Record, in_batch: Mapping[str, Record]) -> str | None:
    """The key of the same product at /its-name, where this one's address has that name among its folders."""
    key = str(product.get("_key"))
    segments = segments_of(key) if key.startswith("http") else []
    slugs = [each.partition(".")[0] for each in segments if segments[1:] and not each.isdigit()]
    keys = [
        f"{origin_of(key)}{locale_folder(key)}/{slug}{end}"
        for slug in slugs
        for end in ("", "/", ".html", ".htm")
    ]
    others = [in_batch[each] for each in keys if each in in_batch]
    if keys:
        others += (
            json_text.loads(one.data)
            for one in SIGHTINGS.select(db, "WHERE (key IN ? OR page IN ?) AND state = ?", keys, keys, SEEN)
        )
    return next((str(other["_key"]) for other in others if are_twins(product, other)), None)


def _rename(db: Database, renamed: list[tuple[Record, str]]) -> None:
    """Sets the keys, and stores each alias for a page that gives the product later, with other values."""
    for product, key in renamed:
        alias, site = (storable_key(str(product.get(part))) for part in ("_key", "_site"))
        if not db.exists("sightings WHERE key = ? AND site = ?", alias, site):
            insert = "INSERT INTO key_aliases (alias, site, key) VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
            db.execute(insert, alias, site, key)
        product["_key"] = key


def _earlier_key(product: Record, sightings: list[Sighting]) -> str | None:
    for earlier in (json_text.loads(one.data) for one in sightings):
        is_keyed_by_url = all(str(one.get("_key")).startswith("http") for one in (earlier, product))
        if earlier["_key"] == product.get("_key") or (
            is_keyed_by_url and earlier.get("url") == product.get("url")
        ):
            return str(earlier["_key"])
    return None
