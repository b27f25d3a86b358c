"""The evidence for and against one pair, as the numbers that the model weighs.

No feature depends on which side is mine, or on the words of any one trade.
"""

import math
import re
import string
from functools import cached_property
from itertools import takewhile
from operator import eq, ne
from typing import NamedTuple

from beetools.match.names.profile import Profile, has_digit, is_unspaced, same_brand
from beetools.match.names.rarity import Rarity
from beetools.match.names.vocabulary import ATTRIBUTES, EDITIONS
from beetools.shop.words import folded, squashed

Features = dict[str, float]

_DIGITS = re.compile(r"\d+")
_UMLAUT = re.compile("(?<=[aou])e")
_LONG_DIGITS = re.compile(r"\d{3,}")


class _WordCoverage(NamedTuple):
    """How much of one name the other has."""

    found: float  # the weight of its words that the other has
    missed: float
    words: list[str]  # the plain words that the other lacks
    numbers: list[str]
    attributes: list[str]

    @property
    def share(self) -> float:
        return self.found / (self.found + self.missed or 1)


class NameComparison:
    """What one of mine and one of theirs share and lack. The rules and the features both start from it."""

    def __init__(
        self,
        mine: Profile,
        theirs: Profile,
        rarity: Rarity,
        price_ratio: float | None = None,
        similarity: float = 0,
    ) -> None:
        self.mine, self.theirs, self.rarity, self.similarity = mine, theirs, rarity, similarity
        self.price_step = math.log(price_ratio) if price_ratio else math.nan
        self.price_distance = abs(self.price_step) if price_ratio else None
        self.is_priced_alike = self.price_distance is not None and self.price_distance < 0.35
        self.shares_mpn = mine.mpn == theirs.mpn != ""
        shared = [code for code in mine.codes if theirs.spells(code)]
        shared += [code for code in theirs.codes if mine.spells(code)]
        # How distinctive the best model number is that both have, from 0 to 1.
        self.shared_code = max((_strength(len(code)) * rarity[code] ** 2 for code in shared), default=0)
        self.lone_codes = [
            [code for code in side.codes if not any(code in whole for whole in shared)]
            for side in (mine, theirs)
        ]
        # The same for a model number that one lengthens, as shops do for a colour or a country.
        self.extended_code = max(
            (
                _strength(min(len(code), len(known)))
                for code in self.lone_codes[0]
                for known in self.lone_codes[1]
                if code in known or known in code
            ),
            default=0,
        )
        digits = [
            set(_LONG_DIGITS.findall(" ".join(w for w in side.words if ":" not in w)))
            for side in (mine, theirs)
        ]
        self.shares_digits = not digits[0].isdisjoint(digits[1])
        self.digits_differ = all(digits) and not self.shares_digits

    @cached_property
    def has_same_brand(self) -> bool | None:
        return same_brand(self.mine, self.theirs)

    @cached_property
    def sides(self) -> tuple[_WordCoverage, _WordCoverage]:
        return _coverage(self.mine, self.theirs, self.rarity), _coverage(self.theirs, self.mine, self.rarity)


def features_of(pair: NameComparison) -> Features:
    one, other, rarity = pair.mine, pair.theirs, pair.rarity
    ours, theirs = pair.sides
    features = {"bias": 1.0, "shared_weight": math.log1p(min(ours.found, theirs.found))}

    def both(name: str, first: float, second: float) -> None:
        features[f"{name}_both"], features[f"{name}_either"] = min(first, second), max(first, second)

    both("covered", ours.share, theirs.share)
    lacks = [[rarity.balance(word) ** 2 for word in side.words] for side in (ours, theirs)]
    both("words_missed", *(math.log1p(sum(weights)) for weights in lacks))
    both("number_missed", bool(ours.numbers), bool(theirs.numbers))
    both("attribute_missed", bool(ours.attributes), bool(theirs.attributes))
    both("edition_missed", *(not EDITIONS.isdisjoint(side.words) for side in (ours, theirs)))
    features["brand_differs"] = (one.first in ours.words and other.first in theirs.words) * min(
        map(rarity.lead, (one.first, other.first))
    )
    shared = set(one.words).intersection(other.words)
    features["rare_word_shared"] = max((rarity[word] for word in shared if word.isalpha()), default=0) ** 2
    features["attribute_shared"] = any(":" in word for word in shared)
    features["spelling"] = pair.similarity
    both("telling_word_missed", *(max(map(rarity.telling, side.words), default=0) for side in (ours, theirs)))
    both("any_word_missed", bool(ours.words), bool(theirs.words))
    features["price_missed"] = pair.price_distance is None
    features["brand_shared"] = pair.has_same_brand is True
    features["brand_missed"] = pair.has_same_brand is None and bool(one.brand or other.brand)
    features["stated_brands_differ"] = pair.has_same_brand is False
    features["rare_word_with_brands_apart"] = features["rare_word_shared"] * (pair.has_same_brand is False)
    both("words_described", _described_share(ours, other), _described_share(theirs, one))
    features["attribute_described"] = _has_attribute(ours, other) or _has_attribute(theirs, one)
    features |= _code_features(pair)
    features["code_stem_and_colour"] = max(features["code_stem"], features["code_suffix_alone"]) * any(
        word.startswith("colour:") for word in shared
    )
    distance = pair.price_distance
    features["price_near"] = 0 if distance is None else max(0, 1 - distance / 0.4)
    features["price_far"] = 0 if distance is None else min(max(distance - 0.3, 0), 1.2)
    # Shops describe one product in very different words, which matters less once they agree on its code.
    for name in ("covered_both", "covered_either", "words_missed_both", "price_far"):
        features[f"{name}_with_code"] = features[name] * features["code_shared"]
    kinship = max(features[f"code_{kind}"] for kind in ("shared", "stem", "extended", "similar", "described"))
    for name in (
        "telling_word_missed_either",
        "any_word_missed_both",
        "attribute_missed_either",
        "brand_differs",
    ):
        features[f"{name}_with_code"] = features[name] * kinship
    return features


def _coverage(one: Profile, other: Profile, rarity: Rarity) -> _WordCoverage:
    found = missed = 0.0
    words, numbers, attributes = [], [], []
    for word in one.words:
        weight = rarity[word] ** 2
        credit = 1 if word in other.words else _credit(word, one, other)
        found += weight * credit
        # Many a shop adds its own article number. What codes say is weighed apart.
        missed += (
            weight * rarity.balance(word) * (1 - credit) * (0.4 if not credit and word in one.codes else 1)
        )
        if not credit:
            if ":" in word:
                attributes.append(word)
            elif not has_digit(word):
                words.append(word)
            elif len(word) < 5 and word[0].isdigit() and word[-1].isdigit():
                numbers.append(word)
    return _WordCoverage(found, missed, words, numbers, attributes)


def _credit(word: str, one: Profile, other: Profile) -> float:
    """For a word that the other has in another spacing, inflection or abbreviation."""
    if ":" in word:
        return any(
            other.spells(f"{ours.written:g}".replace(".", ""))
            or any(ours.agrees_with(theirs) for theirs in other.quantities)
            for ours in one.quantities
            if word == f"{ours.kind}:{ours.amount:g}"
        )
    if word.isdigit() and any(known.startswith(f"{word}.") for known in other.words):
        return 0  # 42 is not 42.5
    word = word.replace(".", "")
    if word in other.squashed:
        if other.spells(word) or any(word in run and one.spells(run) for run in other.words + other.codes):
            return 1
        if is_unspaced(word):
            return 1
        if len(word) > 3:
            return 0.7
    if len(word) < 3 or has_digit(word):
        return 0.6 * any(len(part) > 3 and part in word for part in other.codes + other.words)
    return _credit_by_letters(word, other)


def _credit_by_letters(word: str, other: Profile) -> float:
    start, end, credit = word[:3], word[-3:], 0.0
    for known in other.words:
        if known.startswith(start) or known.endswith(end):
            if len(known) > 2 and (word.startswith(known) or known.startswith(word)):
                return 0.9 if abs(len(word) - len(known)) < 3 else 0.6
            if _dice(f" {word} ", f" {known} ", 2) >= 0.7 or _UMLAUT.sub("", word) == _UMLAUT.sub("", known):
                return 0.8
            credit = max(credit, 0.5 * (len(word) > 4 and word[:4] == known[:4]))  # as compounds have it
        if (
            known[0] == word[0]
            and 2 < len(known) != len(word)
            and _is_abbreviation(*sorted((word, known), key=len))
        ):
            credit = max(credit, 0.5)
    return credit


def _described_share(side: _WordCoverage, other: Profile) -> float:
    """How much of what the other's name lacks is in its description."""
    lacking = side.words + side.numbers
    text = folded(other.item.description) if lacking else ""
    return sum(word in text for word in lacking if len(word) > 2) / (len(lacking) + 1) if text else 0


def _has_attribute(side: _WordCoverage, other: Profile) -> bool:
    """Whether the other's description has a colour or the like that its name lacks."""
    words = folded(other.item.description).split() if side.attributes else []
    return any(":".join(ATTRIBUTES[word]) in side.attributes for word in words if word in ATTRIBUTES)


def _dice(one: str, other: str, size: int = 3) -> float:
    ours = {one[start : start + size] for start in range(len(one) - size + 1)}
    theirs = {other[start : start + size] for start in range(len(other) - size + 1)}
    return 2 * len(ours & theirs) / (len(ours) + len(theirs) or 1)


def _strength(length: int) -> float:
    return min(length, 7) / 7


def _code_features(pair: NameComparison) -> Features:
    one, other, rarity, shared = pair.mine, pair.theirs, pair.rarity, pair.shared_code
    ours, theirs = pair.lone_codes
    extended, similar, sibling, suffix, near = pair.extended_code, 0.0, 0.0, 0.0, False
    for code in ours:
        for known in theirs:
            start = sum(takewhile(bool, map(eq, code, known)))
            similar = max(similar, _dice(code, known, 2) * _strength(min(len(code), len(known))))
            if code in known or known in code:
                continue
            if _is_abbreviation(*sorted((code, known), key=len)):
                extended = max(extended, _strength(min(len(code), len(known))))
            elif _DIGITS.findall(code)[:1] != _DIGITS.findall(known)[:1]:
                sibling = max(sibling, start >= 2 or are_siblings(code, known))
            elif start >= 4:
                suffix = max(suffix, _strength(start))
                near = max(near, code[start - 1].isalpha() and not has_digit(code[start:] + known[start:]))
    stem = max(_stem_strength(ours, other), _stem_strength(theirs, one))
    described = max(_described(ours, other, rarity), _described(theirs, one, rarity))
    unrelated = min(
        max((_strength(len(code)) * rarity[code] for code in codes), default=0) for codes in (ours, theirs)
    )
    return {
        "digits_shared": pair.shares_digits * (1 - shared),
        "digits_differ": pair.digits_differ * (1 - max(shared, extended)),
        "code_shared": shared,
        "code_stem": stem * (1 - shared),
        "code_extended": extended * (1 - shared),
        "code_similar": similar * (1 - shared),
        "code_described": described * (1 - shared),
        "code_suffix_differs": suffix,
        "code_suffix_alone": suffix * (1 - shared),
        "code_suffix_begins_alike": near * (1 - shared),
        "code_sibling": sibling,
        "codes_differ": unrelated * (1 - max(extended, suffix, described, stem)),
        "code_missed": bool(ours or theirs) * (1 - shared),
    }


def _is_abbreviation(short: str, long: str) -> bool:
    """As A212BK is of A212BLK, and "gts" of "gotas"."""
    rest = iter(long)
    return _DIGITS.findall(short) == _DIGITS.findall(long) and all(letter in rest for letter in short)


def _stem_strength(codes: list[str], other: Profile) -> float:
    """Of a code that the other spells without its last letters, as "Rezo 15" does REZO15BK."""
    stems = (code.rstrip(string.ascii_lowercase) for code in codes)
    return max(
        (_strength(len(stem) + 2) for stem in stems if len(stem) > 2 and other.spells(stem)), default=0
    )


def are_siblings(code: str, other: str) -> bool:
    """As K7 and K9 are, or WH1000 and WF1000. A difference in the last letters may be a shop's suffix."""
    if _DIGITS.sub("#", code) == _DIGITS.sub("#", other):
        return True
    return len(code) == len(other) and sum(map(ne, code, other)) == 1 and code[-3:] == other[-3:]


def _described(codes: list[str], other: Profile, rarity: Rarity) -> float:
    long = [code for code in codes if len(code) > 3]
    text = squashed(folded(f"{other.item.sku} {other.item.description}")) if long else ""
    return max((_strength(len(code)) * rarity[code] for code in long if code in text), default=0)
