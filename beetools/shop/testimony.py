"""Holds the price of a product's page against the tiles that show it on listings."""

from collections.abc import Sequence

from beetools.core.records import Record
from beetools.shop.offers import is_taxed, offers_of, same
from beetools.shop.variants import variant_records


def confirms(tile: Record, product: Record) -> bool:
    """Does the tile show the product's price, a variant's, or a range that holds it?"""
    price, lowest, highest = product.get("price"), tile["price"], tile.get("highest")
    if not isinstance(price, int | float):
        return False
    if highest is not None and lowest <= price <= (highest or price):
        return True
    if tile.get("tax") == "excluded" != product.get("tax") and is_taxed(lowest, price):
        return True
    own = [offer.price for offer in offers_of(product).values() if offer.price]
    return any(same(shown, each) for shown in tile.get("prices") or [lowest] for each in own)


def mended(product: Record, other_prices: Sequence[float], tiles: Sequence[Record]) -> Record | None:
    """The product with a tile's price, if its page has none, or shows that amount as well."""
    for tile in tiles:
        if product.get("price") is None or any(same(tile["price"], each) for each in other_prices):
            terms = {name: tile.get(name) for name in ("price", "regular_price", "tax")}
            variants = [
                each | {"price": tile["price"]}
                if product.get("price") == each.get("price") is not None
                else each
                for each in variant_records(product)
            ]
            currency = tile.get("currency") or product.get("currency")
            return product | terms | {"currency": currency} | ({"variants": variants} if variants else {})
    return None


def doubt_of(product: Record, tile: Record) -> str:
    price = product.get("price")
    return (
        f"its page gives {'no price' if price is None else _spelt(price)}, and its listing"
        f" {_spelt(tile['price'])}"
    )


def _spelt(price: object) -> str:
    return f"{price:.2f}" if isinstance(price, float) else str(price)


def without_guesses(product: Record, tiles: Sequence[Record]) -> Record:
    """The product without its choices' prices, if its page gave all of them one and a tile shows a range."""
    variants = variant_records(product)
    is_guess = all(
        each.get("price") == product.get("price") is not None and not each.get("sku") for each in variants
    )
    if variants[1:] and is_guess and any(tile.get("highest") is not None for tile in tiles):
        return product | {"variants": [each | {"price": None} for each in variants]}
    return product
