"""Finds the currency that a shared sign, such as "$", "¥" or "kr", stands for on one page."""

import re
from collections.abc import Callable, Iterable

from beetools.parse.values.currencies import meanings_of, read_currency
from beetools.shop.shown.captions import language_by_words, says

# The languages that tell a sign's currencies apart.
_CURRENCY_OF_LANGUAGE = {"zh": "CNY", "ja": "JPY", "sv": "SEK", "da": "DKK", "no": "NOK", "is": "ISK"}
_NAMED_DOLLARS = {"canadian": "CAD", "australian": "AUD", "zealand": "NZD", "singapore": "SGD", "kong": "HKD"}
_NAMED_DOLLARS |= {"us": "USD", "mexicanos": "MXN", "canadiens": "CAD"}
_CURRENCY = re.compile(r"\b([A-Z]{3})\b|(?i:(\w+) dollars|(?:pesos|dollars) (\w+))")
_LONGEST_NOTE, _MOST_TEXT = 200, 20_000


def is_shared(amount: str) -> bool:
    return bool(meanings_of(amount))


def currency_on(amount: str, country: str | None, texts: Callable[[], Iterable[str]]) -> str | None:
    """The currency of an amount, on a page of this country and with these texts.

    A note such as "All prices are in CAD" comes first, then the country, and then the language of the words.
    """
    if not (meanings := meanings_of(amount)):
        return read_currency(amount, country)
    noted = {code for text in texts() if len(text) < _LONGEST_NOTE for code in _noted_in(text)} & {
        *meanings.values()
    }
    if len(noted) == 1:
        return noted.pop()
    languages = tuple(each for each, code in _CURRENCY_OF_LANGUAGE.items() if code in meanings.values())
    if languages[1:] and country not in meanings:
        words = " ".join(texts())[:_MOST_TEXT].lower()
        if language := language_by_words(words, languages):
            return _CURRENCY_OF_LANGUAGE[language]
    return read_currency(amount, country)


def _noted_in(text: str) -> list[str]:
    """The currencies that a note on prices names."""
    found = _CURRENCY.findall(text)
    codes = [code or _NAMED_DOLLARS.get((before or after).lower(), "") for code, before, after in found]
    return codes if codes and says("price", text.lower()) else []
