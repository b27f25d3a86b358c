"""Works out whether a round saw all of a site, and if not, why not."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from beetools.core import json_text
from beetools.core.records import REFUSALS
from beetools.db.database import Database, chunks
from beetools.db.queue_facts import postponed
from beetools.linkdb.judge import listings
from beetools.linkdb.judge.evidence import abandoned_among
from beetools.linkdb.rows import (
    ABSENT,
    GONE,
    GUESSED_PATHS,
    LINKS,
    LISTING,
    MISSING,
    PAGES,
    PART,
    PASSING_FAILURES,
    PRODUCT,
    READ,
    SEEN,
    PageRow,
    Site,
)

_DIGITS = re.compile(r"\d+")
_PAGE_NUMBER = re.compile(r"[?&/](?:page|p|paged|seite|offset|start|cursor|after)[=/-]", re.IGNORECASE)
_MOST_REASONS = 5
_OF_THE_LISTINGS = " of the listings could not be read"


@dataclass
class Coverage:
    """How much of a site a round saw. The site is complete if there are no `reasons`."""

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
    """`ignored` are the requests of pages that may turn out to be gone."""
    gaps, notes, example = _TroubleCounts(), _TroubleCounts(), None
    unchecked: set[str] = set()
    has_failures = False
    for pages in _troubled_pages(db, site, ignored):
        failing = [page for page in pages if page.failures or _has_problem(page, "mine")]
        has_failures |= any(page.failures and page.round == site.round and page.role for page in failing)
        keys = _unchecked_on(db, [page.request for page in failing if page.role in (PRODUCT, LISTING)], site)
        unchecked.update(keys)
        example = example or next((page for page in failing if page.request in keys.values()), None)
        _note_gaps(db, site, pages, gaps, notes)
    for url, message in _holes_in_chains(db, site):
        gaps.add(_OF_THE_LISTINGS, url, message)
    for chunk in chunks(postponed(db, site.name)):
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
    """A product's own page counts even when the crawl has given it up, as its product is still unchecked."""
    troubled = (
        "WHERE site = ? AND (failures > 0 OR problems IS NOT NULL OR incomplete IS NOT NULL"
        f" OR needs_browser IS NOT NULL) AND COALESCE(role, '') <> '{PART}' ORDER BY request"
    )
    for chunk in chunks(
        page for page in PAGES.stream(db, troubled, site.name) if page.request not in ignored
    ):
        older = [page for page in chunk if page.round < site.round and page.role != PRODUCT]
        abandoned = abandoned_among(db, older) | {
            page.request for page in older if not (page.queued or page.role)
        }
        yield [page for page in chunk if page.request not in abandoned]


def _unchecked_on(db: Database, requests: list[str], site: Site) -> dict[str, str]:
    """The known products of these pages that no other page has shown since, each with its page."""
    same = "key = here.key AND site = here.site"
    is_sound = "SELECT 1 FROM pages WHERE request = page AND failures = 0 AND read_round >= ?"
    return db.pairs(
        f"SELECT key, page FROM sightings AS here WHERE page IN ? AND state <> '{ABSENT}'"
        f" AND EXISTS (SELECT 1 FROM catalogue WHERE {same} AND state <> '{GONE}')"
        f" AND NOT EXISTS (SELECT 1 FROM sightings WHERE {same} AND state = '{SEEN}'"
        f" AND EXISTS ({is_sound} AND role <> '{PART}'))",
        *(requests, site.round),
    )


def _note_gaps(
    db: Database, site: Site, pages: list[PageRow], gaps: _TroubleCounts, notes: _TroubleCounts
) -> None:
    lasting = [page for page in pages if page.role == LINKS and page.failures >= PASSING_FAILURES]
    leading = listings.naming_products(db, site, lasting)
    wants_browser = any(page.needs_browser for page in pages) and not _has_sitemap_and_products(db, site)
    for page in pages:
        if limit := page.incomplete or (wants_browser and page.needs_browser):
            gaps.add(" read only in part", page.url, limit)
        elif page.role == PRODUCT or _is_harmless(page):
            continue
        elif (
            page.role == LISTING or page.request in leading or (page.role is None and _goes_on_a_chain(page))
        ):
            gaps.add(_OF_THE_LISTINGS, page.url, _cause(page))
        elif page.failures < PASSING_FAILURES:
            gaps.add(" that may lead to products could not be read", page.url, _cause(page))
        else:
            notes.add(" failed again", page.url, _cause(page))


def _holes_in_chains(db: Database, site: Site) -> list[tuple[str, str]]:
    """The listings that answer 404 although they are still linked, and the page after them has products."""
    of_round = f"site = ? AND round = ? AND role = '{LISTING}'"
    select = (
        f"SELECT url, message FROM pages WHERE {of_round} AND content = '{MISSING}' AND error IS NOT NULL"
    )
    if not (missing := db.pairs(select, site.name, site.round)):
        return []
    has_products = f"EXISTS (SELECT 1 FROM sightings WHERE page = request AND state = '{SEEN}')"
    clauses = f"WHERE {of_round} AND referer IN ? AND final_url IS NULL AND {has_products}"
    later = PAGES.select(db, clauses, site.name, site.round, list(missing))
    holes = {page.referer for page in later if page.referer and _goes_on_a_chain(page)}
    return [
        (url, missing[url])
        for url in sorted(listings.named_among(db, site, [(url, url, None) for url in holes]))
    ]


def _is_harmless(page: PageRow) -> bool:
    if not (page.failures or page.problems):
        return True
    if page.content == MISSING:
        return page.role != LISTING or page.failures >= PASSING_FAILURES
    is_guess = page.optional or (page.url.endswith(GUESSED_PATHS) and page.hop != 0)
    if is_guess and page.role != LISTING and not page.names:
        return True
    return page.role is None and page.error in REFUSALS


def _goes_on_a_chain(page: PageRow) -> bool:
    """Is it the next page after its referer?"""
    if page.once or not page.referer or page.links is None:
        return bool(page.once)
    is_next = _DIGITS.sub("", page.url) == _DIGITS.sub("", page.referer)
    start = page.referer.partition("?")[0].rstrip("/")
    return (is_next or page.url.startswith(start)) and bool(_PAGE_NUMBER.search(page.url))


def _has_sitemap_and_products(db: Database, site: Site) -> bool:
    """Then the products are found without the links that only a browser would see."""
    is_sitemap = "(url LIKE '%sitemap%' OR url LIKE '%.xml%') AND title IS NULL AND names IS NOT NULL"
    sitemaps = f"pages WHERE site = ? AND content = '{READ}' AND failures = 0 AND {is_sitemap}"
    return db.exists(sitemaps, site.name) and db.exists("catalogue WHERE site = ?", site.name)


def _has_problem(page: PageRow, stage: str) -> bool:
    return any(problem.get("stage") == stage for problem in json_text.loads(page.problems or "[]"))


def _cause(page: PageRow) -> str:
    if page.problems and not page.message:
        return str(json_text.loads(page.problems)[0].get("message"))[:200]
    return page.message or "it looks like a block page or an error page"
