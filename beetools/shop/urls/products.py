"""Tells whether a URL is a product's, and under which URL the product is counted."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from beetools.core.urls import resolve
from beetools.shop.urls.shapes import SCRIPT
from beetools.shop.words import as_code, words

if TYPE_CHECKING:
    from beetools.parse.page import Page

_HOME = re.compile(r"(?i)(?:/[a-z]{2}(?:[-_][a-z]{2})?)?(?:/(?:index|default|home)\.\w+)?/?")
_ENDPOINT_WORD = re.compile(
    r"produ\w*|prodott\w|item|artic\w+|artikel|deta[il]\w*|fiche|ficha|scheda|view|show|info|page|p|de|du|\d"
)
_VIEW_PARAMETER = re.compile(r"(?i)utm_.*|lang(?:uage)?|currency|.*session.*|sid")
# These mostly tell how a visitor came to a product, or which variant is selected.
# In some shops one of them tells which product it is.
_REFERENCE = re.compile(r"(?i)ref_?|variant")
_ROUTE_PARAMETER = re.compile(
    r"(?i)ref_?|referrer|from|source|sort|sort_?by|order|order_?by|dir|c?path|cat|cat_?id|category(?:_?id)?"
    r"|id_category|manufacturers?_id|_pos|_sid|_ss|_psq|_fid|pr_\w+|spm|variant|attribute_.*|dwvar_.*"
)
_ABOUT_A_PRODUCT = re.compile(
    r"""(?ix) (?: (?<=[^/])/ | [?&](?:main_page|route|page|view|controller|action|act|do)= (?:\w+(?:/|%2f))? )
    (?: (?:product|customer|write|add|all)?[-_]?(?:an?[-_])? reviews? (?:[-_](?:info|write|add|list))?
      | ask[-_](?:an?[-_])?questions? | (?:product[-_])?questions? | tell[-_]a[-_]friend | sendfriend
      | (?:kunden)?bewertung(?:en)? | avis | opiniones | recensioni | opinie | otzyvy )
    (?: \.\w{3,4} )? (?: $ | [/?&.] )"""
)
_ACTION = re.compile(
    r"""(?ix) add[-_2]?to[-_]?(?:cart|basket|bag) | buy_?now | wish_?list | [/=_]compare\b
    | /(?:cart|basket)/ | [/=]checkout/
    | [?&]_?a(?:ct(?:ion)?)?=(?:add|basket|cart) | \.(?:jpe?g|png|webp|gif|avif)(?:$|\?)"""
)
_LISTING_PATH = re.compile(r"(?i)/(?:c|(?:product-)?[ck]ategor\w+|collections)/[^/]+/?$")
PRODUCT_FOLDER = (
    "(?i:pd?|dp|ip|itm|items?|goods|produ[ck]t(?:s|e|os?|y|en|er)?|produits?|produtos?|prodott[oi]"
    "|artikel|articulo|tovar|urun|tuote|termek)"
)
_PRODUCT_PARAMETER = "(?:products?|item|goods)_?id|id_product|pid|sku|product"
# A URL that says that it is a product's, by a folder or by a parameter.
PRODUCT_URL = (
    rf"(?i:^[^?]*[^/]/(?:{PRODUCT_FOLDER}|details?)/(?!page/|category/)[^/?]"
    rf"|[?&](?:{_PRODUCT_PARAMETER})=[^&])"
)
_PRODUCT_PATH = re.compile(f"/{PRODUCT_FOLDER}/.")
_ID_PARAMETER = re.compile(
    rf"(?i){_PRODUCT_PARAMETER}|id|item"
    r"|(?:p|products?|prod|prd|item|goods|art(?:icle|ikel)?|sku)[_-]?(?:id|no|nr|num|code)"
)
_ID_IN_PATH = re.compile(
    r"(?<![^/_.,=-])(?:p(?=\d{5}))?"
    r"([a-zA-Z]{0,4}\d{5,}[a-zA-Z]?|(?=[A-Z]{0,19}\d)[A-Z\d]{7,20})(?![^/_.,-])"
)
_SHORT_ID_IN_PATH = re.compile(r"(?i)(?:/(?:products?(?:_id)?|item|goods|p|id)/|-p-?)(\d{2,4})(?![^/.])")


def url_parts(url: str) -> SplitResult:
    try:
        return urlsplit(url)
    except ValueError:
        return urlsplit("")


def ids_in(url: str) -> list[str]:
    """What may be the product's id, the likeliest first."""
    parts = url_parts(url)
    path = unquote(parts.path)
    in_query = [pair for pair in parse_qsl(parts.query) if _ID_PARAMETER.fullmatch(pair[0])]
    in_query.sort(key=lambda pair: pair[0].lower() == "id")
    codes = [value for _, value in in_query if as_code(value) == value]
    return [*codes, *reversed(_ID_IN_PATH.findall(path)), *_SHORT_ID_IN_PATH.findall(path)][:5]


def is_product_like(url: str) -> bool:
    path = url_parts(url).path
    return "categor" not in url.lower() and bool(_PRODUCT_PATH.search(path) or ids_in(url))


def names_a_product(url: str) -> bool:
    """Does a parameter say that the page is about one product?

    A folder such as /products/ may hold listings too.
    """
    return bool(re.search(rf"(?i)[?&](?:{_PRODUCT_PARAMETER})=[^&]", url)) or is_about_a_product(url)


def is_listing_like(url: str) -> bool:
    return bool(_LISTING_PATH.search(url_parts(url).path))


def is_action(url: str) -> bool:
    """Does the link in a tile do something, such as buying or zooming, and not lead to the product's page?"""
    return bool(_ACTION.search(url))


def may_be_one_product(url: str, other: str, name: str) -> bool:
    """Could two addresses be those of one product of this name?

    They must share its id, or its name in the path.
    """
    ids, other_ids = (
        {value for key, value in parse_qsl(url_parts(each).query) if _ID_PARAMETER.fullmatch(key)}
        or set(ids_in(each)[:1])
        for each in (url, other)
    )
    if ids and other_ids:
        return ids == other_ids
    steps, other_steps = (
        {step.partition(".")[0] for step in unquote(url_parts(each).path).split("/")} for each in (url, other)
    )
    slugs = {
        slug_of(each)
        for each in (url, other)
        if not (SCRIPT.search(url_parts(each).path) or slug_of(each).isdigit())
    }
    (folder, slug), (other_folder, longer) = sorted(
        ((each.rpartition("/")[0], slug_of(each)) for each in (url, other)), key=lambda pair: len(pair[1])
    )
    if folder != other_folder and re.fullmatch(
        rf"{re.escape(slug)}-\d+", longer
    ):  # a name that was taken there
        return True
    is_deep = min(len(steps), len(other_steps)) > 3  # in /tin-mug/2 the number is the product's
    return any(
        step in slugs - {""} or (not slugs and _spells(step, name) and is_deep)
        for step in steps & other_steps
    )


def is_other_product(url: str, own_url: str) -> bool:
    """Whether `url` looks like the page of another product in the shop of `own_url`."""
    parts, own = url_parts(url), url_parts(own_url)
    if (
        _site(url) != _site(own_url)
        or is_about_a_product(url)
        or any(code in url for code in ids_in(own_url)[:1] if len(code) > 3)
    ):
        return False
    folder, own_folder = (each.path.rstrip("/").rpartition("/")[0] for each in (parts, own))
    ids, own_ids = (
        {pair for pair in parse_qsl(each.query) if _ID_PARAMETER.fullmatch(pair[0])} for each in (parts, own)
    )
    if parts.path == own.path or any(key.lower() != "id" for key, _ in ids):
        return bool(ids) and ids != own_ids
    is_parent = own.path.startswith(parts.path.rstrip("/") + "/")
    is_alike = folder == own_folder != "" or bool(_PRODUCT_PATH.search(parts.path))
    return is_alike and not is_parent and not re.search(r"(?i)[ck]ategor|/brands?/|/tags?/", parts.path)


def is_about_a_product(url: str) -> bool:
    """Whether the URL is that of a product's reviews, or of a form for a question about it."""
    found = _ABOUT_A_PRODUCT.search(url)
    is_its_slug = (
        found and _PRODUCT_PATH.search(url[max(0, found.start() - 10) : found.start() + 2]) and "?" not in url
    )
    return bool(found) and not is_its_slug


def idle_parameters(url: str, name: str, sku: str | None) -> list[str]:
    """The names of the URL's parameters that tell nothing of which product it is."""
    routes = {key: value for key, value in _naming_parameters(url) if _ROUTE_PARAMETER.fullmatch(key)}
    needed = _naming_routes(url, routes, name, sku) if routes and _is_endpoint(url, name) else []
    return [key for key in routes if key not in needed]


def _naming_routes(url: str, routes: dict[str, str], name: str, sku: str | None) -> list[str]:
    """Which of the parameters that are mostly routes tell products apart at this endpoint."""
    others = {key: value for key, value in _naming_parameters(url) if key not in routes}
    references = [key for key in routes if _REFERENCE.fullmatch(key)]
    if any(map(_ID_PARAMETER.fullmatch, others)):
        return [key for key in references if routes[key] == sku]
    codes = [key for key, value in routes.items() if _may_be_a_code(value, name, sku)]
    is_script = SCRIPT.search(url_parts(url).path)
    references = [key for key in references if is_script or key in codes]
    return references or ([] if any(value.isdigit() for value in others.values()) else codes)


def _is_endpoint(url: str, name: str) -> bool:
    """Whether the path serves any product, so that the query must say which."""
    path, slug = url_parts(url).path, slug_of(url)
    if _spells(slug, name) or ids_in(path) or (slug.isdigit() and _PRODUCT_PATH.search(path)):
        return False
    is_telling = set(words(slug)) & set(words(name)) or re.search(r"[-_\d]", slug)
    return bool(SCRIPT.search(path)) or not is_telling or all(map(_ENDPOINT_WORD.fullmatch, words(slug)))


def _may_be_a_code(value: str, name: str, sku: str | None) -> bool:
    return bool(re.search(r"\d", value)) or value == sku or value.isupper() or _spells(value, name)


def _spells(text: str, name: str) -> bool:
    name_words = set(words(name))
    shared = len(name_words & set(words(text)))
    return shared >= min(2, len(name_words)) > 0 and shared * 2 >= min(len(name_words), 8)


def is_home(url: str) -> bool:
    parts = url_parts(url)
    naming = (
        pair
        for pair in _naming_parameters(url)
        if pair[1].isdigit() or not _ROUTE_PARAMETER.fullmatch(pair[0])
    )
    is_routed = "/" in parts.fragment or any(naming)
    return parts.scheme.startswith("http") and bool(_HOME.fullmatch(parts.path)) and not is_routed


def slug_of(url: str) -> str:
    path = re.sub(r"(?i)(?:/index)?\.(?:html?|php|aspx?)$", "", unquote(url_parts(url).path))
    return path.rstrip("/").rpartition("/")[2]


def product_url(
    page: Page, canonical: str | None, name: str, sku: str | None, listings: list[str]
) -> tuple[str, str]:
    """The product's URL and its source. A canonical link must name the product, or it would merge several."""
    url = resolve(page.base_url, canonical) if canonical else None
    if url and url != page.url and _site(url) == _site(page.url) and not is_home(url):
        is_listing = url in (resolve(page.base_url, href) for href in listings)
        if not is_listing and _names_the_product(url, page.url, name, sku):
            return url, "the canonical link"
    return page.url, "the page's URL"


def _site(url: str) -> str:
    return url_parts(url).netloc.lower().removeprefix("www.").removeprefix("m.")


def _naming_parameters(url: str) -> set[tuple[str, str]]:
    return {pair for pair in parse_qsl(url_parts(url).query) if not _VIEW_PARAMETER.fullmatch(pair[0])}


def _names_the_product(canonical: str, url: str, name: str, sku: str | None) -> bool:
    parts, ids = url_parts(canonical), ids_in(url)
    address = unquote(f"{parts.path}?{parts.query}")
    if any(
        re.search(rf"(?i)(?<![^\W_]){re.escape(code)}(?![^\W_])", address)
        for code in (*ids, sku or "")
        if code
    ):
        return True
    slug = slug_of(canonical)
    if _spells(slug, name):
        return True
    idle = idle_parameters(url, name, sku)
    naming = {pair for pair in _naming_parameters(url) if pair[0] not in idle}
    if naming and _is_endpoint(canonical, name):  # the query is what names the product
        kept = _naming_parameters(canonical)
        has_id = any(_may_be_a_code(value, name, sku) for _, value in kept)
        return has_id and kept <= _naming_parameters(url) and slug == slug_of(url) and not ids
    return slug == slug_of(url) and not ids
