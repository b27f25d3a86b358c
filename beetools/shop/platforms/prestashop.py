"""PrestaShop: the body's id and classes name the kind of page."""

from beetools.shop.platforms.platform import Platform

_OTHER_KINDS = "category|manufacturer|search|prices-drop|new-products|best-sales|cms"

PLATFORM = Platform("PrestaShop", other_pages=rf" #({_OTHER_KINDS}) (?:.* )?\.(?:page-)?\1 ")
