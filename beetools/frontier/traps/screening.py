"""Finds the links of a page that lead into a crawler trap.

Only a link with seekers can prolong a trap, so no other link is cut, except as a second spelling of one
that is already queued. bee-seek(1) states the limits.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from beetools.core import json_text
from beetools.core.fingerprint import Fingerprint
from beetools.core.records import Record, jobs_of, page_url, payload_of
from beetools.frontier.traps.memory import SignatureStore, TrapMemory, is_near
from beetools.frontier.traps.plain_urls import PlainUrls
from beetools.frontier.traps.relations import PagerLinks, descent, growth, relative_form

MOST_DUPLICATES = 20
MOST_COPIES = 50
MOST_LOOK_ALIKES = 1000
MOST_DEEP_PAGES = 1000

_LONG_FAMILY = 100
_CLOCK_AND_PAGE_NUMBER = 16  # shingles
_LONGEST_PRODUCT_VALUE = 200


@dataclass
class Screening:
    """What is left of a page's links once its traps are cut."""

    links: list[Record] = field(default_factory=list)  # those to queue
    trap: str | None = None  # a line for stderr, when something was cut
    is_surplus: bool = False  # a later pass need not revisit the page unless it is linked
    unproven: set[str] = field(default_factory=set)  # URLs that were cut although they may be real


def screen(page: Record, seen: SignatureStore) -> Screening:
    links = [link for link in page.get("links") or () if isinstance(link.get("url"), str)]
    text = Fingerprint.read(page.get("fingerprint"))
    screening = _LookAlikes(page, links, text, seen).screen() if text and links else None
    return screening or _without_growing_links(page_url(page), links, TrapMemory(seen))


def _leads_on(link: Record) -> bool:
    return jobs_of(link, "seekers") != []


def _without_growing_links(url: str, links: list[Record], memory: TrapMemory) -> Screening:
    """Cuts the links that outgrow their page. Those that may be deep categories go on, up to a limit."""
    screening = Screening()
    for link in links:
        found = growth(url, link["url"]) if _leads_on(link) else None
        is_allowed = found and found.may_be_real and not found.is_extreme
        if not found or (is_allowed and _is_within_limit(link["url"], memory)):
            screening.links.append(link)
            continue
        screening.trap = f"trap at {url}: links with {found.reason} are not followed"
        screening.unproven.update([link["url"]] * found.may_be_real)
    return screening


def _is_within_limit(url: str, memory: TrapMemory) -> bool:
    """Is it among the first deep URLs of the pass? Each counts once, however many pages link to it."""
    return memory.rank("deep", url) <= MOST_DEEP_PAGES


class _LookAlikes:
    """Compares one page with those before it."""

    def __init__(self, page: Record, links: list[Record], text: Fingerprint, seen: SignatureStore) -> None:
        self._page, self._links, self._text, self._memory = page, links, text, TrapMemory(seen)
        self._url = page_url(page)
        self._urls = PlainUrls(self._url, [link["url"] for link in links])
        self._products = [self._signature(product) for product in page.get("products") or ()]

    def screen(self) -> Screening | None:
        return self._as_alias() or self._as_duplicate() or self._as_path_loop()

    def _as_alias(self) -> Screening | None:
        """The same page under another scheme, with or without "www.", or in another session."""
        plain = self._urls.plain
        links = sorted(_described(link, plain(link["url"])) for link in self._links)
        signature = ["alias", plain(self._url), payload_of(self._page), links, self._products]
        first, count = self._memory.count(signature, f"{self._text}|{self._url}")
        first_text, _, first_url = first.partition("|")
        if first_url != self._url and (is_near(self._text, first_text) or count > MOST_COPIES):
            return self._cut(lambda _: True, f"it is {first_url} again, so its links are not followed")
        return None

    def _as_duplicate(self) -> Screening | None:
        """One of a family that differs only in a page number, a cursor or the mix of parameters."""
        pager = PagerLinks(self._url, [link for link in self._links if _leads_on(link)])
        if not pager.urls:
            return None

        def is_onward(link: Record) -> bool:
            return link["url"] in pager.urls and _leads_on(link)

        outward = {
            _described(link, self._urls.without_place(link["url"]))
            for link in self._links
            if not is_onward(link)
        }
        duplicates, barren_run = self._join_family(pager, [*sorted(outward), *self._products])
        if duplicates > MOST_DUPLICATES:
            return self._cut(
                is_onward, f"over {MOST_DUPLICATES} pages like it are duplicates, so it is the last"
            )
        if barren_run > MOST_LOOK_ALIKES:
            return self._cut(
                is_onward, f"over {MOST_LOOK_ALIKES} pages like it brought nothing new, so it is the last"
            )
        return None

    def _join_family(self, pager: PagerLinks, items: list[object]) -> tuple[int, int]:
        """The run of duplicates that this page ends, and that of pages with no new link or product."""
        name = json_text.digest(["family", pager.traits()])
        family = self._memory.family(name)
        family.pages += 1
        # A family that never had items has nothing but its texts to go by, so those must be all the nearer.
        leeway = _CLOCK_AND_PAGE_NUMBER if items or family.kinds > 1 else 0
        duplicates = self._memory.count_near([name, items], self._text, family, leeway)
        if family.pages > _LONG_FAMILY:
            family.barren_run = 0 if self._memory.has_news(name, items) else family.barren_run + 1
        self._memory.keep(name, family)
        return duplicates, family.barren_run

    def _as_path_loop(self) -> Screening | None:
        """A page that answers for every folder below it, so that its relative links lead ever deeper."""
        address = self._url.partition("?")[0]
        descents = [descent(address, link["url"]) for link in self._links if _leads_on(link)]
        if not any(down and address.endswith(f"/{down}") for down in descents):
            return None
        signature = ["loop", self._relative_links(), self._products]
        if self._memory.count_near(signature, self._text, None, _CLOCK_AND_PAGE_NUMBER) <= MOST_DUPLICATES:
            return None
        return self._cut(
            lambda link: _leads_on(link) and bool(descent(address, link["url"])),
            "its relative links lead to the same page in ever deeper folders, so they are not followed",
        )

    def _relative_links(self) -> list[str]:
        return sorted(_described(link, relative_form(self._url, link["url"])) for link in self._links)

    def _cut(self, is_cut: Callable[[Record], bool], reason: str) -> Screening | None:
        kept = [link for link in self._links if not is_cut(link)]
        if len(kept) == len(self._links):
            return None
        rest = _without_growing_links(self._url, kept, self._memory)
        return Screening(rest.links, f"trap at {self._url}: {reason}", True, rest.unproven)

    def _signature(self, product: Record) -> dict[str, Any]:
        """Without the page's own URL, and without long texts, which the sketch compares more kindly."""
        return {
            name: self._urls.plain(value) if isinstance(value, str) and value.startswith("http") else value
            for name, value in product.items()
            if not name.startswith("_")
            and value not in (self._url, self._page["url"])
            and not (isinstance(value, str) and " " in value and len(value) > _LONGEST_PRODUCT_VALUE)
        }


def _described(link: Record, url: str) -> str:
    return f"{url} {payload_of(link)} {link.get('seekers')} {link.get('miners')}"
