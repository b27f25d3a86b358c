"""Chooses the terms of a price: its currency, whether the tax is in it, and the item's condition."""

from __future__ import annotations

import re
from collections.abc import Iterator

from beetools.mine.auto.evidence import Evidence
from beetools.parse.values.currencies import read_currency
from beetools.shop.claims import Claim, Found, OfferValues, claimed
from beetools.shop.offers import is_taxed, same
from beetools.shop.platforms import PLATFORMS
from beetools.shop.shown.captions import says, tax_in
from beetools.shop.shown.outline import Run
from beetools.shop.shown.page_currency import currency_on, is_shared
from beetools.shop.shown.price_kinds import ShownPrice
from beetools.shop.shown.roles import FORMER, HIDDEN, OTHERS, POPUP, REVIEWS

_RUNS_OF_A_NOTE, _RUNS_OF_A_FOOTER = 4, 60


def offers_at(price: float, claims: list[Claim]) -> Iterator[tuple[OfferValues, Claim]]:
    return ((offer, c) for c in claims for offer in c.offers if same(offer.get("price") or 0, price))


def currency(price: float, on_page: ShownPrice | None, evidence: Evidence) -> Found | None:
    """A code in the markup says more than "$", unless the page shows the price converted."""
    stating = [claim for claim in evidence.claims if claim.get("currency")]
    for offer, claim in offers_at(price, stating):
        return offer.get("currency") or claim.get("currency"), claim.source
    if stating and (on_page is None or is_shared(on_page.text) or not read_currency(on_page.text)):
        return stating[0].get("currency"), stating[0].source
    for shown in filter(None, (on_page, *evidence.prices.own[:3])):
        if code := currency_on(
            shown.text, evidence.head.country, lambda: (run.text for run in evidence.outline.runs)
        ):
            return code, "the sign beside the price"
    return None


def tax(price: float, evidence: Evidence) -> Found | None:
    """Goes by the caption, a note just after the price, the markup, and last by a note on all prices."""
    outline, shown = evidence.outline, evidence.prices.own
    own = [each for each in shown if same(each.value, price) and not each.is_hidden]
    if stated := next(filter(None, (each.caption.tax for each in own)), None):
        return stated, "the words beside the price"
    if any(each.caption.tax == "excluded" and is_taxed(each.value, price) for each in shown):
        return "included", "the price without tax beside it"
    for each in own[:2]:
        for text, owner in outline.runs[each.index + 1 : each.index + 1 + _RUNS_OF_A_NOTE]:
            if re.search(r"\d[.,]\d\d|\d{3}", text) and not outline.roles(owner) & FORMER:
                break
            if not outline.roles(owner) & (HIDDEN | POPUP) and (stated := tax_in(text[:80].lower())):
                return stated, "the words after the price"
    for offer, claim in offers_at(price, evidence.claims):
        is_habit = offer.get("tax") == "excluded" and any(each.misstates_net(evidence) for each in PLATFORMS)
        if offer.get("tax") and not is_habit:
            return offer["tax"], claim.source
    notes = {
        tax_in(text.lower())
        for text, owner in outline.runs[max(outline.anchor, len(outline.runs) - _RUNS_OF_A_FOOTER) :]
        if 12 < len(text) < 200 and says("price", text.lower()) and not outline.has_money([Run(text, owner)])
        if not outline.roles(owner) & (HIDDEN | OTHERS | REVIEWS)
    } - {None}
    return (notes.pop(), "the page's note on all prices") if len(notes) == 1 else None


def condition(price: float | None, evidence: Evidence) -> Found | None:
    """What the page says comes before the markup, as themes declare all items new."""
    if evidence.name and says("refurbished", evidence.name[0].lower()):
        return "refurbished", "the name"
    for each in evidence.prices.own:
        if each.value == price and each.restriction in ("used", "refurbished"):
            return each.restriction, "the words beside the price"
    return claimed(evidence.claims, "condition")
