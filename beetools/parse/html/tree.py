"""HTML to the tree that a browser would build.

Most pages come out of libxml2 that way. The others show it, and are parsed again once they are repaired.
"""

from __future__ import annotations

import re
import threading
from collections.abc import Collection
from typing import cast

from lxml import etree
from lxml.etree import _Element

from beetools.parse.html.moves import body_with_its_content, empty_out, imply_table_parts, settable, swallows
from beetools.parse.html.repair import ENDED_EARLY_BY, SHIELD, VOID, possibly_ended_early, repaired
from beetools.parse.html.tags import tags_named
from beetools.parse.limits import html_within_limits
from beetools.parse.text import visible_text

_REPAIRABLE = frozenset(("br", *ENDED_EARLY_BY))
_MOST_ERRORS_LOGGED = 100
_PAST_THE_DEEPEST = "/*" * 500
_BODY_TAG = re.compile(rb"(?i)<body[\s/]")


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
    content, parser = content.replace(b"\0", b""), _parsers.get(rich)
    content, excess = html_within_limits(content)
    root, cut = _as_in_a_browser(_parsed(content, parser), content, parser)
    return root, cut or excess


def _parsed(content: bytes, parser: etree.HTMLParser) -> _Element:
    root: _Element | None = etree.fromstring(content, parser)
    return etree.fromstring(b"<html><body>", parser) if root is None else root


def quick_tree(content: bytes) -> tuple[_Element, str | None]:
    """A tree without styles, drawn paths, templates and comments, in a third of the time.

    It is turbohtml's, behind the part of lxml's interface that walks a tree.
    """
    import turbohtml
    from turbohtml.etree import ElementView

    content, excess = html_within_limits(content.replace(b"\0", b""))
    document = turbohtml.parse(
        content.decode(errors="replace"), positions=False, allow_declarative_shadow_roots=False
    )
    if document.xpath(_PAST_THE_DEEPEST):  # turbohtml flattens what lies deeper
        root, cut = parse_html(content)
        etree.strip_tags(root, etree.Comment)
        return root, cut or excess
    document.remove("style, path, template:not([shadowrootmode])").strip_tags("template")
    for comment in cast(list[turbohtml.Node], document.xpath("//comment()")):
        comment.decompose()  # the view would end a text at it
    assert document.root is not None
    return cast(_Element, ElementView(document.root)), excess


def _as_in_a_browser(root: _Element, content: bytes, parser: etree.HTMLParser) -> tuple[_Element, str | None]:
    """`root` is what `parser` last made, of `content`."""
    strays = _stray_end_tags(parser)
    places = possibly_ended_early(root) if strays else {}
    ended_early = {place: tag for place, tag in places.items() if tag in strays}
    if ended_early or "br" in strays or _goes_on_after_its_end(root) or any(map(swallows, root.iter(*VOID))):
        root = _parsed(repaired(content, ended_early), parser)
        etree.strip_tags(root, SHIELD)
    has_errors = bool(parser.error_log)
    cut = _cut(parser) if has_errors else None
    body = body_with_its_content(root)
    if has_errors and not body.attrib:
        _restore_attributes(body, content)
    _move_as_a_browser(root)
    return root, cut


def _move_as_a_browser(root: _Element) -> None:
    for element in list(root.iter("table", *VOID)):
        if element.tag == "table":
            imply_table_parts(element)
        else:
            empty_out(element)


def _stray_end_tags(parser: etree.HTMLParser) -> Collection[str]:
    errors = parser.error_log
    if len(errors) >= _MOST_ERRORS_LOGGED:
        return _REPAIRABLE
    return _REPAIRABLE & {error.message.removeprefix("Unexpected end tag : ").strip() for error in errors}


def _cut(parser: etree.HTMLParser) -> str | None:
    for error in parser.error_log.filter_from_fatals():
        return f"the page is read only up to line {error.line}: {error.message.split(',')[0].strip()}"
    return None


def _goes_on_after_its_end(root: _Element) -> bool:
    """Browsers pass over </body> and </html>."""
    body = next(root.iterchildren("body"), None)
    if body is None:
        return _has_element_after(root)
    has_text_after = any((node.tail or "").strip() for node in (body, *body.itersiblings()))
    return has_text_after or _has_element_after(body) or _has_element_after(root)


def _has_element_after(element: _Element) -> bool:
    return element.getnext() is not None and next(element.itersiblings("*"), None) is not None


def _body_tag(content: bytes) -> bytes | None:
    return next((found[0] for found in tags_named(["body"], content) if not found["slash"]), None)


def _restore_attributes(body: _Element, content: bytes) -> None:
    """After a <div> in the head has opened the body, libxml2 drops the real <body> tag."""
    tag = _body_tag(content) if _BODY_TAG.search(content) else None
    real = _parsed(tag, _parsers.get(False)).find("body") if tag else None
    for name, value in () if real is None else real.items():
        if re.fullmatch(r"[a-z][a-z0-9_-]*", name):
            body.set(name, settable(value))


def having(root: _Element, *attributes: str) -> list[_Element]:
    """The elements of either kind of tree that have one of these attributes."""
    from turbohtml.etree import ElementView

    if not isinstance(view := cast(object, root), ElementView):
        return cast(
            list[_Element], root.xpath(f"descendant::*[{' or '.join(f'@{name}' for name in attributes)}]")
        )
    found = view.node.select(", ".join(f"[{name}]" for name in attributes))
    return [cast(_Element, ElementView(each)) for each in found]


def words_of(quick_root: _Element) -> str:
    """All the text of a quick tree. It takes the scripts out of the tree."""
    node = getattr(quick_root, "node", None)
    return visible_text(quick_root) if node is None else " ".join(node.remove("script").strings)
