"""Reads the properties of marked-up things, whichever syntax they came in."""

from __future__ import annotations

from typing import Any

from beetools.mine.auto.sources.markup import MOST_OFFERS, Thing, short_name, values_of
from beetools.shop.claims import amount, listed, plain
from beetools.shop.shown.outline import Outline

GTINS = ("gtin13", "gtin", "gtin12", "gtin14", "gtin8", "ean", "isbn")


def things_in(value: Any) -> list[Thing]:
    return [item for item in listed(value)[:MOST_OFFERS] if isinstance(item, dict)]


class PropertyReader:
    """Gives a thing's properties as text, amounts and members of enumerations."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline

    def text(self, thing: Thing, *keys: str) -> str | None:
        for key in filter(thing.__contains__, keys):
            for value in values_of(thing, key, self.outline):
                if isinstance(value, dict) and "@element" in value:
                    value = self._name_of(value)
                if text := plain(value):
                    return text
        return None

    def amount(self, thing: Thing, *keys: str) -> float | None:
        values = (value for key in keys if key in thing for value in values_of(thing, key, self.outline))
        return next(filter(None, map(amount, values)), None)

    def member(self, thing: Thing, key: str) -> str:
        """Such as "instock", from a URL, a bare name or a reference."""
        if key not in thing:
            return ""
        references = (plain(inner.get("@id")) for inner in things_in(thing[key]))
        return short_name((next(references, None) or self.text(thing, key) or "")[:200])

    def _name_of(self, thing: Thing) -> str:
        names = (name for name in values_of(thing, "name", self.outline) if isinstance(name, str))
        logos = (image.get("alt") or "" for image in thing["@element"].iter("img"))
        return next(names, "") or self.outline.text(thing["@element"]) or next(logos, "")
