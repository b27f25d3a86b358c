"""What an element's tag, class and id say about its part in the page, as bits."""

from __future__ import annotations

import re
from functools import lru_cache, reduce
from operator import or_
from typing import TYPE_CHECKING

from beetools.shop.platforms import PLATFORMS

if TYPE_CHECKING:
    from lxml.etree import _Element

FRAME = 1 << 0  # the same on every page: menus, footer, filters, the small cart
OTHERS = 1 << 1  # about other products
HIDDEN = 1 << 2
POPUP = 1 << 3
CHOICE = 1 << 4  # one size or colour among several
REVIEWS = 1 << 5
CRUMBS = 1 << 6
PRICE = 1 << 7
CURRENT = 1 << 8
FORMER = 1 << 9
REGULAR = 1 << 10  # the former price only where a lower one stands beside it
SIDE_AMOUNT = 1 << 11  # shipping, a saving, an instalment, a price per kilo
STOCK = 1 << 12
SKU = 1 << 13
BRAND = 1 << 14
DESCRIPTION = 1 << 15
GALLERY = 1 << 16
PRODUCT = 1 << 17  # the layout of a product's own page
NAME = 1 << 18
BUTTON = 1 << 19
BUY = 1 << 20
DISABLED = 1 << 21
LINK = 1 << 22
SOLD_OUT = 1 << 23  # named for that one state, so perhaps always in the page and shown by a style sheet
RESTRICTED = 1 << 24  # for members, or not new

ELSEWHERE = FRAME | OTHERS | REVIEWS | CRUMBS

# A word here may be two in the page: "oldprice" stands for old-price, old_price and oldPrice.
_WORDS = {
    FRAME: """navbar navigation megamenu mainmenu topmenu submenu siteheader topbar sitefooter pagefooter
        minicart minibasket minibag cartdrawer headercart blockcart cartsummary cartpreview announcement
        newsletter cookie cookies facet facets filter filters refinement refinements layerednav""",
    OTHERS: """related recommended recommendation recommendations recommender recs upsell upsells crosssell
        crosssells crossselling xsell similar recently recentviewed alsobought alsolike
        alsoviewed boughttogether accessories bestsellers suggestions sponsored productcard producttile
        productminiature alternatives addon addons accessory substitute substitutes""",
    POPUP: "modal popup popover tooltip dialog flyout overlay quickview",
    CHOICE: "swatch swatches sizes sizelist sizeselector sizeoption variantoption optionvalue",
    REVIEWS: "reviews comments reviewlist questions",
    CRUMBS: "breadcrumb breadcrumbs crumbs crumb",
    PRICE: """price prices pricing preis prix precio prezzo preco prijs pris cena cost fiyat hinta pret
        money amount""",
    CURRENT: """saleprice pricesale specialprice pricespecial finalprice pricefinal currentprice pricecurrent
        nowprice pricenow newprice pricenew ourprice offerprice yourprice actualprice priceactual mainprice
        pricemain bestprice sellingprice salesprice sales promoprice discounted dealprice now current""",
    FORMER: """old oldprice priceold pricewas was wasprice strike strikethrough striked struck crossed
        linethrough compareat compareprice pricecompare rrp msrp mrp uvp previousprice priceprevious
        pricebefore beforeprice beforediscount formerprice barre tachado streichpreis pseudoprice nonsale""",
    REGULAR: "regular original standard retail normal listprice pricelist normalprice nonmember nonmembers",
    SIDE_AMOUNT: """shipping delivery postage freight saving savings save yousave installment installments
        instalment instalments monthly financing finance klarna afterpay affirm cuotas parcelas parcelamento
        unitprice priceunit perunit priceper grundpreis ecotax deposit coupon voucher points bonus reward
        warranty insurance subtotal tierprice pricestier discountamount""",
    RESTRICTED: "member members membership club loyalty vip used refurbished preowned secondhand openbox",
    SOLD_OUT: "outofstock soldout oos nostock",
    STOCK: "stock instock availability inventory disponibilite disponibilidad",
    SKU: """sku productcode itemnumber productnumber articlenumber productreference ordernumber artnr artikul
        articul itemcode stylenumber articleno itemno productsku""",
    BRAND: "brand vendor manufacturer marke hersteller marque marca",
    DESCRIPTION: "description desc beschreibung descripcion descrizione",
    GALLERY: "gallery productimage productimages productmedia productphoto productphotos mainimage imagemain",
    NAME: "productname producttitle itemname itemtitle",
    BUTTON: "btn button",
    BUY: "addtocart addtobasket addtobag addcart buybutton buynow btnbuy buttoncart btncart",
    DISABLED: "disabled",
    PRODUCT: """productdetail productdetails productview productpage productinfo productmain singleproduct
        productsingle templateproduct typeproduct pdp itemdetail itemdetails goodsdetail""",
}
_LONGEST_NAMES = 600  # they are cached
_BY_WORD = {word: role for role, words in _WORDS.items() for word in words.split()}
_BY_WHOLE_NAME = {
    **dict.fromkeys(["hidden", "hide", "d-none", "none", "is-hidden", "u-hidden", "ng-hide"], HIDDEN),
    **dict.fromkeys(["displaynone", "display-none", "unvisible", "invisible", "uk-hidden"], HIDDEN),
    **dict.fromkeys(["footer", "nav", "menu"], FRAME),
}
_BY_PLATFORM = {
    name: PRICE | (FORMER if role == "former" else CURRENT)
    for platform in PLATFORMS
    for name, role in platform.price_classes.items()
}
_BY_TAG: dict[object, int] = {
    **dict.fromkeys(["nav", "footer"], FRAME),
    **dict.fromkeys(["template", "noscript", "textarea", "svg", "head"], HIDDEN),
    **dict.fromkeys(["del", "s", "strike"], FORMER),
    **dict.fromkeys(["select", "option"], CHOICE),
    "ins": CURRENT,
    "button": BUTTON,
    "dialog": POPUP,
    "a": LINK,
}
_BY_PROPERTY = {"price": PRICE, "lowPrice": PRICE, "name": NAME, "availability": STOCK, "sku": SKU}
_BY_PROPERTY |= {"isRelatedTo": OTHERS, "isSimilarTo": OTHERS, "review": REVIEWS, "description": DESCRIPTION}
_FOR_TESTS = ("data-test", "data-qa", "data-hook", "data-auto", "data-cy", "data-e2e")  # they name things too
_BY_ARIA_ROLE = {"button": BUTTON, "dialog": POPUP, "tooltip": POPUP, "contentinfo": FRAME}
_BY_VALUE = {"itemprop": _BY_PROPERTY, "role": _BY_ARIA_ROLE, "aria-disabled": {"true": DISABLED}}
_BY_PRESENCE = {"hidden": HIDDEN, "disabled": DISABLED}
_OTHER = frozenset({"style", "aria-label", *_BY_VALUE, *_BY_PRESENCE})
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SHOWN_WHEN_WIDE = re.compile(r"\bd-(?:sm|md|lg|xl)-[bfi]|\b(?:sm|md|lg|xl):(?:block|flex|inline|grid)")
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")


def own_roles(element: _Element) -> int:
    tag = element.tag
    roles = 0 if tag == "footer" and _ends_an_article(element) else _BY_TAG.get(tag, 0)
    if isinstance(tag, str) and tag.endswith("-gallery"):  # a web component
        roles |= GALLERY
    for name, value in element.items():
        if name == "class" or name == "id" or name.startswith(_FOR_TESTS):
            if name == "class" and value in _BY_PLATFORM:
                return _BY_PLATFORM[value]
            roles |= _named_roles(value[:_LONGEST_NAMES])
        elif name in _OTHER:
            roles |= _attribute_roles(name, value)
    return roles


def _attribute_roles(name: str, value: str) -> int:
    if name == "style":
        return HIDDEN * bool(_HIDING_STYLE.search(value)) | FORMER * ("line-through" in value)
    if name == "aria-label":
        return CRUMBS * value.lower().startswith("breadcrumb")
    return _BY_VALUE[name].get(value, 0) if name in _BY_VALUE else _BY_PRESENCE[name]


def _ends_an_article(element: _Element) -> bool:
    return getattr(element.getparent(), "tag", "") in ("article", "form")


@lru_cache(maxsize=8192)
def _named_roles(names: str) -> int:
    roles = reduce(or_, map(_roles_of_name, names.split()), 0)
    if roles & PRICE:
        roles &= ~REVIEWS  # "price-and-reviews"
    return roles & ~HIDDEN if roles & HIDDEN and _SHOWN_WHEN_WIDE.search(names) else roles


@lru_cache(maxsize=16384)
def _roles_of_name(name: str) -> int:
    if ":" in name:  # "disabled:opacity-50" styles a state that the element may not be in
        return 0
    roles = _BY_WHOLE_NAME.get(name, 0) | PRICE * ("price" in name.lower())
    last = last_two = ""
    for word in " ".join(_WORD.findall(name)).lower().split():
        roles |= _BY_WORD.get(word, 0)
        if last:
            roles |= _BY_WORD.get(last + word, 0) | _BY_WORD.get(last_two + word, 0)
        last, last_two = word, last + word
    return roles
