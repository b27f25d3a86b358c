"""The rows of the history."""

import functools
from dataclasses import dataclass

from beetools.core import json_text
from beetools.core.records import Record
from beetools.db.table import Table

# A sighting's states: a clear page has the product or lacks it, an unclear page has it or lacks it.
SEEN, ABSENT, SUSPECT, UNSEEN = "seen", "absent", "doubtful", "unseen"

# A catalogue row's states. It is unannounced until a trusted pass has put it in the changes as new.
UNANNOUNCED, ANNOUNCED, GONE = "unannounced", "listed", "gone"

# The kinds of change that are no news: other values that are not the shop's doing, and a product's removal.
REVISED, REMOVED = "revised", "removed"


# What a product's tiles say of its price: they show it, they gave it, they show another, or there are none.
CONFIRMED, MENDED, DOUBTED, UNLISTED = "confirmed", "mended", "doubted", "unlisted"
# Stands for the miner of a product that only its tile shows, as its page gave none.
PROMISED = "_tile"
# After this many passes in a row, a page's trouble no longer counts as a passing one.
PASSING_FAILURES = 3

# A crawl asks for these without a link, so a site may well lack them.
GUESSED_PATHS = ("/robots.txt", "/sitemap.xml")

_LONGEST_NAME = 2200  # bytes; PostgreSQL indexes up to 2,700


@dataclass(slots=True)
class Site:
    """A site's standing with the judge."""

    name: str
    pass_number: int = 0  # this and the next are of its latest pass that recorded a page
    last_pass: int = 0
    counters: str | None = None  # the places in its texts where a number moves by itself
    alarms: str | None = None  # why it is not trusted
    accepted_pass: int = 0  # later pages are the sample that its health is judged by
    distrusted_pass: int = 0


@dataclass(slots=True)
class Sighting:
    """What one miner last made of one product on one page."""

    page: str
    site: str
    key: str
    miner: str
    state: str
    data: str
    unjudged: str | None  # the page's site, until a trusted pass has judged this
    content_hash: str | None = None  # by which the same product is known under another address
    other_prices: str | None = None  # further amounts on its page that could be the price
    lost_look: int = 0  # the look at its page since which it has been absent or had no price
    snapshot: int = 0  # where `data` is stored; 0 until it is
    id: int = 0


@dataclass(slots=True)
class CatalogueRow:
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
    witness: str | None = None  # what its tiles say of its price; None unless the automatic miner read that
    doubt: str | None = None
    snapshot: int = 0


@dataclass(slots=True)
class Change:
    """An item of the feed, or a silent step in a product's history."""

    site: str
    key: str
    change: str
    product: str
    last_pass: int  # in which it was judged
    pass_number: int  # in which its site's pass began
    at: float
    fields: str = "{}"
    variants: str = "[]"
    last_known: str = "{}"
    rules_changed: int = 0
    first_harvest: int = 0
    snapshot: int = 0
    id: int = 0


_SNAPSHOT = "(SELECT data FROM snapshots WHERE snapshots.id = snapshot)"

_ITS_PASS = "FROM pass_sites WHERE site = name AND visited_at IS NOT NULL ORDER BY number DESC LIMIT 1"
LAST_PASS = f"(SELECT last_pass {_ITS_PASS})"
SITES = Table(
    "sites",
    Site,
    key=["name"],
    derived={"pass_number": f"(SELECT number {_ITS_PASS})", "last_pass": LAST_PASS},
)
SIGHTINGS = Table(
    "sightings", Sighting, key=["id"], fixed=["page", "site", "key", "miner"], derived={"data": _SNAPSHOT}
)
CATALOGUE = Table("catalogue", CatalogueRow, key=["site", "key"], derived={"data": _SNAPSHOT})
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
