"""A page row is the latest outcome of a request. Only the linkdb writes pages.

It is apart from the task's row, as either command works without the other, and a crash may come between them.
"""

from dataclasses import dataclass

from beetools.core.records import REFUSALS
from beetools.crawl.tasks import IS_LIVE
from beetools.db.database import Database
from beetools.db.table import Table

# A page's content, as of the latest visit that told anything. An unclear page may be a block page.
READ, UNCLEAR, MISSING = "read", "unclear", "missing"
# A page's roles: it has a product of its own, rows of products, a `merge` miner's part, or only links.
PRODUCT, LISTING, PART, LINKS_ONLY = "product", "listing", "part", "links"
# Past this, a second look would cost more requests than the news is worth; the next pass gives it.
MOST_LISTINGS_READ_AGAIN = 100


@dataclass(slots=True)
class PageRow:
    """One request. A visit that fails leaves the columns from `content` on as they were."""

    request: str  # the URL, and for a POST a digest
    url: str
    site: str
    hop: int | None = None
    referer: str | None = None
    queued: int = 0  # it came from the frontier
    once: int = 0
    optional: int = 0  # it was only guessed at, or tried as a sample
    pass_number: int = 0
    fetched_at: float = 0.0
    status: int | None = None
    bytes: int = 0
    final_url: str | None = None
    error: str | None = None
    message: str | None = None
    problems: str | None = None
    failures: int = 0  # passes in a row in which it failed or was unclear
    links: int | None = None  # how many it had when it was last clear; None without seekers
    content: str | None = None
    tiles: int = 0  # in its main list
    total: int = 0  # the products that it says its whole listing has
    read_pass: int = 0  # the latest in which it was clear or missing
    look: int = 0  # that reading, as `look_in` numbers it
    role: str | None = None
    title: int | None = None  # a checksum, unless it has a product of its own
    title_pass: int = 0  # in which that last changed
    incomplete: str | None = None  # this and the next two as the page record had them
    needs_browser: str | None = None
    fingerprint: str | None = None
    version: str | None = None  # of the beetools that read it
    validator: str | None = None
    digest: str | None = None
    rules: str | None = None
    mined: str | None = None
    baseline_rules: str | None = None  # this and the next as of the last trusted pass
    baseline: str | None = None
    is_retired: bool = False  # its task will not be visited again


_ITS_TASK = "tasks WHERE tasks.url = pages.url AND payload = substr(request, length(pages.url) + 2)"
# A page that did not come from the frontier may come again at any time.
_IS_RETIRED = f"queued = 1 AND NOT EXISTS (SELECT 1 FROM {_ITS_TASK} AND {IS_LIVE})"
PAGES = Table("pages", PageRow, key=["request"], fixed=["url"], derived={"is_retired": _IS_RETIRED})


def look_in(pass_number: int, is_second: bool = False) -> int:
    """Numbers the readings of a page in their order, as a pass may read a listing twice."""
    return 2 * pass_number + is_second


def listings_to_read_again(db: Database, site: str) -> list[str]:
    """The URLs of the site's listings, if all were read in its open pass and a product is on none."""
    same = "key = lack.key AND site = lack.site"
    has_loss = db.exists(
        "sightings AS lack JOIN pages ON request = lack.page WHERE unjudged = ? AND state = 'absent'"
        f" AND role = 'listing' AND NOT EXISTS (SELECT 1 FROM sightings WHERE {same} AND state <> 'absent')"
        f" AND EXISTS (SELECT 1 FROM catalogue WHERE {same} AND state = 'listed')",
        site,
    )
    if not has_loss:
        return []
    rows = db.rows(
        "SELECT url, failures FROM pages JOIN pass_sites USING (site)"
        " WHERE site = ? AND is_open = 1 AND pass_number = number AND role = 'listing'"
        " AND (content <> 'missing' OR EXISTS (SELECT 1 FROM sightings WHERE page = request)) LIMIT ?",
        *(site, MOST_LISTINGS_READ_AGAIN + 1),
    )
    is_worthwhile = len(rows) <= MOST_LISTINGS_READ_AGAIN and not any(failures for _, failures in rows)
    return [url for url, _ in rows] if is_worthwhile else []


def urls_to_read_again(db: Database, site: str) -> set[str]:
    """The pages that the linkdb wants read again: their last visit failed, or is not yet judged."""
    failed = (
        "SELECT url FROM pages WHERE site = ? AND (failures > 0 OR problems IS NOT NULL)"
        f" AND (role IS NOT NULL OR COALESCE(error, '') NOT IN {REFUSALS})"
    )
    held = "SELECT url FROM sightings JOIN pages ON request = page WHERE unjudged = ?"
    return set(db.column(f"{failed} UNION {held}", site, site))
