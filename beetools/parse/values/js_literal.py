"""Data in scripts: JavaScript literals, and JSON as broken as shops write it."""

from __future__ import annotations

import html
import math
import re
from typing import Any

import orjson

from beetools.parse.limits import too_many_values

_DEEPEST = 200
_GAP = r"(?>\s+|//[^\n]*|/\*.*?(?:\*/|\Z))*+"
_STRING = r""""(?>[^"\\]++|\\.)*+"|'(?>[^'\\]++|\\.)*+'|`(?>[^`\\]++|\\.)*+`"""
# In broken JSON a quote ends its string only if what follows can follow a string: "a 5" nail".
_LOOSE_STRING = r""""(?>[^"\\]++|\\.|"(?!\s*+(?:[:}\]]|,\s*+(?:["'{}\[\],\d-]|/[/*]|\w+\s*:|true|false|null)
    |"[^"\n]*"\s*:|/[/*]|\Z)))*+\""""
_ESCAPE = r"\\(?:u\{([0-9a-fA-F]{1,6})\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(\r\n|.))"
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": "", "\r\n": ""}
_WORDS = {"true": True, "false": False, "!0": True, "!1": False, "True": True, "False": False}


class _HopelessError(Exception):
    """The text is not data."""


def assigned_value(script: str, name: str) -> Any:
    """The first object or array with something in it that `script` gives to `name`.

    An empty one counts only if there is no other. Values that take code to compute are None.
    """
    if too_many_values(script):
        return None
    reader = _Reader(script)
    empty = None
    for match in re.finditer(_assignment(name), script):
        start = match.start()
        if start < reader.at or re.match(r"[\w$]", script[start - 1 : start] if start else ""):
            continue
        value = reader.read(match.end())
        if value:
            return value
        empty = value if empty is None else empty
    return empty


def literal_at(script: str, start: int) -> tuple[Any, int]:
    """The JavaScript value that begins at `start` (None if there is none), and where the reading ended."""
    reader = _Reader(script)
    return reader.read(start), reader.at


def lenient_json(text: str) -> Any:
    """JSON despite wrappers, comments, entities, raw newlines, and stray or missing commas and quotes."""
    if too_many_values(text):
        return None
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        pass
    if re.search(r"[{\[]\s*&(?:quot|#34|#x22);", text[:200]):
        text = html.unescape(text)
    opening = re.match(rf"(?s)(?>{_GAP}(?:\ufeff|<!--|<!\[CDATA\[|[\w$.]+\())*+{_GAP}(?=[{{\[])", text)
    if not opening:
        return None
    for is_loose in (False, True):
        value = _Reader(text, is_loose, is_json=True).read(opening.end())
        if value is not None:
            return value
    return None


def _assignment(name: str) -> str:
    """`window.a.b` is also spelt `a.b`, `var a`, `window["a"]["b"]` and `"a": `."""
    first, *rest = name.removeprefix("window.").split(".")
    path = re.escape(first) + "".join(rf"""(?:["']\])?(?:\.|\[["']){re.escape(part)}""" for part in rest)
    fallback = r"(?:[\w$.]{1,80}\s*\|\|\s*)?"
    return rf"""{path}(?:["']\]?)?\s*+[=:]\s*+{fallback}(?=[{{\[]|JSON\.parse\()"""


def _unescaped(quoted: str) -> str:
    text = quoted[1:-1]
    if "\\" in text:
        text = re.sub(_ESCAPE, _character, text, flags=re.DOTALL)
    # Joins surrogate pairs and replaces lone halves, which can be neither stored nor printed.
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _character(escape: re.Match[str]) -> str:
    if escape[4]:
        return _ESCAPED.get(escape[4], escape[4])
    return chr(min(int(escape[1] or escape[2] or escape[3], 16), 0x10FFFF))


def _scalar(word: str) -> Any:
    if re.fullmatch(r"[-+]?[0-9]{1,19}", word):
        return number if abs(number := int(word)) < 2**63 else float(word)
    if re.fullmatch(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?", word):
        return float(word) if math.isfinite(float(word)) else None
    return int(word, 16) if re.fullmatch(r"0[xX][0-9a-fA-F]{1,15}", word) else _WORDS.get(word)


class _Reader:
    """A parser of JavaScript literals. It reads forwards only, so its time is linear in the text."""

    def __init__(self, text: str, is_loose: bool = False, is_json: bool = False) -> None:
        strings = f"{_LOOSE_STRING}|{_STRING}" if is_loose else _STRING
        word = r"""(?:[^\s{}\[\](),:;"'`/]++)"""
        self._pattern = re.compile(rf"(?sx){_GAP}(?:({strings})|({word}|.)|\Z)")
        self._text = text
        self._is_json = is_json
        self._token = ""
        self._is_string = False
        self.at = 0

    def read(self, start: int) -> Any:
        self.at = start
        try:
            self._advance()
            return self._value(0)
        except _HopelessError:
            return None

    def _advance(self) -> None:
        match = self._pattern.match(self._text, self.at)
        assert match is not None
        self.at = match.end()
        self._is_string = match[1] is not None
        self._token = match[1] or match[2] or ""
        if self._token in ("", '"', "'", "`"):
            self.at = len(self._text)
            raise _HopelessError

    def _value(self, depth: int) -> Any:
        """Starts on the value's first token and ends on its last."""
        if depth > _DEEPEST:
            raise _HopelessError
        if self._is_string:
            return _unescaped(self._token)
        if self._token == "{":
            return self._object(depth + 1)
        if self._token == "[":
            return self._array(depth + 1)
        if self._token == "JSON.parse":
            return self._parse_call()
        return _scalar(self._token)

    def _parse_call(self) -> Any:
        self._advance()
        self._advance()
        value = lenient_json(_unescaped(self._token)) if self._is_string else None
        self._skip_code(1)
        return value

    def _object(self, depth: int) -> dict[str, Any]:
        members: dict[str, Any] = {}
        self._advance()
        while self._token != "}":
            if self._token == ",":
                self._advance()
                continue
            if self._token in ("]", ")", ";"):
                raise _HopelessError
            key = _unescaped(self._token if self._is_string else f'"{self._token}"')
            self._skip_code(int(self._token in ("{", "[", "(")))
            self._advance()
            if self._token == ":":
                self._advance()
                members[key] = self._member(depth)
            else:  # a method, a shorthand or a spread
                self._skip_member()
        return members

    def _array(self, depth: int) -> list[Any]:
        members: list[Any] = []
        self._advance()
        while self._token != "]":
            if self._token == ",":
                self._advance()
            elif self._token in ("}", ")", ";"):
                raise _HopelessError
            else:
                members.append(self._member(depth))
        return members

    def _member(self, depth: int) -> Any:
        """Ends on the token after the value."""
        if self._token in (",", "}"):
            return None
        if self._token == "(":
            self._skip_member()
            return None
        value = self._value(depth)
        self._advance()
        if self._token in (",", "}", "]") or self._is_string or (self._is_json and self._token == "{"):
            return value  # the last two lack a comma
        self._skip_member()
        return None

    def _skip_member(self) -> None:
        if self._is_json and self._token not in (",", "}", "]"):
            raise _HopelessError
        while self._token not in (",", "}", "]"):
            self._skip_code(int(self._token in ("{", "[", "(")))
            self._advance()

    def _skip_code(self, open_brackets: int) -> None:
        while open_brackets:
            self._advance()
            open_brackets += (self._token in ("{", "[", "(")) - (self._token in ("}", "]", ")"))
