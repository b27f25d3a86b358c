"""What the visible page tells of the product besides its offer: brand, text, place and properties."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

from beetools.mine.auto.dom.labels import logo_name
from beetools.mine.auto.phrases.captions import BRAND, NOT_AN_ATTRIBUTE
from beetools.parse.text import visible_text
from beetools.shop.claims import Found
from beetools.shop.shown import roles
from beetools.shop.shown.outline import Outline
from beetools.shop.words import similarity

if TYPE_CHECKING:
    from lxml.etree import _Element

_NOT_THE_PRODUCTS = roles.ELSEWHERE | roles.POPUP
_BRAND_PAGE = re.compile(
    r"(?i)/(?:brands?|manufacturers?|marken?|hersteller|marques?|marcas?|merk(?:en)?|producent)/[^/]|/vendors\?"
    r"|[?&](?:manufacturers?_id|id_manufacturer)="
)
_DESCRIPTION_HEADING = re.compile(
    r"(?i)(?:product |produkt)?(?:description|beschreibung|descripción|descrição|descrizione|omschrijving"
    r"|opis|popis|beskrivning|beskrivelse|описание|商品説明)(?: d\w+ pro\w+)?:?"
)
_STARS = re.compile(r"(?i)(\d(?:[.,]\d\d?)?) (?:out of|von|sur|su|de|из) 5\b")
_VOTES = re.compile(
    r"\(?(\d[\d., ]{0,10})"
    r"(?:\)$|(?:customer )?(?:rating|review|\w*bewertung|avis|évalu|opini|recens|voti|отзыв))"
)
_STAR_WORDS = ("one", "two", "three", "four", "five")
_MOST_ATTRIBUTES = 100


def description(outline: Outline) -> Found | None:
    for index, (text, owner) in outline.around_title(0, 400):
        if len(text) < 60 or outline.roles(owner) & _NOT_THE_PRODUCTS:
            continue
        if outline.roles(owner) & roles.DESCRIPTION and not outline.in_card(owner):
            named = (e for e in (owner, *owner.iterancestors()) if outline.own_roles(e) & roles.DESCRIPTION)
            return visible_text(next(named)), "an element named for the description"
        if _DESCRIPTION_HEADING.fullmatch(outline.runs[index - 1].text) and not outline.holds_title(owner):
            return visible_text(owner), "the text under the description's heading"
    return None


def brand(outline: Outline) -> Found | None:
    for _, (text, owner) in outline.around_title(3, 8):
        if len(text) > 30 or ":" in text or outline.holds_title(owner) or BRAND.fullmatch(text.lower()):
            continue
        is_named = outline.near_roles(owner, 2) & roles.BRAND and len(text.split()) <= 3
        is_logo = next(owner.iterancestors("header"), None) is not None
        if is_named and not is_logo and not outline.roles(owner) & _NOT_THE_PRODUCTS and text[0].isalpha():
            return text, "an element named for the brand"
    return _linked_brand(outline)


def _linked_brand(outline: Outline) -> Found | None:
    """A logo in an element named for the brand, or the only link to a brand's page, near the title."""
    owners = [run.owner for _, run in outline.around_title(4, 25)]
    start = min(map(outline.position.__getitem__, owners[:5]), default=0)
    found = {}
    for element in outline.elements[max(start - 6, 0) : start + 300]:
        if element.tag not in ("a", "img") or not -3 <= outline.run_index(element) - outline.anchor <= 25:
            continue
        is_link = element.tag == "a" and _BRAND_PAGE.search(element.get("href") or "")
        if not (is_link or (element.tag == "img" and outline.near_roles(element) & roles.BRAND)):
            continue
        logos = filter(None, map(logo_name, element.iter("img")))
        name = next(logos, None) or outline.text(element)
        is_shops = any(not outline.holds_title(header) for header in element.iterancestors("header"))
        if 0 < len(name.split()) <= 3 and not is_shops and not outline.roles(element) & _NOT_THE_PRODUCTS:
            found[name] = "a link to the brand" if is_link else "the brand's logo"
    return found.popitem() if len(found) == 1 else None


def breadcrumbs(outline: Outline) -> Found | None:
    trail = _trail(outline)
    texts = [] if trail is None else [run.text.strip(" /›»>|\\·→") for run in outline.runs_in(trail)]
    steps = [text for text in texts if re.search(r"\w", text) and not text.endswith(":")]
    return (steps, "the page's breadcrumbs") if 0 < len(steps) <= 12 else None


def breadcrumb_links(outline: Outline) -> list[str]:
    """Where the steps above the product lead."""
    trail = _trail(outline)
    if trail is None:
        return []
    last = outline.runs_in(trail)[-1].text
    is_product = (
        outline.anchor < len(outline.runs) and similarity(last, outline.runs[outline.anchor].text) > 0.9
    )
    return [a.get("href") or "" for a in trail.iter("a") if not (is_product and outline.text(a) == last)]


def _trail(outline: Outline) -> _Element | None:
    for _, (_, owner) in reversed(list(outline.around_title(60, 5))):
        if outline.roles(owner) & roles.CRUMBS:
            named = [e for e in (owner, *owner.iterancestors()) if outline.own_roles(e) & roles.CRUMBS]
            return next((e for e in reversed(named) if not outline.holds_title(e)), None)
    return None


def rating(outline: Outline) -> Found | None:
    start = outline.position[outline.runs[outline.anchor].owner] if outline.runs else 0
    for element in outline.elements[start : start + 40]:
        if not isinstance(element.tag, str) or element.tag in ("script", "style"):
            continue
        if (value := _stars(element)) and value <= 5 and not outline.in_card(element):
            found: dict[str, Any] = {"value": value, "best": 5.0, "count": _votes(outline, element)}
            return found, "the stars near the title"
    return None


def _votes(outline: Outline, stars: _Element) -> int | None:
    start = outline.run_index(stars)
    counts = (_VOTES.match(run.text.lower()) for run in outline.runs[start : start + 3])
    return next((int(re.sub(r"\D", "", count[1])) for count in counts if count), None)


def _stars(element: _Element) -> float | None:
    if stars := _STARS.search(
        f"{element.get('title')} {element.get('aria-label')} {(element.text or '')[:60]}"
    ):
        return float(stars[1].replace(",", "."))
    classes = (element.get("class") or "").lower().split()
    if "star-rating" in classes:
        return next((float(n) for n, word in enumerate(_STAR_WORDS, 1) if word in classes), None)
    return None


def attributes(outline: Outline) -> Found | None:
    pairs: dict[str, str] = {}
    for name_cell, value_cell in islice(_rows(outline), 2 * _MOST_ATTRIBUTES):
        name = outline.text(name_cell).strip(" :：?\u200e\u200f")
        if not 0 < len(name) <= 60 or name in pairs or NOT_AN_ATTRIBUTE.search(name.lower()):
            continue
        value = outline.text(value_cell).strip(" \u200e\u200f")
        if (
            0 < len(value) <= 300
            and re.search(r"[^\W\d]", name)
            and not re.search(r"[$£€%] ?\d|\d ?€", value)
        ):
            pairs[name] = value
    return (dict(islice(pairs.items(), _MOST_ATTRIBUTES)), "the page's tables") if pairs else None


def _rows(outline: Outline) -> Iterator[tuple[_Element, _Element]]:
    for row in outline.tagged("tr", "dt", runs=range(outline.anchor, len(outline.runs) + 1)):
        cells = (
            list(row.iterchildren("th", "td"))
            if row.tag == "tr"
            else [row, *islice(row.itersiblings("*"), 1)]
        )
        if len(cells) != 2 or cells[1].tag not in ("td", "dd"):
            continue
        parent = row.getparent()
        if parent is None or outline.roles(parent) & (_NOT_THE_PRODUCTS | roles.SIDE_AMOUNT | roles.CHOICE):
            continue
        is_small = max(map(outline.size, cells)) <= 12
        if is_small and next(cells[1].iter("select", "input", "button"), None) is None:
            yield cells[0], cells[1]
