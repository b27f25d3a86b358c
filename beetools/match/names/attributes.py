"""The quantities, counts, sizes and colours in a name, in one spelling whatever their unit or language."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from beetools.match.names.vocabulary import PACKS, SIZE_LABELS, UNITS


class Quantity(NamedTuple):
    """A measure or a count in a name, such as 500 ml."""

    kind: str
    amount: float  # in the smallest usual unit of its kind
    written: float  # the number before its unit

    def agrees_with(self, other: "Quantity", slack: float = 0) -> bool:
        """A conversion is rounded, as with 16 oz and 450 g. 6' may be feet or inches."""
        if self.kind != other.kind:
            return False
        is_converted = abs(self.amount * other.written / (other.amount * self.written) - 1) > 1e-6
        if (
            self.written == other.written
            and {self.amount / self.written, other.amount / other.written} == _FEET
        ):
            return True
        return abs(self.amount / other.amount - 1) < max(0.03 if is_converted else 1e-6, slack)


def any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


_FEET = {25.4, 304.8}
_START = r"(?<![a-z0-9.])(?<![a-z0-9]-)(?<!\d[,/])"  # not within a model number
_END = r"(?![a-zα-ωа-яא-תء-ي0-9])"
_NUMBER = r"(?:\d{1,7}(?:[.,]\d{1,3})?|\.\d{1,3}|[13]/[24])"
_QUANTITY = re.compile(
    rf"(?=[\d.]){_START}((?:{_NUMBER} ?(?:[cm]?m ?)?[x*] ?){{0,2}}{_NUMBER})[ -]?"
    rf"(fl\.? ?oz|er[ -]?(?:pack|set)|in(?=[.,)]|$)|(?<=[\d-])in(?![ -]\d)|{any_of(UNITS)})(?:{_END}|(?=x\d))"
)
# Where a quantity is glued to the word before it, as in "badem50ml", "otk.350g" and "x170g".
_GLUED = re.compile(
    rf"(?=\d)(?:(?<=[^\W\d]{{3}})|(?<=[^\W\d]\.)|(?<=[^\W\d]/)|(?<= x)(?<!\d"
    rf" x)|(?<=[^\W\da-z]))(?=(?:\d+ ?x ?)?[\d.,]+ ?(?:{any_of(UNITS)}){_END})"
)
_PACK_OF = re.compile(
    rf"\b(?:(?:{any_of(PACKS)}) (?:of|de|da|di|van|mit|a|z) |pack |x ?)(\d{{1,4}})(?![\w.,]\d|\w)"
)
_TIMES = re.compile(r"^(\d{1,2}) ?x |\b(?:twin|double|doppel)[ -]?pack\b")
_LABELLED_SIZE = re.compile(rf"\b(?:{any_of(SIZE_LABELS)})\b[.: ]*(?:eu ?)?(\d{{1,3}}(?:[.,]5)?|[sml]){_END}")
_LETTER_SIZE = re.compile(r"(?<![^ (])(?<!\d )([sml])(?=$|[ ,)/]|サイズ|码)")
_WAIST_AND_LEG = re.compile(r"(?<![^ (])([2-4]\d/[23]\d)(?![^ ,)])")
_EXTRA_SIZE = re.compile(r"\b(?:extra|(x+))[ -](large|small)\b")


# Most names have none of these words, and need no search.
_SIZE_WORDS = frozenset([*SIZE_LABELS, "s", "m", "l", "small", "large"])
_COUNT_WORDS = frozenset([*PACKS, "twinpack", "doublepack", "doppelpack"])


def take_sizes(text: str, words: list[str]) -> tuple[str, set[str]]:
    """The folded text without its labelled and one-letter sizes, and those."""
    sizes: set[str] = set()
    if text.isascii() and "/" not in text and _SIZE_WORDS.isdisjoint(words):
        return text, sizes

    def take(found: re.Match[str]) -> str:
        sizes.add(found[1].replace(",", "."))
        return " "

    text = _EXTRA_SIZE.sub(lambda found: f"{found[1] or 'x'}{found[2][0]}", text)
    return _LETTER_SIZE.sub(take, _LABELLED_SIZE.sub(take, _WAIST_AND_LEG.sub(take, text))), sizes


def take_quantities(text: str, words: list[str]) -> tuple[str, list[Quantity]]:
    """The folded text without its quantities and counts, and those."""
    quantities = []

    def take_measure(found: re.Match[str]) -> str:
        unit = re.sub("[ .-]", "", found[2])
        kind, worth = UNITS["inch" if unit == "in" else unit]
        numbers = list(map(_number, re.findall(r"[\d.,/]+", found[1])))
        if not all(numbers):
            return found[0]
        if kind != "length" and len(numbers) > 1:  # 6 x 500 ml
            count = numbers.pop(0)
            quantities.append(Quantity("count", count, count))
        quantities.extend(Quantity(kind, number * worth, number) for number in numbers)
        return " "

    def take_count(found: re.Match[str]) -> str:
        # "x2" is a count only after a quantity, which has left blanks. Elsewhere it is a model's name.
        if found[0].startswith("x") and not found.string[: found.start()].endswith("  "):
            return found[0]
        count = int(found[1] or 2) or 1
        quantities.append(Quantity("count", count, count))
        return " "

    text = _QUANTITY.sub(take_measure, _GLUED.sub(" ", text))
    if "  x" in text or "x" in text[:4] or not _COUNT_WORDS.isdisjoint(words):
        text = _TIMES.sub(take_count, _PACK_OF.sub(take_count, text))
    return text, quantities


def _number(text: str) -> float:
    """The mark in "1.500" parts thousands, and that in "0,750" decimals."""
    if "/" in text:
        return int(text[0]) / int(text[2])
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d00", text):
        return float(re.sub("[.,]", "", text))
    return float(text.replace(",", "."))


def pack_content(quantities: Iterable[Quantity]) -> dict[str, float]:
    """How much one pack holds of each kind: its largest weight or volume times its count, and the count."""
    largest = {
        each.kind: each.amount for each in sorted(quantities) if each.kind in ("count", "weight", "volume")
    }
    count = largest.get("count", 1)
    return {kind: amount * count for kind, amount in largest.items() if kind != "count"} | {"count": count}
