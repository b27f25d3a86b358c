"""Weighs the prices that the markup declares against those that the page shows."""

from __future__ import annotations

from collections.abc import Iterator

from beetools.mine.auto.dom.price_kinds import ShownPrice
from beetools.parse.values.currencies import read_currency
from beetools.parse.values.price_markup import is_struck
from beetools.shop.claims import Claim, Found, OfferValues

PLAUSIBLE = 2.5  # scores of shown prices
CONVINCING = 5.0
_TAX_RATES = (5, 5.5, 7, 7.7, 8, 8.1, 9, 10, 12, 13, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 25.5, 27)
_SHOWN = "the price shown near the title"


def price_fields(
    claims: list[Claim], shown: list[ShownPrice], country: str | None
) -> dict[str, Found | None]:
    price = _price(claims, shown)
    if price is None:
        return {}
    on_page = next((p for p in shown if _same(p.value, price[0])), None)
    return {
        "price": price,
        "regular_price": _regular_price(price[0], on_page, claims, shown),
        "currency": _currency(price[0], on_page, claims, shown, country),
    }


def _same(one: float, other: float) -> bool:
    return abs(one - other) < 0.00501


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
            is_telling = _same(price.value, claim.get("price")) or price.score >= PLAUSIBLE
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
    return any(_same(value, price) for price in claim.prices)


def _is_beside(one: ShownPrice, other: ShownPrice, runs: int = 8) -> bool:
    return abs(one.index - other.index) <= runs


def _correction(best: ShownPrice, claim: Claim, shown: list[ShownPrice]) -> str | None:
    """What is wrong with the declared price, if the page shows that `best` is this product's price."""
    declared, currency = claim.get("price"), claim.get("currency")
    if best.has_sign and any(_same(best.value * factor, declared) for factor in (100, 1000, 0.001)):
        return "in the wrong unit"
    as_shown = [price for price in shown if _same(price.value, declared)]
    if best.value < declared and any(p.is_former and _is_beside(p, best) for p in as_shown):
        return "struck out"
    if as_shown and all(p.is_restricted and p.is_fee for p in as_shown) and _is_beside(as_shown[0], best, 15):
        return "not open to all"
    if best.score < CONVINCING or best.is_for_something_else or not all(p.is_net for p in as_shown):
        return None
    if any(abs(declared * (1 + rate / 100) - best.value) < 0.011 for rate in _TAX_RATES):
        return "without tax"
    if currency and read_currency(best.text, currency[:2].lower()) not in (None, currency) and not as_shown:
        return "in another currency"
    return None


def _offers_at(price: float, claims: list[Claim]) -> Iterator[tuple[OfferValues, Claim]]:
    return ((offer, c) for c in claims for offer in c.offers if _same(offer.get("price") or 0, price))


def _regular_price(
    price: float, on_page: ShownPrice | None, claims: list[Claim], shown: list[ShownPrice]
) -> Found | None:
    same = [p for p in shown if _same(p.value, price)]
    formers = [p for p in shown if p.is_former and price < p.value < price * 20]
    if beside := [former for former in formers if any(_is_beside(former, p) for p in same)]:
        return max(p.value for p in beside if _is_beside(p, beside[0], 1)), "the struck-out price"
    for offer, claim in _offers_at(price, claims):
        is_one_of_many = (
            on_page and len(set(claim.prices)) > 1
        )  # the page then shows a range, or strikes it out
        if price < (offer.get("regular_price") or 0) < price * 20 and not is_one_of_many:
            return offer["regular_price"], claim.source
    return None


def _currency(
    price: float,
    on_page: ShownPrice | None,
    claims: list[Claim],
    shown: list[ShownPrice],
    country: str | None,
) -> Found | None:
    """A code in the markup says more than "$", unless the page shows the price converted."""
    stating = [claim for claim in claims if claim.get("currency")]
    for offer, claim in _offers_at(price, stating):
        return offer.get("currency") or claim.get("currency"), claim.source
    beside = read_currency(on_page.text, country) if on_page else None
    is_vague = (
        on_page is None or beside is None or (beside == read_currency("$", country) and "$" in on_page.text)
    )
    if stating and is_vague:
        return stating[0].get("currency"), stating[0].source
    beside = beside or next(filter(None, (read_currency(p.text, country) for p in shown[:3])), None)
    return (beside, "the sign beside the price") if beside else None
