"""The lines of bee-match as `--mine` reads them: my products, and the shops' offers for them."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from beetools.core.errors import BadRecord, UsageError
from beetools.core.jsonl import input_of
from beetools.core.records import Record
from beetools.parse.values.prices import read_decimal
from beetools.present.markup import web_url
from beetools.shop.fields import name_of, text_of
from beetools.shop.offers import offer_of

_LONGEST_VALUE = 300  # of my fields; a description would fill every alert


class RivalOffer(NamedTuple):
    """A shop's offer for one of my products."""

    mine: Record  # its `price` is on the terms of the comparison
    site: str
    key: str
    variant: str | None
    name: str
    url: str | None
    price: float | None  # as the shop shows it
    currency: str
    like_price: float | None  # on the terms of my price
    gap: float | None
    in_stock: bool
    unsure: str | None  # why it does not count

    @property
    def counts(self) -> bool:
        """Whether it is sure, can be bought and can be compared."""
        return self.in_stock and self.gap is not None and not self.unsure


def my_id(mine: Record) -> str:
    """What tells one of my products from the others, whatever its price."""
    own = mine.get("sku") or mine.get("_key") or mine.get("gtin") or mine.get("name")
    return f"{text_of(own)} {text_of(mine.get('variant'))}".strip()


def my_name(mine: Record) -> str:
    return name_of(mine) or my_id(mine)


def read_rivals(path: str) -> tuple[list[RivalOffer], int]:
    """The offers of a file, or of stdin for "-", and the number of its bad lines."""
    if Path(path).suffix.lower() in (".csv", ".tsv", ".xlsx", ".xml", ".db"):
        raise UsageError(
            f"{path}: --mine takes the lines of bee-match: bee-match {path} DB... > matches.jsonl"
        )
    with input_of(path, _checked) as lines:
        return list(_offers(iter(lines))), lines.bad_lines


def _checked(line: Record) -> Record:
    if not (isinstance(line.get("mine"), dict) and isinstance(line.get("theirs"), dict) and "sure" in line):
        raise BadRecord('this is no line of bee-match, which has "mine", "theirs" and "sure"')
    return line


def _offers(lines: Iterator[Record]) -> Iterator[RivalOffer]:
    products: dict[str, Record] = {}
    for line in lines:
        theirs, offer = line["theirs"], offer_of(line["theirs"])
        if (name := my_id(line["mine"])) not in products:
            products[name] = _my_product(line)
        yield RivalOffer(
            mine=products[name],
            site=str(theirs.get("_site") or ""),
            key=str(theirs.get("_key") or theirs.get("sku") or theirs.get("url") or name_of(theirs)),
            variant=offer.variant,
            name=name_of(theirs),
            url=web_url(theirs.get("url")),
            price=offer.price,
            currency=offer.currency,
            like_price=read_decimal(line.get("their_price")),
            gap=read_decimal(line.get("gap")),
            in_stock=offer.in_stock is not False,
            unsure=None if line["sure"] else text_of(line.get("unsure")) or "it is not sure",
        )


def _my_product(line: Record) -> Record:
    mine = {name: value for name, value in line["mine"].items() if len(str(value)) <= _LONGEST_VALUE}
    typed, target = read_decimal(mine.get("price")), read_decimal(mine.get("target"))
    mine["price"] = price = read_decimal(line.get("my_price")) or typed
    if target:  # it is net where my price is
        mine["target"] = round(target * (price / typed if price and typed else 1), 4)
    return mine | ({"tax": "included"} if price != typed else {})
