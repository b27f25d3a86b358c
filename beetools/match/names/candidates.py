"""Finds the few pairs that are worth comparing, by the words and the trigrams that they share."""

import functools
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, pairwise

import numpy as np

from beetools.match.names.profile import Profile, has_digit

_POSTINGS_READ = 6000  # for one product, rarest terms first; this keeps the time linear
_SHORTLIST, _MOST_CANDIDATES = 40, 8
_LEAST_SHARE_OF_BEST, _LEAST_SIMILARITY, _CLOSE = 0.5, 0.1, 0.5
_UNSEEN_PRODUCTS = 50  # without these, a term would seem common because a small catalogue is small


class _Terms:
    """The terms of many names, each as a number.

    Those of name `n` lie from `starts[n]` to `starts[n + 1]`.
    """

    def __init__(self, profiles: Sequence[Profile]) -> None:
        numbers: defaultdict[str, int] = defaultdict(count().__next__)

        @functools.lru_cache(200_000)
        def of_word(word: str) -> list[int]:
            padded = "" if ":" in word else f" {word} "
            return [
                numbers[term]
                for term in (f"={word}", *(padded[at : at + 3] for at in range(len(padded) - 2)))
            ]

        terms, starts = array("i"), [0]
        for profile in profiles:
            joined = (
                one + other for one, other in pairwise(profile.spaced.split()) if has_digit(one + other)
            )
            own = {number for word in (*profile.words, *profile.codes) for number in of_word(word)}
            terms.extend(
                own.union(numbers[f"={each}"] for each in joined if f"={each}" in numbers) or [numbers[""]]
            )
            starts.append(len(terms))
        self.numbers, self.starts = np.frombuffer(terms, np.int32), np.array(starts)
        self.weights = (
            np.log((len(profiles) + _UNSEEN_PRODUCTS) / np.bincount(self.numbers)).astype(np.float32) ** 2
        )
        self.norms = np.sqrt(np.add.reduceat(self.weights[self.numbers], self.starts[:-1]))


def candidates(few: Sequence[Profile], many: Sequence[Profile]) -> Iterator[list[tuple[Profile, float]]]:
    """For each of the `few`, the most similar among the `many`, with the cosine of their weighted terms."""
    if not (few and many):
        yield from ([] for _ in few)
        return
    terms = _Terms([*many, *few])
    numbers, starts, weights, norms = terms.numbers, terms.starts, terms.weights, terms.norms
    indexed = numbers[: starts[len(many)]]
    owners = np.repeat(np.arange(len(many), dtype=np.int32), np.diff(starts[: len(many) + 1]))
    postings, counts = (
        owners[np.argsort(indexed, kind="stable")],
        np.bincount(indexed, minlength=len(weights)),
    )
    firsts, query = np.cumsum(counts) - counts, np.zeros_like(weights)
    shops = len({profile.item.site for profile in many})
    for at in range(len(many), len(many) + len(few)):
        own = numbers[starts[at] : starts[at + 1]]
        own = own[counts[own] > 0]
        own = own[np.argsort(counts[own], kind="stable")]
        if not len(own):
            yield []
            continue
        sizes = np.minimum(counts[own], _POSTINGS_READ)
        read = np.searchsorted(np.cumsum(sizes), _POSTINGS_READ * shops**0.25, "right") or 1
        found, places = np.unique(postings[_ranges(firsts[own[:read]], sizes[:read])], return_inverse=True)
        scores = np.bincount(places, np.repeat(weights[own[:read]], sizes[:read])) / norms[found]
        if len(found) > (most := _SHORTLIST + 3 * (shops - 1)):
            found = np.sort(found[np.argpartition(-scores, most)[:most]])
        lengths = starts[found + 1] - starts[found]
        query[own] = weights[own]
        shared = np.add.reduceat(
            query[numbers[_ranges(starts[found], lengths)]], np.cumsum(lengths) - lengths
        )
        query[own] = 0
        cosines = (shared / norms[found] / norms[at]).tolist()
        yield _most_similar(
            [(many[position], cosine) for position, cosine in zip(found.tolist(), cosines, strict=True)]
        )


def _ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The positions in all these ranges, one range after the other."""
    ends = np.cumsum(lengths)
    return np.asarray(np.arange(ends[-1]) + np.repeat(starts - (ends - lengths), lengths))


def _most_similar(similar: list[tuple[Profile, float]]) -> list[tuple[Profile, float]]:
    """The best of all, and the best of each further shop if they are close."""
    similar.sort(key=lambda entry: -entry[1])
    chosen: list[tuple[Profile, float]] = []
    best, in_shop = similar[0][1], Counter[str]()
    for profile, similarity in similar:
        before = in_shop[profile.item.site]
        is_close = before < 2 and similarity >= (
            _CLOSE if before else min(_CLOSE, max(0.8 * best, _CLOSE / 2))
        )
        if similarity < max(_LEAST_SIMILARITY, _LEAST_SHARE_OF_BEST * best) and not is_close:
            continue
        if len(chosen) < _MOST_CANDIDATES or is_close:
            chosen.append((profile, similarity))
            in_shop[profile.item.site] += 1
    return chosen
