"""The product's GTIN and MPN."""

from __future__ import annotations

from beetools.mine.auto.dom.labels import Labelled, labelled
from beetools.parse.values.gtin import valid_gtin
from beetools.shop.claims import Claim, Found, claimed


def gtin(claims: list[Claim], values: list[Labelled]) -> Found | None:
    declared = [(claim.get("gtin"), claim.source) for claim in claims]
    checked = ((valid_gtin(code), source) for code, source in (*declared, *labelled(values, "gtin")))
    return next((found for found in checked if found[0]), None)


def mpn(claims: list[Claim], values: list[Labelled]) -> Found | None:
    """Templates repeat the SKU there, because search engines ask for an MPN."""
    genuine = [claim for claim in claims if claim.get("mpn") != claim.get("sku")]
    return claimed(genuine, "mpn") or next(labelled(values, "mpn"), None)
