"""A page's text in a few bytes, by which the frontier knows duplicates and near-duplicates."""

import hashlib
import re
from functools import reduce
from operator import xor
from zlib import crc32

from beetools.core.page import Page

_SKETCH_BITS = 256
_BITS = [1 << place for place in range(_SKETCH_BITS)]
_MOST_SKETCHED_BYTES = 256 * 1024
_DATA_PUNCTUATION = bytes.maketrans(b'{}[]",:<>', b" " * 9)
_ORIGIN = re.compile(rb"https?://(?:www\.)?")


def fingerprint(page: Page, *, is_html: bool) -> str:
    """The text's hash, its number of shingles, and a sketch in which each shingle flips one bit.

    Two sketches differ in about as many bits as the texts differ in shingles, which are runs of three words.
    This takes the scripts out of `page.doc`, so it comes last.
    """
    text = _shown_text(page) if is_html else page.text.encode(errors="replace")
    digest = hashlib.blake2b(text, digest_size=8).hexdigest()
    start = text[:_MOST_SKETCHED_BYTES]
    words = (start if is_html else _ORIGIN.sub(b"", start).translate(_DATA_PUNCTUATION)).split()
    shingles = set(map(crc32, words[2:], map(crc32, words[1:], map(crc32, words))))
    sketch = reduce(xor, [_BITS[shingle % _SKETCH_BITS] for shingle in shingles], 0)
    return f"{digest} {len(shingles)} {sketch:x}"


def _shown_text(page: Page) -> bytes:
    from lxml import etree

    etree.strip_elements(page.doc, "script", "style", etree.Comment, with_tail=False)
    return b" ".join(" ".join(map(str, page.doc.itertext())).encode(errors="replace").split())
