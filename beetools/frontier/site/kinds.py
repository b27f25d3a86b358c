"""Kinds of URL, and how many visits each gets.

A kind earns more by giving a new product or a new link to one.
"""

from dataclasses import dataclass, replace
from zlib import crc32

from beetools.core import json_text
from beetools.crawl.tasks import Task
from beetools.db.database import Database
from beetools.db.table import Table
from beetools.shop.urls.shapes import shape_of

# A kind's class is its first word, as in "page /blog/*" or "market /it".
VIEW, SATELLITE, ALIAS, PAGE, MARKET, TRAP = "view", "satellite", "alias", "page", "market", "trap"

_FIRST_PAGES = 30  # of a kind that nothing speaks against, queued as they are found
_REWARD = 100
# What a page that gave nothing new gets back of its cost, if it lists products or leads somewhere new.
_REFUND_OF_A_LISTING, _REFUND_OF_A_HUB = 0.85, 1
_PRODUCTS_OF_A_LISTING = 3
_SPENT_REWARD = 90  # of a find in an earlier pass, which may have been luck
# What a pass may spend on samples of a kind, the first time and later, and what one costs.
_FIRST_SAMPLES, _LATER_SAMPLES = 30, 10
_COSTS = {VIEW: 10, SATELLITE: 3, ALIAS: 6, PAGE: 1.5}
_MOST_DETAILS = 1000  # that are remembered as tried
_COST_OF_A_NEW_DETAIL = 1  # each brand may show other products, but each order shows the same
_MOST_SCOUTS = 3  # into one folder in one pass, if they fail


def class_of(kind: str) -> str:
    return kind.partition(" ")[0]


def kind_of(url: str) -> str:
    """The kind of a URL that is no view, satellite or alias."""
    return f"{PAGE} {shape_of(url)}"


def is_scout(task: Task) -> bool:
    """Is it a sample from a folder that may be another market's? Such a page is not mined."""
    return class_of(task.kind or "") == MARKET


@dataclass
class Budget:
    """What one kind of URL has cost and given."""

    site: str
    digest: str  # of the kind, which may be too long to index
    kind: str | None = None
    finds: int = 0  # pages that gave something new
    has_products: int = 0
    queued: float = 0
    first_pass: int = 0  # this and the next four are of its samples
    latest_pass: int = 0
    spent: float = 0
    tried: str = "[]"  # the details that they had
    found_in: int = 0  # the latest pass in which one gave something new
    gap_pass: int = 0  # the latest that left URLs of it unvisited, although they may lead to products
    gap: str | None = None  # why it did

    @property
    def room(self) -> float:
        """How many more of its links may be queued as they are found."""
        return float("inf") if self.has_products else _FIRST_PAGES + _REWARD * self.finds - self.queued

    def sample(self, held: list[tuple[str, str]], pass_number: int) -> list[str]:
        """Picks and pays for a sample among the held URLs and their details. Each pass picks others."""
        if self.latest_pass != pass_number:
            self.first_pass = self.first_pass or pass_number
            self.latest_pass, self.spent, self.tried = pass_number, _SPENT_REWARD * self.finds, "[]"
        if (its_class := class_of(self.kind or "")) == MARKET:
            return self._scout([url for url, _ in held])
        allowed = (
            _FIRST_SAMPLES if self.first_pass == pass_number else _LATER_SAMPLES
        ) + _REWARD * self.finds
        held = sorted(held, key=lambda each: crc32(f"{each[0]} {pass_number}".encode()))
        tried, chosen = set(json_text.loads(self.tried)), {}
        for url, detail in held:
            if detail and detail not in tried and self.spent + _COST_OF_A_NEW_DETAIL <= allowed:
                self.spent += _COST_OF_A_NEW_DETAIL
                tried.add(detail)
                chosen[url] = detail
        cost = _COSTS[its_class]
        more = [url for url, _ in held if url not in chosen][: int(max(allowed - self.spent, 0) // cost)]
        self.spent += cost * len(more)
        self.tried = json_text.to_text(sorted(tried)[:_MOST_DETAILS])
        if self.found_in == pass_number:
            is_cut_short = not (chosen or more) and not {detail for _, detail in held} <= tried
            self.gap_pass = pass_number * is_cut_short
            self.gap = "a sample of their kind gave products, and the next full pass tries more"
        return [*chosen, *more]

    def _scout(self, urls: list[str]) -> list[str]:
        """Picks one URL at a time, as one page tells a folder's market. A long URL is the likeliest to."""
        sent = int(self.spent)
        self.spent += sent < _MOST_SCOUTS
        return sorted(urls, key=lambda url: (-len(url), url))[:_MOST_SCOUTS][sent : sent + 1]


_BUDGETS = Table("url_kinds", Budget, key=["site", "digest"])


class Budgets:
    """The budgets of one site. Changes are written by `save`."""

    def __init__(self, db: Database, site: str) -> None:
        self._db, self._site = db, site
        self._loaded: dict[str, Budget] = {}
        self._saved: dict[str, Budget] = {}
        self.grown: set[str] = set()  # the kinds that have earned something

    def of(self, kind: str) -> Budget:
        if kind not in self._loaded:
            key = self._site, json_text.digest(kind)
            rows = _BUDGETS.select(self._db, "WHERE site = ? AND digest = ?", *key)
            self._saved[kind] = replace(rows[0] if rows else Budget(*key), kind=kind)
            self._loaded[kind] = replace(self._saved[kind])
        return self._loaded[kind]

    def reward(self, kind: str, is_sample: bool) -> None:
        budget = self.of(kind)
        budget.finds += 1
        budget.found_in = budget.latest_pass if is_sample else budget.found_in
        self.grown.add(kind)

    def refund(self, kind: str, products: int, leads_on: bool) -> None:
        is_listing = products >= _PRODUCTS_OF_A_LISTING
        if self.of(kind).queued >= 1 and (leads_on or is_listing):
            self.of(kind).queued -= _REFUND_OF_A_LISTING if is_listing else _REFUND_OF_A_HUB
            self.grown.add(kind)

    def save(self) -> None:
        _BUDGETS.put(self._db, [each for kind, each in self._loaded.items() if each != self._saved[kind]])
