"""How telling each word is, from how often the catalogues use it."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import chain, compress

import numpy as np

from beetools.match.names.profile import Profile

_UNSEEN_PRODUCTS = 200  # without these, a word would seem common because a small catalogue is small


class WordCounts:
    """How many products have each word, begin with it, or differ from a sibling by it alone."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        self.size = len(profiles) + 1
        self.anywhere = Counter(chain.from_iterable({*each.words, *each.codes} for each in profiles))
        self.first = Counter(each.first for each in profiles)
        self.telling = _telling_words(profiles)


def _telling_words(profiles: Sequence[Profile]) -> Counter[str]:
    """Counts for each word the names that it alone tells from another."""
    names = [words for words in dict.fromkeys(tuple(sorted(each.words)) for each in profiles) if words[1:]]
    if not names:
        return Counter()
    words, lengths = list(chain.from_iterable(names)), np.array([*map(len, names)])
    hashes = np.fromiter(map(hash, words), np.int64, len(words))
    wholes = np.add.reduceat(hashes, np.cumsum(lengths) - lengths)
    _, places, counts = np.unique(
        np.concatenate([np.repeat(wholes, lengths) - hashes, wholes]), return_inverse=True, return_counts=True
    )
    return Counter(compress(words, (counts[places[: len(words)]] > 1).tolist()))


class Rarity(dict[str, float]):
    """Each word's weight, from 0 if every product has it to 1 if only one pair has."""

    def __init__(self, *catalogues: WordCounts) -> None:
        self._catalogues = catalogues
        self._products = sum(each.size for each in catalogues) + _UNSEEN_PRODUCTS
        self.balance, self.telling = cache(self._balance), cache(self._telling)

    def __missing__(self, word: str) -> float:
        weight = self[word] = math.log(self._products / max(self._count(word), 2)) / math.log(
            self._products / 2
        )
        return weight

    def lead(self, word: str) -> float:
        """Near 1 for a word that begins many names and stands nowhere else, as a brand does."""
        return sum(each.first[word] for each in self._catalogues) / (self._count(word) + 2)

    def _telling(self, word: str) -> float:
        """The share of the word's products that only it tells from a sibling, as a flavour does."""
        return sum(each.telling[word] for each in self._catalogues) / (self._count(word) + 2)

    def use_by_other(self, word: str, side: int) -> float:
        """How much the other catalogue uses a word, against this side's: from 0 to 1."""
        own, other = (each.anywhere[word] / each.size for each in self._catalogues[:: -1 if side else 1])
        return min(other / own, 1) if own else 1

    def _count(self, word: str) -> int:
        return sum(each.anywhere[word] for each in self._catalogues)

    def _balance(self, word: str) -> float:
        """1 if both catalogues use the word alike, and near 0 for one shop's padding, such as "new"."""
        chance = 3 / min(each.size for each in self._catalogues)
        shares = [each.anywhere[word] / each.size + chance for each in self._catalogues]
        return min(shares) / max(shares)


class ShopRarities(dict[str, Rarity]):
    """A `Rarity` for each site and my catalogue, so that no shop changes another's scores."""

    def __init__(self, mine: Sequence[Profile], theirs: Sequence[Profile]) -> None:
        shops = defaultdict(list)
        for profile in theirs:
            shops[profile.item.site].append(profile)
        my_counts = WordCounts(mine)
        super().__init__((site, Rarity(my_counts, WordCounts(shop))) for site, shop in shops.items())
