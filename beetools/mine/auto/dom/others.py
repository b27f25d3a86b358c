"""Finds the parts of a page that offer another product, where no class and no repetition gives them away."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from beetools.core.urls import resolve
from beetools.mine.auto.phrases.buying import BUY
from beetools.parse.values.stock_words import OUT_OF_STOCK
from beetools.shop.shown.headings import OTHER_PRODUCTS
from beetools.shop.shown.outline import Outline
from beetools.shop.shown.roles import BRAND, CHOICE, DISABLED, ELSEWHERE, HIDDEN, OTHERS, SOLD_OUT
from beetools.shop.urls.products import is_other_product
from beetools.shop.words import similarity

if TYPE_CHECKING:
    from lxml.etree import _Element

_HEADINGS = frozenset({"h2", "h3", "h4", "h5", "h6", "legend"})
_AT_TITLE, _AFTER = 8, 220  # runs from the title
_LARGEST_TILE = 45  # elements
_SMALL = 12  # runs
_TILE = re.compile(r"(?i)tile|teaser|product-?(?:item|thumb|box)")


def mark_other_products(outline: Outline, title: _Element) -> None:
    first = outline.anchor + len(outline.runs_in(title))
    is_sold_out = False  # then whatever can be bought further down is a substitute
    marked = range(0)
    for index, (text, owner) in outline.outside_menus(first, first + _AFTER):
        if not 3 <= len(text) <= 150 or outline.position[owner] in marked:
            continue
        parent = owner.getparent()
        nodes = [node for node in (owner, parent) if node is not None and not outline.holds_title(node)]
        tags = [node.tag for node in nodes]
        found = []
        if "a" in tags:
            found = _named_by(nodes[tags.index("a")], index, outline, is_sold_out)
        elif len(text) < 70 and _is_heading(nodes, text) and OTHER_PRODUCTS.search(text.lower()):
            found = _headed_by(owner, index, outline)
        elif is_sold_out and _HEADINGS.intersection(tags) and not outline.has_money([outline.runs[index]]):
            found = _if_for_sale(_headed_by(owner, index, outline), outline)
        elif index < first + _AT_TITLE and OUT_OF_STOCK.search(text.lower()):
            is_sold_out |= not outline.roles(owner) & (ELSEWHERE | HIDDEN | CHOICE | SOLD_OUT)
        if found:
            if is_sold_out and (form := found[-1].getnext()) is not None and form.tag in ("form", "button"):
                found.append(form)
            outline.assign(found, OTHERS)
            marked = range(outline.position[found[0]], outline.end(found[-1]))


def _is_heading(nodes: list[_Element], text: str) -> bool:
    for node in nodes:
        if node.tag in _HEADINGS or "title" in (names := node.get("class") or "") or "heading" in names:
            return True
    return bool(nodes) and text.endswith((":", "："))


def _headed_by(heading: _Element, index: int, outline: Outline) -> list[_Element]:
    """The block that begins with the heading, or else what follows it up to the first price."""
    for node in (heading, *heading.iterancestors()):
        parent = node.getparent()
        if parent is None or outline.holds_title(parent) or outline.run_index(parent) < index:
            return _up_to_a_price(node, outline)
        if outline.has_money(outline.runs_in(parent)[:40]):
            return [parent] if len(outline.runs_in(parent)) <= _SMALL else _up_to_a_price(node, outline)
    return []


def _if_for_sale(blocks: list[_Element], outline: Outline) -> list[_Element]:
    buttons = (button for block in blocks for button in block.iter("button"))
    has_link = any(next(outline.links_away(block), None) is not None for block in blocks)
    return blocks if has_link or any(_is_live(button, outline) for button in buttons) else []


def _is_live(button: _Element, outline: Outline) -> bool:
    return bool(BUY.match(outline.text(button).lower())) and not outline.own_roles(button) & DISABLED


def _up_to_a_price(start: _Element, outline: Outline) -> list[_Element]:
    """The element and its next siblings, as far as the first with a price."""
    nodes = [start, *islice(start.itersiblings("*"), 3)]
    for count, node in enumerate(nodes, 1):
        if outline.holds_title(node) or (count > 2 and node.tag in _HEADINGS):
            break
        if count > 1 and any(next(h.iter("a"), None) is None for h in node.iterdescendants("h2")):
            break  # another section of the page
        if outline.has_money(outline.runs_in(node)[:_SMALL]):
            has_link = any(next(outline.links_away(each), None) is not None for each in nodes[:count])
            return nodes[:count] if has_link or count <= 2 else []
    return []


def _named_by(link: _Element, index: int, outline: Outline, is_sold_out: bool) -> list[_Element]:
    """The offer whose name is this link: a price stands beside it, and it leads to another product."""
    if not outline.has_money(outline.runs[max(index - 2, outline.anchor + 1) : index + 4]):
        return []
    href = link.get("href") or ""
    if (
        not outline.leads_away(href)
        or outline.roles(link) & (ELSEWHERE & ~OTHERS)
        or _is_one_of_a_row(link, outline)
    ):
        return []
    is_product = is_other_product(resolve(outline.url, href) or "", outline.url)
    node = link
    for block in _small_ancestors(link, outline):
        runs, start = outline.runs_in(block), outline.run_index(block)
        is_substitute = is_sold_out and next(block.iter("button", "form"), None) is not None
        if outline.has_money(runs[: index - start]):
            if is_product and (is_substitute or _is_list_item(block)):
                return [block]
            break
        node = block
        if outline.has_money(runs[index - start :]):
            return [block] if is_product or is_substitute or _looks_like_a_tile(block, link, outline) else []
    return _up_to_a_price(node, outline) if is_product else []


def _is_one_of_a_row(link: _Element, outline: Outline) -> bool:
    """Links side by side, with no price between them, are the product's other colours or sizes."""
    node = link
    if (parent := link.getparent()) is not None and len(outline.runs_in(parent)) == len(
        outline.runs_in(link)
    ):
        node = parent
    twins = (
        other for other in (node.getprevious(), node.getnext()) if other is not None and other.tag == node.tag
    )
    return any(
        a.get("href") != link.get("href") and outline.text(a) == outline.text(twin) != ""
        for twin in twins
        for a in twin.iter("a")
    )


def _small_ancestors(element: _Element, outline: Outline) -> Iterator[_Element]:
    for block in element.iterancestors():
        if outline.holds_title(block) or outline.size(block) > _LARGEST_TILE:
            break
        yield block


def _is_list_item(block: _Element) -> bool:
    return block.tag in ("li", "article") or bool(_TILE.search(block.get("class") or ""))


def _looks_like_a_tile(block: _Element, link: _Element, outline: Outline) -> bool:
    if outline.near_roles(link) & BRAND:
        return False
    tiles, name = [block, *islice(_small_ancestors(block, outline), 1)], outline.text(link)
    images = list(tiles[-1].iter("img"))
    is_pictured = any(similarity(image.get("alt") or "", name) > 0.8 for image in images)
    is_heading = next(link.iterancestors(*_HEADINGS), None) is not None
    is_tile = any(_TILE.search(tile.get("class") or "") or (images and _is_list_item(tile)) for tile in tiles)
    return is_tile or (" " in name and (is_pictured or is_heading))
