"""Finds each of my products in each shop: by the user's word, then by GTIN, by MPN and by name."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, combinations
from typing import NamedTuple

from beetools.match.item import Item
from beetools.match.names import scoring
from beetools.match.names.conflicts import conflict, doubt
from beetools.match.names.features import NameComparison, features_of
from beetools.match.names.lessons import Difference
from beetools.match.names.profile import USED, Profile, same_brand
from beetools.match.names.rarity import ShopRarities
from beetools.match.verdicts import PairVerdict, named_by
from beetools.shop.words import folded, squashed

log = logging.getLogger(__name__)

_LEAST_WORTH_A_LOOK = 0.2
_BY_MPN = _SUREST_NAME = 0.99
_SHORTEST_MPN, _SHORTEST_SKU_AS_MPN = 3, 5
_MOST_WITH_ONE_MPN, _MOST_COMPARED = 3, 200
_MOST_WITH_ONE_GTIN = 30  # more are no family, and are left to their names
_SHARE_OF_READING = 0.3


class ProductMatch(NamedTuple):
    """The likeliest offer of one shop for one of mine. Whether it counts depends on --min-score."""

    mine: Item
    theirs: Item
    by: str
    score: float
    why: str


class Matcher:
    """Holds both sides and the user's verdicts. `advance` is told the share of the work that is done."""

    def __init__(
        self,
        mine: Sequence[Item],
        theirs: Sequence[Item],
        rates: Mapping[str, float],
        advance: Callable[[float], None] = lambda share: None,
    ) -> None:
        self._rates, self._advance = rates, advance
        self._mine = [Profile(item) for item in mine]
        self._translated = [Profile(item, name) for item in mine for name in item.other_names]
        self._theirs: list[Profile] = []
        for item in theirs:
            self._theirs.append(Profile(item))
            advance(_SHARE_OF_READING * len(self._theirs) / len(theirs))
        self._rarities = ShopRarities(self._mine + self._translated, self._theirs)
        self._weights = scoring.fitted_weights()
        self._settled: dict[str, dict[Item, list[Difference]]] = {item.site: {} for item in theirs}
        self._refused: set[tuple[Item, Item]] = set()

    def matches(self, verdicts: Sequence[PairVerdict] = ()) -> Iterator[ProductMatch]:
        return chain(
            self._by_verdict(verdicts), self._by_watchlist(), self._by_gtin(), self._by_mpn(), self._by_name()
        )

    def _settle(self, my: Profile, their: Profile, by: str, score: float, why: str) -> ProductMatch:
        pair = scoring.comparison_of(my, their, self._rarities, self._rates)
        self._settled[their.item.site].setdefault(my.item, []).append(Difference.of(pair))
        return ProductMatch(my.item, their.item, by, score, why)

    def _is_open(self, my: Profile, their: Profile) -> bool:
        return my.item not in self._settled[their.item.site] and (my.item, their.item) not in self._refused

    def _open_by_shop(self, my: Profile, offers: Iterable[Profile]) -> Iterable[list[Profile]]:
        shops = defaultdict(list)
        for offer in offers:
            if self._is_open(my, offer):
                shops[offer.item.site].append(offer)
        return shops.values()

    def _by_verdict(self, verdicts: Sequence[PairVerdict]) -> Iterator[ProductMatch]:
        mine = named_by((verdict.mine for verdict in verdicts), self._mine)
        theirs = named_by((verdict.theirs for verdict in verdicts), self._theirs)
        for verdict in sorted(verdicts, key=lambda verdict: verdict.is_same):
            offers = [offer for offer in theirs[verdict.theirs] if verdict.shop in ("", offer.item.site)]
            if not (offers and mine[verdict.mine]):
                side, name = ("mine", verdict.mine) if offers else ("theirs", verdict.theirs)
                log.warning('%s: "%s" is no SKU, key or URL of %s; skipped', verdict.place, name, side)
            elif not verdict.is_same:
                self._refused.update((my.item, offer.item) for my in mine[verdict.mine] for offer in offers)
            else:
                if len({offer.item.site for offer in offers}) > 1:
                    message = '%s: several shops have "%s", and the likeliest is taken; add a column "shop"'
                    log.warning(message, verdict.place, verdict.theirs)
                for my in mine[verdict.mine]:
                    if left := [offer for offer in offers if (my.item, offer.item) not in self._refused]:
                        yield self._settle(my, self._likeliest(my, left), "pairs", 1.0, verdict.place)

    def _by_watchlist(self) -> Iterator[ProductMatch]:
        listed = _index(self._theirs, lambda item: item.my_skus)
        for my in self._mine if listed else ():
            for offers in self._open_by_shop(my, listed.get(my.item.sku, ())):
                yield self._settle(my, self._likeliest(my, offers), "pairs", 1.0, "my SKU in a watchlist")

    def _by_gtin(self) -> Iterator[ProductMatch]:
        mine, theirs = (_index(side, lambda item: item.gtins) for side in (self._mine, self._theirs))
        for my in self._mine:
            sharers = list(
                dict.fromkeys(chain(*(mine[gtin][: _MOST_WITH_ONE_GTIN + 1] for gtin in my.item.gtins)))
            )
            found = chain(*(theirs.get(gtin, ())[:_MOST_COMPARED] for gtin in my.item.gtins))
            for offers in self._open_by_shop(my, dict.fromkeys(found)):
                alike = [their for their in offers if (USED in their.words) == (USED in my.words)]
                if their := self._among_sharers(my, sharers, alike or offers):
                    yield self._settle(my, their, "gtin", 1.0, "the same GTIN")

    def _among_sharers(self, my: Profile, mine: list[Profile], theirs: list[Profile]) -> Profile | None:
        """The offer for one of mine among all that have its GTIN.

        If those are several products, names decide.
        """
        if max(len(mine), len(theirs)) > _MOST_WITH_ONE_GTIN:
            return None

        def is_apart(one: Profile, other: Profile) -> bool:
            return bool(one.without(other) and other.without(one))

        if not any(is_apart(*two) for side in (mine, theirs) for two in combinations(side, 2)):
            their = min(theirs, key=lambda their: their.item.appeal())
            return (
                None if conflict(self._compared(my, their)) in ("another colour", "another size") else their
            )
        their = self._likeliest(my, theirs)
        pair = self._compared(my, their)
        others = [self._compared(other, their) for other in mine if is_apart(my, other)]
        is_best = all(conflict(other) or self._evidence(other) < self._evidence(pair) for other in others)
        is_named_alike = not set(my.words).isdisjoint(their.words)
        return their if is_best and is_named_alike and not (conflict(pair) or doubt(pair)) else None

    def _by_mpn(self) -> Iterator[ProductMatch]:
        """Many a shop uses the maker's number as its SKU. One that many products share tells nothing."""
        index: dict[str, list[Profile]] = {my.mpn: [] for my in self._mine if len(my.mpn) >= _SHORTEST_MPN}
        for their in self._theirs if index else ():
            sku = squashed(folded(their.item.sku))
            if (code := their.mpn or (sku if len(sku) >= _SHORTEST_SKU_AS_MPN else "")) in index:
                index[code].append(their)
        for my in self._mine:
            for sharing in self._open_by_shop(my, index.get(my.mpn, [])[:_MOST_COMPARED]):
                offers = [
                    their
                    for their in sharing
                    if same_brand(my, their) and not conflict(self._compared(my, their))
                ]
                products = {(offer.item.parent, offer.item.price) for offer in offers}
                are_variants = any(parent is not None for parent, _ in products)
                if offers and (len(products) == 1 if are_variants else len(offers) <= _MOST_WITH_ONE_MPN):
                    why = f"the same brand and MPN, {my.item.mpn}"
                    yield self._settle(my, self._likeliest(my, offers), "mpn", _BY_MPN, why)

    def _by_name(self) -> Iterator[ProductMatch]:
        settled = {site: [*chain(*shop.values())] for site, shop in self._settled.items()}
        taken = {pair.theirs for pairs in settled.values() for pair in pairs}
        mine = [
            my
            for my in self._mine + self._translated
            if not all(my.item in shop for shop in self._settled.values())
        ]
        theirs = [their for their in self._theirs if their not in taken]
        sizes = Counter(their.item.site for their in self._theirs)
        shops = {
            site: scoring.ShopPairs(self._rarities[site], (len(self._mine), size), settled[site])
            for site, size in sorted(sizes.items())
        }

        def advance(share: float) -> None:
            self._advance(_SHARE_OF_READING + (1 - _SHARE_OF_READING) * share)

        for pair in scoring.compared(mine, theirs, self._rarities, self._rates, advance):
            if self._is_open(pair.mine, pair.theirs):
                shops[pair.theirs.item.site].add(pair)
        for shop in shops.values():
            for best in shop.matches(self._weights) if shop.pairs else ():
                if best.score >= _LEAST_WORTH_A_LOOK:
                    score = round(min(best.score, _SUREST_NAME), 3)
                    yield ProductMatch(best.mine.item, best.theirs.item, "name", score, best.why())

    def _compared(self, my: Profile, their: Profile) -> NameComparison:
        return NameComparison(my, their, self._rarities[their.item.site])

    def _evidence(self, pair: NameComparison) -> float:
        return float(scoring.weighed(features_of(pair), self._weights["alone"]))

    def _likeliest(self, my: Profile, offers: list[Profile]) -> Profile:
        def rank(their: Profile) -> tuple[object, ...]:
            pair = self._compared(my, their)
            return conflict(pair) is not None, -self._evidence(pair), their.item.appeal()

        return min(offers, key=rank) if len(offers) > 1 else offers[0]


def _index(
    profiles: Iterable[Profile], codes_of: Callable[[Item], Iterable[str]]
) -> dict[str, list[Profile]]:
    index = defaultdict(list)
    for profile in profiles:
        for code in codes_of(profile.item):
            index[code].append(profile)
    return index
