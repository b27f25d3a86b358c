"""Finds the links that turn the pages of a listing."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import TYPE_CHECKING

from beetools.shop.anchors import Anchors, label_of
from beetools.shop.urls.pagers import turns_the_page

if TYPE_CHECKING:
    from lxml.etree import _Element

_NEXT = """next weiter vor nächste suivant suivante siguiente próxima próximo seguinte successivo successiva
    avanti volgende nästa neste næste seuraava następna następny dalej další ďalšia sljedeća következő
    următoarea sonraki επόμενη далее дальше вперед вперёд следующая
    далі наступна 下一页 下一頁 次へ 次のページ 다음 التالي"""
ONWARD = re.compile(rf"(?i)\W*(?:{'|'.join(_NEXT.split())})(?: \w+)?\W*|[>»›→|]+")
_BACK = re.compile(r"(?i)\W*prev(?:ious)?(?: \w+)?\W*|[<«‹←|]+")
_ARROW_CLASS = re.compile(r"(?i)(?<![a-z])(?:next|prev(?:ious)?)(?![a-z])")
_DIGITS = re.compile(r"\d+")
_MOST_ELEMENTS_IN_A_LABEL = 4


def pager_links(anchors: Anchors, page_url: str) -> set[str]:
    """The URLs of the listing's other pages.

    Numbered links count if they begin at 1 or 2 or look like the page's own URL, so shoe sizes do not.
    """
    found: set[str] = set()
    numbered: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for anchor, url in anchors.items():
        if {"next", "prev"} & set(anchor.get("rel", "").lower().split()):
            found.add(url)
        elif not _DIGITS.search(url.split("/", 3)[3]):
            continue
        elif turns_the_page(url, page_url):
            found.add(url)
        elif len(anchor) <= _MOST_ELEMENTS_IN_A_LABEL:
            label = label_of(anchor)
            if label.isdecimal() and len(label) < 6:
                numbered[_DIGITS.sub("#", url)][url] = int(label)
            elif ONWARD.fullmatch(label) or _BACK.fullmatch(label) or _is_arrow(anchor):
                found.add(url)
    for form, numbers in numbered.items():
        if min(numbers.values()) <= 2 or form == _DIGITS.sub("#", page_url):
            found.update(numbers)
    return found - {page_url}


def _is_arrow(anchor: _Element) -> bool:
    """Do its classes, or those of the list item around it, call it "next" or "prev"?"""
    names = [anchor.get("class", "")]
    if (parent := anchor.getparent()) is not None and len(parent) == 1:
        names.append(parent.get("class", ""))
    return bool(_ARROW_CLASS.search(" ".join(names))) and next(anchor.iter("img"), None) is None
