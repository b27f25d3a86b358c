"""Which of a page's links lead into a trap.

Only a link with seekers can prolong a trap, so no other link is cut, except as a second spelling of one
that is already queued. bee-seek(1) states the limits.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol

from beetools.core import json_text
from beetools.core.records import Record, jobs_of, page_url, request_variant
from beetools.frontier.trap_urls import Kin, Spelling, growth, relative_form

MOST_DUPLICATES = 10
MOST_COPIES = 50
MOST_LOOK_ALIKES = 1000

_MOST_CHANGED_SHINGLES = 48
_MOST_CHANGED_SHARE = 0.25
_FEWEST_TELLING_SHINGLES = 20
_LONGEST_PRODUCT_VALUE = 200


class Likenesses(Protocol):
    """What has been seen of one site in one pass."""

    def get(self, digest: str) -> tuple[str, int] | None: ...

    def put(self, digest: str, sketch: str, count: int) -> None: ...


@dataclass
class Screening:
    links: list[Record] = field(default_factory=list)  # those to queue
    trap: str | None = None  # a line for stderr, when something was cut
    is_surplus: bool = False  # a later pass need not revisit the page unless it is linked


@dataclass
class _Text:
    """A page's `fingerprint`. Each shingle flips one bit of the sketch."""

    hash: str
    shingles: int
    sketch: int

    @classmethod
    def read(cls, saved: object) -> "_Text | None":
        try:
            content_hash, shingles, sketch = str(saved).split()
            return cls(content_hash, int(shingles), int(sketch, 16))
        except ValueError:
            return None

    def __str__(self) -> str:
        return f"{self.hash} {self.shingles} {self.sketch:x}"

    def is_near(self, other: "_Text | None") -> bool:
        if other is None:
            return False
        changed = (self.sketch ^ other.sketch).bit_count()
        allowed = min(_MOST_CHANGED_SHINGLES, _MOST_CHANGED_SHARE * min(self.shingles, other.shingles))
        return self.hash == other.hash or 0 < allowed >= changed


def screen(page: Record, seen: Likenesses) -> Screening:
    links = [link for link in page.get("links") or () if isinstance(link.get("url"), str)]
    text = _Text.read(page.get("fingerprint"))
    screening = _Comparison(page, links, text, seen).screen() if text and links else None
    return screening or _without_growing_links(page_url(page), links)


def _leads_on(link: Record) -> bool:
    return jobs_of(link, "seekers") != []


def _without_growing_links(url: str, links: list[Record]) -> Screening:
    screening = Screening()
    for link in links:
        if _leads_on(link) and (reason := growth(url, link["url"])):
            screening.trap = f"trap at {url}: links with {reason} are not followed"
        else:
            screening.links.append(link)
    return screening


class _Comparison:
    """One page against those before it."""

    def __init__(self, page: Record, links: list[Record], text: _Text, seen: Likenesses) -> None:
        self._page, self._links, self._text, self._seen = page, links, text, seen
        self._url = page_url(page)
        self._spelling = Spelling(self._url, [link["url"] for link in links])
        self._products = [self._essence(product) for product in page.get("products") or ()]

    def screen(self) -> Screening | None:
        return self._as_alias() or self._as_duplicate() or self._as_copy()

    def _as_alias(self) -> Screening | None:
        """The same page under another scheme, with or without "www.", or in another session."""
        plain = self._spelling.plain
        links = sorted(_described(link, plain(link["url"])) for link in self._links)
        digest = json_text.digest(
            ["alias", plain(self._url), request_variant(self._page), links, self._products]
        )
        saved, count = self._seen.get(digest) or (f"{self._text}|{self._url}", 0)
        first_text, _, first_url = saved.partition("|")
        self._seen.put(digest, saved, count + 1)
        if first_url != self._url and (self._text.is_near(_Text.read(first_text)) or count >= MOST_COPIES):
            return self._cut(lambda _: True, f"it is {first_url} again, so its links are not followed")
        return None

    def _as_duplicate(self) -> Screening | None:
        """One of a family that differs only in a page number, a cursor or the mix of parameters."""
        kin = Kin(self._url, [link for link in self._links if _leads_on(link)])
        if not kin.urls:
            return None

        def is_onward(link: Record) -> bool:
            return link["url"] in kin.urls and _leads_on(link)

        outward = {
            _described(link, self._spelling.plain(link["url"])) for link in self._links if not is_onward(link)
        }
        digest = json_text.digest(["family", kin.traits(), sorted(outward), self._products])
        look_alikes = self._count(f"{digest}+")
        if self._count_duplicate(digest) > MOST_DUPLICATES:
            return self._cut(
                is_onward, f"over {MOST_DUPLICATES} pages like it are duplicates, so it is the last"
            )
        if look_alikes > MOST_LOOK_ALIKES:
            return self._cut(
                is_onward, f"over {MOST_LOOK_ALIKES} pages like it brought nothing new, so it is the last"
            )
        return None

    def _as_copy(self) -> Screening | None:
        """The very same text and relative links under one folder after another."""
        if self._count(json_text.digest(["text", self._text.hash])) == 1:
            return None
        links = sorted(_described(link, relative_form(self._url, link["url"])) for link in self._links)
        most = MOST_COPIES if self._text.shingles >= _FEWEST_TELLING_SHINGLES else MOST_LOOK_ALIKES
        if self._count(json_text.digest(["copy", self._text.hash, links, self._products])) <= most:
            return None
        kin = Kin(self._url, self._links)
        folder = self._url.partition("?")[0].rpartition("/")[0] + "/"

        def spreads(link: Record) -> bool:
            is_deeper = link["url"].startswith(folder) and "/" in link["url"][len(folder) :].partition("?")[0]
            is_beside = link["url"] in kin.moved or "±" in relative_form(self._url, link["url"])
            return _leads_on(link) and (is_deeper or is_beside)

        return self._cut(spreads, f"the same page is in over {most} folders, so no further ones are visited")

    def _count(self, digest: str) -> int:
        count = (self._seen.get(digest) or ("", 0))[1] + 1
        self._seen.put(digest, "", count)
        return count

    def _count_duplicate(self, digest: str) -> int:
        """One text is kept for each family: the commonest, by majority vote."""
        saved, count = self._seen.get(digest) or ("", 0)
        if self._text.is_near(_Text.read(saved)):
            self._seen.put(digest, saved, count + 1)
            return count + 1
        self._seen.put(digest, *((saved, count - 1) if count > 1 else (str(self._text), 1)))
        return 1

    def _cut(self, is_cut: Callable[[Record], bool], reason: str) -> Screening | None:
        kept = [link for link in self._links if not is_cut(link)]
        if len(kept) == len(self._links):
            return None
        return Screening(
            _without_growing_links(self._url, kept).links, f"trap at {self._url}: {reason}", True
        )

    def _essence(self, product: Record) -> dict[str, Any]:
        """Without the page's own URL, and without long texts, which the sketch compares more kindly."""
        return {
            name: self._spelling.plain(value)
            if isinstance(value, str) and value.startswith("http")
            else value
            for name, value in product.items()
            if not name.startswith("_")
            and value not in (self._url, self._page["url"])
            and not (isinstance(value, str) and " " in value and len(value) > _LONGEST_PRODUCT_VALUE)
        }


def _described(link: Record, url: str) -> str:
    return f"{url} {request_variant(link)} {link.get('seekers')} {link.get('miners')}"
