"""${name} in a rules file: filled in as text, as part of a URL, or as part of a regex."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any
from urllib.parse import quote, quote_plus

from beetools.core.json_text import without_surrogates
from beetools.core.urls import resolve
from beetools.rules.spelling import unknown

NAME = re.compile(r"[^\W\d][\w-]*")
_REFERENCE = re.compile(rf"(?<!\\)\$\$\{{|\$\{{(?:((?:env\.|url\.)?{NAME.pattern})\}})?")
_LITERAL = "$${"
_LONGEST_TEXT = 1_000_000

Scalar = str | int | float | bool
Spelling = Callable[[str, str], str]  # a value, and the text before it


class UnsetSecret(ValueError):
    """The environment lacks a variable that a fetcher names."""


def as_text(value: str, before: str) -> str:
    return value


def in_url(value: str, before: str) -> str:
    return quote(value, safe="") if "?" in before else value


def in_regex(value: str, before: str) -> str:
    """Matches the value as it is typed, and as it is spelt in a normalised URL."""
    if value.isdecimal() and value.isascii():
        return value  # Ungrouped, so that it can be a count: \d{${digits}}
    forms = [
        value,
        quote(value),
        quote(value, safe=""),
        quote_plus(value),
        quote(value, safe="!$&()*+,/:;=?@"),
    ]
    if url := resolve(None, value):
        forms.append(url if value.endswith("/") else url.removesuffix("/"))
    return f"(?:{'|'.join(map(re.escape, dict.fromkeys(forms)))})"


def spell(value: Scalar) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def read_scalar(text: str) -> Scalar:
    """The number or boolean that the text spells, else the text."""
    word = text.strip().lower()
    if word in ("true", "false"):
        return word == "true"
    if re.fullmatch(r"[+-]?[0-9]{1,18}", word):
        return int(word)
    return float(word) if re.fullmatch(r"[+-]?[0-9]{0,18}\.[0-9]+", word) else text


def names_in(data: Any) -> Iterator[str]:
    """Every variable that the data refers to."""
    if isinstance(data, str):
        yield from filter(None, _REFERENCE.findall(data))
    elif isinstance(data, dict | list):
        for item in [*data, *data.values()] if isinstance(data, dict) else data:
            yield from names_in(item)


class Variables:
    """Fills in ${name}.

    `defaults` are the [vars] table, and may refer to each other; `given` are from -s, and literal.
    """

    def __init__(self, defaults: Mapping[str, Scalar | list[Any]], given: Mapping[str, str]) -> None:
        self._optional = {name for name, value in defaults.items() if value == []}
        self._defaults = {name: "" if isinstance(value, list) else value for name, value in defaults.items()}
        self._given = {name: without_surrogates(value) for name, value in given.items()}
        self._being_filled: list[str] = []

    def fill(self, text: str, spelling: Spelling = as_text, *, env: bool = False) -> str:
        """Raises ValueError."""
        filled, position = "", 0
        for found in _REFERENCE.finditer(text):
            filled += text[position : found.start()]
            position = found.end()
            if found[0] == _LITERAL:
                filled += "${"
            elif spelling is in_regex and (found[1] or "").startswith("url."):
                filled += _url_pattern(found[1])
            elif found[1]:
                value = self._text_of(found[1], env)
                before_slash = text.startswith(("/", r"\/"), position) and not value.endswith("://")
                filled += spelling(value.removesuffix("/") if before_slash else value, filled)
            elif filled.endswith("\\") and spelling is in_regex:
                filled += found[0]
            else:
                raise ValueError('"${" starts a variable, like ${name}; write "$${" for those two characters')
            if len(filled) > _LONGEST_TEXT:
                raise ValueError("the variables make this text too long")
        return filled + text[position:]

    def fill_value(self, text: str, *, env: bool = False) -> Scalar:
        """Text that is only "${name}" is a number or a boolean if [vars] makes that variable one."""
        filled = self.fill(text, env=env)
        whole = _REFERENCE.fullmatch(text)
        is_typed = whole and not isinstance(self._defaults.get(whole[1], ""), str)
        return read_scalar(filled) if is_typed else filled

    def without_unset_parameters(self, url: Any) -> Any:
        """The URL without each query parameter whose value is an optional variable that was not given."""
        unset = tuple(f"=${{{name}}}" for name in self._optional if not self._given.get(name))
        if not (unset and isinstance(url, str) and "?" in url):
            return url
        address, _, query = url.partition("?")
        kept = "&".join(pair for pair in query.split("&") if not pair.endswith(unset))
        return f"{address}?{kept}".removesuffix("?")

    def _text_of(self, name: str, env: bool) -> str:
        if name.startswith("env."):
            return _from_environment(name.removeprefix("env."), env)
        if name in self._given:
            return self._given[name]
        if name not in self._defaults:
            raise ValueError(self._undefined(name))
        if name in self._being_filled or len(self._being_filled) > 20:
            raise ValueError(f'the variable "{name}" is defined by itself')
        self._being_filled.append(name)
        try:
            return self.fill(
                spell(self._defaults[name]), in_url if _is_url(self._defaults[name]) else as_text
            )
        finally:
            self._being_filled.pop()

    def _undefined(self, name: str) -> str:
        message = unknown("variable", name, [*self._defaults, *self._given])
        if "did you mean" in message:
            return message
        return f'the variable "{name}" has no value; give it one with -s {name}=VALUE, or under [vars]'


def _url_pattern(name: str) -> str:
    """The regex that a built-in variable stands for."""
    from beetools.shop.urls import pagers, products, shapes

    known = {
        "url.product": products.PRODUCT_URL,
        "url.paged": pagers.PAGED,
        "url.script": shapes.SCRIPT_EXTENSION,
    }
    if name not in known:
        raise ValueError(unknown("variable", name, known))
    return known[name]


def _is_url(default: Scalar) -> bool:
    return bool(re.match(r"(https?://|\$\{[^}]*\}/|/)", spell(default)))


def _from_environment(name: str, allowed: bool) -> str:
    if not allowed:
        raise ValueError(f"${{env.{name}}} works in a fetcher only, to keep secrets out of records; use -s")
    if name not in os.environ:
        raise UnsetSecret(f"the environment variable {name} is not set; export it")
    return without_surrogates(os.environ[name])
