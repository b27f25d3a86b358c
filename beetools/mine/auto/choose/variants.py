"""Chooses a product's variants, from its data or else from the choices in its buy form."""

from __future__ import annotations

from collections import Counter
from typing import Any

from beetools.mine.auto.dom.options import Option, form_options
from beetools.mine.auto.evidence import Evidence
from beetools.shop.claims import Found
from beetools.shop.stock import OUT_OF_STOCK


def find_variants(evidence: Evidence, price: float | None, stock: str | None) -> Found | None:
    """`price` and `stock` are the product's, which a choice has unless it says otherwise."""
    declared = [(claim.get("variants"), claim.source) for claim in evidence.claims if claim.get("variants")]
    if declared:
        variants, source = declared[0]
        return _completed(variants, [other for others, _ in declared[1:] for other in others]), source
    options = form_options(evidence.outline, evidence.button)
    uses = Counter(option.name for option in options)
    variants = {}
    for option in options:
        name = f"{option.group}: {option.name}" if uses[option.name] > 1 and option.group else option.name
        variants.setdefault(name, _variant(name, option, price, stock))
    return (list(variants.values()), "the choices in the buy form") if variants else None


def _completed(variants: list[dict[str, Any]], others: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Markup often has the codes and no names, which a script has."""
    by_sku = {other["sku"]: other for other in others if other["sku"]}
    return [
        {key: value or by_sku.get(variant["sku"], {}).get(key) for key, value in variant.items()}
        for variant in variants
    ]


def _variant(name: str, option: Option, price: float | None, stock: str | None) -> dict[str, Any]:
    return {
        "name": name,
        "sku": None,
        "gtin": None,
        "price": option.price or (price and round(price + option.surcharge, 4)),
        "availability": OUT_OF_STOCK if option.is_sold_out else stock,
    }
