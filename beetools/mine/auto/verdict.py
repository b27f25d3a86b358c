"""Whether a page is a product's own page."""

from __future__ import annotations

import re

from beetools.mine.auto import phrases
from beetools.mine.auto.address import is_home, slug_of
from beetools.mine.auto.claims import Claim, likeness
from beetools.mine.auto.codes import shown_id
from beetools.mine.auto.evidence import Evidence
from beetools.mine.auto.pricing import CONVINCING, PLAUSIBLE

_ARTICLES = frozenset({"article", "newsarticle", "blogposting", "recipe", "faqpage"})
_LISTINGS = frozenset({"collectionpage", "searchresultspage", "offercatalog"})
_NOT_PRODUCT_SLUG = re.compile(r"(?i)cart|basket|checkout|wishlist|search|warenkorb|panier|carrito")
_MANY = 4


def verdict(evidence: Evidence) -> tuple[bool, str]:
    """The answer, and the reason for it."""
    if phrases.CART_TITLE.fullmatch(evidence.heading.lower()) and not evidence.marked_up:
        return False, "its heading is that of a cart"
    if _NOT_PRODUCT_SLUG.fullmatch(slug_of(evidence.page.url)):
        return False, "its URL is that of a cart or a search"
    for claim in evidence.marked_up:
        if _is_believable(claim, evidence):
            return True, f"{claim.source} describes one main product"
    if is_home(evidence.page.url) and not (evidence.head.says_product and evidence.open_graph.prices):
        return False, "it is a home page"
    if evidence.name is None:
        return False, "it has no product markup and no heading"
    if evidence.open_graph.prices and (evidence.head.says_product or not _looks_like_a_listing(evidence)):
        return True, "OpenGraph gives a product's price"
    return _visible_verdict(evidence)


def _best_score(evidence: Evidence) -> float:
    return evidence.prices.own[0].score if evidence.prices.own else 0


def _looks_like_a_listing(evidence: Evidence) -> bool:
    """On a product's page its own offer comes before the other products."""
    prices, stock = evidence.prices, evidence.stock
    is_declared = evidence.types & _LISTINGS or evidence.head.kind == "product.group"
    if stock.button is not None and _best_score(evidence) >= PLAUSIBLE:
        return False
    others = [index for index in prices.of_others if index > evidence.outline.anchor]
    is_first = _best_score(evidence) >= CONVINCING and prices.own[0].index < min(others, default=0)
    return bool(is_declared) or (len(prices.of_others) >= _MANY and not is_first)


def _is_believable(claim: Claim, evidence: Evidence) -> bool:
    """Shops mark up categories, and the shop itself, as products to get stars in search results."""
    is_about = evidence.is_about(claim)
    if is_home(evidence.page.url):
        return _is_a_shop_of_one_product(claim, evidence)
    has_code = any(claim.get(name) for name in ("sku", "gtin", "mpn"))
    has_offer = bool(claim.prices or claim.get("availability"))
    if not is_about:
        is_shown = any(price.value in claim.prices for price in evidence.prices.own[:3])
        is_article = evidence.types & _ARTICLES or evidence.head.kind == "article"
        return has_offer and (evidence.head.says_product or (is_shown and not is_article))
    if claim.is_range and not has_code and _best_score(evidence) < CONVINCING:
        return not _looks_like_a_listing(evidence) or evidence.head.says_product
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
    is_titled = not titles or any(likeness(claim.get("name") or "", title) > 0.6 for title in titles)
    is_alone = not claim.is_range and len(evidence.prices.of_others) < _MANY
    return bool(claim.prices) and is_titled and is_alone and not is_featured


def _visible_verdict(evidence: Evidence) -> tuple[bool, str]:
    score, stock = _best_score(evidence), evidence.stock
    has_button = stock.button is not None
    is_article = bool(evidence.types & _ARTICLES or evidence.head.kind == "article")
    if evidence.title is not None and has_button and score >= (CONVINCING if is_article else PLAUSIBLE):
        if _has_rows_of_offers(evidence):
            return False, "it offers several products and none is the main one"
        return True, "its heading has a price and a buy button"
    signs = _other_signs(evidence)
    is_doubtful = is_article or _looks_like_a_listing(evidence)
    if score >= CONVINCING and signs and (not is_doubtful or len(signs) > 1 or _is_beside_title(evidence)):
        return True, f"its heading has a price and {signs[0]}"
    if len(signs) >= (3 if is_article or (is_doubtful and not stock.is_marked) else 2):
        return True, "it has " + " and ".join(signs)
    if len(evidence.prices.of_others) >= 2:
        return False, "its prices belong to products that it links to, as on a listing"
    if evidence.state and evidence.state.prices and not is_article:
        return True, "a script holds a priced product of the page's name"
    return False, "it has no product markup, and no price with a way to buy near its heading"


def _is_beside_title(evidence: Evidence) -> bool:
    return abs(evidence.prices.own[0].index - evidence.outline.anchor) <= 6


def _has_rows_of_offers(evidence: Evidence) -> bool:
    """A menu or price list: products with a button each and no pages of their own."""
    values = {
        price.value for price in evidence.prices.own if price.score >= PLAUSIBLE and not price.is_former
    }
    is_repeated = evidence.stock.same_buttons >= 3 and len(values) >= 3
    return is_repeated and not evidence.head.says_product and not _is_beside_title_alone(evidence)


def _is_beside_title_alone(evidence: Evidence) -> bool:
    outline, best = evidence.outline, evidence.prices.own[0]
    block = outline.shared_ancestor(outline.runs[outline.anchor].owner, best.element)
    inside = range(outline.position[block], outline.end(block))
    return len({p.value for p in evidence.prices.own if outline.position[p.element] in inside}) < 3


def _other_signs(evidence: Evidence) -> list[str]:
    signs = {
        "the OpenGraph type of a product": evidence.head.says_product,
        "a stock message": evidence.stock.statement is not None,
        "a product code": any(found.kind != "brand" for found in evidence.labelled),
        "the id from its URL": shown_id(evidence.outline) is not None,
        "a buy button": evidence.stock.button is not None,
        "a product in a script": evidence.state is not None,
    }
    return [sign for sign, is_there in signs.items() if is_there]
