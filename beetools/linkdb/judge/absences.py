"""Decides, once a pass is finished, what it means that a page lacks its products."""

from functools import lru_cache

from beetools.crawl.links import lose_links, lost_passes
from beetools.crawl.pages import LINKS_ONLY, LISTING, MISSING, PAGES, PRODUCT, READ, UNCLEAR, PageRow, look_in
from beetools.crawl.tasks import tasks_of
from beetools.db.database import Database, chunks
from beetools.linkdb.judge.coverage import Coverage, coverage_of, naming_products
from beetools.linkdb.rows import ABSENT, PASSING_FAILURES, SEEN, SUSPECT, UNANNOUNCED, UNSEEN, Site, mined_in
from beetools.shop.urls.spelling import normalise

_UNCLEAR = f"WHERE site = ? AND pass_number = ? AND content = '{UNCLEAR}' AND error IS NULL"


def clear_up_pages(db: Database, site: Site) -> Coverage:
    """Settles the unclear pages that the rest of the pass explains. The others count as block pages."""
    _declare_missing(db, _moved_pages(db, site), site)
    _trust_link_pages(db, site)
    unlisted = _unlisted_pages(db, site)
    coverage = coverage_of(db, site, unlisted)
    # Where other pages were blocked, so may be a listing that names this one: that takes a second pass.
    gone = [request for request, is_lasting in unlisted.items() if is_lasting or not coverage.has_failures]
    if not coverage.has_gaps:
        _declare_missing(db, gone, site)
    _trust_last_visits(db, site)
    is_settled = not unlisted or (len(gone) == len(unlisted) and not coverage.has_gaps)
    return coverage if is_settled else coverage_of(db, site)


def _moved_pages(db: Database, site: Site) -> list[str]:
    """The unclear pages that redirect to a page of the crawl, or whose products are all on other listings."""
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
        for page in PAGES.stream(db, _UNCLEAR, site.name, site.pass_number)
        if (page.final_url and is_in_the_crawl(page.final_url)) or _has_moved_out(db, page)
    ]


def drop_landings(db: Database, site: Site) -> None:
    """Drops what a miner made of the listing to which a deleted product's page redirects."""
    is_newcomer = (
        "SELECT 1 FROM sightings JOIN catalogue USING (site, key) WHERE page = here.request"
        f" AND sightings.state = '{SEEN}' AND catalogue.state = '{UNANNOUNCED}'"
    )
    is_listing = (
        f"SELECT 1 FROM pages WHERE request = here.final_url AND role IN ('{LINKS_ONLY}', '{LISTING}')"
    )
    landings = db.column(
        f"SELECT request FROM pages AS here WHERE site = ? AND pass_number = ? AND role = '{PRODUCT}'"
        " AND final_url IS NOT NULL AND baseline IS NOT NULL"
        f" AND EXISTS ({is_listing}) AND EXISTS ({is_newcomer})",
        *(site.name, site.pass_number),
    )
    _declare_missing(db, landings, site)


def _trust_link_pages(db: Database, site: Site) -> None:
    """Believes a page that lost links if it named no product, or stays so while its products are well."""
    for chunk in chunks(
        PAGES.select(db, f"{_UNCLEAR} AND role = '{LINKS_ONLY}'", site.name, site.pass_number)
    ):
        pages = [page for page in chunk if page.hop != 0 or page.title_pass == site.pass_number]
        recent = [page for page in pages if page.failures < PASSING_FAILURES]
        lasting = [page for page in pages if page.failures >= PASSING_FAILURES]
        suspect = naming_products(db, recent)
        suspect |= naming_products(db, lasting, f"content = '{UNCLEAR}'")
        suspect |= {page.request for page in recent if page.version is None}  # format 1 kept no links
        changes = f"content = '{READ}', read_pass = pass_number, failures = 0, links = 0"
        trusted = [page.request for page in pages if page.request not in suspect]
        db.execute(f"UPDATE pages SET {changes} WHERE request IN ?", trusted)
        lose_links(db, trusted, site.pass_number)


def _unlisted_pages(db: Database, site: Site) -> dict[str, bool]:
    """The unclear pages that no listing names any more, each with whether the last pass found so too."""
    # A seed is always named.
    pages = PAGES.select(db, f"{_UNCLEAR} AND hop > 0", site.name, site.pass_number)
    if not pages:
        return {}
    lost = lost_passes(db, [name for page in pages for name in (page.request, page.final_url) if name])
    tasks = (
        task for chunk in chunks(pages) for task in tasks_of(db, [page.request for page in chunk]).values()
    )
    is_linked = {task.request: task.linked_pass >= site.pass_number for task in tasks}
    unread = f"pages WHERE site = ? AND content = '{READ}' AND (pass_number < ? OR status = 304)"
    is_all_read = not db.exists(unread, site.name, site.pass_number)
    unlisted = {}
    for page in pages:
        losses = [lost[name] for name in (page.request, page.final_url) if name in lost]
        if losses:  # not every link to a page without a product of its own has a row
            is_unlisted = all(losses) and (page.role == PRODUCT or not is_linked.get(page.request))
        else:  # only products' pages have linked to it, and a 304 of theirs would hide that they still do
            is_unlisted = is_all_read and is_linked.get(page.request) is False
        if is_unlisted:
            unlisted[page.request] = page.failures > 1 and max(losses, default=0) < site.pass_number
    return unlisted


def _has_moved_out(db: Database, page: PageRow) -> bool:
    """Is it a listing whose products are all on other pages now?"""
    if not any(entry.get("listing") and not entry["rows"] for entry in mined_in(page.mined).values()):
        return False
    elsewhere = (
        "SELECT 1 FROM sightings AS other JOIN pages ON request = other.page WHERE other.key = here.key"
        f" AND other.site = here.site AND other.state = '{SEEN}'"
        " AND other.unjudged IS NOT NULL AND read_pass = ?"
    )
    here = "sightings AS here WHERE page = ?"
    is_any_left = db.exists(f"{here} AND NOT EXISTS ({elsewhere})", page.request, page.pass_number)
    return db.exists(here, page.request) and not is_any_left


def _declare_missing(db: Database, requests: list[str], site: Site) -> None:
    for chunk in chunks(requests):
        forgotten = "digest = NULL, validator = NULL, incomplete = NULL, needs_browser = NULL"
        changes = f"content = '{MISSING}', read_pass = ?, failures = 0, {forgotten}"
        db.execute(f"UPDATE pages SET {changes} WHERE request IN ?", site.pass_number, chunk)
        changes = f"state = '{ABSENT}', unjudged = ?, lost_look = ?"
        present = f"page IN ? AND state <> '{ABSENT}'"
        db.execute(
            f"UPDATE sightings SET {changes} WHERE {present}", site.name, look_in(site.pass_number), chunk
        )
        lose_links(db, chunk, site.pass_number)


def _trust_last_visits(db: Database, site: Site) -> None:
    """Believes a retired page's 404 from an untrusted pass, as no other visit will come."""
    held = f"SELECT page FROM sightings WHERE unjudged = ? AND state = '{ABSENT}'"
    pages = PAGES.select(db, f"WHERE request IN ({held}) AND read_pass <= ?", site.name, site.distrusted_pass)
    for chunk in chunks(pages):
        retired = [page.request for page in chunk if page.is_retired]
        db.execute("UPDATE pages SET read_pass = ? WHERE request IN ?", site.pass_number, retired)


def close_listings(db: Database, site: Site, has_gaps: bool) -> dict[str, int]:
    """Gives each miner all of whose listings this pass has read, with the earliest look at any of them.

    It also empties those miners' pages that the crawl has left behind.
    """
    looks: dict[str, int] = {}
    left_behind = []
    clauses = f"WHERE site = ? AND (role = '{LISTING}' OR mined LIKE '%\"listing\":true%')"
    for page in PAGES.stream(db, clauses, site.name) if not has_gaps else ():
        if not (page.is_retired and page.pass_number < site.pass_number):
            look = _look_at(page, site)
            looks |= {miner: min(look, looks.get(miner, look)) for miner in _listed_by(page)}
        elif page.content != MISSING and (page.once or not page.failures):
            left_behind.append((page.request, _listed_by(page)))
    looks = {miner: look for miner, look in looks.items() if look >= look_in(site.pass_number)}
    _declare_missing(db, [request for request, miners in left_behind if miners <= looks.keys()], site)
    return looks


def _look_at(page: PageRow, site: Site) -> int:
    """The latest look at a listing.

    An empty one under a new title may be a block page, and counts as unread.
    """
    is_empty = not any(entry["rows"] or entry.get("empty") for entry in mined_in(page.mined).values())
    if is_empty and page.title_pass == site.pass_number and not page.error:
        return 0
    return (
        look_in(site.pass_number, is_second=True)
        if page.content == MISSING
        else 0
        if page.failures
        else page.look
    )


def _listed_by(page: PageRow) -> set[str]:
    counts = mined_in(page.baseline) | mined_in(page.mined)
    return {miner for miner, entry in counts.items() if entry.get("listing")}


def take_at_face_value(db: Database, site: Site, least_failures: int) -> None:
    """Takes unclear pages for what they seem to be, for --accept."""
    unclear = f"site = ? AND content = '{UNCLEAR}' AND error IS NULL AND failures >= ?"
    for old, new in ((SUSPECT, SEEN), (UNSEEN, ABSENT)):
        db.execute(
            f"UPDATE sightings SET state = '{new}', unjudged = ?, lost_look = 0 WHERE state = '{old}'"
            f" AND page IN (SELECT request FROM pages WHERE {unclear})",
            *(site.name, site.name, least_failures),
        )
    changes = f"content = '{READ}', read_pass = pass_number, look = 2 * pass_number, failures = 0"
    changes += ", links = links * 0"
    lose_links(
        db,
        db.column(f"SELECT request FROM pages WHERE {unclear}", site.name, least_failures),
        site.pass_number,
    )
    db.execute(f"UPDATE pages SET {changes} WHERE {unclear}", site.name, least_failures)


def forget_spent_pages(db: Database, site: Site) -> None:
    """Deletes the pages of earlier passes' cursors, which would pile up."""
    db.execute(
        "DELETE FROM pages WHERE site = ? AND pass_number < ? AND once = 1"
        " AND NOT EXISTS (SELECT 1 FROM sightings WHERE page = request)",
        *(site.name, site.pass_number),
    )
