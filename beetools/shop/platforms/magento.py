"""Magento 2: menus and gallery are empty, and the settings of scripts hold the variants and pictures."""

from __future__ import annotations

import re
from typing import Any

from beetools.parse.values.js_literal import lenient_json
from beetools.shop.claims import Claim, OfferValues, ProductPage, amount, claim_with_offers, listed, plain
from beetools.shop.platforms.platform import Platform

# The element, widget and setting under which the page's own product is configured.
_PLACES = (
    ("#product_addtocart_form", "configurable", "spConfig"),
    ("[data-role=swatch-options]", "Magento_Swatches/js/swatch-renderer", "jsonConfig"),
)
_GALLERY = ("[data-gallery-role=gallery-placeholder]", "mage/gallery/gallery")
_TELLTALE = re.compile("optionPrices|mage/gallery/gallery")


def _claims(document: ProductPage) -> list[Claim]:
    config: dict[str, Any] = {}
    pictures: list[Any] = []
    for script in document.tagged("script"):
        if script.get("type") == "text/x-magento-init" and _TELLTALE.search(script.text or ""):
            settings = lenient_json(script.text or "")
            config = next(filter(None, (_object_at(settings, *place) for place in _PLACES)), config)
            pictures = listed(_object_at(settings, *_GALLERY).get("data")) or pictures
    if not (config or pictures):
        return []
    values = {"images": list(filter(None, (plain(_object_at(each).get("full")) for each in pictures)))}
    return [claim_with_offers("Magento's settings", values, _offers(config), document.page.url)]


def _offers(config: dict[str, Any]) -> list[OfferValues]:
    labels: dict[str, list[str]] = {}
    for code in _object_at(config, "attributes"):
        for option in listed(_object_at(config, "attributes", code).get("options")):
            for child in listed(_object_at(option).get("products")):
                labels.setdefault(plain(child) or "", []).append(plain(option.get("label")) or "")
    return [
        {
            "name": " / ".join(names),
            "sku": plain(_object_at(config, "sku").get(child)),
            "price": amount(_object_at(config, "optionPrices", child, "finalPrice")),
            "regular_price": amount(_object_at(config, "optionPrices", child, "oldPrice")),
        }
        for child, names in labels.items()
    ]


def _object_at(value: Any, *path: str) -> dict[str, Any]:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


PLATFORM = Platform(
    "Magento", _claims, other_pages=r" \.(?:catalog-category-view|catalogsearch-\S+|review-product-\S+) "
)
