"""A product's name taken apart: its words, model numbers and attributes."""

import re
import sys
from collections.abc import Iterator

from beetools.match.item import Item
from beetools.match.names import vocabulary
from beetools.match.names.attributes import any_of, take_quantities, take_sizes
from beetools.match.names.vocabulary import ACCESSORIES, ATTRIBUTES, FILLERS, NUMERALS
from beetools.shop.words import folded, squashed

_LONGEST_NAME = 300
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTER = rf"(?:[a-z0-9]++|[^\W_{_UNSPACED}]|[\u0900-\u0dff])"
_BETWEEN_SCRIPTS = re.compile(r"(?<=\d)(?=[\u0590-\u06ff])|(?<=[\u0590-\u06ff])(?=\d)")
_ABBREVIATION_MARK = re.compile("(?<=[\u0590-\u05ff])[\"'\u05f3\u05f4]+")
_WORD = re.compile(rf"\d+(?:\.\d+)+(?![^\W_])|{_LETTER}+|[{_UNSPACED}]+")
is_unspaced = re.compile(f"[{_UNSPACED}]").match
_KNOWN_UNSPACED = re.compile(f"({any_of(filter(is_unspaced, [*ATTRIBUTES, *ACCESSORIES]))})")
_JOINED = re.compile(r"[a-z0-9]+(?:[-/._][a-z0-9]+)*")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_SHADED = re.compile(
    r"(?:dunkel|donker|(hell|licht|light ))(?=bl[au]|gr[aeiu]|groen|br[aou]|ro[tso]|gelb|pink)"
)
_ASIDE = re.compile(r"\([^()]*\)| [&+] ")  # what comes with the product
# A possessive, a version's "v" and ".0", and HTML.
_NOISE = re.compile(r"'s\b|\.(?<=\d\.)0\b(?!\.)|v(?<=[ (]v)(?:ersion|\.)? ?(?=\d+(?:\.\d+)*\b)|&\w+;|</?\w+>")
_COMPOUND_HEADS = tuple(word for word in ACCESSORIES if word in vocabulary.COMPOUND_HEADS)
_NAMED_KINDS = tuple({f"{kind}:" for kind, _ in ATTRIBUTES.values()})
USED = "condition:used"
has_digit = re.compile(r"\d").search


class Profile:
    """What is compared of an item. An attribute stands among `words` as "kind:value"."""

    __slots__ = (
        *("accessories", "brand", "codes", "first", "item", "mpn"),
        *("quantities", "spaced", "squashed", "target", "words"),
    )

    def __init__(self, item: Item, other_name: str = "") -> None:
        self.item = item
        name = " ".join(folded((other_name or item.name)[:_LONGEST_NAME]).split())
        name = name if name.isascii() else _BETWEEN_SCRIPTS.sub(" ", _ABBREVIATION_MARK.sub("", name))
        brand = _NOT_ALPHANUMERIC.sub(" ", folded(item.brand[:_LONGEST_NAME])).strip()
        mpn = folded(item.mpn[:_LONGEST_NAME])
        self.brand = sys.intern(brand)
        self.mpn = squashed(mpn)
        self.spaced = _NOT_ALPHANUMERIC.sub(" ", f" {brand} {name} {mpn} ")
        self.squashed = self.spaced.replace(" ", "")

        written = self.spaced.split()
        text, sizes = take_sizes(_NOISE.sub(" ", name), written)
        text, quantities = take_quantities(text, written)
        self.quantities = tuple(quantities)
        words = list(_words(text))
        self.first = next((word for word in words if word not in FILLERS), "")
        main, asides = _ASIDE.subn(lambda aside: " " if aside[0][0] == "(" else " with ", text)
        self.accessories, self.target = _purpose(list(_words(main)) if asides else words)
        words += [f"size:{size}" for size in sizes] + [USED] * (item.condition != "new")
        words += [f"{quantity.kind}:{quantity.amount:g}" for quantity in quantities]
        words += brand.split()[:1] + [self.mpn] * (self.mpn != "" and self.mpn not in squashed(name))
        self.words = tuple(dict.fromkeys(sys.intern(word) for word in words if word not in FILLERS))
        codes = [squashed(joined) for joined in _JOINED.findall(text) if has_digit(joined)] + [self.mpn]
        self.codes = tuple(dict.fromkeys(code for code in codes if _is_code(code) or code == self.mpn != ""))

    @property
    def attributes(self) -> set[str]:
        """Those that are not quantities."""
        return {word for word in self.words if word.startswith(_NAMED_KINDS)}

    def without(self, other: "Profile") -> list[str]:
        """The words of its name that the other lacks, for a person to read."""
        return [word for word in dict.fromkeys(self.spaced.split()) if word not in other.squashed]

    def spells(self, text: str) -> bool:
        """Whether whole words, one after the other, give this squashed text."""
        if text not in self.squashed:
            return False
        return f" {text} " in self.spaced or any(text == run for run in self._runs(text))

    def _runs(self, text: str) -> Iterator[str]:
        run = ""
        for word in self.spaced.split():
            run = run + word if text.startswith(run + word) else word if text.startswith(word) else ""
            yield run


def _is_code(text: str) -> bool:
    """Letters with digits, or a number too long to be a year or a size."""
    return len(text) >= (5 if text.isdigit() else 2)


def _words(text: str) -> Iterator[str]:
    """A script without spaces gives each pair of neighbouring characters."""
    if not text.isascii():
        text = _KNOWN_UNSPACED.sub(r" \1 ", text)
    for word in _WORD.findall(_SHADED.sub(lambda shade: "hell " if shade[1] else "dunkel ", text)):
        if attribute := ATTRIBUTES.get(word):
            yield ":".join(attribute)
        elif word > "\u0e00" and is_unspaced(word) and len(word) > 2 and word not in ACCESSORIES:
            yield from (word[start : start + 2] for start in range(len(word) - 1))
        else:
            yield NUMERALS.get(word, word)


def accessory_kinds(word: str) -> list[str]:
    heads = [word] if word in ACCESSORIES else [head for head in _COMPOUND_HEADS if word.endswith(head)]
    return [ACCESSORIES[head] for head in heads]


def _purpose(words: list[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The kinds of accessory that the name says the product is, and the words that say what it is for."""
    kinds: list[str] = []
    for position, word in enumerate(words):
        if word in vocabulary.FOR and position:
            return tuple(kinds), tuple(words[position + 1 :])
        if word in vocabulary.WITH and position > 1:
            break
        if word in ACCESSORIES or word.endswith(_COMPOUND_HEADS):
            kinds += accessory_kinds(word)
    return tuple(kinds), ()


def same_brand(one: Profile, other: Profile) -> bool | None:
    """None if only one states its brand, and the other's name does not have it."""
    if _names_brand(one, other.brand) or _names_brand(other, one.brand):
        return True
    return False if one.brand and other.brand else None


def _names_brand(profile: Profile, brand: str) -> bool:
    words = brand.split()
    if not words:
        return False
    whole, own = "".join(words), profile.brand.replace(" ", "")
    initials = "".join(word[0] for word in words)
    return (
        profile.spells(whole)
        or (len(words[0]) > 2 and profile.spells(words[0]))
        or (len(whole) > 3 and own.startswith(whole))
        or (len(words) > 1 and own in (initials, initials[:2]))
    )
