"""The user's word on pairs: the table that --pairs reads, and the items that its rows name."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from beetools.core.errors import UsageError
from beetools.core.saved_text import read_saved_bytes
from beetools.match.item import Item
from beetools.match.names.profile import Profile
from beetools.shop.words import folded
from beetools.tables.reading import read_sheets
from beetools.tables.sheet import Sheet

log = logging.getLogger(__name__)

HEADERS = ("mine", "theirs", "same")
_ANSWERS = dict.fromkeys(("yes", "y", "true", "1", "ja", "j", "oui", "si", "sim", "tak", "ano", "wahr"), True)
_ANSWERS |= dict.fromkeys(("no", "n", "false", "0", "nein", "nee", "nej", "non", "nao", "nie", "ne"), False)


class PairVerdict(NamedTuple):
    """The user's answer on whether one of mine is one of theirs."""

    mine: str
    theirs: str
    is_same: bool
    shop: str  # or "" for any
    place: str


def read_verdicts(path: str, *, may_have_none: bool = False) -> list[PairVerdict]:
    """Rows without an answer are left out. Of two answers for one pair, the later counts."""
    found = [
        (sheet, position)
        for sheet in read_sheets(read_saved_bytes(path), path)
        for position, row in enumerate(sheet.rows[:30])
        if {cell.lower() for cell in row.cells}.issuperset(HEADERS)
    ]
    if not (found or may_have_none):
        raise UsageError(f"{path}: --pairs needs a table with the headers {','.join(HEADERS)}")
    verdicts = (verdict for sheet, header in found for verdict in _answered(sheet, header))
    return list({(each.mine, each.theirs, each.shop): each for each in verdicts}.values())


def _answered(sheet: Sheet, header: int) -> Iterator[PairVerdict]:
    headers = [name.lower() for name in sheet.headers(header)]
    for row in sheet.rows_below(header):
        cells = dict(zip(headers, map(str, row.cells), strict=False))
        place = f"{sheet.name}: line {row.number}"
        if answer := folded(cells.get("same", "")):
            if answer not in _ANSWERS:
                raise UsageError(f'{place}: "same" is "{cells["same"]}"; write yes or no, or leave it empty')
            mine, theirs, shop = (cells.get(name, "") for name in ("mine", "theirs", "shop"))
            yield PairVerdict(mine, theirs, _ANSWERS[answer], shop, place)


def reference(item: Item) -> str:
    """What names just this item in a table of pairs, for as long as the shop keeps it."""
    own = item.sku or item.key or item.url or item.name or "".join(item.gtins[:1]) or item.mpn
    return f"{own} / {item.variant}" if item.parent is not None and not item.has_own_sku else own


def named_by(references: Iterable[str], profiles: Iterable[Profile]) -> dict[str, list[Profile]]:
    """What each reference names. A product's key or URL names all its variants."""
    wanted, named = set(references) - {""}, defaultdict(list)
    for profile in profiles if wanted else ():
        item = profile.item
        for name in wanted.intersection((item.sku, item.key, item.url, reference(item))):
            named[name].append(profile)
    return named
