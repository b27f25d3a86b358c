"""Puts the two prices of a match on the same terms: one currency, both with tax, and one size of pack."""

import logging
import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import median
from typing import NamedTuple

from beetools.match.item import Item
from beetools.match.matching import ProductMatch
from beetools.match.names.attributes import pack_content
from beetools.match.names.profile import USED, Profile
from beetools.match.names.scoring import SURE_SCORE
from beetools.shop.offers import TAX_RATES, Offer, Rates, compare, with_tax

log = logging.getLogger(__name__)

MINE = "mine"  # names my side in --vat
_ROUNDING = 0.035  # 16 oz are sold as 450 g
_ADVICE = {
    "another tax": "one side is without tax; give --vat PERCENT, or --vat 0 if no tax is to be added",
    "another currency": "they are in {currency}; give --rate {currency}=X",
    "unknown currency": (
        "a currency is not named, and may differ; give --currency CUR, or the shop a column for it"
    ),
}


class PricedMatch(NamedTuple):
    """A match with its prices on the same terms, or with the reason why they cannot be."""

    match: ProductMatch
    my_price: float | None
    price: float | None  # theirs
    gap: float | None
    no_gap: str | None

    @property
    def unsure(self) -> str | None:
        """Why nobody should act on it unseen."""
        return "the names are only alike" if self.match.score < SURE_SCORE else self.match.theirs.doubt


class Pricing:
    """Compares the prices of matches.

    `vats` has a rate for each net side, and one under "" for any net price.
    """

    def __init__(
        self, matches: Sequence[ProductMatch], rates: Rates, vats: Mapping[str, float], currency: str
    ) -> None:
        self._rates, self._vats = rates, vats
        self._my_currency = currency or self._shops_currency(matches)
        unnamed = defaultdict(list)
        for match in matches:
            if not match.theirs.currency:
                unnamed[match.theirs.site].append(match)
        # Two sides that name no currency are in doubt only if several prices are far apart.
        self._strange_sites = {
            site
            for site, its in unnamed.items()
            if (len(its) >= 5 or currency or any(each.mine.currency for each in its))
            and not _is_borne_out(its)
        }

    def _shops_currency(self, matches: Sequence[ProductMatch]) -> str | None:
        """Mine, for the items that name none. It is None if the shops disagree, or their prices do."""
        usual = Counter(match.mine.currency for match in matches if match.mine.currency)
        asked = [
            each
            for each in matches
            if not each.mine.currency and each.theirs.currency not in ("", *self._rates)
        ]
        named = set(usual) or {match.theirs.currency for match in asked}
        return None if len(named) > 1 or not (usual or _is_borne_out(asked)) else next(iter(named), "")

    def offer(self, item: Item, side: str) -> Offer:
        """With tax, if its rate is known."""
        offer = item.offer._replace(tax="excluded") if side in self._vats and not item.tax else item.offer
        if side == MINE and not offer.currency:
            offer = offer._replace(currency=self._my_currency or "")
        if offer.tax == "excluded" and offer.price and (rate := self._rate(item, side)) is not None:
            return with_tax(offer, rate)
        return offer

    def _rate(self, item: Item, side: str) -> float | None:
        return self._vats.get(side, self._vats.get("")) if item.vat is None else item.vat

    def my_price(self, item: Item) -> float | None:
        return _rounded(self.offer(item, MINE).price)

    def margin(self, item: Item) -> float | None:
        """What my cost leaves of my price without tax, as a share of it."""
        if not (item.cost and (price := self.offer(item, MINE).price)):
            return None
        return 1 - item.cost / (price / (1 + (self._rate(item, MINE) or 0) / 100))

    def priced(self, match: ProductMatch) -> PricedMatch:
        mine, theirs = self.offer(match.mine, MINE), self.offer(match.theirs, match.theirs.site)
        if (
            mine.tax != theirs.tax == "excluded"
            and match.mine.vat is not None
            and theirs.price
            and match.mine.tax == "excluded"
        ):
            theirs = with_tax(theirs, match.mine.vat)
        my, their = Profile(match.mine), Profile(match.theirs)
        if (USED in my.words) != (USED in their.words) and mine.condition == theirs.condition:
            theirs = theirs._replace(condition="used" if mine.condition == "new" else "new")
        plain = compare(theirs, mine, self._rates)
        packs = _packs(my, their, 1 + (plain.share or 0), is_paired=match.by == "pairs")
        if self._is_currency_unknown(match):
            obstacle: str | None = "unknown currency"
        else:
            obstacle = plain.obstacle or ("another pack size" if packs != 1 and match.by != "pairs" else None)
        if obstacle:
            return PricedMatch(
                match, _rounded(mine.price), None, None, obstacle if theirs.price else "no price"
            )
        price, share, _ = compare(theirs._replace(packs=packs), mine, self._rates)
        return PricedMatch(
            match,
            _rounded(mine.price),
            _rounded(price),
            _rounded(share),
            None if mine.price else "no price of mine",
        )

    def _is_currency_unknown(self, match: ProductMatch) -> bool:
        if not match.theirs.currency:
            return match.theirs.site in self._strange_sites
        return (
            not match.mine.currency and self._my_currency is None and match.theirs.currency not in self._rates
        )


def warn_of_obstacles(matches: Sequence[PricedMatch]) -> None:
    counts = Counter(
        (each.match.theirs.site, _ADVICE[each.no_gap].format(currency=each.match.theirs.currency))
        for each in matches
        if each.no_gap in _ADVICE
    )
    for (site, advice), count in counts.items():
        log.warning("%s: prices are not compared with mine (%d), as %s", site, count, advice)


def warn_of_hidden_tax(matches: Sequence[PricedMatch]) -> None:
    """Many an export is net and does not say so, which shows where a shop asks the same as I do."""
    gaps = defaultdict(list)
    for each in (each for each in matches if each.gap is not None):
        gaps[each.match.theirs.site].append(round(100 * (each.gap or 0), 1))
    for site, its in gaps.items():
        ((usual, count),) = Counter(its).most_common(1)
        if usual in TAX_RATES and count > max(len(its) / 2, 2):
            log.warning(
                "%s: most prices are exactly %g%% above mine; if mine are net, give --vat mine=%g",
                site,
                usual,
                usual,
            )


def _rounded(number: float | None) -> float | None:
    return None if number is None else round(number, 4) + 0.0


def _is_borne_out(matches: Sequence[ProductMatch]) -> bool:
    """Whether the prices are near enough to be in one currency. Few prices may be further apart by chance."""
    steps = [
        math.log(each.theirs.price / each.mine.price)
        for each in matches
        if each.theirs.price and each.mine.price
    ]
    return not steps or abs(median(steps)) < math.log(1.6 + 1.4 / math.sqrt(len(steps)))


def _packs(my: Profile, their: Profile, price_ratio: float, *, is_paired: bool) -> float:
    """How many of my packs theirs holds. Under one barcode or name, only a multipack can differ."""
    mine, theirs = pack_content(my.quantities), pack_content(their.quantities)
    count = theirs["count"] / mine["count"]
    kind = next((kind for kind in ("weight", "volume") if kind in mine and kind in theirs), None)
    size = theirs[kind] / mine[kind] / count if kind else 1
    if math.isclose(size, count, rel_tol=_ROUNDING):  # "20 bags, 40 g" names the whole pack's weight
        readings = [count]
    elif is_paired and (count == 1 or 1 not in (mine["count"], theirs["count"])):
        readings = [size * count]
    else:  # one name may leave out its count, or give the total
        readings = [size if is_paired else 1, size * count if count != 1 else 1]
    packs = min(readings, key=lambda packs: abs(math.log(max(price_ratio, 1e-9) / packs)))
    return 1 if math.isclose(packs, 1, rel_tol=_ROUNDING) else packs
