"""What the page says about itself: its title, language, canonical URL and meta tags."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from beetools.parse.values.currencies import country_of
from beetools.shop.claims import plain
from beetools.shop.shown.outline import Outline

if TYPE_CHECKING:
    from lxml.etree import _Element

TITLE_BREAK = re.compile(r"\s[-–—·•»]\s|\s?[|｜]\s?|\s?::?\s")


def main_part(title: str) -> str:
    """The first part of a title, unless that is much shorter than another, as the shop's name is."""
    parts = TITLE_BREAK.split(title)
    return parts[0] if len(parts[0]) * 2 >= max(map(len, parts)) else max(parts, key=len)


class PageHead:
    """The title, canonical link and meta tags of a page."""

    def __init__(self, outline: Outline) -> None:
        self.tags: dict[str, str] = {}
        self.images: list[str] = []
        self.canonical: str | None = None
        self.title = ""
        for element in outline.tagged("meta", "link", "title"):
            self._note(element)
        self.kind = self.tags.get("og:type", "").lower()
        self.country = country_of(outline.url, outline.root.get("lang") or self.tags.get("og:locale") or "")

    def _note(self, element: _Element) -> None:
        if element.tag == "title":
            self.title = self.title or plain(element.text) or ""
        elif element.tag == "link":
            if self.canonical is None and (element.get("rel") or "").lower() == "canonical":
                self.canonical = element.get("href")
        elif content := (element.get("content") or "").strip():
            name = (element.get("property") or element.get("name") or "").lower()
            self.tags.setdefault(name, content)
            if name == "og:image":
                self.images.append(content)

    @property
    def says_product(self) -> bool:
        return "product" in self.kind and self.kind != "product.group"

    def titles(self) -> list[str]:
        return [title for title in (plain(self.tags.get("og:title")), self.title) if title]

    def description(self) -> str | None:
        return plain(self.tags.get("og:description") or self.tags.get("description"))
