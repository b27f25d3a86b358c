"""Where my prices stand against each shop's: today, over time and by brand."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean

from beetools.core.records import Record
from beetools.linkdb.report.charts import Point
from beetools.linkdb.report.histories import ProductHistory
from beetools.linkdb.report.product_data import shown_key
from beetools.linkdb.report.shops import Shop
from beetools.present.rivals import RivalOffer, my_id


@dataclass
class MyProduct:
    """One of my products with its rivals' offers, those that count first and the cheapest of them first."""

    record: Record
    offers: list[RivalOffer] = field(default_factory=list)

    @property
    def counting(self) -> list[RivalOffer]:
        return [one for one in self.offers if one.counts]

    @property
    def gap(self) -> float | None:
        """That of the lowest offer."""
        return self.offers[0].gap if self.offers[0].counts else None


def price_index(offers: Iterable[RivalOffer]) -> float:
    """The geometric mean of their prices over mine, so that half and double cancel out. Mine are 100."""
    return 100 * math.exp(fmean(math.log(max(1 + (one.gap or 0), 0.0001)) for one in offers))


class MyPosition:
    """Gathers the past prices of my rivals' offers while the products go by."""

    def __init__(self, rivals: Sequence[RivalOffer]) -> None:
        products: dict[str, MyProduct] = {}
        self.by_site: dict[str, list[RivalOffer]] = defaultdict(list)  # those that count
        self._unseen: dict[tuple[str, str], list[RivalOffer]] = defaultdict(list)
        for one in sorted(rivals, key=lambda one: (not one.counts, one.gap or 0, one.site)):
            products.setdefault(my_id(one.mine), MyProduct(one.mine)).offers.append(one)
            self._unseen[one.site, one.key].append(one)
            if one.counts:
                self.by_site[one.site].append(one)
        self.products = sorted(products.values(), key=lambda one: (one.gap is None, one.gap or 0))
        self.ids: dict[tuple[str, str], str] = {}  # by site and key, the product's in the page's list
        # Logarithms, by time.
        self._steps: dict[str, dict[int, float]] = defaultdict(lambda: defaultdict(float))
        self._starts: dict[str, int] = {}

    def add(self, shop: Shop, history: ProductHistory) -> None:
        for offer in self._unseen.pop((shop.site, history.key), ()):
            self.ids[shop.site, history.key] = f"{shop.label} {shown_key(history.key)}"
            if offer.counts and shop.passes:
                self._starts[shop.site] = min(
                    shop.passes[0].at, self._starts.get(shop.site, shop.passes[0].at)
                )
                lines = (each.steps for each in history.timelines.values() if each.variant == offer.variant)
                prices = [
                    (step.at, step.price)
                    for step in next(lines, [])
                    if step.price and step.currency == offer.currency
                ]
                for (_, old), (at, new) in pairwise(prices):
                    self._steps[shop.site][at] += math.log(new / old) if min(old, new) > 0 else 0

    def index_over_time(self, site: str) -> list[Point]:
        """Over the products of today's index, so that it moves only when a price does."""
        if site not in self._starts:
            return []
        index, points = price_index(offers := self.by_site[site]), list[Point]()
        for at, step in sorted(self._steps[site].items(), reverse=True):
            points.append((at, index))
            index /= math.exp(step / len(offers))
        return [(self._starts[site], index), *reversed(points)]
