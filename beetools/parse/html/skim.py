"""A page's links and words, taken from its source in half the time that its tree would cost."""

from __future__ import annotations

import re
from typing import NamedTuple

from lxml.etree import _Element

from beetools.parse.html.tags import skimming_pattern
from beetools.parse.html.tree import parse_element, parse_html
from beetools.parse.limits import html_within_limits

_KEPT = ("a", "area", "base", "frame", "html", "link", "meta", "plaintext", "title")
_HIDING = re.compile(rb"(?i)<(?:template|plaintext)")


class Skim(NamedTuple):
    """`tags` has the page's html, meta, link, base, a, area and frame elements in order, with no content.

    It is None where only the whole tree can tell which of them a template hides.
    """

    tags: _Element | None
    text: bytes  # all between the tags, but for scripts and styles
    cut: str | None


def skim(content: bytes) -> Skim:
    content, cut = html_within_limits(content.replace(b"\0", b""))
    texts, tokens = zip(*skimming_pattern(_KEPT).findall(content), strict=True)
    kept, titles, is_certain = [], [], True
    for token in filter(None, tokens):
        if _HIDING.match(token):
            is_certain = is_certain and _hides_just_itself(token)
        elif token[:6].lower() == b"<title":
            titles.append(token.partition(b">")[2])
        elif not token.startswith(b"</"):
            kept.append(token)
    tags = parse_html(b"".join(kept))[0] if is_certain else None
    return Skim(tags, b" ".join([*titles, *filter(None, texts)]), cut)


def _hides_just_itself(template: bytes) -> bool:
    lowered = template.lower()
    is_whole = lowered.endswith(b"</template>") and b"shadowrootmode" not in lowered
    return is_whole and parse_element(template) is not None
