"""Finds the product's pictures on the page."""

from __future__ import annotations

import re
from itertools import islice
from typing import TYPE_CHECKING

from beetools.core.urls import resolve
from beetools.shop.shown import roles
from beetools.shop.shown.outline import Outline
from beetools.shop.words import similarity

if TYPE_CHECKING:
    from lxml.etree import _Element

_BEFORE, _AFTER, _NEAR = 120, 60, 15  # runs around the title
_MOST = 1000
_FULL_SIZE = ("data-zoom-image", "data-large_image", "data-image-large-src")
_SOURCES = (*_FULL_SIZE, "data-src", "data-original", "data-lazy-src", "data-lazy", "src")
_NOT_A_PHOTO = re.compile(
    r"^data:|\.(?:svg|gif)\b|logo|icon|sprite|placeholder|badge|payment|overlay|youtube|[{}]"
)
_PICTURE_FILE = re.compile(r"(?i)\.(?:jpe?g|png|webp|avif)(?:$|[?;])")
_GALLERY_NAME = re.compile(r"(?i)gal+er|image|photo|foto|bilder|slide|swiper|thumb|carousel|lightbox|zoom")
_SIZE = re.compile(
    r"""(?ix) ^(?:https?:)?//[^/]+ | /cache/[0-9a-f]{32}(?=/) | \._\w[\w,]*_(?=\.)
    | \.(?:jpe?g|png|webp|avif)[^/]*
    | [-_/.,] (?: \d{2,4}x\d{0,4} | x\d{2,4} | \d{2,4}w | (?:[wh][-_]?|s-l)\d{2,4} | [a-z]+_default | cache
                | thumb(?:nail)?s? | mini | small | medium | large | big | grande | compact | master
                | original | scaled | zoom | crop_center ) (?:@\dx)? (?=[-_/.,]|$)"""
)
_UNIQUE_NAME = re.compile(r"(?i)(?=[a-f]*\d)[0-9a-f]{7}")
_NAMING_QUERY = re.compile(r"(?i)(?:^|&)(?:\w*id|url|src|file|img|image)=[^&]*")


def picture_key(url: str) -> str:
    """What the URLs of one picture in several sizes have in common."""
    path, _, query = url.partition("?")
    key = _SIZE.sub("", path)
    if not _PICTURE_FILE.search(path):
        return key + "".join(_NAMING_QUERY.findall(query))
    name = key.rpartition("/")[2]
    return name if _UNIQUE_NAME.search(name) else key


def gallery(outline: Outline, name: str, declared: list[str]) -> list[str]:
    """The pictures that are surely the product's, and those that stand together with one of them."""
    known = {picture_key(url) for url in declared}
    near = outline.tagged("img", runs=range(outline.anchor - _BEFORE, outline.anchor + _AFTER + 1))
    pictures = [
        image for image in near[:_MOST] if not outline.roles(image) & (roles.ELSEWHERE | roles.CHOICE)
    ]
    own: set[_Element] = set()
    for image in pictures:
        url = None if image in own else _address(image)
        if url and (_is_of_product(image, name, outline) or (known and picture_key(url) in known)):
            own.update(_strip_around(image, outline).iter("img"))
    urls = (_address(image) for image in pictures if image in own and not _leads_away(image, outline))
    return list(filter(None, urls))


def _address(image: _Element) -> str | None:
    """A thumbnail's link is the picture in full."""
    if (width := image.get("width") or "").isdecimal() and len(width) < 3 and int(width) < 30:
        return None
    link = next(image.iterancestors("a"), None)
    href = "" if link is None else link.get("href") or ""
    candidates = (href if _PICTURE_FILE.search(href) else None, *map(image.get, _SOURCES))
    url = next(filter(None, candidates), "").strip()
    if not url or url.startswith("data:"):
        url = next(iter((image.get("data-srcset") or image.get("srcset") or "").split()), "").rstrip(",")
    return url if url and not _NOT_A_PHOTO.search(url[:400].lower()) else None


def _is_of_product(image: _Element, name: str, outline: Outline) -> bool:
    if outline.roles(image) & roles.GALLERY or similarity(image.get("alt") or "", name) > 0.8:
        return not outline.in_card(image)
    if abs(outline.run_index(image) - outline.anchor) > _NEAR:
        return False
    strip = _strip_around(image, outline)
    is_named = _GALLERY_NAME.search(f"{strip.get('class')} {strip.get('id')}") is not None
    return is_named and strip is not image and not outline.runs_in(strip) and not outline.in_card(image)


def _strip_around(image: _Element, outline: Outline) -> _Element:
    """The largest element around the picture that has pictures only, besides an arrow or a number."""
    strip = image
    for block in islice(image.iterancestors(), 5):
        if outline.holds_title(block) or any(len(run.text) > 8 for run in outline.runs_in(block)[:40]):
            break
        strip = block
    return strip


def _leads_away(image: _Element, outline: Outline) -> bool:
    link = next(image.iterancestors("a"), None)
    href = "" if link is None else link.get("href") or ""
    is_page = outline.leads_away(href) or (
        _is_a_tile_of_itself(href, outline) and not outline.roles(image) & roles.GALLERY
    )
    return is_page and not re.search(r"(?i)image|img|photo|zoom|media", href)


def _is_a_tile_of_itself(href: str, outline: Outline) -> bool:
    """A sidebar may feature the very product whose page this is."""
    return "#" not in href and href != "" and resolve(outline.url, href) == outline.url
