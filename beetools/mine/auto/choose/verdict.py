"""Decides whether a page is a product's own page."""

from __future__ import annotations

import re

from beetools.mine.auto.choose.name import is_about
from beetools.mine.auto.choose.pricing import CONVINCING, PLAUSIBLE
from beetools.mine.auto.evidence import Evidence
from beetools.mine.auto.phrases import buying
from beetools.mine.auto.phrases.captions import VAGUE
from beetools.mine.auto.sources.markup import types_of
from beetools.mine.auto.sources.platforms import platform_that_disowns
from beetools.shop.claims import Claim
from beetools.shop.shown import headings
from beetools.shop.shown.roles import ELSEWHERE, PRODUCT, REVIEWS
from beetools.shop.urls.products import (
    is_about_a_product,
    is_home,
    is_listing_like,
    is_product_like,
    slug_of,
)
from beetools.shop.words import similarity, words

_ARTICLES = frozenset({"article", "newsarticle", "blogposting", "recipe", "faqpage", "techarticle"})
_LISTINGS = frozenset({"collectionpage", "searchresultspage", "offercatalog"})
_NOT_PRODUCT_SLUG = re.compile(r"(?i)cart|basket|checkout|wishlist|search|warenkorb|panier|carrito")
_SERVICE_PATH = re.compile(r"(?i)[^/]/(?:servi[cçz]\w+|(?:dienst)?leistungen|diensten|uslugi|prestations)/")
_PRODUCT_URL = "the URL of a product"
_MANY = 4
_UNMISTAKABLE = 6.0  # the score of a price
_FARTHEST_IN_ARTICLE = 60  # runs from the title to the buy button


def verdict(evidence: Evidence) -> tuple[bool, str]:
    """The answer, and the reason for it."""
    if reason := _reason_against(evidence):
        return False, reason
    for claim in evidence.marked_up:
        if _is_believable(claim, evidence):
            return True, f"{claim.source} describes one main product"
    if headings.NO_PRODUCT_TITLE.match(evidence.heading.lower()):
        return False, "its heading is that of search results or of an error"
    if is_home(evidence.page.url) and not (evidence.head.says_product and evidence.open_graph.prices):
        return False, "it is a home page"
    if evidence.name is None:
        return False, "it has no product markup and no heading"
    if evidence.open_graph.prices and (evidence.head.says_product or not _looks_like_a_listing(evidence)):
        return True, "OpenGraph gives a product's price"
    return _visible_verdict(evidence)


def _reason_against(evidence: Evidence) -> str | None:
    """Such pages may carry the markup, the price and the buy button of a product."""
    if platform := platform_that_disowns(evidence):
        return f"{platform} marks it as a listing or as another kind of page"
    if is_about_a_product(evidence.page.url):
        return "its URL is that of a product's reviews or questions"
    if _is_a_review(evidence):
        return "it is a review of a product"
    heading, slug = evidence.heading.lower(), slug_of(evidence.page.url)
    if headings.CART_TITLE.fullmatch(heading) or _NOT_PRODUCT_SLUG.fullmatch(slug):
        is_declared = any(
            c.prices and similarity(c.get("name") or "", heading or slug) > 0.6 for c in evidence.marked_up
        )
        if not (is_declared or is_product_like(evidence.page.url) or _adds_to_cart(evidence)):
            return "its heading or its URL is that of a cart or a search"
    return None


def _adds_to_cart(evidence: Evidence) -> bool:
    """A cart has buttons that buy, but none that names the cart, as "Add to basket" does."""
    if not evidence.button or evidence.button.copies > 2:
        return False
    label = (
        evidence.outline.text(evidence.button.element) or evidence.button.element.get("value") or ""
    ).lower()
    return bool(buying.BUY.match(label) and buying.CART.search(label))


def _is_a_review(evidence: Evidence) -> bool:
    """A product may be called "The Paris Review": then its markup says so, or it can be put in the cart."""
    heading = evidence.heading.lower()
    names = [name.lower() for claim in evidence.marked_up if (name := claim.get("name"))]
    is_for_sale = evidence.button is not None and evidence.button.element.tag in ("button", "input")
    if headings.REVIEW_TITLE.search(heading):
        is_named_so = any(map(headings.REVIEW_TITLE.search, names))
        has_code = _has_code(evidence) or any(claim.get("sku") for claim in evidence.marked_up)
        is_sold = is_for_sale or has_code or (is_named_so and evidence.stock.statement)
        return (bool(names) and not is_named_so) or not is_sold
    if not (names or is_for_sale or _is_laid_out_as_product(evidence)) and _reviews_a_product(evidence):
        return True
    is_offered = any(claim.prices or claim.get("sku") for claim in evidence.marked_up)
    is_article = evidence.types & (_ARTICLES - {"faqpage"})
    is_essay = (is_article or not is_offered) and not (evidence.button or evidence.stock.statement)
    return bool(is_essay and names) and all(len(words(heading)) >= len(words(name)) + 3 for name in names)


def _reviews_a_product(evidence: Evidence) -> bool:
    reviews = (thing for things in evidence.things.values() for thing in things if "itemreviewed" in thing)
    return any("review" in types_of(review) for review in reviews)


def _is_a_service(evidence: Evidence) -> bool:
    """Its page asks for an enquiry or is marked up as a service, and has no stock and no code."""
    if evidence.stock.is_marked or _has_code(evidence) or evidence.printed_id or _adds_to_cart(evidence):
        return False
    is_under_services = not evidence.button and _SERVICE_PATH.search(evidence.page.url)
    if is_under_services or any(name.endswith("service") for name in evidence.types):
        return True
    return (
        evidence.button is None
        and not _is_laid_out_as_product(evidence)
        and any(
            len(text) < 50
            and buying.ENQUIRY.match(text.lower())
            and not evidence.outline.roles(owner) & ELSEWHERE
            for _, (text, owner) in evidence.outline.around_title(0, 40)
        )
    )


def _best_score(evidence: Evidence) -> float:
    """An amount in the heading, as in "Gifts under $50", is a price only where there is a way to buy."""
    own = evidence.prices.own
    return own[0].score if own and (evidence.button or not own[0].is_in_title) else 0


def _looks_like_a_listing(evidence: Evidence) -> bool:
    """On a product's page its own offer comes before the other products."""
    prices = evidence.prices
    is_declared = evidence.types & _LISTINGS or evidence.head.kind == "product.group"
    is_declared = is_declared or is_listing_like(evidence.page.url)
    if evidence.button and _best_score(evidence) >= PLAUSIBLE:
        return False
    others = _others_below(evidence)
    is_first = _is_prominent(evidence) and prices.own[0].index < min(others, default=0)
    return bool(is_declared) or (len(others) >= _MANY and not is_first)


def _others_below(evidence: Evidence) -> list[int]:
    """The runs of other products' prices after the title. Those before it are a sidebar's."""
    return [index for index in evidence.prices.of_others if index > evidence.outline.anchor]


def _is_believable(claim: Claim, evidence: Evidence) -> bool:
    """Shops mark up categories, and the shop itself, as products to get stars in search results."""
    if is_home(evidence.page.url):
        return _is_a_shop_of_one_product(claim, evidence)
    has_code = any(claim.get(name) for name in ("sku", "gtin", "mpn"))
    has_offer = bool(claim.prices or claim.get("availability"))
    if not is_about(evidence, claim):
        is_shown = any(price.value in claim.prices for price in evidence.prices.own[:3])
        return has_offer and (evidence.head.says_product or (is_shown and not _is_article(evidence)))
    if claim.is_range and not has_code and _best_score(evidence) < CONVINCING:
        is_shown = claim.get("price") in _current_prices(evidence) and not _sorts_before_the_price(evidence)
        return is_shown or evidence.head.says_product or not _looks_like_a_listing(evidence)
    if has_offer or has_code:
        return bool(claim.get("name") or evidence.name)
    is_only_rated = claim.values.keys() <= {"name", "rating", "url", "brand"} and claim.get("rating")
    return bool(claim.get("name")) and not (
        is_only_rated or evidence.types & _ARTICLES or _looks_like_a_listing(evidence)
    )


def _is_a_shop_of_one_product(claim: Claim, evidence: Evidence) -> bool:
    """Otherwise the product is only featured on the home page, and has a page of its own."""
    is_featured = evidence.title is not None and evidence.title.tag != "h1"
    titles = evidence.head.titles()
    is_titled = not titles or any(similarity(claim.get("name") or "", title) > 0.6 for title in titles)
    is_alone = not claim.is_range and len(evidence.prices.of_others) < _MANY
    return bool(claim.prices) and is_titled and is_alone and not is_featured


def _visible_verdict(evidence: Evidence) -> tuple[bool, str]:
    score, signs = _best_score(evidence), _signs(evidence)
    is_article = _is_article(evidence)
    if _sorts_before_the_price(evidence) and not _has_code(evidence):
        return False, "it sorts its products, as a listing does"
    if _is_a_service(evidence):
        return False, "it offers a service, with no way to put it in a cart"
    if evidence.title is not None and evidence.button and score >= (CONVINCING if is_article else PLAUSIBLE):
        if _has_rows_of_offers(evidence):
            return False, "it offers several products and none is the main one"
        if not is_article or abs(evidence.button.index - evidence.outline.anchor) <= _FARTHEST_IN_ARTICLE:
            return True, "its heading has a price and a buy button"
    if not is_article and _has_declared_offer(evidence):
        return True, "its data has a price for the product of its heading"
    is_doubtful = is_article or _looks_like_a_listing(evidence)
    if score >= PLAUSIBLE and len(signs) >= _signs_needed(evidence, is_doubtful, signs):
        return True, "its heading has a price and " + " and ".join(signs)
    is_alone = len(_current_prices(evidence)) == 1 and (
        len(_others_below(evidence)) < _MANY or _is_beside_title(evidence)
    )
    if score >= _UNMISTAKABLE and not is_doubtful and is_alone:
        return True, "its heading has one price, which is named as such"
    if len(signs) >= (3 if is_article or (is_doubtful and not evidence.stock.is_marked) else 2):
        return True, "it has " + " and ".join(signs)
    if len(_others_below(evidence)) >= 2:
        return False, "its prices belong to products that it links to, as on a listing"
    if any(claim.prices for claim in evidence.data) and not is_article:
        return True, "a script holds a priced product of the page's name"
    return False, "it has no product markup, and no price with a way to buy near its heading"


def _signs_needed(evidence: Evidence, is_doubtful: bool, signs: list[str]) -> int:
    """How many it takes, beside a price, to make a product's page."""
    if _best_score(evidence) >= CONVINCING:
        return 2 if is_doubtful and not _is_beside_title(evidence) else 1
    if _is_article(evidence):
        return 3
    is_weak = signs == [_PRODUCT_URL] and not _is_prominent(evidence)  # posts have numbered URLs too
    return 2 if is_doubtful or is_weak else 1


def _has_declared_offer(evidence: Evidence) -> bool:
    """The price is not shown yet, as a script would fill it in."""
    priced = [claim for claim in evidence.claims if claim.prices and not claim.is_range]
    if evidence.button and evidence.button.copies < 3:
        return any(not claim.get("name") or is_about(evidence, claim) for claim in priced)
    return any(claim in evidence.data and claim.get("sku") for claim in priced)


def _is_article(evidence: Evidence) -> bool:
    """Blog software gives every page the OpenGraph type of an article, products too."""
    is_typed = evidence.head.kind == "article" and not _is_laid_out_as_product(evidence)
    return is_typed or bool(evidence.types & _ARTICLES)


def _is_laid_out_as_product(evidence: Evidence) -> bool:
    holders = () if evidence.title is None else (evidence.title, *evidence.title.iterancestors())
    return any(evidence.outline.own_roles(element) & PRODUCT for element in holders)


def _is_beside_title(evidence: Evidence) -> bool:
    return abs(evidence.prices.own[0].index - evidence.outline.anchor) <= 6


def _is_prominent(evidence: Evidence) -> bool:
    """Whether the best price is named as one, or else stands right at the title."""
    score = _best_score(evidence)
    return score >= CONVINCING or (score >= PLAUSIBLE + 1 and _is_beside_title(evidence))


def _current_prices(evidence: Evidence) -> set[float]:
    return {price.value for price in evidence.prices.own if price.score >= PLAUSIBLE and not price.is_former}


def _sorts_before_the_price(evidence: Evidence) -> bool:
    """A product's page may sort its reviews, but not between its name and its price."""
    outline = evidence.outline
    end = evidence.prices.own[0].index if evidence.prices.own else outline.anchor + 30
    end = min([end, *(index for index in evidence.prices.of_others if index > outline.anchor)])
    return any(
        len(text) < 30 and headings.SORTING.match(text.lower()) and not outline.roles(owner) & REVIEWS
        for text, owner in outline.runs[outline.anchor + 1 : end]
    )


def _has_rows_of_offers(evidence: Evidence) -> bool:
    """A menu or price list: products with a button each and no pages of their own."""
    if evidence.button is None or evidence.button.copies < 3 or len(_current_prices(evidence)) < 3:
        return False
    is_one_product = evidence.head.says_product or evidence.printed_id or _is_laid_out_as_product(evidence)
    return not is_one_product and not _is_beside_title_alone(evidence)


def _is_beside_title_alone(evidence: Evidence) -> bool:
    outline, best = evidence.outline, evidence.prices.own[0]
    title = best.element if evidence.title is None else evidence.title
    block = outline.shared_ancestor(title, best.element)
    inside = range(outline.position[block], outline.end(block))
    return len({p.value for p in evidence.prices.own if outline.position[p.element] in inside}) < 3


def _has_code(evidence: Evidence) -> bool:
    return any(found.kind != "brand" and found.label not in VAGUE for found in evidence.labelled)


def _signs(evidence: Evidence) -> list[str]:
    """What a product's page has besides a price."""
    has_price = _best_score(evidence) >= PLAUSIBLE
    # Error pages say "unavailable" too.
    has_more = (
        has_price or evidence.printed_id or evidence.head.says_product or _is_laid_out_as_product(evidence)
    )
    has_stock_tag = bool(evidence.open_graph.get("availability"))
    is_offered = has_price or evidence.stock.is_marked or has_stock_tag or _has_code(evidence)
    signs = {
        "the OpenGraph tags of a product": evidence.head.says_product or has_stock_tag,
        "a stock message": evidence.stock.is_marked or bool(evidence.stock.statement and has_more),
        "a product code": _has_code(evidence),
        "the id from its URL": evidence.printed_id is not None,
        "a buy button": evidence.button is not None,
        "a product in a script": bool(evidence.data),
        "the layout of a product's page": _is_laid_out_as_product(evidence),
        _PRODUCT_URL: is_offered and is_product_like(evidence.page.url),
    }
    return [sign for sign, is_there in signs.items() if is_there]
