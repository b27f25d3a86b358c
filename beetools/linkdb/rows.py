"""The rows of the history."""

import functools
from dataclasses import dataclass

from beetools.core import json_text
from beetools.core.records import Record
from beetools.db.table import Table

# A page's content, as of the latest visit that told anything. An unclear page may be a block page.
READ, UNCLEAR, MISSING = "read", "unclear", "missing"

# A page's roles: it has a product of its own, rows of products, a `merge` miner's part, or only links.
PRODUCT, LISTING, PART, LINKS = "product", "listing", "part", "links"

# A page's `listed`: no listing has named it, one has, or none did when it was last found unclear.
NEVER_LISTED, WAS_LISTED, FOUND_UNLISTED = 0, 1, 2

# A sighting's states: a clear page has the product or lacks it, an unclear page has it or lacks it.
SEEN, ABSENT, DOUBTFUL, UNSEEN = "seen", "absent", "doubtful", "unseen"

# An entry's states. It is unannounced until a trusted pass has put it in the changes as new.
UNANNOUNCED, LISTED, GONE = "unannounced", "listed", "gone"

# The kinds of change that are no news: other values that are not the shop's doing, and a product's removal.
REVISED, REMOVED = "revised", "removed"

# A sighting's `upgrade`: the page is the one that an older beetools read, or its old price is not on it.
SAME_PAGE, OLD_PRICE_GONE = "same page", "old price gone"

# After this many passes in a row, a page's trouble no longer counts as a passing one.
PASSING_FAILURES = 3

# A crawl asks for these without a link, so a site may well lack them.
GUESSED_PATHS = ("/robots.txt", "/sitemap.xml")

_LONGEST_NAME = 2200  # bytes; PostgreSQL indexes up to 2,700


@dataclass(slots=True)
class Round:
    """The pages of one pass of the frontier, or pages that were recorded outside any."""

    number: int
    pass_number: int
    opened_at: float
    judged_at: float | None = None
    stats: str | None = None


@dataclass(slots=True)
class Site:
    """A site and its latest round, which is judged by itself. A slow site's round outlasts later ones."""

    name: str
    round: int  # in which its latest visit began
    visited_round: int = 0  # the latest that recorded a page of it
    is_open: int = 0  # its round is yet to be judged
    feeders: str | None = None  # the frontier's sites that send its pages, each with its pass
    started_at: float | None = None
    visited_at: float | None = None
    counters: str | None = None  # the places in its texts where a number moves by itself
    alarms: str | None = None  # why it is not trusted
    accepted_round: int = 0  # later pages are the sample that its health is judged by
    distrusted_round: int = 0


@dataclass(slots=True)
class SiteRound:
    """The outcome of a site's round."""

    site: str
    round: int
    started_at: float | None
    judged_at: float
    trusted: int
    complete: int
    first_harvest: int
    products: int
    unchecked: int
    pages: int
    failed: int
    bytes: int
    reasons: str
    notes: str


@dataclass(slots=True)
class PageRow:
    """One request. A visit that fails leaves the columns from `content` on as they were."""

    request: str  # the URL, and for a POST a digest
    url: str
    site: str
    hop: int | None = None
    referer: str | None = None
    miners: str | None = None  # None stands for all
    queued: int = 0  # it came from the frontier
    once: int = 0
    optional: int = 0  # it was only guessed at, or tried as a sample
    round: int = 0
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
    read_round: int = 0  # the latest in which it was clear or missing
    look: int = 0  # twice `read_round`, and 1 more if that round read it a second time
    role: str | None = None
    names: str | None = None  # checksums of its links, unless it has a product of its own
    listed: int = NEVER_LISTED
    title: int | None = None  # a checksum, unless it has a product of its own
    title_round: int = 0  # in which that last changed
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


@dataclass(slots=True)
class Sighting:
    """What one miner last made of one product on one page."""

    page: str
    site: str
    key: str
    miner: str
    state: str
    data: str
    held_for: str | None  # the page's site, until a trusted pass has weighed this
    content_hash: str | None = None  # by which the same product is known under another address
    lost_look: int = 0  # the look at its page since which it has been absent or had no price
    upgrade: str | None = None
    snapshot: int = 0  # where `data` is stored; 0 until it is
    id: int = 0


@dataclass(slots=True)
class Entry:
    """A product of the catalogue."""

    site: str
    key: str
    state: str
    data: str
    miner: str
    home: str  # the page that the data is from
    first_seen_at: float
    changed_at: float
    parts: str | None = None  # what each `merge` miner added
    emptied: str | None = None  # the last values of the fields that are null now
    seen_at: float | None = None
    version: str | None = None  # of the beetools that read it
    snapshot: int = 0


@dataclass(slots=True)
class Change:
    """An item of the feed, or a silent step in a product's history."""

    site: str
    key: str
    change: str
    product: str
    round: int  # the latest that visited its site
    pass_number: int  # its site's own round
    at: float
    fields: str = "{}"
    variants: str = "[]"
    last_known: str = "{}"
    rules_changed: int = 0
    first_harvest: int = 0
    snapshot: int = 0
    id: int = 0


_SNAPSHOT = "(SELECT data FROM snapshots WHERE snapshots.id = snapshot)"

ROUNDS = Table("rounds", Round, key=["number"])
SITES = Table("sites", Site, key=["name"])
SITE_ROUNDS = Table("site_rounds", SiteRound, key=["site", "round"])
PAGES = Table("pages", PageRow, key=["request"], fixed=["url"])
SIGHTINGS = Table(
    "sightings", Sighting, key=["id"], fixed=["page", "site", "key", "miner"], derived={"data": _SNAPSHOT}
)
CATALOGUE = Table("catalogue", Entry, key=["site", "key"], derived={"data": _SNAPSHOT})
CHANGES = Table("change_log", Change, key=["id"], derived={"product": _SNAPSHOT})


@functools.lru_cache(maxsize=1024)
def mined_in(column: str | None) -> dict[str, Record]:
    """Most pages of a site have the same counts. Do not change the result."""
    return json_text.loads(column) if column else {}


def storable(name: str, longest: int = _LONGEST_NAME) -> str:
    """A name that both databases can index, and give back as it is."""
    name = json_text.without_surrogates(name).replace("\0", "\ufffd")
    return name if len(name.encode()) <= longest else f"{name[: longest // 5]}...{json_text.digest(name)}"


def storable_key(key: str) -> str:
    return storable(key, _LONGEST_NAME // 2)
