"""Reads the links of sitemaps, their indexes and robots.txt.

They are scanned, not parsed: the tree of a full sitemap would take several times its 50 MB, and many are not
well-formed anyway.
"""

import functools
import html
import re
from collections.abc import Iterator

from beetools.core.durations import read_timestamp, timestamp
from beetools.core.records import Record
from beetools.seek.link import Link

# A script's warnings may stand before a sitemap's root, but no page does.
_ROOT_OR_PAGE = re.compile(
    r"<(?:(?i:!doctype html|html|head|body)|(?P<prefix>[\w.-]++:|)(?:urlset|(?P<index>sitemapindex)))[\s>/]"
)
_FARTHEST_ROOT = 16384
_PARTS = r"""(?sx) < (?: !--.*?(?:-->|\Z)
    | %(prefix)s(?P<name>loc|lastmod)(?:\s[^<>]*+)?> (?P<text>(?>[^<]++|<!\[CDATA\[.{0,8192}?\]\]>)*+)
    | [\w.-]*+:?link\s (?P<version>[^<>]*+)
    | (?P<entry>/?%(prefix)s(?:url|sitemap))[\s>] )"""
_CDATA_OR_ENTITY = re.compile(r"(?s)<!\[CDATA\[(.*?)\]\]>|&#?\w+;")
_LINE = re.compile(
    r"(?im)(?:^|\r)[ \t\ufeff]*+(?:sitemap[ \t]*:[ \t]*+([^\s#]+)|(https?://[^\r\n]*[^\s]))", re.ASCII
)
_HREFLANG = re.compile(r"""hreflang=["']([a-zA-Z]{2,3})\b""")
_HREF = re.compile(r"""href=["']([^"']*)""")
_DATE = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)


def is_sitemap(content: bytes) -> bool:
    root = _ROOT_OR_PAGE.search(content[:_FARTHEST_ROOT].decode(errors="replace"))
    return bool(root and root["prefix"] is not None)


def sitemap_links(text: str) -> list[Link]:
    root = _ROOT_OR_PAGE.search(text, 0, _FARTHEST_ROOT)
    if not root or root["prefix"] is None:
        return []
    return [
        Link(entry["loc"], _keys_of(entry), bool(root["index"]))
        for entry in _entries(text, root["prefix"])
        if entry.get("loc")
    ]


def _keys_of(entry: dict[str, str]) -> Record | None:
    """An entry that lists its translations says which language is its own."""
    keys, lang = lastmod_keys(entry.get("lastmod")), entry.get(f"lang {entry['loc']}")
    return {**(keys or {}), "lang": lang} if lang else keys


def _entries(text: str, prefix: str) -> Iterator[dict[str, str]]:
    """Only names with the root's prefix count: <image:loc> is no page."""
    entry: dict[str, str] = {}
    for part in re.finditer(_PARTS % {"prefix": re.escape(prefix)}, text):
        name, value, version, is_boundary = part.groups()
        if name:
            entry.setdefault(name, _unescaped(value).strip())
        elif version and (tag := _HREFLANG.search(version)) and (href := _HREF.search(version)):
            entry.setdefault(f"lang {_unescaped(href[1])}", tag[1].lower())
        elif is_boundary and entry:
            yield entry
            entry = {}
    yield entry


def _unescaped(text: str) -> str:
    """A bare "&" stays, as in ?a=1&copy=2."""
    if "&" not in text and "<" not in text:
        return text
    return _CDATA_OR_ENTITY.sub(
        lambda found: html.unescape(found[0]) if found[1] is None else found[1].replace("&amp;", "&"), text
    )


def text_links(text: str) -> list[Link]:
    """The lines of a text sitemap, and the "Sitemap:" lines of robots.txt."""
    return [Link(sitemap or url, None, bool(sitemap)) for sitemap, url in _LINE.findall(text)]


@functools.lru_cache(maxsize=1024)
def lastmod_keys(text: str | None) -> Record | None:
    """A date stays a date, as the page may have changed at any hour of it."""
    moment = read_timestamp(text) if text else None
    if text is None or moment is None:
        return None
    try:
        return {"lastmod": text if _DATE.fullmatch(text) else timestamp(moment)}
    except (ValueError, OverflowError):
        return None
