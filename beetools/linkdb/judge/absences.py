"""Decides, once a round is finished, what it means that a page lacks its products."""

from collections.abc import Collection
from functools import lru_cache

from beetools.db.database import Database, chunks
from beetools.db.queue_facts import unlinked_among
from beetools.linkdb.judge import listings
from beetools.linkdb.judge.coverage import Coverage, coverage_of
from beetools.linkdb.judge.evidence import abandoned_among
from beetools.linkdb.rows import (
    ABSENT,
    DOUBTFUL,
    FOUND_UNLISTED,
    LINKS,
    LISTING,
    MISSING,
    NEVER_LISTED,
    PAGES,
    PASSING_FAILURES,
    PRODUCT,
    READ,
    SEEN,
    UNANNOUNCED,
    UNCLEAR,
    UNSEEN,
    WAS_LISTED,
    PageRow,
    Site,
    mined_in,
)
from beetools.shop.urls.spelling import normalise

_UNCLEAR = f"WHERE site = ? AND round = ? AND content = '{UNCLEAR}' AND error IS NULL"


def clear_up_pages(db: Database, site: Site) -> Coverage:
    """Settles the unclear pages that the rest of the round explains. The others count as block pages."""
    listings.note_listed(db, site)
    _declare_missing(db, _moved_pages(db, site), site)
    _trust_link_pages(db, site)
    unlisted = _unlisted_pages(db, site)
    coverage = coverage_of(db, site, unlisted)
    # Where other pages were blocked, so may be a listing that names this one: that takes a second pass.
    gone = [
        request
        for request, listed in unlisted.items()
        if listed == FOUND_UNLISTED or not coverage.has_failures
    ]
    if not coverage.has_gaps:
        _set_listed(db, unlisted, FOUND_UNLISTED)
        _declare_missing(db, gone, site)
    _trust_last_visits(db, site)
    is_settled = not unlisted or (len(gone) == len(unlisted) and not coverage.has_gaps)
    return coverage if is_settled else coverage_of(db, site)


def _moved_pages(db: Database, site: Site) -> list[str]:
    """Those that redirect to a page of the crawl, and listings whose products are all on other pages."""
    sound = f"content = '{READ}' AND error IS NULL"
    homes = set(db.column(f"SELECT final_url FROM pages WHERE site = ? AND hop = 0 AND {sound}", site.name))

    @lru_cache(maxsize=1000)
    def is_in_the_crawl(url: str) -> bool:
        as_linked = [url, normalise(url) or ""]
        return url in homes or db.exists(
            f"pages WHERE request IN ? AND final_url IS NULL AND {sound}", as_linked
        )

    return [
        page.request
        for page in PAGES.stream(db, _UNCLEAR, site.name, site.round)
        if (page.final_url and is_in_the_crawl(page.final_url)) or _has_moved_out(db, page)
    ]


def drop_landings(db: Database, site: Site) -> None:
    """A deleted product's page may redirect to a listing, of which its miner then makes a product."""
    is_newcomer = (
        "SELECT 1 FROM sightings JOIN catalogue USING (site, key) WHERE page = here.request"
        f" AND sightings.state = '{SEEN}' AND catalogue.state = '{UNANNOUNCED}'"
    )
    is_listing = f"SELECT 1 FROM pages WHERE request = here.final_url AND role IN ('{LINKS}', '{LISTING}')"
    landings = db.column(
        f"SELECT request FROM pages AS here WHERE site = ? AND round = ? AND role = '{PRODUCT}'"
        " AND final_url IS NOT NULL AND baseline IS NOT NULL"
        f" AND EXISTS ({is_listing}) AND EXISTS ({is_newcomer})",
        *(site.name, site.round),
    )
    _declare_missing(db, landings, site)


def _trust_link_pages(db: Database, site: Site) -> None:
    """A page that lost links is believed if it named no product, or stays so while its products are well."""
    for chunk in chunks(PAGES.select(db, f"{_UNCLEAR} AND role = '{LINKS}'", site.name, site.round)):
        pages = [page for page in chunk if page.hop != 0 or page.title_round == site.round]
        recent = [page for page in pages if page.failures < PASSING_FAILURES]
        lasting = [page for page in pages if page.failures >= PASSING_FAILURES]
        suspect = listings.naming_products(db, site, recent)
        suspect |= listings.naming_products(db, site, lasting, f"content = '{UNCLEAR}'")
        suspect |= {page.request for page in recent if page.names is None}  # format 1 kept none
        changes = f"content = '{READ}', read_round = round, failures = 0, links = 0, names = NULL"
        trusted = [page.request for page in pages if page.request not in suspect]
        db.execute(f"UPDATE pages SET {changes} WHERE request IN ?", trusted)


def _unlisted_pages(db: Database, site: Site) -> dict[str, int]:
    """The unclear pages that no listing names any more, each with its `listed`. A seed is always named."""
    rows = db.rows(
        f"SELECT request, url, final_url, listed FROM pages {_UNCLEAR} AND hop > 0", site.name, site.round
    )
    named = listings.named_among(db, site, [row[:3] for row in rows])
    _set_listed(db, [row[0] for row in rows if row[0] in named and row[3] != NEVER_LISTED], WAS_LISTED)
    unnamed = [row for row in rows if row[0] not in named]
    # The frontier also knows a page by the other spellings of its URL, but only from pages that it has read.
    never_listed = [url for _, url, _, listed in unnamed if listed == NEVER_LISTED]
    unread = f"pages WHERE site = ? AND content = '{READ}' AND (round < ? OR status = 304)"
    is_all_read = never_listed and not db.exists(unread, site.name, site.round)
    unlinked = unlinked_among(db, never_listed) if is_all_read else set()
    return {
        request: listed for request, url, _, listed in unnamed if listed != NEVER_LISTED or url in unlinked
    }


def _set_listed(db: Database, requests: Collection[str], listed: int) -> None:
    for chunk in chunks(requests):
        db.execute("UPDATE pages SET listed = ? WHERE request IN ?", listed, chunk)


def _has_moved_out(db: Database, page: PageRow) -> bool:
    """Is it a listing whose products are all on other pages now?"""
    if not any(entry.get("listing") and not entry["rows"] for entry in mined_in(page.mined).values()):
        return False
    elsewhere = (
        "SELECT 1 FROM sightings AS other JOIN pages ON request = other.page WHERE other.key = here.key"
        f" AND other.site = here.site AND other.state = '{SEEN}'"
        " AND other.held_for IS NOT NULL AND read_round = ?"
    )
    here = "sightings AS here WHERE page = ?"
    is_any_left = db.exists(f"{here} AND NOT EXISTS ({elsewhere})", page.request, page.round)
    return db.exists(here, page.request) and not is_any_left


def _declare_missing(db: Database, requests: list[str], site: Site) -> None:
    for chunk in chunks(requests):
        forgotten = "digest = NULL, validator = NULL, names = NULL, incomplete = NULL, needs_browser = NULL"
        changes = f"content = '{MISSING}', read_round = ?, failures = 0, {forgotten}"
        db.execute(f"UPDATE pages SET {changes} WHERE request IN ?", site.round, chunk)
        changes = f"state = '{ABSENT}', held_for = ?, lost_look = ?, upgrade = NULL"
        present = f"page IN ? AND state <> '{ABSENT}'"
        db.execute(f"UPDATE sightings SET {changes} WHERE {present}", site.name, 2 * site.round, chunk)


def _trust_last_visits(db: Database, site: Site) -> None:
    """A 404 from an untrusted pass waits for another visit, unless none will come."""
    held = f"SELECT page FROM sightings WHERE held_for = ? AND state = '{ABSENT}'"
    pages = PAGES.select(
        db, f"WHERE request IN ({held}) AND read_round <= ?", site.name, site.distrusted_round
    )
    for chunk in chunks(pages):
        db.execute(
            "UPDATE pages SET read_round = ? WHERE request IN ?", site.round, [*abandoned_among(db, chunk)]
        )


def close_listings(db: Database, site: Site, has_gaps: bool) -> dict[str, int]:
    """Gives each miner all of whose listings this round has read, with the earliest look at any of them.

    It also empties those miners' pages that the crawl has left behind.
    """
    looks: dict[str, int] = {}
    left_behind = []
    clauses = f"WHERE site = ? AND (role = '{LISTING}' OR mined LIKE '%\"listing\":true%')"
    for chunk in chunks(PAGES.stream(db, clauses, site.name) if not has_gaps else ()):
        abandoned = abandoned_among(db, [page for page in chunk if page.round < site.round])
        for page in chunk:
            if page.request not in abandoned:
                look = _look_at(page, site)
                looks |= {miner: min(look, looks.get(miner, look)) for miner in _listed_by(page)}
            elif page.content != MISSING and (page.once or not page.failures):
                left_behind.append((page.request, _listed_by(page)))
    looks = {miner: look for miner, look in looks.items() if look >= 2 * site.round}
    _declare_missing(db, [request for request, miners in left_behind if miners <= looks.keys()], site)
    return looks


def _look_at(page: PageRow, site: Site) -> int:
    """An empty listing under a new title may be a block page, and counts as unread."""
    is_empty = not any(entry["rows"] or entry.get("empty") for entry in mined_in(page.mined).values())
    if is_empty and page.title_round == site.round and not page.error:
        return 0
    return 2 * site.round + 1 if page.content == MISSING else 0 if page.failures else page.look


def _listed_by(page: PageRow) -> set[str]:
    counts = mined_in(page.baseline) | mined_in(page.mined)
    return {miner for miner, entry in counts.items() if entry.get("listing")}


def take_at_face_value(db: Database, site: Site, least_failures: int) -> None:
    """For --accept: unclear pages are what they seem to be."""
    unclear = f"site = ? AND content = '{UNCLEAR}' AND error IS NULL AND failures >= ?"
    for old, new in ((DOUBTFUL, SEEN), (UNSEEN, ABSENT)):
        db.execute(
            f"UPDATE sightings SET state = '{new}', held_for = ?, lost_look = 0 WHERE state = '{old}'"
            f" AND page IN (SELECT request FROM pages WHERE {unclear})",
            *(site.name, site.name, least_failures),
        )
    changes = f"content = '{READ}', read_round = round, look = 2 * round, failures = 0"
    changes += ", links = links * 0, names = NULL"
    db.execute(f"UPDATE pages SET {changes} WHERE {unclear}", site.name, least_failures)


def forget_spent_pages(db: Database, site: Site) -> None:
    """Each pass has new cursors, whose pages would pile up."""
    db.execute(
        "DELETE FROM pages WHERE site = ? AND round < ? AND once = 1"
        " AND NOT EXISTS (SELECT 1 FROM sightings WHERE page = request)",
        *(site.name, site.round),
    )
