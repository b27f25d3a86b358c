"""The price of each product or variant on each day on which it was watched."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple

from beetools.core import json_text
from beetools.core.durations import timestamp
from beetools.core.records import Record
from beetools.db.database import Database, Row, iso
from beetools.linkdb.export.products import by_product
from beetools.parse.values.prices import read_decimal
from beetools.present.views import passes_by_site, seconds
from beetools.shop.fields import field_names
from beetools.shop.offers import currency_of
from beetools.shop.variants import variant_name, variant_records

PRICE_COLUMNS = ("day", "site", "key", "name", "variant", "price", "currency", "availability")


class _WatchedDay(NamedTuple):
    """A UTC day on which a site had a trusted pass."""

    day: str
    at: int  # of its last such pass
    last_pass: int
    is_complete: bool  # any of them


def daily_prices(databases: Sequence[Database]) -> Iterator[Record]:
    """By site, key and day, with the values of the day's last pass in any of the databases."""
    for rows in by_product(map(_watched_products, databases)):
        days = sorted(chain.from_iterable(row[2] for row in rows), key=lambda entry: entry[0].at)
        for day, offers in {watched.day: offers for watched, offers in days}.items():
            yield from ({"day": day} | offer for offer in offers)


def _watched_products(db: Database) -> Iterator[Row]:
    """Each product's site and key, and its offers on each of its days."""
    days_of = _watched_days(db)
    versions = db.stream(
        "SELECT site, key, pass, at, change, versions.product, seen_at"
        " FROM versions LEFT JOIN products USING (site, key) ORDER BY site, key, id"
    )
    for (site, key), group in groupby(versions, lambda row: row[:2]):
        starts, states, last_seen = [], [], None
        for _, _, number, at, change, product, seen_at in group:
            # A row leaves a watchlist between two passes, and bears the number of the one before.
            starts.append((number, seconds(at) if change == "removed" else 0))
            states.append([] if change in ("gone", "removed") else list(_offers(json_text.loads(product))))
            last_seen = iso(seen_at)
        # A complete pass vouches also for the products that it had no need to read.
        days = (day for day in days_of[site] if day.is_complete or not last_seen or day.day <= last_seen)
        begun = ((day, bisect_right(starts, (day.last_pass, day.at))) for day in days)
        yield site, key, [(day, states[count - 1]) for day, count in begun if count]


def _watched_days(db: Database) -> dict[str, list[_WatchedDay]]:
    sites: dict[str, list[_WatchedDay]] = defaultdict(list)
    for site, passes in passes_by_site(db.rows).items():
        trusted = (one for one in passes if one.trusted)
        for day, group in groupby(trusted, lambda one: timestamp(one.at)[:10]):
            its = list(group)
            sites[site].append(_WatchedDay(day, its[-1].at, its[-1].number, any(one.complete for one in its)))
    return sites


def _offers(product: Record) -> Iterator[Record]:
    """Each variant, or the product if it has none. A variant with no field for a price has the product's."""
    fields = field_names(tuple(product))
    variants = variant_records(product)
    for values in variants or [product]:
        own = field_names(tuple(values))
        yield {
            "site": product["_site"],
            "key": product["_key"],
            "name": product.get(fields.name),
            "variant": (variants and variant_name(values)) or values.get("variant"),
            "price": read_decimal(values.get(own.price, product.get(fields.price))),
            "currency": currency_of(product) or None,
            "availability": values.get(own.stock),
        }
