"""`links --duplicates`: the groups of pages that have nearly the same text, on any hosts.

The sketches of similar pages share long runs of equal bits. Sorting by the sketch, rotated to start at each
byte in turn, makes them neighbours (Charikar, 2002). Only neighbours are compared.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from beetools.core.fingerprint import SKETCH_BITS, Fingerprint
from beetools.db.database import Database

_NEIGHBOURS = 3
# Near-duplicates differ in at most one shingle of twenty. The bound keeps a shop's large menus from
# making all of its pages alike.
_SHARE_THAT_MAY_DIFFER, _MOST_THAT_MAY_DIFFER = 0.05, 20


def near_duplicates(db: Database) -> Iterator[list[str]]:
    """Each group's URLs, in order. To be read inside a snapshot."""
    rows = db.stream("SELECT COALESCE(final_url, url), fingerprint FROM pages WHERE fingerprint IS NOT NULL")
    yield from groups_of(dict(rows).items())


def groups_of(pages: Iterable[tuple[str, str]]) -> list[list[str]]:
    """Groups URLs by their fingerprints. A page belongs to a group if it is near any page of it."""
    urls_of: defaultdict[Fingerprint, list[str]] = defaultdict(list)
    for url, saved in pages:
        if (text := Fingerprint.read(saved)) and text.shingles:
            urls_of[text].append(url)
    texts = list(urls_of)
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
        groups[leader_of(index)] += urls_of[text]
    return sorted(sorted(urls) for urls in groups.values() if len(urls) > 1)


def _near_pairs(texts: list[Fingerprint]) -> Iterator[tuple[int, int]]:
    sketches, mask = [text.sketch for text in texts], (1 << SKETCH_BITS) - 1
    for shift in range(0, SKETCH_BITS, 8):
        rotated = [(sketch << shift | sketch >> SKETCH_BITS - shift) & mask for sketch in sketches]
        order = sorted(range(len(texts)), key=rotated.__getitem__)
        for step in range(1, _NEIGHBOURS + 1):
            for one, other in zip(order, order[step:], strict=False):
                # The first test is only for speed.
                if (sketches[one] ^ sketches[other]).bit_count() <= _MOST_THAT_MAY_DIFFER and texts[
                    one
                ].is_near(texts[other], _MOST_THAT_MAY_DIFFER, _SHARE_THAT_MAY_DIFFER):
                    yield one, other
