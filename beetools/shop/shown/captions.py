"""Reads a caption: the words beside an amount, which tell whose price it is.

The words are in captions.toml.
"""

from __future__ import annotations

import functools
import os
import re
import tomllib
from typing import TYPE_CHECKING, NamedTuple

from beetools.parse.values.currencies import amount_span, has_amount
from beetools.parse.values.prices import read_price

if TYPE_CHECKING:
    from lxml.etree import _Element

NUMBER = re.compile(r"\d[\d.,' ]*")
PERCENTAGE = re.compile(r"(\d\d?(?:[.,]\d+)?) ?%|% ?(\d\d?)(?!\d)")
END_OF_RANGE = re.compile(r"(?:^|(?<=\d)) ?[-–~] ?\d[\d.,]*+(?! ?%)")

_LETTER = "[a-zà-žа-я]"  # scripts without spaces have no word boundaries
_SIGNS = {"##": r"(?<![\d.,])(?:[2-9]|\d\d+)(?!\d)", "#": r"\d+(?:[.,]\d+)?", "?": r"\w+"}
_SIGNS |= {" ": r"[\s-]?", ".": r"\.?", "*": "", "^": "^", "$": r"\W*$"}
_SIGN = re.compile("##|.")
# These may follow the product's own price: "£20 incl. VAT, plus shipping".
_ASIDE = re.compile(r"(?<![a-z])(?:inkl|incl?|zzgl|plus|\+|&|with|free|kostenlos)\W.*")
_BADGE = re.compile(
    r".*[\d%!]\)?|(?:free|kostenlose?r?|gratis|бесплатная) \w+|\w+ (?:gratuite?|gr[aá]tis|offerte)"
    r"|versandkostenfrei|送料無料|免運費?|무료배송"
)
_START_OF_RANGE = re.compile(r"\d[\d.,]* ?[-–~] ?$")
_NEXT_CLAUSE = re.compile(r"[,;(|]| or ")
_NEAR = 22  # characters after an amount
_LONGEST_REMEMBERED = 120


class Caption(NamedTuple):
    """The words before and after an amount, in lower case."""

    before: str = ""
    after: str = ""
    language: str = ""  # the page's
    is_after_apart: bool = False  # the words after it are in another element, and may be about anything

    def leads_with(self, kind: str) -> bool:
        return says(kind, self.before, self.language)

    @property
    def tax(self) -> str | None:
        return tax_in(self.before, self.language) or tax_in(self.after[: 2 * _NEAR], self.language)

    @property
    def is_saving(self) -> bool:
        words = self.before if self.is_after_apart else self._own_words
        is_named = says("saving", words, self.language) and not self.leads_with("price")
        return is_named or self.after.startswith("off")

    @property
    def is_fee(self) -> bool:
        """Is it for something else than one item, such as delivery, a kilo or a surcharge?"""
        return (
            says("fee", self._own_words, self.language)
            or says("per_unit", f"{self.before} {self.after[:_NEAR]}", self.language)
            or (self.before.endswith("+") and not self.before[:1].isdigit())
        )

    @property
    def is_for_several(self) -> bool:
        return self.leads_with("several") or says("several", self.after, self.language)

    @property
    def restriction(self) -> str | None:
        """It is "members", "refurbished" or "used" if the price is only for those."""
        kinds = (
            kind for kind in ("members", "refurbished", "used") if says(kind, self._label, self.language)
        )
        return None if self.is_open_to_all else next(kinds, None)

    @property
    def is_open_to_all(self) -> bool:
        return says("not", self._label, self.language)

    @property
    def _label(self) -> str:
        return self.before if len(self.before) > 4 else f"{self.before} {self.after}"

    @property
    def _own_words(self) -> str:
        # One word names the amount.
        is_other = self.is_after_apart and (" " in self.after or is_badge(self.after))
        return self.before if is_other else f"{self.before} {_ASIDE.sub('', self.after)}".strip()


def is_badge(text: str) -> bool:
    """Is the text complete in itself, like "Free shipping", and so no caption of the amount beside it?"""
    return bool(_BADGE.fullmatch(text))


def tax_in(text: str, language: str = "") -> str | None:
    """What a text in lower case says of the tax. "Not included" holds "included", so net comes first."""
    return (
        "excluded" if says("net", text, language) else "included" if says("gross", text, language) else None
    )


def says(kind: str, text: str, language: str = "") -> bool:
    """Has a text in lower case a phrase of this kind?"""
    if len(text) < 2 and text.isascii():
        return False
    return (_remembered if len(text) <= _LONGEST_REMEMBERED else _says)(kind, text, language)


def _says(kind: str, text: str, language: str) -> bool:
    local = language in _languages() and _pattern(kind, language)
    return bool(_pattern(kind).search(text) or (local and local.search(text)))


_remembered = functools.lru_cache(8192)(_says)


def language_by_words(text: str, candidates: tuple[str, ...]) -> str | None:
    """The one among these languages of which a text in lower case has the most typical words."""
    counts = {each: len(set(_compiled(_phrases("typical", each)).findall(text))) for each in candidates}
    best = max(counts.values())
    winners = [each for each, count in counts.items() if count == best]
    return winners[0] if best and len(winners) == 1 else None


@functools.cache
def _languages() -> dict[str, dict[str, str]]:
    with open(os.path.join(os.path.dirname(__file__), "captions.toml"), "rb") as file:
        return tomllib.load(file)


def _phrases(kind: str, language: str) -> list[str]:
    return [phrase for each in _languages()[language].get(kind, "").split(",") if (phrase := each.strip())]


@functools.cache
def _pattern(kind: str, language: str = "") -> re.Pattern[str]:
    """Matches the phrases that count everywhere, or those that count only in this language."""
    if language:
        return _compiled([phrase[1:-1] for phrase in _phrases(kind, language) if phrase[0] == "("])
    return _compiled([phrase for each in _languages() for phrase in _phrases(kind, each) if phrase[0] != "("])


def _compiled(phrases: list[str]) -> re.Pattern[str]:
    groups: dict[tuple[bool, bool], list[str]] = {}
    for phrase in dict.fromkeys(phrases):
        edges = bool(re.match(_LETTER, phrase)), bool(re.match(_LETTER, phrase[-1]))
        groups.setdefault(edges, []).append(_SIGN.sub(_as_regex, phrase))
    parts = (
        f"(?<!{_LETTER})" * starts + f"(?:{'|'.join(group)})" + f"(?!{_LETTER})" * ends
        for (starts, ends), group in groups.items()
    )
    return re.compile("|".join(parts) or "(?!)")


def _as_regex(found: re.Match[str]) -> str:
    text = found.string
    if found[0] == " " and text[found.start() - 1].isalpha() and text[found.end()] == "?":
        return r"\s"
    return _SIGNS.get(found[0], re.escape(found[0]))


def words_around(text: str, value: float) -> tuple[str, str]:
    """The words before and after one of the text's amounts, as far as they are not another amount's."""
    number = NUMBER.search(text)
    start, end = amount_span(text) or (number.span() if number else (0, 0))
    rest = text[end:]
    if has_amount(rest):
        if read_price(text[start:end]) != value:
            return words_around(rest, value)
        rest = _NEXT_CLAUSE.split(rest)[0]
    return _START_OF_RANGE.sub("", text[:start]).lower(), END_OF_RANGE.sub("", rest).lower()


def language_of(root: _Element) -> str:
    """The language that a page declares, by its table's name."""
    language = (root.get("lang") or "")[:2].lower()
    return "no" if language in ("nb", "nn") else language
