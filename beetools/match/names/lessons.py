"""Learns from the pairs that are sure how one shop's names and prices stand to mine.

A pair is never evidence for itself: what its own two items have taught is left out.
"""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from statistics import median
from typing import NamedTuple

import numpy as np

from beetools.match.names.features import Features, NameComparison
from beetools.match.names.profile import Profile
from beetools.match.names.rarity import Rarity

ENOUGH = 30  # sure pairs, below which the catalogues teach little
_PRICE_BINS = (0.004, 0.02, 0.05, 0.1, 0.16, 0.25, 0.4, 0.6, 0.9)  # distances from the shop's level
_UNSEEN_PAIRS = 2  # the weight of a word's prior
_MOST_ALIASES = 4  # words on a side, of which any two may stand for each other


class Difference(NamedTuple):
    """What is kept of a compared pair."""

    mine: Profile
    theirs: Profile
    missed: tuple[tuple[str, ...], tuple[str, ...]]  # each side's words that the other lacks
    price_step: float  # the logarithm of their price over mine, or NaN

    @classmethod
    def of(cls, pair: NameComparison) -> "Difference":
        mine, theirs = ((*side.words, *side.numbers, *side.attributes) for side in pair.sides)
        return cls(pair.mine, pair.theirs, (mine, theirs), pair.price_step)

    def words(self, side: int) -> tuple[str, ...]:
        return (self.theirs if side else self.mine).words

    @property
    def swaps(self) -> Iterable[tuple[str, ...]]:
        return product(*self.missed) if max(map(len, self.missed)) <= _MOST_ALIASES else ()

    @property
    def brands(self) -> tuple[str, str]:
        return self.mine.brand or self.mine.first, self.theirs.brand or self.theirs.first


class Lessons:
    """A shop's harmless words, its words for mine, its names for my brands, and its level of prices."""

    def __init__(self, sure: Sequence[Difference], wrong: Sequence[Difference], rarity: Rarity) -> None:
        """`wrong` are the pairs in which an item of a sure pair stands with another."""
        self._rarity, self.count = rarity, len(sure)
        self._taught = {profile: each for each in sure for profile in (each.mine, each.theirs)}
        self._had = [Counter(word for each in sure for word in each.words(side)) for side in (0, 1)]
        self._missed = [Counter(word for each in sure for word in each.missed[side]) for side in (0, 1)]
        self._swaps = Counter(swap for each in sure for swap in each.swaps)
        self._brands = Counter(each.brands for each in sure)
        self._of_brand = [Counter(each.brands[side] for each in sure) for side in (0, 1)]
        steps = [each.price_step for each in sure if not math.isnan(each.price_step)]
        self._level = median([0, 0, 0, *steps])
        self._price_odds = self._odds_by_distance(steps, [each.price_step for each in wrong])

    def _odds_by_distance(self, right: list[float], wrong: list[float]) -> list[float]:
        """The odds of a match against a near miss, at each distance from the shop's level of prices."""
        shares = []
        for steps in (np.array(right), np.array(wrong)):
            distances = abs(steps[~np.isnan(steps)] - self._level)
            counts = np.bincount(np.searchsorted(_PRICE_BINS, distances), minlength=len(_PRICE_BINS) + 1) + 3
            shares.append(counts / counts.sum())
        return list(np.log(shares[0] / shares[1]).tolist())

    def features(self, pair: Difference) -> Features:
        own = list(
            {id(each): each for each in map(self._taught.get, (pair.mine, pair.theirs)) if each}.values()
        )
        aliases = self._aliases(pair, own)
        costs = [
            [self._cost(word, side, own) * (1 - aliases.get(word, 0)) for word in pair.missed[side]]
            for side in (0, 1)
        ]
        worst, sums = sorted(max(each, default=0) for each in costs), sorted(map(sum, costs))
        brands = self._brands[pair.brands] - sum(each.brands == pair.brands for each in own)
        others = min(
            self._of_brand[side][pair.brands[side]]
            - sum(each.brands[side] == pair.brands[side] for each in own)
            for side in (0, 1)
        )
        is_apart = pair.mine.brand != pair.theirs.brand
        distance = abs(pair.price_step - self._level)
        return {
            "learnt_word_missed_both": worst[0],
            "learnt_word_missed_either": worst[1],
            "learnt_words_missed_both": math.log1p(sums[0]),
            "learnt_words_missed_either": math.log1p(sums[1]),
            "learnt_alias": math.log1p(sum(aliases.values())),
            "learnt_brand_alias": is_apart * brands / (others + 2),
            "learnt_brands_differ": is_apart * (brands == 0) * math.log1p(others),
            "learnt_price": 0
            if math.isnan(distance)
            else self._price_odds[bisect_left(_PRICE_BINS, distance)],
        }

    def _aliases(self, pair: Difference, own: list[Difference]) -> dict[str, float]:
        """How surely each missed word stands for one of the other side's."""
        found: dict[str, float] = defaultdict(float)
        for swap in pair.swaps:
            if (count := self._swaps[swap]) and (
                count := count - sum(swap[0] in each.missed[0] and swap[1] in each.missed[1] for each in own)
            ) > 0:
                share = count / (max(self._missed[0][swap[0]], self._missed[1][swap[1]]) + 1)
                for word in swap:
                    found[word] = max(found[word], share)
        return found

    def _cost(self, word: str, side: int, own: list[Difference]) -> float:
        """How unlikely the other side is to leave this word out of a match, as a logarithm."""
        had = self._had[side][word] - sum(word in each.words(side) for each in own)
        missed = self._missed[side][word] - sum(word in each.missed[side] for each in own)
        prior = 0.9 - 0.75 * self._rarity.use_by_other(word, side)
        return -math.log((missed + _UNSEEN_PAIRS * prior) / (had + _UNSEEN_PAIRS))
