"""Compares two values of a field, leaving out what moves by itself: order, image tokens and counters."""

import re
from collections.abc import Iterator
from typing import Any

from beetools.core import json_text
from beetools.parse.values.currencies import has_sign

_IMAGE_FIELD = re.compile(r"image|img|photo|picture|thumb|gallery|bild|foto", re.IGNORECASE)
_IMAGE_PATH = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg|bmp|tiff?|heic|jxl)$", re.IGNORECASE)
# A CDN's version, cache key or signature, as one folder of a path.
_TOKEN_FOLDER = re.compile(r"/(?:v(?:ersion)?\d{6,}|cache/[0-9a-f]{16,}|s--[\w-]+--)(?=/)")
_TOKEN_PARAMETER = re.compile(
    r"(?:_|v|ver|version|rev|t|ts|time|timestamp|cb|cache\w*|\w*token\w*|exp|expires?|sig|signature|s|hmac"
    r"|policy|key-pair-id|x-(?:amz|goog)-[\w-]+)=.*",
    re.IGNORECASE,
)

_NUMBER = re.compile(r"(\d+(?:[.,'\u00a0\u202f ]\d{3}(?!\d))*(?:[.,]\d+)?)")
_HAS_DECIMALS = re.compile(r"[.,](?:\d{1,2}|\d{4,})$")
_WORD = re.compile(r"[^\W\d_]+")
# A number in these is what the user watches.
_NO_COUNTER = re.compile(r"price|stock|availab|^(?:name|title|sku|gtin|mpn|variants)$", re.IGNORECASE)

_DEEPEST = 20

NOT_A_COUNTER = ""


def comparable(field: str, value: Any, depth: int = _DEEPEST) -> Any:
    """A stand-in for the value that is the same in any order of its lists, and with any image tokens."""
    if isinstance(value, list) and depth:
        return sorted(json_text.digest(comparable(field, item, depth - 1)) for item in value)
    if isinstance(value, dict) and depth:
        return {key: comparable(f"{field}.{key}", item, depth - 1) for key, item in value.items()}
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return _without_tokens(field, value) if isinstance(value, str) and "/" in value else value


def _without_tokens(field: str, url: str) -> str:
    path, _, query = url.partition("?")
    if " " in path.strip():
        return url
    if _IMAGE_PATH.search(path):
        return _TOKEN_FOLDER.sub("", path)
    if not _IMAGE_FIELD.search(field):
        return url
    kept = sorted(pair for pair in query.split("&") if not _TOKEN_PARAMETER.fullmatch(pair))
    return f"{_TOKEN_FOLDER.sub('', path)}?{'&'.join(kept)}"


def moved_numbers(field: str, old: Any, new: Any) -> set[str]:
    """The places at which two texts differ by a whole number, each named by its field and the words around.

    Any other difference adds NOT_A_COUNTER.
    """
    return {NOT_A_COUNTER} if _NO_COUNTER.search(field) else set(_moved_numbers(field, old, new, 0))


def _moved_numbers(field: str, old: Any, new: Any, words_in_name: int) -> Iterator[str]:
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict) and old.keys() == new.keys():
        for key in old:
            if _NO_COUNTER.search(key) and old[key] != new[key]:
                yield NOT_A_COUNTER
            yield from _moved_numbers(f"{field}.{key}", old[key], new[key], 2)
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for pair in zip(old, new, strict=True):
            yield from _moved_numbers(field, pair[0], pair[1], words_in_name)
    elif isinstance(old, str) and isinstance(new, str) and words_in_name + len(_WORD.findall(old)) >= 2:
        yield from _moved_in_text(field, _NUMBER.split(old), _NUMBER.split(new))
    else:
        yield NOT_A_COUNTER


def _moved_in_text(field: str, old: list[str], new: list[str]) -> Iterator[str]:
    """The lists hold text and numbers in turn."""
    if old[::2] != new[::2]:
        yield NOT_A_COUNTER
        return
    for place in range(1, len(old), 2):
        if old[place] != new[place]:
            before, after = old[place - 1][-40:], old[place + 1][:40]
            beside = " ".join([*before.split()[-1:], "1", *after.split()[:1]])
            is_money = has_sign(beside) or "%" in beside or _HAS_DECIMALS.search(old[place])
            # The word before may end each product's own text, so it counts only where none follows.
            word = _WORD.findall(after)[:1] or _WORD.findall(before)[-1:]
            is_address = before.startswith("http") or "/" in before[-1:]
            yield NOT_A_COUNTER if is_money or is_address else f"{field} {''.join(word).lower()}"
