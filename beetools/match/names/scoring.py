"""The probability that a pair is one product, from its own evidence and from its rivals'.

Two logistic models with the weights of weights.toml, which tests/bench/match_fit.py fits. The first weighs a
pair by itself. The second also knows how strongly other pairs claim the same two items, and how much of the
two catalogues overlaps at all: a poor best candidate is likely right only where nearly all have a match.
"""

import logging
import math
import tomllib
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files

from beetools.match.names.candidates import candidates
from beetools.match.names.conflicts import conflict, doubt
from beetools.match.names.features import Features, NameComparison
from beetools.match.names.profile import Profile
from beetools.match.names.rarity import ShopRarities
from beetools.shop.offers import compare

log = logging.getLogger(__name__)

_ROUNDS = 6
_USUAL_OVERLAP, _UNSEEN_PRODUCTS = 0.5, 20  # a small catalogue says little of its overlap
LEAST_SCORE = 0.5
_IN_DOUBT = 0.45

Weights = Mapping[str, Mapping[str, float]]


@dataclass(slots=True)
class ScoredPair:
    """One of mine and one of theirs, with what each model makes of their evidence, as log odds."""

    mine: Profile
    theirs: Profile
    alone: float
    among_rivals: float
    doubt: str | None
    rivals: float = 0.0
    score: float = 0.0

    def why(self) -> str:
        if self.doubt:
            return self.doubt
        sides = (("mine", self.mine, self.theirs), ("theirs", self.theirs, self.mine))
        lacks = [
            f'only {side} says "{" ".join(words[:6])}"'
            for side, one, other in sides
            if (words := one.without(other))
        ]
        rivals = ["another pair is as likely"] * (self.rivals > max(self.alone, 1))
        return "; ".join(lacks + rivals) or "the same words"


def fitted_weights() -> Weights:
    return tomllib.loads(files(__package__).joinpath("weights.toml").read_text("utf-8"))


def weighed(features: Features, weights: Mapping[str, float]) -> float:
    return sum([weights[name] * value for name, value in features.items() if value])


def probability(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


def compared(
    mine: Sequence[Profile],
    theirs: Sequence[Profile],
    rarities: ShopRarities,
    rates: Mapping[str, float],
    advance: Callable[[float], None] = lambda share: None,
) -> Iterator[NameComparison]:
    """The similar pairs that have no conflict. `advance` is told the share that is done."""
    few, many = (mine, theirs) if len(mine) <= len(theirs) else (theirs, mine)
    for done, (one, others) in enumerate(zip(few, candidates(few, many, rarities.overall), strict=True)):
        advance(done / len(few))
        for other in others:
            my, their = (one, other) if few is mine else (other, one)
            price = compare(their.item.offer, my.item.offer, rates).price
            ratio = price / my.item.price if price and my.item.price else None
            pair = NameComparison(my, their, rarities[their.item.site], ratio)
            if reason := conflict(pair):
                log.debug('"%s" is not "%s": %s', my.item.name, their.item.name, reason)
            else:
                yield pair


def candidate_of(pair: NameComparison, features: Features, weights: Weights) -> ScoredPair:
    alone, among_rivals = weighed(features, weights["alone"]), weighed(features, weights["pair"])
    return ScoredPair(pair.mine, pair.theirs, alone, among_rivals, doubt(pair))


def score(pairs: Sequence[ScoredPair], mine: int, theirs: int, weights: Weights, settled: int = 0) -> None:
    """Sets each score. `mine` and `theirs` are the catalogues' sizes, and `settled` their other matches."""
    for pair, context in zip(pairs, contexts(pairs, mine, theirs, settled), strict=True):
        pair.rivals = context["stronger_rivals"]
        pair.score = probability(pair.among_rivals + weighed(context, weights["context"]))
        pair.score *= _IN_DOUBT if pair.doubt else 1


def one_each(pairs: Sequence[ScoredPair]) -> Iterator[ScoredPair]:
    """The best pairs first, with each item in one of them. Twins of mine share their match."""
    mine: set[Profile] = set()
    theirs: dict[Profile, Hashable] = {}
    for pair in sorted(pairs, key=lambda pair: (-pair.score, pair.theirs.item.appeal())):
        if pair.mine not in mine and theirs.setdefault(pair.theirs, my := _identity(pair.mine)) == my:
            mine.add(pair.mine)
            yield pair


def contexts(pairs: Sequence[ScoredPair], mine: int, theirs: int, settled: int = 0) -> Iterator[Features]:
    """By belief propagation over one-to-one matchings (Williams and Lau, 2014)."""
    odds = [math.exp(pair.alone) for pair in pairs]
    my_side = [(_identity(pair.mine), _identity(pair.theirs)) for pair in pairs]
    their_side = [(their, my) for my, their in my_side]
    my_rivals = their_rivals = [1.0] * len(pairs)
    for _ in range(_ROUNDS):
        my_rivals = _rivals(my_side, [own / rivals for own, rivals in zip(odds, their_rivals, strict=True)])
        their_rivals = _rivals(
            their_side, [own / rivals for own, rivals in zip(odds, my_rivals, strict=True)]
        )
    beliefs = {
        both: own / (own + my * their)
        for both, own, my, their in zip(my_side, odds, my_rivals, their_rivals, strict=True)
    }
    matched = settled + sum(beliefs.values())
    few, many = (
        (min(matched, size) + _USUAL_OVERLAP * _UNSEEN_PRODUCTS) / (size + _UNSEEN_PRODUCTS)
        for size in sorted((mine, theirs))
    )
    for my, their in zip(my_rivals, their_rivals, strict=True):
        weaker, stronger = sorted((math.log(my), math.log(their)))
        yield {
            "stronger_rivals": stronger,
            "any_rivals": min(stronger, 1),
            "weaker_rivals": weaker,
            "overlap_of_smaller": -math.log(1 - few),
            "overlap_of_larger": -math.log(1 - many),
        }


def _identity(profile: Profile) -> Hashable:
    """The same for twins, which are no rivals: an item listed twice, or variants that cost the same."""
    if profile.item.parent is not None:
        return profile.item.parent, profile.item.price
    return hash((frozenset(profile.words), profile.item.gtins))


def _rivals(pairs: list[tuple[Hashable, Hashable]], claims: list[float]) -> list[float]:
    """For each (item, partner), 1 and the claims of the item's other partners."""
    distinct: defaultdict[tuple[Hashable, Hashable], float] = defaultdict(float)
    for pair, claim in zip(pairs, claims, strict=True):
        distinct[pair] = max(distinct[pair], claim)
    totals: defaultdict[Hashable, float] = defaultdict(float)
    for (item, _), claim in distinct.items():
        totals[item] += claim
    return [1 + max(totals[pair[0]] - distinct[pair], 0) for pair in pairs]
