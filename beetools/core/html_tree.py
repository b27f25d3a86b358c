"""HTML to the tree that a browser would build.

libxml2 reads tags as the HTML Standard does, but nests them by older rules. Most pages are the same either
way. The others show it in their tree, and are parsed again with the tags at fault disguised.
"""

from __future__ import annotations

import re
import threading

from lxml import etree
from lxml.etree import _Element

_VOID = ("source", "track", "wbr", "embed", "keygen", "bgsound")  # libxml2 takes them for containers
_HEAD_TAGS = frozenset(
    ("title", "meta", "link", "base", "script", "style", "noscript", "template", "noframes", "basefont")
)
# libxml2 ends these early, at the start of a child that HTML 4 did not allow them.
_ENDED_EARLY_BY = {
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), ("p", "table", "form", "fieldset")),
    **dict.fromkeys(("b", "i", "u", "s", "small", "big", "strike", "tt"), ("p",)),
    **dict.fromkeys(("pre", "address"), ("ul", "dl", "table", "form")),
    "a": ("table", "fieldset"),
    "ul": ("form", "pre", "address"),
}
_DISGUISE = "--bee"
_ATTRIBUTES = rb"""(?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^>])*+"""
# Text, so that it is compiled only by a run that meets such a page.
_MARKUP = rb"""(?six)
      <!--(?:-?>|.*?(?:--!?>|\Z))
    | <(script|style|textarea|title|xmp|iframe|noembed|noframes)(?=[\s/>]) %b (?<!/)> .*? (?:</\1(?=[\s/>])|\Z)
    | <(?P<slash>/?)(?P<name>[a-z][^\s/>]*+)(?P<attributes>%b)(?:>|\Z)
""" % (_ATTRIBUTES, _ATTRIBUTES)
_STRAY_END_TAG = re.compile(rb"</br[\s/>]")


class _Parsers(threading.local):
    """A parser serves one thread at a time."""

    def __init__(self) -> None:
        self.made: dict[bool, etree.HTMLParser] = {}

    def get(self, rich: bool) -> etree.HTMLParser:
        if rich not in self.made:
            parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, collect_ids=False)
            if rich:
                from lxml.html import HtmlElementClassLookup

                parser.set_element_class_lookup(HtmlElementClassLookup())
            self.made[rich] = parser
        return self.made[rich]


_parsers = _Parsers()


def parse_html(content: bytes, rich: bool = False) -> tuple[_Element, str | None]:
    """The root of UTF-8 `content`, and why it is not whole, if so. `rich` gives lxml.html's elements."""
    parser = _parsers.get(rich)
    if b"\0" in content:
        content = content.replace(b"\0", b"")
    root, cut = _parsed(content, parser)
    disguised = _ended_early(root)
    if cut or disguised or _is_misnested(root) or _STRAY_END_TAG.search(content):
        root, cut = _parsed(_mended(content, disguised), parser)
        for tag in disguised:
            for element in list(root.iter(tag + _DISGUISE)):
                element.tag = tag
    _give_body_its_content(root)
    for element in list(root.iter("table", *_VOID)):
        if element.tag == "table":
            _imply_tbody(element)
        else:
            _empty_out(element)
    return root, cut


def _parsed(content: bytes, parser: etree.HTMLParser) -> tuple[_Element, str | None]:
    root: _Element | None = etree.fromstring(content, parser)
    if root is None:
        return etree.fromstring(b"<html><body>", parser), None
    for error in parser.error_log.filter_from_fatals():
        return root, f"the page is read only up to line {error.line}: {error.message.split(',')[0].strip()}"
    return root, None


def _ended_early(root: _Element) -> set[str]:
    """Tags that have an element with nothing in it, just before a child that would have ended it."""
    tags = set()
    for element in root.iter("p", "table", "form", "fieldset", "ul", "dl", "pre", "address"):
        before = element.getprevious()
        if before is not None and element.tag in _ENDED_EARLY_BY.get(str(before.tag), ()) and not before.tail:
            tags.add(str(before.tag))
    return tags


def _is_misnested(root: _Element) -> bool:
    """Content after an end tag that browsers ignore, or a void element that kept its parent from ending."""
    body = root.find("body")
    if body is not None and ((body.tail or "").strip() or _has_element_after(body)):
        return True
    return _has_element_after(root) or any(
        child.tag not in _VOID and child.tag != "img" and (void.tag != "source" or child.tag in ("li", "p"))
        for void in root.iter(*_VOID)
        for child in void
    )


def _has_element_after(element: _Element) -> bool:
    return next(element.itersiblings("*"), None) is not None


def _mended(content: bytes, disguised: set[str]) -> bytes:
    def mend(found: re.Match[bytes]) -> bytes:
        name = (found["name"] or b"").decode("latin-1").lower()
        if found["slash"] and name in ("body", "html"):
            return b""
        if found["slash"] and name == "br":
            return b"<br>"
        if name in disguised:
            return b"<%b%b%b>" % (found["slash"], (name + _DISGUISE).encode(), found["attributes"])
        return b"%b</%b>" % (found[0], found["name"]) if name in _VOID and not found["slash"] else found[0]

    return re.sub(_MARKUP, mend, content)


def _give_body_its_content(root: _Element) -> None:
    """Elements that libxml2 does not know, such as <main>, do not end the head for it."""
    head, body = root.find("head"), root.find("body")
    if body is None:
        body = etree.SubElement(root, "body")
    strays = (
        [] if head is None else [child for child in head.iterchildren("*") if child.tag not in _HEAD_TAGS]
    )
    if not strays:
        return
    if body.text:
        _append_tail(strays[-1], body.text)
        body.text = None
    body[:0] = strays


def _append_tail(element: _Element, text: str) -> None:
    # lxml refuses to set control characters, though it parses them.
    element.tail = re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", (element.tail or "") + text)


def _empty_out(void: _Element) -> None:
    if len(void) == 0 and not void.text:
        return
    children, text, tail = list(void), void.text or "", void.tail or ""
    void.text = void.tail = None
    for child in reversed(children):
        void.addnext(child)
    _append_tail(void, text)
    _append_tail(children[-1] if children else void, tail)


def _imply_tbody(table: _Element) -> None:
    if next(table.iterchildren("tr"), None) is None:
        return
    tbody = None
    for child in list(table):
        if child.tag in ("thead", "tbody", "tfoot", "caption", "colgroup"):
            tbody = None
        elif tbody is None and child.tag == "tr":
            child.addprevious(tbody := table.makeelement("tbody"))
        if tbody is not None:
            tbody.append(child)
