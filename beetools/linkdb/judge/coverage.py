"""Works out whether a pass saw all of a site, and if not, why not."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from beetools.core import json_text
from beetools.core.records import REFUSALS
from beetools.crawl.links import PAGER, PAGERS, SITEMAP, TILE, pagers_to
from beetools.crawl.pages import LINKS_ONLY, LISTING, MISSING, PAGES, PART, PRODUCT, READ, PageRow
from beetools.crawl.passes import SITE_PASSES, left_out
from beetools.crawl.tasks import tasks_of
from beetools.db.database import Database, chunks
from beetools.linkdb.rows import ABSENT, GONE, GUESSED_PATHS, PASSING_FAILURES, SEEN, Site
from beetools.shop.urls.pagers import listing_of, moved_number

_MOST_REASONS = 5
_MISCOUNT = 1.1  # a listing may count products that it does not show
_OF_THE_LISTINGS = " of the listings could not be read"


@dataclass
class Coverage:
    """How much of a site a pass saw. The site is complete if there are no `reasons`."""

    reasons: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unchecked: int = 0  # known products
    has_gaps: bool = False  # a product may be on a page that was not seen, so nothing goes by absence
    has_failures: bool = False


class _TroubleCounts:
    """Counts the pages that have each kind of trouble, and keeps the first as an example."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self._examples: dict[str, str] = {}

    def add(self, trouble: str, url: str, cause: str | None = None) -> None:
        if trouble in self.counts or len(self.counts) < _MOST_REASONS:
            self.counts[trouble] += 1
            self._examples.setdefault(trouble, f"{url}: {cause}" if cause else url)

    def sentences(self) -> list[str]:
        return [
            f"{count} {'page' if count == 1 else 'pages'}{trouble}, as {self._examples[trouble]}"
            for trouble, count in self.counts.items()
        ]


def coverage_of(db: Database, site: Site, ignored: Collection[str] = ()) -> Coverage:
    """Finds the gaps in a site's pass. `ignored` are the requests of pages that may turn out to be gone."""
    gaps, notes, example = _TroubleCounts(), _TroubleCounts(), None
    unchecked: set[str] = set()
    has_failures = False
    for pages in _troubled_pages(db, site, ignored):
        failing = [page for page in pages if page.failures or _has_problem(page, "mine")]
        has_failures |= any(
            page.failures and page.pass_number == site.pass_number and page.role for page in failing
        )
        keys = _unchecked_on(db, [page.request for page in failing if page.role in (PRODUCT, LISTING)], site)
        unchecked.update(keys)
        example = example or next((page for page in failing if page.request in keys.values()), None)
        _note_gaps(db, site, pages, gaps, notes)
    for url, message in _holes_in_chains(db, site):
        gaps.add(_OF_THE_LISTINGS, url, message)
    for url, message in _short_listings(db, site):
        gaps.add(" with more products than could be reached", url, message)
    (site_pass,) = SITE_PASSES.select(db, "WHERE site = ? AND number = ?", site.name, site.pass_number)
    for chunk in chunks(left_out(db, site_pass)):
        unchecked.update(_unchecked_on(db, [url for url, _ in chunk], site))
        for url, reason in chunk:
            gaps.add(f" left out ({reason})", url)
    reasons = gaps.sentences()
    if unchecked:
        known = db.value(f"SELECT COUNT(*) FROM catalogue WHERE site = ? AND state <> '{GONE}'", site.name)
        cause = f", as on {example.url}: {_cause(example)}" if example else ""
        reasons.insert(
            0, f"{len(unchecked)} of {max(known, len(unchecked))} products could not be checked{cause}"
        )
    return Coverage(reasons, notes.sentences(), len(unchecked), bool(gaps.counts), has_failures)


def _troubled_pages(db: Database, site: Site, ignored: Collection[str]) -> Iterator[list[PageRow]]:
    """The pages that failed or were read in part.

    A retired one counts only while its product is unchecked.
    """
    troubled = (
        "WHERE site = ? AND (failures > 0 OR problems IS NOT NULL OR incomplete IS NOT NULL"
        f" OR needs_browser IS NOT NULL) AND COALESCE(role, '') <> '{PART}' ORDER BY request"
    )
    for chunk in chunks(
        page for page in PAGES.stream(db, troubled, site.name) if page.request not in ignored
    ):
        older = [page for page in chunk if page.pass_number < site.pass_number and page.role != PRODUCT]
        abandoned = {page.request for page in older if page.is_retired or not (page.queued or page.role)}
        yield [page for page in chunk if page.request not in abandoned]


def _unchecked_on(db: Database, requests: list[str], site: Site) -> dict[str, str]:
    """The known products of these pages that no other page has shown since, each with its page."""
    same = "key = here.key AND site = here.site"
    is_sound = "SELECT 1 FROM pages WHERE request = page AND failures = 0 AND read_pass >= ?"
    return db.pairs(
        f"SELECT key, page FROM sightings AS here WHERE page IN ? AND state <> '{ABSENT}'"
        f" AND EXISTS (SELECT 1 FROM catalogue WHERE {same} AND state <> '{GONE}')"
        f" AND NOT EXISTS (SELECT 1 FROM sightings WHERE {same} AND state = '{SEEN}'"
        f" AND EXISTS ({is_sound} AND role <> '{PART}'))",
        *(requests, site.pass_number),
    )


def _note_gaps(
    db: Database, site: Site, pages: list[PageRow], gaps: _TroubleCounts, notes: _TroubleCounts
) -> None:
    lasting = [page for page in pages if page.role == LINKS_ONLY and page.failures >= PASSING_FAILURES]
    leading = naming_products(db, lasting)
    wants_browser = any(page.needs_browser for page in pages) and not _has_sitemap_of_products(db, site)
    chained = {link.target for link in pagers_to(db, [page.request for page in pages if page.role is None])}
    for page in pages:
        if limit := page.incomplete or (wants_browser and page.needs_browser):
            gaps.add(" read only in part", page.url, limit)
        elif page.role == PRODUCT or _is_harmless(page):
            continue
        elif (
            page.role == LISTING
            or page.request in leading
            or page.request in chained
            or (page.once and not page.role)
        ):
            gaps.add(_OF_THE_LISTINGS, page.url, _cause(page))
        elif page.failures < PASSING_FAILURES:
            gaps.add(" that may lead to products could not be read", page.url, _cause(page))
        else:
            notes.add(" failed again", page.url, _cause(page))


def _holes_in_chains(db: Database, site: Site) -> Iterator[tuple[str, str]]:
    """The pages of listings that answer 404, although a pager links to them and the listing has not ended."""
    of_pass = "WHERE site = ? AND pass_number = ?"
    clauses = (
        f"{of_pass} AND content = '{MISSING}' AND error IS NOT NULL AND COALESCE(role, '') <> '{PRODUCT}'"
    )
    missing = {page.request: page for page in PAGES.stream(db, clauses, site.name, site.pass_number)}
    if not (pagers := pagers_to(db, missing)):
        return
    has_products = (
        f"EXISTS (SELECT 1 FROM sightings WHERE page = request AND state = '{SEEN}' AND role = '{LISTING}')"
        f" OR EXISTS (SELECT 1 FROM page_links WHERE source = request AND kind = '{TILE}' AND lost_pass = 0)"
    )
    select = (
        f"SELECT url, referer FROM pages {of_pass} AND content = '{READ}' AND final_url IS NULL"
        f" AND ({has_products})"
    )
    listings = db.rows(select, site.name, site.pass_number)
    tasks = tasks_of(db, [link.target for link in pagers])
    for request, is_shown in sorted({link.target: link.kind == PAGER for link in pagers}.items()):
        page, task = missing[request], tasks.get(request)
        sources = [link.source for link in pagers if link.target == request]
        # A pager may go on showing a last page that has emptied, so that counts only for a while.
        is_recent = is_shown and page.role == LISTING and task and task.failures < PASSING_FAILURES
        if is_recent or any(_comes_after(page.url, sources, url, referer) for url, referer in listings):
            yield page.url, str(page.message)


def _short_listings(db: Database, site: Site) -> Iterator[tuple[str, str]]:
    """Finds the listings that count more products than their pages show, as when a script loads the rest."""
    counting = db.rows(
        f"SELECT request, total FROM pages WHERE site = ? AND total > tiles AND content = '{READ}'"
        f" AND pass_number = ? AND optional = 0 AND role <> '{PRODUCT}' ORDER BY hop, request",
        *(site.name, site.pass_number),
    )
    if counting and _has_sitemap_of_products(db, site):
        known = db.value(f"SELECT COUNT(*) FROM catalogue WHERE site = ? AND state <> '{GONE}'", site.name)
        counting = [(request, total) for request, total in counting if total > known]
    onward = f"SELECT target FROM page_links WHERE source IN ? AND kind IN {PAGERS} AND lost_pass = 0"
    met: set[str] = set()
    for request, total in counting:
        if request in met:
            continue
        chain, fresh = {request}, {request}
        while fresh:
            near = {
                each
                for chunk in chunks(fresh)
                for each in (*db.column(onward, chunk), *(link.source for link in pagers_to(db, chunk)))
            }
            fresh = near - chain
            chain |= fresh
        met |= chain
        select = f"SELECT tiles FROM pages WHERE request IN ? AND content = '{READ}' AND failures = 0"
        shown = [count for chunk in chunks(chain) for count in db.column(select, chunk)]
        if len(shown) == len(chain) and total > _MISCOUNT * sum(shown):
            yield request, f"it counts {total}, and its pages show {sum(shown)}"


def _comes_after(hole: str, sources: list[str], url: str, referer: str | None) -> bool:
    """Is the page at `url` a later one of the listing that has the hole? `sources` link to the hole."""
    moved = moved_number(hole, url)
    if not moved or moved[0] > moved[1]:
        return False
    # The number that has moved must be the page's, and not a category's.
    same = (moved_number(source, url) or listing_of(source) == listing_of(url) for source in sources)
    return referer == hole or referer in sources or url in sources or any(same)


def _is_harmless(page: PageRow) -> bool:
    if not (page.failures or page.problems):
        return True
    if page.content == MISSING:
        return page.role != LISTING or page.failures >= PASSING_FAILURES
    is_guess = page.optional or (page.url.endswith(GUESSED_PATHS) and page.hop != 0)
    if is_guess and page.role != LISTING and not page.links:
        return True
    return page.role is None and page.error in REFUSALS


def _has_sitemap_of_products(db: Database, site: Site) -> bool:
    """Does a sitemap lead to the products, without the links that only a browser would see?"""
    of_pages = (
        "pages AS sitemap JOIN page_links ON source = sitemap.request"
        " JOIN pages AS product ON product.request = target"
    )
    is_sound = (
        f"sitemap.site = ? AND sitemap.failures = 0 AND sitemap.title IS NULL AND kind = '{SITEMAP}'"
        " AND lost_pass = 0"
    )
    return db.exists(f"{of_pages} WHERE {is_sound} AND product.role IN ('{PRODUCT}', '{LISTING}')", site.name)


def naming_products(db: Database, listings: Collection[PageRow], which: str = "TRUE") -> set[str]:
    """The requests of those listings that link to a page with products, of the pages that fit `which`."""
    has_products = f"role IN ('{PRODUCT}', '{LISTING}') AND content <> '{MISSING}' AND {which}"
    select = (
        "SELECT DISTINCT source FROM page_links JOIN pages ON request = target WHERE source IN ?"
        " AND lost_pass = 0"
    )
    return (
        set(db.column(f"{select} AND {has_products}", [page.request for page in listings]))
        if listings
        else set()
    )


def _has_problem(page: PageRow, stage: str) -> bool:
    return any(problem.get("stage") == stage for problem in json_text.loads(page.problems or "[]"))


def _cause(page: PageRow) -> str:
    if page.problems and not page.message:
        return str(json_text.loads(page.problems)[0].get("message"))[:200]
    return page.message or "it looks like a block page or an error page"
