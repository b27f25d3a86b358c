"""JSON to and from bytes: orjson for speed, the standard library for what orjson refuses or bends."""

import hashlib
import json
import math
import re
from typing import Any

import orjson

from beetools.core.saved_text import decode_saved

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_DEEPEST = 1000
_BEYOND_64_BITS = b"0" * 19


class NestedTooDeeply(ValueError):
    """The text may be good JSON, but has about a thousand levels or more."""


def loads(content: bytes | str) -> Any:
    """Raises ValueError. Huge integers stay exact, infinity becomes null, and a lone surrogate U+FFFD."""
    if isinstance(content, str):
        content = without_surrogates(content).encode()
    try:
        if not _may_have_huge_integer(content):
            return orjson.loads(content)
    except orjson.JSONDecodeError:
        pass
    try:
        value = json.loads(decode_saved(content), parse_constant=_finite, parse_float=_finite, strict=False)
        _check_depth(value)
        return json.loads(without_surrogates(json.dumps(value, ensure_ascii=False)))
    except RecursionError:
        raise NestedTooDeeply("nested too deeply") from None


def _check_depth(value: object) -> None:
    """Raises RecursionError. Python 3.14 reads as deep as its stack allows, and nothing later could."""
    level = [value]
    for _ in range(_DEEPEST):
        level = [
            inner
            for each in level
            if isinstance(each, dict | list)
            for inner in (each.values() if isinstance(each, dict) else each)
        ]
        if not level:
            return
    raise RecursionError


def _may_have_huge_integer(content: bytes) -> bool:
    """orjson would round one. Most long runs of digits are ids inside strings."""
    zeros = content.translate(_DIGITS_AS_ZEROS)
    at = 0
    while (at := zeros.find(_BEYOND_64_BITS, at)) >= 0:
        if zeros[max(at - 2, 0) : at].removesuffix(b"-")[-1:] in b" \t\r\n:,[":
            return True
        at += len(_BEYOND_64_BITS)
    return False


def _finite(text: str) -> float | None:
    return float(text) if math.isfinite(float(text)) else None


def dumps(value: object, *, sort_keys: bool = False) -> bytes:
    try:
        return orjson.dumps(value, option=orjson.OPT_SORT_KEYS if sort_keys else None)
    except TypeError:
        text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), sort_keys=sort_keys, default=str)
        return without_surrogates(text).encode()


def to_text(value: object) -> str:
    return dumps(value).decode()


def digest(value: object) -> str:
    """A short name for a JSON value, whatever the order of its keys."""
    return hashlib.blake2b(dumps(value, sort_keys=True), digest_size=8).hexdigest()


def without_surrogates(text: str) -> str:
    return text if text.isascii() else _LONE_SURROGATE.sub("\ufffd", text)
