"""ShopXO: the choices are items of lists, and a script asks the shop for the price of each combination."""

from beetools.shop.claims import VARIANT_KEYS, Claim, ProductPage, amount, plain
from beetools.shop.platforms.platform import Platform


def _claims(document: ProductPage) -> list[Claim]:
    holders = () if document.title is None else document.title.iterancestors("div")
    box = next((each for each in holders if each.get("data-spec-detail-ajax-url")), None)
    if box is None:
        return []
    price = None if "-" in box.get("data-price", "") else amount(box.get("data-price"))
    items = (each for each in box.iter("li") if "sku-line" in each.get("class", ""))
    names = dict.fromkeys(filter(None, (plain(each.get("data-value")) for each in items)))
    variants = [dict.fromkeys(VARIANT_KEYS) | {"name": name, "price": price} for name in names]
    return [Claim("ShopXO's choices", {"variants": variants})] if variants[1:] else []


PLATFORM = Platform("ShopXO", _claims)
