"""Who links to a product or to a further page of a listing, and what that link shows of it.

The links of a product's own page are not kept, nor most of a menu's. A link that has left its page is marked
as lost and stays, as only a page that was listed can be said to have left the listings.
"""

from collections.abc import Collection
from dataclasses import dataclass

from beetools.core import json_text
from beetools.core.records import COUNTED, Record
from beetools.crawl.tasks import IS_LIVE, request_of, tasks_of
from beetools.db.database import Database, chunks
from beetools.db.table import Table

# A link's kinds. The first three may carry an entry.
TILE, SITEMAP, PLATFORM, PAGER, PLAIN = "tile", "sitemap", "platform", "pager", "plain"
PAGERS = (PAGER, COUNTED)


@dataclass(slots=True)
class LinkRow:
    """One page's link to another.

    A link with an entry belongs to a whole listing, and may change its page.
    """

    target: str  # this and `source` are requests
    slot: str  # tells apart the links to one target
    site: str  # of the source's task
    source: str
    kind: str
    listing: str = ""  # the chain of pages, or the sitemap, that the source is part of
    entry: str | None = None  # empty once it is known to be older than a change of the product
    tile: str | None = None  # the values that a tile shows, as JSON
    lost_pass: int = 0  # in which its page was found not to have it
    seen_pass: int = 0  # this and the rest are kept up for links with an entry only
    changed_pass: int | None = None  # None while there is no earlier entry to compare with
    offer_pass: int = 0  # the latest in which the product's page had changed, until that is audited
    stale: int = 1  # the product's page has not been read since the entry changed


LINKS = Table("page_links", LinkRow, key=["target", "slot"], fixed=["site"])


def link_rows(page: Record, links: list[Record], site: str, listing: str = "") -> list[LinkRow]:
    """Makes a row of each of a page's links. Entries are left out unless the page's `listing` is given."""
    source, rows = request_of(page), []
    own_slot = json_text.digest(source)
    for link in links:
        row = LinkRow(request_of(link), own_slot, site, source, _kind_of(link, page), listing)
        if listing and (entry := link.get("entry") or link.get("lastmod")):
            row.entry, row.slot = str(entry), f"{listing} {link.get('part', '')}"
            row.tile = json_text.to_text(link["tile"]) if isinstance(link.get("tile"), dict) else None
        rows.append(row)
    return [row for row in rows if row.target != source]


def _kind_of(link: Record, page: Record) -> str:
    if link.get("pager"):
        return COUNTED if link["pager"] == COUNTED else PAGER
    if link.get("entry"):
        return PLATFORM if page.get("platform_list") else TILE
    is_sitemap = page.get("sitemap_of") or page.get("optional") or "sitemap" in page["url"].lower()
    return SITEMAP if is_sitemap or link.get("lastmod") else PLAIN


def store_links(
    db: Database, source: str, rows: list[LinkRow], pass_number: int, others: Collection[str] = ()
) -> list[str]:
    """Replaces a page's links, and gives the targets whose entry is new or has changed.

    `others` are the targets of its further links, which are not added, but do not count as lost.
    """
    known = {(row.target, row.slot): row for row in LINKS.select(db, "WHERE source = ?", source)}
    moved_in = (row for row in rows if row.entry is not None and (row.target, row.slot) not in known)
    for chunk in chunks(moved_in):
        found = LINKS.select(db, "WHERE target IN ?", [row.target for row in chunk])
        known |= {(row.target, row.slot): row for row in found if row.listing == chunk[0].listing}
    changed, news = [], []
    for name, row in {(row.target, row.slot): row for row in rows}.items():
        old = known.pop(name, None)
        if row.entry is not None and _follow_entry(row, old, pass_number):
            news.append(row.target)
        changed += [row] * (row != old)
    for row in (row for row in known.values() if row.source == source):
        is_there = row.entry is None and row.target in others
        if is_there == bool(row.lost_pass):
            row.lost_pass = 0 if is_there else pass_number
            changed.append(row)
    LINKS.put(db, changed)
    return news


def _follow_entry(row: LinkRow, old: LinkRow | None, pass_number: int) -> bool:
    """Carries an entry's past over to its new row, and tells whether the entry differs."""
    row.seen_pass = pass_number
    if old is None or 0 < old.lost_pass < pass_number:
        return True
    row.offer_pass = old.offer_pass
    before = "" if old.seen_pass < old.offer_pass < pass_number else old.entry
    if before != row.entry:
        row.changed_pass = pass_number if before else None
        return True
    is_first_repeat = old.changed_pass is None and old.seen_pass < pass_number
    row.changed_pass, row.stale = 0 if is_first_repeat else old.changed_pass, old.stale
    return False


def lose_links(db: Database, sources: Collection[str], pass_number: int) -> None:
    """Marks all links of these pages as lost."""
    for chunk in chunks(sources):
        db.execute(
            "UPDATE page_links SET lost_pass = ? WHERE source IN ? AND lost_pass = 0", pass_number, chunk
        )


def move_links(db: Database, alias: str, target: str) -> None:
    """Points the links to an alias at the URL that is visited in its place."""
    rows = LINKS.select(db, "WHERE target = ?", alias)
    for row in rows:
        row.target = target
    if rows:
        LINKS.insert(db, rows)
        db.execute("DELETE FROM page_links WHERE target = ?", alias)


def tidy_links(db: Database, site: str, pass_number: int) -> None:
    """Loses the links of the pages that the crawl has left, and deletes the lost ones that say nothing."""
    for chunk in chunks(db.column("SELECT DISTINCT source FROM page_links WHERE site = ?", site)):
        tasks = tasks_of(db, chunk).values()
        kept = {task.request for task in tasks if task.is_live or task.pass_number >= pass_number}
        lose_links(db, set(chunk) - kept, pass_number)
    is_superseded = (
        "SELECT 1 FROM page_links AS other WHERE other.target = page_links.target"
        " AND (other.lost_pass = 0 OR other.lost_pass > page_links.lost_pass)"
    )
    db.execute(
        f"DELETE FROM page_links WHERE site = ? AND lost_pass > 0 AND (EXISTS ({is_superseded})"
        f" OR NOT EXISTS (SELECT 1 FROM tasks WHERE url = target AND {IS_LIVE}))",
        site,
    )


def targets_of(db: Database, source: str) -> set[str]:
    return set(db.column("SELECT target FROM page_links WHERE source = ? AND lost_pass = 0", source))


def lost_passes(db: Database, targets: Collection[str]) -> dict[str, int]:
    """The pass in which each target lost its last link: 0 while it has one.

    One that never had any is left out.
    """
    last = "CASE WHEN MIN(lost_pass) = 0 THEN 0 ELSE MAX(lost_pass) END"
    select = f"SELECT target, {last} FROM page_links WHERE target IN ? GROUP BY target"
    return {target: number for chunk in chunks(targets) for target, number in db.rows(select, chunk)}


def pagers_to(db: Database, targets: Collection[str]) -> list[LinkRow]:
    """The links that turn a listing's page to one of these targets."""
    clauses = f"WHERE target IN ? AND kind IN {PAGERS} AND lost_pass = 0"
    return [row for chunk in chunks(targets) for row in LINKS.select(db, clauses, chunk)]
