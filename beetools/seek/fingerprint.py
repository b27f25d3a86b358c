"""Takes the fingerprint of a page's text."""

import hashlib
from functools import reduce
from operator import xor
from zlib import crc32

from beetools.core.fingerprint import SKETCH_BITS, Fingerprint
from beetools.parse.html.tree import words_of
from beetools.parse.page import Page

_BITS = [1 << place for place in range(SKETCH_BITS)]
_SKETCHED = 512 * 1024  # bytes
_DATA_PUNCTUATION = bytes.maketrans(b'{}[]",:<>', b" " * 9)


def fingerprint(page: Page, *, is_html: bool) -> str:
    text = words_of(page.quick_doc).encode(errors="replace") if is_html else page.utf8
    words = (text[:_SKETCHED] if is_html else text[:_SKETCHED].translate(_DATA_PUNCTUATION)).split()
    digest = hashlib.blake2b(b" ".join(words), digest_size=8)
    digest.update(memoryview(text)[_SKETCHED:])
    shingles = set(map(crc32, words[2:], map(crc32, words[1:], map(crc32, words))))
    sketch = reduce(xor, [_BITS[shingle % SKETCH_BITS] for shingle in shingles], 0)
    return str(Fingerprint(digest.hexdigest(), len(shingles), sketch))
