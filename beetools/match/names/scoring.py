"""Gives the probability that a pair is one product, from its own evidence and from its rivals'.

There are two rounds, each of two logistic models with the weights of weights.toml. The first model weighs a
pair by itself. The second also knows how strongly other pairs claim the same two items, and how much of the
two catalogues overlaps at all. The second round does the same again, with the lessons of the first round's
sure pairs.
"""

import logging
import tomllib
from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from importlib.resources import files
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from beetools.match.item import Item
from beetools.match.names.candidates import candidates
from beetools.match.names.conflicts import conflict, doubt
from beetools.match.names.features import Features, NameComparison, features_of
from beetools.match.names.lessons import ENOUGH, Difference, Lessons
from beetools.match.names.profile import Profile
from beetools.match.names.rarity import Rarity, ShopRarities
from beetools.shop.offers import Offer, Rates, compare

log = logging.getLogger(__name__)

LEAST_SCORE, SURE_SCORE = 0.5, 0.9
_TEACHING_SCORE = 0.6
_ROUNDS = 6
_USUAL_OVERLAP, _UNSEEN_PRODUCTS = 0.5, 20  # a small catalogue says little of its overlap
_IN_DOUBT, _NEARLY_SURE = 0.45, 0.85

Weights = Mapping[str, Mapping[str, float]]
Columns = dict[str, np.ndarray]  # each feature's value for all pairs


class ScoredPair(NamedTuple):
    """One of mine and one of theirs, with the probability that they are one product."""

    mine: Profile
    theirs: Profile
    score: float
    doubt: str | None

    def why(self) -> str:
        sides = (("mine", self.mine, self.theirs), ("theirs", self.theirs, self.mine))
        lacks = (
            f'only {side} says "{" ".join(words[:6])}"'
            for side, one, other in sides
            if (words := one.without(other))
        )
        return (
            self.doubt
            or "; ".join(lacks)
            or "the same words" + ", but another pair is as likely" * (self.score < LEAST_SCORE)
        )


def fitted_weights() -> Weights:
    return tomllib.loads(files(__package__).joinpath("weights.toml").read_text("utf-8"))


def weighed(columns: Mapping[str, Any], weights: Mapping[str, float]) -> Any:
    """The log odds that features give, for one pair or for all."""
    return sum(weights[name] * values for name, values in columns.items())


def comparison_of(
    my: Profile, their: Profile, rarities: ShopRarities, rates: Rates, similarity: float = 0
) -> NameComparison:
    # Tax is left out: the lessons find a shop's level of prices.
    offer, base = (Offer(each.item.price, each.item.currency) for each in (their, my))
    share = compare(offer, base, rates).share
    return NameComparison(
        my, their, rarities[their.item.site], None if share is None else 1 + share, similarity
    )


def compared(
    mine: Sequence[Profile],
    theirs: Sequence[Profile],
    rarities: ShopRarities,
    rates: Rates,
    advance: Callable[[float], None] = lambda share: None,
) -> Iterator[NameComparison]:
    """The similar pairs that have no conflict. `advance` is told the share that is done."""
    few, many = (mine, theirs) if len(mine) <= len(theirs) else (theirs, mine)
    for done, (one, others) in enumerate(zip(few, candidates(few, many), strict=True)):
        advance(done / len(few))
        for other, similarity in others:
            my, their = (one, other) if few is mine else (other, one)
            pair = comparison_of(my, their, rarities, rates, similarity)
            if reason := conflict(pair):
                log.debug('"%s" is not "%s": %s', my.item.name, their.item.name, reason)
            else:
                yield pair


class _FeatureTable:
    """Collects the features of many pairs in little memory."""

    def __init__(self, rows: Iterable[Features] = ()) -> None:
        self._names: list[str] = []
        self._values = array("f")
        for row in rows:
            self.add(row)

    def add(self, row: Features) -> None:
        self._names = self._names or list(row)
        self._values.extend(row.values())

    def columns(self) -> Columns:
        return dict(
            zip(
                self._names,
                np.frombuffer(self._values, np.float32).reshape(-1, len(self._names)).T,
                strict=True,
            )
        )


class ShopPairs:
    """The compared pairs of one shop. `settled` are its matches by barcode or by the user's word."""

    def __init__(self, rarity: Rarity, sizes: tuple[int, int], settled: Sequence[Difference] = ()) -> None:
        self.pairs: list[Difference] = []
        self._rarity, self._sizes, self._settled = rarity, sizes, settled
        self._table = _FeatureTable()
        self._doubts: list[str | None] = []
        self._numbers: defaultdict[Hashable, int] = defaultdict(count().__next__)
        self._sides = array("i"), array("i")
        self._is_explained = array("b")

    def add(self, pair: NameComparison) -> None:
        self.pairs.append(Difference.of(pair))
        self._doubts.append(reason := doubt(pair))
        self._table.add(
            features_of(pair) | {"doubt_differs": bool(reason) and pair.has_same_brand is not False}
        )
        self._is_explained.append(pair.shared_code > 0 or not any(side.words for side in pair.sides))
        for side, profile in enumerate((pair.mine, pair.theirs)):
            self._sides[side].append(self._numbers[side, _identity(profile, self.pairs[-1].missed[side])])

    def columns(self) -> Columns:
        return self._table.columns()

    def matches(self, weights: Weights) -> Iterator[ScoredPair]:
        columns = self.columns()
        lessons = self.lessons(self.scores(columns, weights["alone"], weights["among_rivals"]))
        scores = self.scores(
            columns | self.taught(lessons), weights["taught"], weights["taught_among_rivals"]
        )
        in_doubt = np.array([*map(bool, self._doubts)])
        if lessons.count < ENOUGH:  # nothing shows which words and brands are harmless here
            scores = np.minimum(scores, np.where(self._is_explained, 1, _NEARLY_SURE)) * np.where(
                in_doubt, _IN_DOUBT, 1
            )
        for at in self._one_each(scores):
            yield ScoredPair(self.pairs[at].mine, self.pairs[at].theirs, float(scores[at]), self._doubts[at])

    def scores(
        self, columns: Columns, alone: Mapping[str, float], among_rivals: Mapping[str, float]
    ) -> np.ndarray:
        log_odds = weighed(columns | self.contexts(weighed(columns, alone)), among_rivals)
        return np.asarray(1 / (1 + np.exp(-log_odds)))

    def lessons(self, scores: np.ndarray) -> Lessons:
        chosen = {at for at in self._one_each(scores) if scores[at] >= _TEACHING_SCORE}
        sure = [self.pairs[at] for at in sorted(chosen)]
        taken = {profile for pair in sure for profile in (pair.mine, pair.theirs)}
        wrong = [
            pair
            for at, pair in enumerate(self.pairs)
            if at not in chosen and (pair.mine in taken or pair.theirs in taken)
        ]
        return Lessons([*self._settled, *sure], wrong, self._rarity)

    def taught(self, lessons: Lessons) -> Columns:
        return _FeatureTable(map(lessons.features, self.pairs)).columns()

    def contexts(self, log_odds: np.ndarray) -> Columns:
        """Weighs each pair's rivals, by belief propagation over one-to-one matchings."""
        mine, theirs = (np.array(side, np.int64) for side in self._sides)
        _, firsts, places = np.unique(
            mine * len(self._numbers) + theirs, return_index=True, return_inverse=True
        )
        odds = np.zeros(len(firsts))
        np.maximum.at(odds, places, np.exp(np.clip(log_odds, -30, 20, dtype=float)))  # twins count once
        my_rivals = their_rivals = np.ones(len(odds))
        for _ in range(_ROUNDS):
            my_rivals = _rivals(mine[firsts], odds / their_rivals)
            their_rivals = _rivals(theirs[firsts], odds / my_rivals)
        matched = len(self._settled) + (odds / (odds + my_rivals * their_rivals)).sum()
        few, many = (
            (min(matched, size) + _USUAL_OVERLAP * _UNSEEN_PRODUCTS) / (size + _UNSEEN_PRODUCTS)
            for size in sorted(self._sizes)
        )
        weaker, stronger = np.sort(np.log([my_rivals, their_rivals]), axis=0)[:, places]
        return {
            "stronger_rivals": stronger,
            "any_rivals": np.minimum(stronger, 1),
            "weaker_rivals": weaker,
            "twins_as_rivals": np.log(np.bincount(places)[places]),
            "overlap_of_smaller": np.full(len(places), -np.log(1 - few)),
            "overlap_of_larger": np.full(len(places), -np.log(1 - many)),
            "overlap_without_rivals": -np.log(1 - few) * np.exp(-stronger),
        }

    def _one_each(self, scores: np.ndarray) -> Iterator[int]:
        """The best pairs first, with each item in one of them. Twins of mine share their match."""
        mine: set[Item] = set()
        theirs: dict[Profile, int] = {}
        values = scores.round(4).tolist()
        likely = np.flatnonzero(scores > 0.05).tolist()
        for at in sorted(likely, key=lambda at: (-values[at], self.pairs[at].theirs.item.appeal())):
            pair, my = self.pairs[at], self._sides[0][at]
            if pair.mine.item not in mine and theirs.setdefault(pair.theirs, my) == my:
                mine.add(pair.mine.item)
                yield at


def _identity(profile: Profile, missed: Collection[str]) -> Hashable:
    """The same for twins, which are no rivals: an item listed twice, or variants that cost the same.

    A variant is no twin in a pair that names it, which is one that has not `missed` its own words.
    """
    own_words = _words_of(profile.item.variant) if profile.item.parent is not None else ()
    if profile.item.parent is not None and not (own_words and set(missed).isdisjoint(own_words)):
        return profile.item.parent, profile.item.price
    if profile.item.other_names or own_words:
        return profile.item
    return hash((frozenset(profile.words), profile.item.gtins))


def _rivals(items: np.ndarray, claims: np.ndarray) -> np.ndarray:
    """For each pair, 1 and the claims of its item's other partners."""
    return np.asarray(1 + np.maximum(np.bincount(items, claims)[items] - claims, 0))


@lru_cache(maxsize=4096)
def _words_of(variant: str) -> tuple[str, ...]:
    return Profile(Item(variant)).words
