"""The limits on a page's size that keep parsing it within seconds and a few hundred megabytes.

They lie far above real pages, so a cheap test comes first, and only a page that fails it is counted exactly.
"""

import re
from itertools import islice

from beetools.parse.html.tags import ATTRIBUTE, tags_named

MOST_HTML_NODES = 650_000  # elements and attributes
MOST_XML_NODES = 1_000_000  # a feed holds a whole catalogue
MOST_ATTRIBUTES = 20_000  # of one tag, or as the root of their squares' sum, with which libxml2's time grows
MOST_VALUES = 2_000_000  # of JSON, or cells of a table

_HARMLESS_SEPARATORS = 1_500_000
_STRIDE = 2 * MOST_ATTRIBUTES  # bytes: half of the shortest tag with too many attributes
_SAMPLE = 2000  # bytes
_ONE_ATTRIBUTE = rb"(?>[\s/]*+%b)" % ATTRIBUTE.pattern
# From a point between attributes or inside a quoted value.
_SOME_ATTRIBUTES, _MANY_ATTRIBUTES = (
    re.compile(rb"""(?:|[^"]{0,999}+"|[^']{0,999}+')%b{%d}""" % (_ONE_ATTRIBUTE, count))
    for count in (10, MOST_ATTRIBUTES // 20)
)
_NARROW_TAG = re.compile(rb"<([a-z]+)%b{0,30}+\s*+/?>" % _ONE_ATTRIBUTE)
_XML_NODE = re.compile(rb"""<(?!/)|=\s*+["']""")


def html_within_limits(content: bytes) -> tuple[bytes, str | None]:
    """The content up to the first tag that is past a limit, and which limit that is."""
    may_have_many = _may_have_many_nodes(content)
    if not (may_have_many or _may_have_wide_tag(content)):
        return content, None
    nodes = squares = 0
    for found in tags_named(None, content):
        if not may_have_many and found.end() - found.start() < _SAMPLE:
            continue
        each_attribute = ATTRIBUTE.finditer(content, *found.span("attributes"))
        attributes = sum(1 for _ in islice(each_attribute, MOST_ATTRIBUTES + 1))
        nodes += attributes + (not found["slash"])
        squares += attributes**2
        if squares > MOST_ATTRIBUTES**2:
            return content[: found.start()], _cut_at(
                f"tags that are as slow to read as one of {MOST_ATTRIBUTES:,} attributes"
            )
        if nodes > MOST_HTML_NODES:
            return content[: found.start()], _cut_at(f"{MOST_HTML_NODES:,} elements and attributes")
    return content, None


def _may_have_many_nodes(content: bytes) -> bool:
    """Each attribute takes a space or an "=". A million of them fit in memory, and are let pass."""
    if len(content) < 3 * MOST_HTML_NODES:
        return False
    is_long = len(content) > 2 * _HARMLESS_SEPARATORS
    separators = len(content) - len(content.translate(None, b" \t\n\r\f/=")) if is_long else 0
    return separators > _HARMLESS_SEPARATORS or content.count(b"<") > MOST_HTML_NODES


def _may_have_wide_tag(content: bytes) -> bool:
    """Could a thousand attributes follow one of the sample points outside scripts, styles and long values?"""
    at = since = 0
    while (at := at + _STRIDE) < len(content):
        if _SOME_ATTRIBUTES.match(content, at, at + _SAMPLE):
            if end := _end_of_text_around(content, since, at):
                at = end
            elif _MANY_ATTRIBUTES.match(content, at):
                return True
            since = at
    return False


def _end_of_text_around(content: bytes, since: int, at: int) -> int | None:
    """The end of the narrow tag, the script or the style that holds this point and began after `since`."""
    for opening in (b"<", b"<script", b"<style"):
        start = content.rfind(opening, since, at)
        if tag := _NARROW_TAG.match(content, start) if start >= 0 else None:
            end = content.find(b"</" + tag[1], tag.end()) if tag[1] in (b"script", b"style") else tag.end()
            if at < end:
                return end
    return None


def xml_within_limits(content: bytes) -> tuple[bytes, str | None]:
    """Like `html_within_limits`."""
    if content.count(b"<") + content.count(b"=") <= MOST_XML_NODES:
        return content, None
    past = next(islice(_XML_NODE.finditer(content), MOST_XML_NODES, None), None)
    if past is None:
        return content, None
    return content[: past.start()], _cut_at(f"{MOST_XML_NODES:,} elements and attributes")


def too_many_values(text: str, separators: str = ",[{") -> str | None:
    """Why JSON or a table is not read, if so."""
    if len(text) > MOST_VALUES and sum(map(text.count, separators)) > MOST_VALUES:
        return f"the data is not read, as it has over {MOST_VALUES:,} values"
    return None


def _cut_at(limit: str) -> str:
    return f"the page is read only up to {limit}"
