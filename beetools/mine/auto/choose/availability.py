"""Weighs the stock that the markup declares against the page's own words and its buy button."""

from __future__ import annotations

from beetools.mine.auto.dom.buy_button import BuyButton
from beetools.mine.auto.dom.options import form_options
from beetools.mine.auto.dom.stock import ShownStock
from beetools.mine.auto.evidence import Evidence
from beetools.shop.claims import Claim, Found, claimed
from beetools.shop.stock import IN_STOCK

ASSUMED = "assumed: it has a price, and nothing says that it is sold out"
_MESSAGE = "the page's stock message"


def availability(evidence: Evidence, has_price: bool) -> Found | None:
    """Themes keep both messages in the page and scripts disable buttons, so only plain words beat markup."""
    claims, shown, button = evidence.claims, evidence.stock, evidence.button
    declared = claimed(claims, "availability")
    can_buy = button is not None and button.is_enabled
    if declared and shown.statement not in (None, declared[0]) and _overrules(shown, button, claims):
        return shown.statement, f"{_MESSAGE}, though {declared[1]} has {declared[0]}"
    if can_buy and (other := next((c for c in claims if c.get("availability") == IN_STOCK), None)):
        return IN_STOCK, other.source  # where sources disagree, the button decides
    if declared and can_buy and not shown.statement and _is_of_one_choice(evidence):
        return IN_STOCK, f"the choices in the buy form, of which {declared[1]} describes one"
    if declared:
        return declared
    if shown.statement and (
        shown.statement == IN_STOCK or not can_buy or ((shown.is_status or shown.is_badge) and shown.is_sole)
    ):
        return shown.statement, _MESSAGE
    if can_buy:
        return IN_STOCK, "the buy button"
    return (IN_STOCK, ASSUMED) if has_price else None


def _overrules(shown: ShownStock, button: BuyButton | None, claims: list[Claim]) -> bool:
    if not shown.is_sole:
        return False
    if shown.statement == IN_STOCK:
        return shown.is_status and button is not None and button.is_enabled
    if any(len({offer.get("availability") for offer in claim.offers} - {None}) > 1 for claim in claims):
        return False  # the words are about the variant that happens to be selected
    if button is None:
        return shown.is_marked or shown.is_at_title
    return shown.is_status or ((shown.is_on_dead_button or shown.is_at_title) and not button.is_enabled)


def _is_of_one_choice(evidence: Evidence) -> bool:
    """Does the markup call one offer sold out, where the form has several choices that are not?"""
    if any(claim.offers[1:] or claim.get("availability") == IN_STOCK for claim in evidence.claims):
        return False
    return (
        sum(not each.is_sold_out for each in form_options(evidence.outline, evidence.button, None, None)) > 1
    )
