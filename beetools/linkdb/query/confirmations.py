"""Tells how many of a site's prices its own listings confirm, and which they do not."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from beetools.db.database import Database
from beetools.linkdb.rows import CONFIRMED, DOUBTED, GONE, MENDED, UNLISTED
from beetools.shop.fields import text_of

_MOST_DOUBTED, _MOST_UNLISTED = 10, 3  # that are named


@dataclass
class Confirmations:
    """How many of a site's products have each `witness`."""

    counts: dict[str, int] = field(default_factory=dict)

    @property
    def confirmed(self) -> int:
        return self.counts.get(CONFIRMED, 0) + self.counts.get(MENDED, 0)

    @property
    def doubted(self) -> int:
        return self.counts.get(DOUBTED, 0)


def confirmations_of(db: Database, site: str) -> Confirmations:
    checked = f"catalogue WHERE site = ? AND witness IS NOT NULL AND state <> '{GONE}'"
    return Confirmations(db.pairs(f"SELECT witness, COUNT(*) FROM {checked} GROUP BY witness", site))


def summary_of(db: Database, site: str, found: Confirmations, products: int, is_open: bool) -> str | None:
    """None for a site without checked prices, and for a list of URLs, which has no listings."""
    if not found.counts or not db.exists("pages WHERE site = ? AND links > 0", site):
        return None
    parts = [f"{found.confirmed} of {sum(found.counts.values())} prices confirmed by the shop's own listings"]
    if mended := found.counts.get(MENDED):
        parts.append(f"{mended} of them taken from there")
    if found.doubted:
        parts.append(f"{found.doubted} doubted")
    if unlisted := found.counts.get(UNLISTED):
        urls = ", ".join(url for url, _, _ in _first(db, site, UNLISTED, _MOST_UNLISTED))
        parts.append(
            f"{unlisted} on no listing{' read so far' * is_open}"
            f" ({urls}{', ...' * (unlisted > _MOST_UNLISTED)})"
        )
    if others := products - sum(found.counts.values()):
        parts.append(
            f"{others} more not checked (no price, one that your rules read, or a listing not read since)"
        )
    return "; ".join(parts)


def doubts_of(db: Database, site: str, found: Confirmations) -> Iterator[str]:
    for url, name, doubt in _first(db, site, DOUBTED, _MOST_DOUBTED) if found.doubted else ():
        yield f'doubted: "{text_of(name)}": {doubt}: {url}'
    if found.doubted > _MOST_DOUBTED:
        yield f'{found.doubted - _MOST_DOUBTED} more are doubted; bee-linkdb products gives each its "_doubt"'


def _first(db: Database, site: str, witness: str, most: int) -> list[tuple[str, str, str]]:
    select = "SELECT url, name, products.doubt FROM products JOIN catalogue USING (site, key)"
    rows = db.rows(f"{select} WHERE site = ? AND witness = ? ORDER BY key LIMIT ?", site, witness, most)
    return [(str(url), name, doubt) for url, name, doubt in rows]
