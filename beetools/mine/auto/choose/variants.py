"""Chooses a product's variants, from its data or else from the choices in its buy form."""

from __future__ import annotations

from collections import Counter
from typing import Any

from beetools.mine.auto.dom.options import Option, form_options
from beetools.mine.auto.evidence import Evidence
from beetools.shop.claims import Claim, Found
from beetools.shop.offers import is_taxed, same
from beetools.shop.shown.price_kinds import range_end
from beetools.shop.stock import IN_STOCK, OUT_OF_STOCK

Variant = dict[str, Any]


def find_variants(
    evidence: Evidence, price: float | None, currency: str | None, stock: str | None
) -> Found | None:
    """The variants in the terms of their product, whose price, currency and stock are given."""
    if declaring := [claim for claim in evidence.claims if claim.get("variants")]:
        first, others = declaring[0], [each for claim in declaring[1:] for each in claim.get("variants")]
        variants = _in_terms_of(price, currency, _completed(first.get("variants"), others), first)
        return _in_step_with(stock, variants), first.source
    options = form_options(evidence.outline, evidence.button, price, currency)
    if options and not any(option.price or option.surcharge for option in options) and _is_a_range(evidence):
        price = None  # the page does not say which choice has which price
    uses = Counter(option.name for option in options)
    found: dict[str, Variant] = {}
    for option in options:
        name = f"{option.group}: {option.name}" if uses[option.name] > 1 and option.group else option.name
        found.setdefault(name, _variant(name, option, price, stock))
    return (_in_step_with(stock, list(found.values())), "the choices in the buy form") if found else None


def _completed(variants: list[Variant], others: list[Variant]) -> list[Variant]:
    """Markup often has the codes and no names, which a script has."""
    by_sku = {other["sku"]: other for other in others if other["sku"]}
    return [
        {key: value or by_sku.get(variant["sku"], {}).get(key) for key, value in variant.items()}
        for variant in variants
    ]


def _in_terms_of(
    price: float | None, currency: str | None, variants: list[Variant], claim: Claim
) -> list[Variant]:
    """Converts declared prices that are in cents or without tax, where the product's is not."""
    prices = sorted(filter(None, (variant["price"] for variant in variants)))
    if not price or not prices or any(same(price, each) for each in prices):
        return variants
    if currency and claim.get("currency") not in (None, currency):
        return [variant | {"price": None} for variant in variants]
    base = next((each for each in prices if same(each / 100, price) or is_taxed(each, price)), None)
    factor = 1 if base is None else 0.01 if base > price else round(price / base * 200) / 200
    return [
        variant
        | {
            "price": variant["price"]
            and (price if variant["price"] == base else round(variant["price"] * factor, 2))
        }
        for variant in variants
    ]


def _in_step_with(stock: str | None, variants: list[Variant]) -> list[Variant]:
    """Overrules the variants' stock where it contradicts the product's, which rests on the whole page."""
    stocks = {variant["availability"] for variant in variants}
    is_at_odds = IN_STOCK in stocks if stock == OUT_OF_STOCK else stock and stocks == {OUT_OF_STOCK}
    return [variant | {"availability": stock} for variant in variants] if is_at_odds else variants


def _is_a_range(evidence: Evidence) -> bool:
    """Does the page show the price as "from 40" or "40 - 90", or declare such a range?"""
    shown = evidence.prices.own
    return any(range_end(price, shown, evidence.outline) is not None for price in shown[:1]) or any(
        (claim.get("highest_price") or 0) > (claim.get("price") or 0) > 0 for claim in evidence.claims
    )


def _variant(name: str, option: Option, price: float | None, stock: str | None) -> Variant:
    return {
        "name": name,
        "sku": None,
        "gtin": None,
        "price": option.price or (price and round(price + option.surcharge, 4)),
        "availability": OUT_OF_STOCK if option.is_sold_out else stock,
    }
