"""The `fingerprint` of a page's text, by which duplicates and near-duplicates are known."""

from __future__ import annotations

from typing import NamedTuple

SKETCH_BITS = 256


class Fingerprint(NamedTuple):
    """A text's hash, its number of shingles, and a sketch in which each shingle flips one bit.

    Shingles are runs of three words. Two sketches differ in about as many bits as the texts do in shingles.
    """

    hash: str
    shingles: int
    sketch: int

    @classmethod
    def read(cls, saved: object) -> Fingerprint | None:
        """None for anything that bee-seek did not write."""
        try:
            text_hash, shingles, sketch = str(saved).split()
            return cls(text_hash, int(shingles), int(sketch, 16))
        except ValueError:
            return None

    def __str__(self) -> str:
        return f"{self.hash} {self.shingles} {self.sketch:x}"

    def is_near(self, other: Fingerprint, most: int, share: float, leeway: int = 0) -> bool:
        """Do at most `most` shingles differ, and at most that `share`? `leeway` may in any text."""
        allowed = max(leeway, min(most, share * min(self.shingles, other.shingles)))
        return self.hash == other.hash or 0 < allowed >= (self.sketch ^ other.sketch).bit_count()
