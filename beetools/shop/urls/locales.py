"""Finds the language or the country in a URL."""

import functools
import re

_LANGUAGE = (
    "ar|bg|bs|ca|cs|da|de|el|en|es|et|fa|fi|fr|he|hi|hr|hu|id|is|it|ja|ka|kk|ko|lt|lv|mk|ms|nb|nl|no|pl|pt|ro"
    "|ru|sk|sl|sq|sr|sv|th|tr|uk|vi|zh"
)
_COUNTRY = "ae|at|au|be|br|ch|cn|cz|dk|ee|eu|gb|gr|ie|in|jp|kr|lu|mx|nz|se|sg|si|ua|us|za"
_LOCALE = rf"(?:(?:{_LANGUAGE})(?:[-_](?:[a-z]{{2}}|han[st]|int))?|(?:{_COUNTRY})(?:[-_](?:{_LANGUAGE}))?)"
_LOCALE_TAG = re.compile(_LOCALE, re.IGNORECASE)
_LOCALE_FOLDER = re.compile(
    rf"https?://[^/]+((?:/[a-z]{{3,12}})??(?:/{_LOCALE}){{1,2}})(?=[/?]|$)", re.IGNORECASE
)


def is_locale(text: str) -> bool:
    """Does the text look like a language or a country, as "de" and "en-GB" do?"""
    return bool(_LOCALE_TAG.fullmatch(text))


@functools.lru_cache(maxsize=8192)
def locale_folder(url: str) -> str:
    """The start of the path if it looks like a market's, such as "/en-gb" or "/shop/ch/fr"; else nothing."""
    found = _LOCALE_FOLDER.match(url)
    return found[1] if found else ""
