"""Weighs the prices that the markup declares against those that the page shows."""

from __future__ import annotations

from beetools.mine.auto.choose import terms
from beetools.mine.auto.choose.terms import offers_at
from beetools.mine.auto.evidence import Evidence
from beetools.parse.values.currencies import read_currency
from beetools.parse.values.price_markup import is_struck
from beetools.shop.claims import Claim, Found
from beetools.shop.offers import is_taxed, same
from beetools.shop.shown.price_kinds import ShownPrice

PLAUSIBLE = 2.5  # scores of shown prices
CONVINCING = 5.0
_MOST_TAX = 1.28
_FARTHEST_PROMOTION = 25  # runs from the price that it overrules
_MOST_OTHERS = 5
_SHOWN = "the price shown near the title"


def price_fields(evidence: Evidence) -> dict[str, Found | None]:
    """The price with its terms. All are missing if there is no price."""
    claims, shown = evidence.claims, evidence.prices.own
    if (price := _price(claims, shown)) is None:
        return {}
    price = _paid_instead(price[0], shown) or price
    on_page = next((p for p in shown if same(p.value, price[0])), None)
    return {
        "price": price,
        "regular_price": _regular_price(price[0], claims, shown, on_page),
        "currency": terms.currency(price[0], on_page, evidence),
        "tax": terms.tax(price[0], evidence),
    }


def other_prices(evidence: Evidence, price: float | None) -> list[float]:
    """The further amounts that could be the price, should the shop's listings say so."""
    return [
        *dict.fromkeys(
            each.value
            for each in evidence.prices.own
            if each.is_payable and each.score > 0 and each.value != price
            if not (each.restriction or each.is_regular or each.caption.tax == "excluded")
            if not (price and each.value < price and is_taxed(each.value, price))
        )
    ][:_MOST_OTHERS]


def _paid_instead(value: float, shown: list[ShownPrice]) -> Found | None:
    """The promotion that overrules this price, or the same price with its tax, if the page shows one."""
    rivals = [each for each in shown if each.is_payable and not each.restriction]
    for own in (each for each in shown if same(each.value, value)):
        for other in rivals:
            is_sale = other.caption.leads_with("promotion") and not own.caption.leads_with("promotion")
            is_sale &= not (other.caption.tax == "excluded" and is_taxed(other.value, value))
            if is_sale and value / 5 < other.value < value and _is_beside(own, other, _FARTHEST_PROMOTION):
                own.is_former = True
                return other.value, "the promotion shown near the title"
            taxes = own.caption.tax, other.caption.tax
            is_gross = taxes == ("excluded", "included") or (
                taxes in (("excluded", None), (None, "included")) and is_taxed(value, other.value)
            )
            if is_gross and value < other.value < value * _MOST_TAX and _is_beside(own, other):
                return other.value, "the price shown with its tax"
    return None


def _price(claims: list[Claim], shown: list[ShownPrice]) -> Found | None:
    best = shown[0] if shown and shown[0].score >= PLAUSIBLE and not shown[0].is_former else None
    priced = [claim for claim in claims if claim.get("price")]
    if not priced:
        return _shown_price(shown)
    for claim in priced:
        if best and _declares(claim, best.value):
            return best.value, f"{claim.source}, and shown on the page"
    if best and not best.is_side_amount and (why := _correction(best, priced[0], shown)):
        return best.value, f"{_SHOWN}, as {priced[0].source}'s {priced[0].get('price'):g} is {why}"
    for claim in priced:
        for price in shown:
            is_telling = same(price.value, claim.get("price")) or price.score >= PLAUSIBLE
            if is_telling and _declares(claim, price.value) and not (price.is_former or price.is_side_amount):
                return price.value, f"{claim.source}, and shown on the page"
    return _declared_price(priced)


def _shown_price(shown: list[ShownPrice]) -> Found | None:
    if not shown or shown[0].score < PLAUSIBLE or (shown[0].is_former and is_struck(shown[0].element)):
        return None
    return shown[0].value, _SHOWN


def _declared_price(priced: list[Claim]) -> Found:
    """The first source's, unless another knows that as the price before a sale."""
    first = priced[0]
    for claim in priced[1:]:
        if claim.get("price") < first.get("price") == claim.get("regular_price"):
            return claim.get("price"), f"{claim.source}, where {first.source}'s is the regular price"
    return first.get("price"), first.source


def _declares(claim: Claim, value: float) -> bool:
    return any(same(value, price) for price in claim.prices)


def _is_beside(one: ShownPrice, other: ShownPrice, runs: int = 8) -> bool:
    return abs(one.index - other.index) <= runs


def _correction(best: ShownPrice, claim: Claim, shown: list[ShownPrice]) -> str | None:
    """What is wrong with the declared price, if the page shows that `best` is this product's price."""
    declared, currency = claim.get("price"), claim.get("currency")
    if best.has_sign and any(
        same(best.value * factor, each) for factor in (100, 1000, 0.001) for each in claim.prices
    ):
        return "in the wrong unit"
    as_shown = [price for price in shown if same(price.value, declared)]
    if best.value < declared and any(p.is_former and _is_beside(p, best) for p in as_shown):
        return "struck out"
    is_near = as_shown and (as_shown[0].restriction == "several" or _is_beside(as_shown[0], best, 15))
    if is_near and all(p.restriction and p.is_fee for p in as_shown):
        return "not open to all"
    if (
        best.score < CONVINCING
        or best.is_for_something_else
        or not all(p.caption.tax == "excluded" for p in as_shown)
    ):
        return None
    if any(is_taxed(each, best.value) for each in claim.prices):
        return "without tax"
    if not as_shown and best.value < declared and claim.get("variants"):
        return "a variant's"
    if not as_shown and declared < best.value <= (claim.get("highest_price") or 0):
        return "the lowest of several offers"
    if currency and read_currency(best.text, currency[:2].lower()) not in (None, currency) and not as_shown:
        return "in another currency"
    return None


def _regular_price(
    price: float, claims: list[Claim], shown: list[ShownPrice], on_page: ShownPrice | None
) -> Found | None:
    own = [p for p in shown if same(p.value, price)]
    formers = [p for p in shown if p.is_former and price < p.value < price * 20]
    if beside := [
        former
        for former in formers
        if any(
            _is_beside(former, p, _FARTHEST_PROMOTION if p.caption.leads_with("promotion") else 8)
            for p in own
        )
    ]:
        return max(p.value for p in beside if _is_beside(p, beside[0], 1)), "the struck-out price"
    for offer, claim in offers_at(price, claims):
        # The page then shows a range, or strikes it out.
        is_one_of_many = on_page and len(set(claim.prices)) > 1
        if price < (offer.get("regular_price") or 0) < price * 20 and not is_one_of_many:
            return offer["regular_price"], claim.source
    return None
