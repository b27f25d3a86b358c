"""What kind of document a page is, by how it opens. Servers' labels are often wrong."""

import re

JSON_START = re.compile(r"""[\s\ufeff]*+(?:\)\]\}',?\s*)?(?=[{\[])""")

_SAMPLE = 4096
_FIRST_TAG = re.compile(
    r"(?s)[\s\ufeff]*+(<\?xml\b)?(?(1)[^>]*>)(?>\s+|<[?!](?:--.*?--|[^>]*)>)*+<([\w:.-]+)"
)
_FEED_ROOTS = ("rss", "feed", "rdf:RDF", "urlset", "sitemapindex")
_HTML_START = re.compile(r"(?i)html|head|body|div|p|h[1-6]|main|meta|title|script|table|ul|span|a")
_TABLE_TYPE = re.compile(r"(?i)csv|tsv|separated-values|ms-excel")
_TABLE_URL = re.compile(r"(?i)\.(?:csv|tsv|tab)(?:$|[?&])")
# Markup, JSON, or a list of URLs, which has no header.
_NO_TABLE = re.compile(r"""(?i)[\s\ufeff]*+(?:[<{]|\[\s*+[\[\]{"\d]|\)\]\}|https?://|\Z)""")
_CODE = re.compile(r"[<{]|^\s*(?:user-agent|sitemap)\s*:", re.IGNORECASE | re.MULTILINE)


def opens_as_xml(text: str, content_type: str) -> bool:
    start = _FIRST_TAG.match(text, 0, _SAMPLE)
    if not start:
        return False
    is_declared = start[1] or "xml" in content_type.lower().replace("xhtml+xml", "")
    return bool(start[2] in _FEED_ROOTS or (is_declared and not _HTML_START.fullmatch(start[2])))


def opens_as_table(text: str, content_type: str, url: str) -> bool:
    """Without a label, two of the first lines must have the same number of one separator."""
    if _NO_TABLE.match(text):
        return False
    if _TABLE_TYPE.search(content_type) or _TABLE_URL.search(url):
        return True
    lines = [line for line in text[:_SAMPLE].splitlines()[:10] if line.strip()]
    if url.endswith("/robots.txt") or _CODE.search("\n".join(lines[:2])):
        return False
    counts = ([line.count(separator) for line in lines if separator in line] for separator in "\t;,|")
    return any(len(set(each)) < len(each) for each in counts)
