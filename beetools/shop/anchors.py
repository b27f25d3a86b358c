"""The links of an HTML page as elements, with what a reader sees of each."""

from __future__ import annotations

from typing import TYPE_CHECKING

from beetools.parse.text import visible_text

if TYPE_CHECKING:
    from lxml.etree import _Element

Anchors = dict["_Element", str]  # each link element's URL


def label_of(anchor: _Element) -> str:
    """Its text, or else what names its picture or icon."""
    names = (each.get(key) for each in anchor.iter("*") for key in ("aria-label", "title", "alt"))
    return visible_text(anchor) or next(filter(None, names), "").strip()
