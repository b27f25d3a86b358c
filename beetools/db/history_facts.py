"""The little that the frontier reads of the history, which only the linkdb writes."""

from collections.abc import Iterable

from beetools.core.records import REFUSALS
from beetools.db.database import Database, chunks

# Past this, a second look would cost more requests than the news is worth; the next pass gives it.
MOST_LISTINGS_READ_AGAIN = 100


def listings_to_read_again(db: Database, site: str) -> list[str]:
    """The URLs of the site's listings, if all were read in its open round and a product is on none."""
    same = "key = lack.key AND site = lack.site"
    has_loss = db.exists(
        "sightings AS lack JOIN pages ON request = lack.page WHERE held_for = ? AND state = 'absent'"
        f" AND role = 'listing' AND NOT EXISTS (SELECT 1 FROM sightings WHERE {same} AND state <> 'absent')"
        f" AND EXISTS (SELECT 1 FROM catalogue WHERE {same} AND state = 'listed')",
        site,
    )
    if not has_loss:
        return []
    rows = db.rows(
        "SELECT url, failures FROM pages JOIN sites ON name = site AND pages.round = sites.round"
        " WHERE site = ? AND is_open = 1 AND role = 'listing'"
        " AND (content <> 'missing' OR EXISTS (SELECT 1 FROM sightings WHERE page = request)) LIMIT ?",
        *(site, MOST_LISTINGS_READ_AGAIN + 1),
    )
    is_worthwhile = len(rows) <= MOST_LISTINGS_READ_AGAIN and not any(failures for _, failures in rows)
    return [url for url, _ in rows] if is_worthwhile else []


def urls_in_doubt(db: Database, site: str) -> set[str]:
    """The pages that the linkdb wants read again: their last visit failed, or what it saw is still held."""
    failed = (
        "SELECT url FROM pages WHERE site = ? AND (failures > 0 OR problems IS NOT NULL)"
        f" AND (role IS NOT NULL OR COALESCE(error, '') NOT IN {REFUSALS})"
    )
    held = "SELECT url FROM sightings JOIN pages ON request = page WHERE held_for = ?"
    return set(db.column(f"{failed} UNION {held}", site, site))


def product_pages_among(db: Database, urls: Iterable[str]) -> set[str]:
    """Those from which the catalogue takes a product."""
    is_home = (
        "SELECT 1 FROM sightings JOIN catalogue USING (site, key) WHERE page = request AND home = request"
    )
    select = f"SELECT request FROM pages WHERE request IN ? AND role = 'product' AND EXISTS ({is_home})"
    return {url for chunk in chunks(urls) for url in db.column(select, chunk)}
