"""Weighs the stock that the markup declares against the page's own words and its buy button."""

from __future__ import annotations

from beetools.mine.auto.dom.buy_button import BuyButton
from beetools.mine.auto.dom.stock import ShownStock
from beetools.shop.claims import Claim, Found, claimed
from beetools.shop.stock import IN_STOCK

_MESSAGE = "the page's stock message"


def availability(
    claims: list[Claim], shown: ShownStock, button: BuyButton | None, has_price: bool
) -> Found | None:
    """Themes keep both messages in the page and scripts disable buttons, so only plain words beat markup."""
    declared = claimed(claims, "availability")
    can_buy = button is not None and button.is_enabled
    if declared and shown.statement not in (None, declared[0]) and _overrules(shown, button, claims):
        return shown.statement, f"{_MESSAGE}, though {declared[1]} has {declared[0]}"
    if can_buy and (other := next((c for c in claims if c.get("availability") == IN_STOCK), None)):
        return IN_STOCK, other.source  # where sources disagree, the button decides
    if declared:
        return declared
    if shown.statement and (
        shown.statement == IN_STOCK or not can_buy or (shown.is_status and shown.is_sole)
    ):
        return shown.statement, _MESSAGE
    if can_buy:
        return IN_STOCK, "the buy button"
    return (IN_STOCK, "assumed: it has a price, and nothing says that it is sold out") if has_price else None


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
