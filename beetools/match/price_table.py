"""My products beside each shop's price, and who is cheapest."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from beetools.core.records import Record
from beetools.match.catalogue import Catalogue
from beetools.match.item import Item
from beetools.match.matching import ProductMatch
from beetools.present.wording import shown_price
from beetools.shop.offers import compare, share_of

log = logging.getLogger(__name__)

SUMMARY = ("lowest", "cheapest", "gap")


def gap(price: float | None, mine: Item) -> float | None:
    """A price in my currency over mine, less 1."""
    share = share_of(mine.price, price or None)
    return None if share is None else round(share, 4) + 0.0


class ShopPrice(NamedTuple):
    """A shop's offer for one of mine."""

    item: Item
    price: float | None  # in my currency, if it can be had

    @property
    def shown(self) -> float | str | None:
        """A price that cannot be compared is text, so that no formula takes it for one that can."""
        if self.price is None and self.item.price:
            return shown_price(self.item.price, self.item.currency)
        return self.price


class PriceRow(NamedTuple):
    """One of mine with all the shops' offers."""

    mine: Item
    columns: Record
    offers: dict[str, ShopPrice]  # by site
    cheapest: ShopPrice | None  # of those in stock

    @property
    def summary(self) -> tuple[float | None, str | None, float | None]:
        if self.cheapest is None:
            return None, None, None
        return self.cheapest.price, self.cheapest.item.site, gap(self.cheapest.price, self.mine)


class PriceTable:
    """A row for each of mine: my columns, a price for each shop, and the `SUMMARY`."""

    def __init__(
        self,
        mine: Catalogue,
        sites: Sequence[str],
        matches: Sequence[ProductMatch],
        rates: Mapping[str, float],
    ) -> None:
        self._mine, self.sites = mine, sites
        self.my_headers = list({name: None for item in mine.items for name in mine.columns(item)})
        ours = [*sites, *SUMMARY]
        self.headers = [*(f"my_{name}" if name in ours else name for name in self.my_headers), *ours]
        self._offers: dict[Item, dict[str, ShopPrice]] = {}
        foreign = _foreign_currencies(matches, rates)
        for match in sorted(matches, key=lambda match: match.theirs.appeal(), reverse=True):
            is_foreign = not match.mine.currency and match.theirs.currency in foreign
            price = None if is_foreign else compare(match.theirs.offer, match.mine.offer, rates).price
            offer = ShopPrice(match.theirs, price and round(price, 4))
            self._offers.setdefault(match.mine, {})[match.theirs.site] = offer

    def __iter__(self) -> Iterator[PriceRow]:
        for item in self._mine.items:
            offers = self._offers.get(item, {})
            on_sale = (offer for offer in offers.values() if offer.price and offer.item.in_stock)
            cheapest = min(on_sale, key=lambda offer: (offer.price, offer.item.site), default=None)
            yield PriceRow(item, self._mine.columns(item), offers, cheapest)

    def cells(self) -> Iterator[Iterable[object]]:
        for row in self:
            prices = (row.offers[site].shown if site in row.offers else None for site in self.sites)
            yield *map(row.columns.get, self.my_headers), *prices, *row.summary


def _foreign_currencies(matches: Sequence[ProductMatch], rates: Mapping[str, float]) -> list[str]:
    """Where I name no currency it is taken to be the shops', but it cannot be two of theirs at once."""
    counts = Counter(match.theirs.currency for match in matches if not match.mine.currency)
    ranked = [currency for currency, _ in counts.most_common() if currency and currency not in rates]
    for currency in ranked[1:]:
        message = "my currency is taken to be %s, so prices in %s are not compared; give --rate %s=X"
        log.warning(message, ranked[0], currency, currency)
    return ranked[1:]
