"""The sites of the databases, each with its passes and its health."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from beetools.core.cli import shortened
from beetools.db.database import Database
from beetools.present.health import OK, UNVISITED, WORST_FIRST, SiteHealth, health_of
from beetools.present.views import JudgedPass, passes_by_site


@dataclass(eq=False)
class Shop:
    """A site as one database knows it."""

    db: Database
    site: str
    label: str
    passes: list[JudgedPass]  # the oldest first
    is_open: bool
    health: SiteHealth | None  # None until a pass is judged
    latest_pass: int | None = None  # the one whose changes are news; None if it is long past
    product_count: int = 0


def name_of_database(db: Database) -> str:
    """A report is passed around, and need not tell where its database is kept."""
    return os.path.basename(db.name)


def shops_in(databases: Sequence[Database], now: float) -> list[Shop]:
    """Those in trouble first."""
    shops = []
    for db in databases:
        judged, is_open = passes_by_site(db.rows), db.pairs("SELECT site, open FROM site_status")
        for site in is_open | judged:
            passes = judged.get(site, [])
            health = health_of(passes, now) if passes else None
            shops.append(Shop(db, site, shortened(site, 300), passes, bool(is_open.get(site)), health))
    newest = max((shop.passes[-1].at for shop in shops if shop.passes), default=0)
    for shop in shops:
        if shop.passes and health_of(shop.passes, newest).condition != UNVISITED:
            shop.latest_pass = shop.passes[-1].number
    _tell_apart(shops)
    return sorted(
        shops, key=lambda one: (WORST_FIRST.index(one.health.condition if one.health else OK), one.label)
    )


def _tell_apart(shops: list[Shop]) -> None:
    """A watchlist and the crawl of a whole shop may have the same site."""
    counts = Counter(shop.label for shop in shops)
    taken: Counter[str] = Counter()
    for shop in shops:
        if counts[shop.label] > 1:
            label = f"{shop.label} ({name_of_database(shop.db)})"
            taken[label] += 1
            shop.label = label if taken[label] == 1 else f"{label} {taken[label]}"
