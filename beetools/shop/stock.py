"""Reads whether a product can be had, from a code, a count or a shop's words."""

import functools
import re

IN_STOCK, OUT_OF_STOCK = "InStock", "OutOfStock"
_DECLARED = {
    **dict.fromkeys(["instock", "limitedavailability", "onlineonly", "instoreonly", "preorder"], IN_STOCK),
    **dict.fromkeys(["presale", "backorder", "madetoorder", "availablefororder", "true", "yes"], IN_STOCK),
    **dict.fromkeys(["outofstock", "soldout", "discontinued", "reserved", "oos", "no"], OUT_OF_STOCK),
    **dict.fromkeys(["false", "notavailable", "notinstock", "nostock"], OUT_OF_STOCK),
}
_CLAUSE = re.compile(r"[^.,;!(|–—-]+")
# Codes, such as schema.org's, as bare letters.
_SOLD_OUT = re.compile(r"outofstock|soldout|unavailable|not(available|instock)|discontinued|^(false|nee)$")
_IN_STOCK = re.compile(r"instock|available|limitedavailability|(pre|back)order|^(true|yes|ja|oui|s[iíì])$")
_LONGEST = 200


def declared_stock(value: str | None) -> str | None:
    """Reads a schema.org or OpenGraph value, or the words that shops write instead."""
    text = (value or "")[:_LONGEST].lower()
    return _DECLARED.get(re.sub(r"^.*[/:#]|[\W_]", "", text)) or stated_stock(text)


def stated_stock(text: str) -> str | None:
    """What a text in lower case says of stock."""
    from beetools.parse.values import stock_words as words  # slow to compile

    if found := words.OUT_OF_STOCK.search(text):
        return IN_STOCK if words.ALMOST.search(text, 0, found.start()) else OUT_OF_STOCK
    if word := words.STOCK_WORD.search(text):
        clause = next(c for c in _CLAUSE.finditer(text) if c.end() > word.start())
        if words.NOT_YET.search(clause[0]) or words.NOT.search(text, clause.start(), word.start()):
            return OUT_OF_STOCK
    return IN_STOCK if words.IN_STOCK.search(text) else None


def read_stock(value: object) -> bool | None:
    """Whether a flag, a count or a shop's words say that the product can be had. None if they do not say."""
    if isinstance(value, str):
        return _stock_in_words(value[:_LONGEST])
    return value > 0 if isinstance(value, int | float) else None


@functools.lru_cache(maxsize=256)
def _stock_in_words(text: str) -> bool | None:
    from beetools.parse.values.stock_words import NONE

    text = " ".join(text.lower().split())
    if re.fullmatch(r"-?[0-9]+([.,][0-9]+)?", text):
        return float(text.replace(",", ".")) > 0
    if stated := declared_stock(text):
        return stated == IN_STOCK
    letters = re.sub(r"[\W_]", "", text)
    if _SOLD_OUT.search(letters) or NONE.fullmatch(text):
        return False
    return True if _IN_STOCK.search(letters) else None
