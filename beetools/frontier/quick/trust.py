"""How far each index may be relied on, by whether it showed the changes that product pages had."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from beetools.crawl.links import PLATFORM, SITEMAP, TILE
from beetools.frontier.site.knowledge import Knowledge

_DEBT_OF_A_MISS = 10  # changes that an index has to show before it is relied on again
_MOST_DEBT = 50
_NAMES = {TILE: "a listing", SITEMAP: "the sitemap's lastmod", PLATFORM: "the platform's list"}


class Check(NamedTuple):
    """One entry of a product whose page has changed."""

    url: str
    form: str  # the first letter of its offer digest
    kind: str
    listing: str
    was_shown: bool


class Trust:
    """Keeps a debt for each listing that hid a change, and for a kind of index whose listings all did."""

    def __init__(self, known: Knowledge) -> None:
        self._known, self._debts = known, known.debts

    def relies_on(self, kind: str, listing: str, form: str) -> bool:
        is_proven = kind != SITEMAP or self._known.is_lastmod_honest
        return is_proven and not any(f"{name} {form}" in self._debts for name in (kind, listing))

    def audit(self, checks: Iterable[Check]) -> list[str]:
        """Updates the debts, and gives a sentence for each kind of index that hid changes."""
        shown: Counter[tuple[str, bool]] = Counter()
        by_product: defaultdict[tuple[str, str, str], defaultdict[str, bool]] = defaultdict(
            lambda: defaultdict(bool)
        )
        for check in checks:
            by_product[check.url, check.form, check.kind][check.listing] |= bool(check.was_shown)
        hidden = defaultdict(list)
        for (url, form, kind), listings in by_product.items():
            shown[f"{kind} {form}", any(listings.values())] += 1
            shown.update((f"{listing} {form}", was_shown) for listing, was_shown in listings.items())
            if not all(listings.values()):
                hidden[kind].append(url)
            elif kind == SITEMAP:
                self._known.is_lastmod_honest = True
        for name in {name for name, _ in shown}:
            debt = max(self._debts.pop(name, 0) - shown[name, True], 0) + _DEBT_OF_A_MISS * shown[name, False]
            self._debts |= {name: min(debt, _MOST_DEBT)} if debt else {}
        return [
            f"{_NAMES[kind]} hid {len(urls)} change{'s' * (len(urls) > 1)} of price or stock,"
            f" such as that of {min(urls)}; --quick relies on it less"
            for kind, urls in hidden.items()
        ]
