"""`links --duplicates`: the groups of pages that have nearly the same text, on any hosts.

A page's fingerprint holds a sketch in which each run of three words flips one bit, so similar pages differ in
few bits and share long runs of equal ones. Sorting by the sketch, rotated to start at each byte in turn,
makes them neighbours (Charikar, 2002). Only neighbours are compared.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from beetools.db.database import Database

_SKETCH_BITS = 256
_NEIGHBOURS = 3
# Near-duplicates differ in at most one shingle of twenty. The bound keeps a shop's large menus from
# making all of its pages alike.
_SHARE_THAT_MAY_DIFFER, _MOST_THAT_MAY_DIFFER = 0.05, 20


class _SketchedText(NamedTuple):
    """One text's fingerprint, and the pages that have it."""

    shingles: int
    sketch: int
    urls: list[str]


def near_duplicates(db: Database) -> Iterator[list[str]]:
    """Each group's URLs, in order. To be read inside a snapshot."""
    rows = db.stream("SELECT COALESCE(final_url, url), fingerprint FROM pages WHERE fingerprint IS NOT NULL")
    yield from groups_of(dict(rows).items())


def groups_of(pages: Iterable[tuple[str, str]]) -> list[list[str]]:
    """Groups URLs by their fingerprints. A page belongs to a group if it is near any page of it."""
    texts = _texts(pages)
    leaders = list(range(len(texts)))

    def leader_of(index: int) -> int:
        while leaders[index] != index:
            leaders[index] = leaders[leaders[index]]
            index = leaders[index]
        return index

    for one, other in _near_pairs(texts):
        leaders[leader_of(one)] = leader_of(other)
    groups: defaultdict[int, list[str]] = defaultdict(list)
    for index, text in enumerate(texts):
        groups[leader_of(index)] += text.urls
    return sorted(sorted(urls) for urls in groups.values() if len(urls) > 1)


def _texts(pages: Iterable[tuple[str, str]]) -> list[_SketchedText]:
    """Each text once. A page without text, or with a fingerprint that bee-seek did not make, is left out."""
    by_hash: dict[str, _SketchedText] = {}
    for url, fingerprint in pages:
        try:
            text_hash, shingles, sketch = fingerprint.split()
            text = _SketchedText(int(shingles), int(sketch, 16), [])
        except ValueError:
            continue
        if text.shingles:
            by_hash.setdefault(text_hash, text).urls.append(url)
    return list(by_hash.values())


def _near_pairs(texts: list[_SketchedText]) -> Iterator[tuple[int, int]]:
    sketches, mask = [text.sketch for text in texts], (1 << _SKETCH_BITS) - 1
    for shift in range(0, _SKETCH_BITS, 8):
        rotated = [(sketch << shift | sketch >> _SKETCH_BITS - shift) & mask for sketch in sketches]
        order = sorted(range(len(texts)), key=rotated.__getitem__)
        for step in range(1, _NEIGHBOURS + 1):
            for one, other in zip(order, order[step:], strict=False):
                distance = (sketches[one] ^ sketches[other]).bit_count()
                if distance <= _MOST_THAT_MAY_DIFFER and _are_near(texts[one], texts[other], distance):
                    yield one, other


def _are_near(one: _SketchedText, other: _SketchedText, distance: int) -> bool:
    return distance <= _SHARE_THAT_MAY_DIFFER * min(one.shingles, other.shingles)
