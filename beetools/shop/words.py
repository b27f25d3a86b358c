"""Reads the words and the codes in a shop's text."""

import re
import unicodedata

_CODE = re.compile(r"#?([A-Za-z0-9А-Я](?:[\w./+-]*\w)?(?: (?:\d[\d.]*\d|[A-Z]*\d[A-Z\d-]*)(?![\w%]))*)")
_SPACED_CODE = re.compile(r"(?=.*\d)[A-ZА-Я\d][A-ZА-Я\d./+_-]*(?: [A-ZА-Я\d./+_-]+){1,3}")
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_ACCENTS = re.compile("(?<=[a-zα-ω])[\u0300-\u036f]+")
_LETTERS = str.maketrans({"ł": "l", "ø": "o", "æ": "ae", "œ": "oe", "đ": "d", "×": "x", "\xad": ""})
_MARKS = str.maketrans(dict.fromkeys("”“″", '"') | dict.fromkeys("’‘′´`", "'") | dict.fromkeys("™®©", " "))
_DASHES = re.compile("[\u2010-\u2015\u2212]")


def folded(text: str) -> str:
    """In lower case, with no accents and with plain forms of letters, digits and marks."""
    if text.isascii():
        return text.lower()
    text = unicodedata.normalize("NFKD", text.translate(_MARKS).casefold())
    return unicodedata.normalize("NFC", _DASHES.sub("-", _ACCENTS.sub("", text))).translate(_LETTERS)


def squashed(text: str) -> str:
    """The letters and digits of folded text, so that spaces and hyphens make no difference."""
    return _NOT_ALPHANUMERIC.sub("", text)


def as_code(text: str, is_announced: bool = False) -> str | None:
    """The code at the start of `text`. One without a digit must be all there is, and not a plain word."""
    if is_announced and len(text) <= 30 and _SPACED_CODE.fullmatch(text):
        return text
    match = _CODE.match(text)
    if not match or not 2 <= len(code := match[1]) <= 40:
        return None
    if re.search(r"\d", code):
        return code if len(code) > 2 or code == text else None
    is_code_like = len(code) > 3 and (code.isupper() or bool(re.search(r"\w[-_]\w|[a-z][A-Z]", code)))
    return code if is_announced and code == text and is_code_like else None


def words(text: str) -> list[str]:
    """Chinese and Japanese have no spaces, so each of their characters counts as a word."""
    return _WORD.findall(text[:400].casefold())


def similarity(one: str, other: str) -> float:
    """From 0 to 1: how much of the shorter text is in the longer, less a little for the rest."""
    first, second = set(words(one)), set(words(other))
    shared = len(first & second)
    return shared and 0.6 * shared / min(len(first), len(second)) + 0.4 * shared / len(first | second)
