"""Magento 1 and 2: the menus are empty, and the settings of scripts hold the variants and pictures."""

from __future__ import annotations

import re
from typing import Any

from beetools.parse.values.js_literal import lenient_json, literal_at
from beetools.parse.values.prices import read_decimal
from beetools.shop.claims import Claim, OfferValues, ProductPage, amount, claim_with_offers, listed, plain
from beetools.shop.platforms.platform import Platform
from beetools.shop.stock import IN_STOCK, OUT_OF_STOCK

# The element, widget and setting under which the page's own product is configured.
_PLACES = (
    ("#product_addtocart_form", "configurable", "spConfig"),
    ("[data-role=swatch-options]", "Magento_Swatches/js/swatch-renderer", "jsonConfig"),
)
_GALLERY = ("[data-gallery-role=gallery-placeholder]", "mage/gallery/gallery")
_FIRST_VERSION = "new Product.Config("
_TELLTALE = re.compile("optionPrices|mage/gallery/gallery")


def _claims(document: ProductPage) -> list[Claim]:
    config: dict[str, Any] = {}
    pictures: list[Any] = []
    for script in document.tagged("script"):
        if script.get("type") == "text/x-magento-init" and _TELLTALE.search(script.text or ""):
            settings = lenient_json(script.text or "")
            config = next(filter(None, (_object_at(settings, *place) for place in _PLACES)), config)
            pictures = listed(_object_at(settings, *_GALLERY).get("data")) or pictures
        elif (at := (script.text or "").find(_FIRST_VERSION)) >= 0:
            config = _object_at(literal_at(script.text or "", at + len(_FIRST_VERSION))[0])
    if not (config or pictures):
        return []
    values = {"images": list(filter(None, (plain(_object_at(each).get("full")) for each in pictures)))}
    return [claim_with_offers("Magento's settings", values, _offers(config), document.page.url)]


def _offers(config: dict[str, Any]) -> list[OfferValues]:
    choices: dict[str, list[dict[str, Any]]] = {}
    for code in _object_at(config, "attributes"):
        for option in listed(_object_at(config, "attributes", code).get("options")):
            for child in listed(_object_at(option).get("products")):
                choices.setdefault(plain(child) or "", []).append(option)
    salable = _salable(config)
    return [
        {
            "name": " / ".join(plain(option.get("label")) or "" for option in options),
            "sku": plain(_object_at(config, "sku").get(child)),
            "price": amount(_object_at(config, "optionPrices", child, "finalPrice"))
            or _with_surcharges(config, options),
            "regular_price": amount(_object_at(config, "optionPrices", child, "oldPrice")),
            "availability": None if salable is None else IN_STOCK if child in salable else OUT_OF_STOCK,
        }
        for child, options in choices.items()
    ]


def _salable(config: dict[str, Any]) -> set[str | None] | None:
    """The children that can be bought, in a shop that shows the others too."""
    if not config.get("canDisplayShowOutOfStockStatus"):
        return None
    options = (_object_at(config, "salable", code) for code in _object_at(config, "salable"))
    return {plain(child) for option in options for children in option.values() for child in listed(children)}


def _with_surcharges(config: dict[str, Any], options: list[dict[str, Any]]) -> float | None:
    """A price in Magento 1."""
    base = amount(config.get("basePrice"))
    return base and round(base + sum(read_decimal(option.get("price")) or 0 for option in options), 4)


def _object_at(value: Any, *path: str) -> dict[str, Any]:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


PLATFORM = Platform(
    "Magento", _claims, other_pages=r" \.(?:catalog-category-view|catalogsearch-\S+|review-product-\S+) "
)
