"""What screening remembers of the pages before, and how their texts are compared."""

from dataclasses import dataclass
from typing import Protocol

from beetools.core import json_text
from beetools.core.fingerprint import Fingerprint

_MOST_CHANGED_SHINGLES = 48
_MOST_CHANGED_SHARE = 0.25


class SignatureStore(Protocol):
    """What has been seen of one site in one pass."""

    def get(self, digest: str) -> tuple[str, int] | None: ...

    def put(self, digest: str, sketch: str, count: int) -> None: ...


def is_near(text: Fingerprint, saved: str, leeway: int = 0) -> bool:
    other = Fingerprint.read(saved)
    return other is not None and text.is_near(other, _MOST_CHANGED_SHINGLES, _MOST_CHANGED_SHARE, leeway)


@dataclass
class PageFamily:
    """Pages that differ in a page number, a cursor or the mix of their parameters."""

    pages: int = 0
    kinds: int = 0  # different sets of links and products among them
    barren_run: int = 0  # the latest pages, as far as each link and product of theirs was met before


class TrapMemory:
    """Counts the pages of a site that share a signature."""

    def __init__(self, seen: SignatureStore) -> None:
        self._seen = seen

    def count(self, signature: object, first: str = "") -> tuple[str, int]:
        """What the first page with this signature gave as `first`, and how many have had it."""
        digest = json_text.digest(signature)
        first, count = self._seen.get(digest) or (first, 0)
        self._seen.put(digest, first, count + 1)
        return first, count + 1

    def rank(self, group: str, item: str) -> int:
        """The item's place, from 1, in the order in which the group's items were first met."""
        digest = json_text.digest([group, item])
        if not (saved := self._seen.get(digest)):
            saved = "", self.count(group)[1]
            self._seen.put(digest, *saved)
        return saved[1]

    def count_near(self, signature: object, text: Fingerprint, family: PageFamily | None, leeway: int) -> int:
        """How many pages with this signature had nearly this text, since the family last had a new kind.

        One text is kept for each signature: the commonest, by majority vote.
        """
        digest = json_text.digest(signature)
        saved, count = self._seen.get(digest) or ("", 0)
        if family and not saved:
            family.kinds += 1
        kinds = str(family.kinds if family else 0)
        kinds_then, _, saved_text = saved.partition("|")
        if kinds_then != kinds:
            count = 0
        is_same = is_near(text, saved_text, leeway)
        if is_same or count > 1:
            self._seen.put(digest, f"{kinds}|{saved_text}", count + 1 if is_same else count - 1)
        else:
            self._seen.put(digest, f"{kinds}|{text}", 1)
        return count + 1 if is_same else 1

    def has_news(self, family_name: str, items: list[object]) -> bool:
        """Only the first new item is noted, so a page with news costs few look-ups."""
        for digest in sorted(json_text.digest([family_name, item]) for item in items):
            if not self._seen.get(digest):
                self._seen.put(digest, "", 1)
                return True
        return False

    def family(self, name: str) -> PageFamily:
        saved, pages = self._seen.get(name) or ("", 0)
        return PageFamily(pages, *map(int, saved.split()))

    def keep(self, name: str, family: PageFamily) -> None:
        self._seen.put(name, f"{family.kinds} {family.barren_run}", family.pages)
