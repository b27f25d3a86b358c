"""My products beside each shop's price, and who is cheapest."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from beetools.core.records import Record
from beetools.match.catalogue import Catalogue
from beetools.match.item import Item
from beetools.match.pricing import PricedMatch, Pricing
from beetools.present.wording import shown_price

SUMMARY = ("lowest", "cheapest", "gap")


class PriceRow(NamedTuple):
    """One of mine with all the shops' offers."""

    mine: Item
    price: float | None  # on the terms of the offers
    margin: float | None
    columns: Record
    offers: dict[str, PricedMatch]  # by site

    @property
    def rivals(self) -> list[PricedMatch]:
        """The sure offers that are in stock and can be compared, the cheapest first."""
        offers = (
            each
            for each in self.offers.values()
            if each.price and each.match.theirs.in_stock and not each.unsure
        )
        return sorted(offers, key=lambda each: (each.price, each.match.theirs.site))

    @property
    def summary(self) -> tuple[float | None, str | None, float | None]:
        return next(
            ((each.price, each.match.theirs.site, each.gap) for each in self.rivals), (None, None, None)
        )

    @property
    def rank(self) -> int | None:
        """1 if nobody is cheaper than I am."""
        return 1 + sum((each.gap or 0) < 0 for each in self.rivals) if self.price and self.rivals else None


def shown(offer: PricedMatch) -> float | str | None:
    """A price that does not count is text, so that no formula takes it for one that does."""
    theirs = offer.match.theirs
    if offer.price is None and theirs.price:
        is_evident = theirs.currency and offer.no_gap == "another currency"
        return shown_price(theirs.price, theirs.currency) + ("" if is_evident else f" ({offer.no_gap})")
    return f"{shown_price(offer.price, '')} (unsure)" if offer.price and offer.unsure else offer.price


class PriceTable:
    """A row for each of mine: my columns, a price for each shop, and the `SUMMARY`."""

    def __init__(
        self, mine: Catalogue, sites: Sequence[str], matches: Sequence[PricedMatch], pricing: Pricing
    ) -> None:
        self._mine, self.sites, self._pricing = mine, sites, pricing
        self.my_headers = list({name: None for item in mine.items for name in mine.columns(item)})
        self.has_costs = any(item.cost for item in mine.items)
        ours = [*sites, *SUMMARY]
        self.headers = [*(f"my_{name}" if name in ours else name for name in self.my_headers), *ours]
        self._offers: dict[Item, dict[str, PricedMatch]] = {}
        for each in sorted(
            matches,
            key=lambda each: (not each.price, each.match.theirs.appeal()[:-1], each.price or 0),
            reverse=True,
        ):
            self._offers.setdefault(each.match.mine, {})[each.match.theirs.site] = each

    def __iter__(self) -> Iterator[PriceRow]:
        for item in self._mine.items:
            price, margin = self._pricing.my_price(item), self._pricing.margin(item)
            yield PriceRow(item, price, margin, self._mine.columns(item), self._offers.get(item, {}))

    def cells(self) -> Iterator[Iterable[object]]:
        for row in self:
            prices = (shown(row.offers[site]) if site in row.offers else None for site in self.sites)
            yield *map(row.columns.get, self.my_headers), *prices, *row.summary
