"""The text of an amount of money, which a page may spread over several elements."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from beetools.parse.values.currencies import has_amount, is_sign
from beetools.parse.values.price_markup import price_text
from beetools.parse.values.units import in_main_units, starts_with_unit
from beetools.shop.shown import roles
from beetools.shop.shown.captions import says
from beetools.shop.shown.outline import Outline

if TYPE_CHECKING:
    from lxml.etree import _Element

_DIGIT = re.compile(r"\d")
_BARE_NUMBER = re.compile(r"[\d.,'’ ]+(?:[-–]|[-–~～] ?\d[\d.,]*)?")  # or a range
_FIRST_NUMBER = re.compile(r"\d[\d.,]*")
_CENTS = re.compile(r"[€.,]? ?\d\d[^\d%]{0,6}")
_NUMBER_AND_WORD = re.compile(r"[\d.,]+ ?[^\W\d]\D*")
_UNKNOWN_SIGN = re.compile(r"[^\d%(-]{0,4}\d[\d., ]+\d[^\d%)]{0,5}")


def money_at(outline: Outline, index: int, taken: set[int]) -> tuple[str, bool] | None:
    """The text of the amount in this run, joined with its sign, cents and unit, and whether it has a sign."""
    found = _amount_at(outline, index, taken)
    following = outline.runs[index + 1].text if index + 1 < len(outline.runs) else ""
    if found and outline.runs[index].text[-1].isdigit() and starts_with_unit(following):
        return _FIRST_NUMBER.sub(lambda number: f"{number[0]} {following.split()[0]}", found[0], 1), found[1]
    return found


def _amount_at(outline: Outline, index: int, taken: set[int]) -> tuple[str, bool] | None:
    text, owner = outline.runs[index]
    has_sign = has_amount(text)
    if not has_sign and not _BARE_NUMBER.fullmatch(text):
        return (text, False) if _is_price_without_sign(outline, index) else None
    following = outline.runs[index + 1].text if index + 1 < len(outline.runs) else ""
    has_cents_apart = bool(_CENTS.fullmatch(following)) or following in (".", ",")
    if has_sign and not has_cents_apart:
        return text, True
    whole = _whole_price(outline, owner, index, has_cents_apart)
    if whole is not None:
        if has_cents_apart:
            taken.update(range(index, outline.run_index(whole) + len(outline.runs_in(whole))))
        text = price_text(whole)
        has_sign = has_amount(text)
    elif (
        has_cents_apart
        and following.isdigit()
        and (text[-1] in ".," or outline.runs[index + 1].owner.tag == "sup")
    ):
        taken.add(index + 1)
        text = text.rstrip(".,") + ("," if "." in text[:-1] else ".") + following
    last = index + (index + 1 in taken)
    if not has_sign and (sign := _sign_beside(outline, index) or _sign_beside(outline, last)):
        return f"{text} {sign}", True
    return (text, has_sign) if has_sign or _is_called_price(outline, index) else None


def _is_price_without_sign(outline: Outline, index: int) -> bool:
    """Or with one that is unknown here."""
    text, owner = outline.runs[index]
    if len(text) >= 20:
        return False
    is_amount = _UNKNOWN_SIGN.fullmatch(text) or _NUMBER_AND_WORD.fullmatch(text)
    is_named = bool(is_amount and outline.own_roles(owner) & roles.PRICE)
    is_named = is_named and bool(_UNKNOWN_SIGN.fullmatch(text) or in_main_units(text) != text)
    return is_named or text.endswith((",-", ":-", "/-"))


def _is_called_price(outline: Outline, index: int) -> bool:
    label = outline.runs[index - 1].text.lower() if index else ""
    is_labelled = len(label) < 20 and label.endswith(":") and says("price", label)
    return bool(is_labelled or outline.near_roles(outline.runs[index].owner, 2) & roles.PRICE)


def _sign_beside(outline: Outline, index: int) -> str | None:
    """A sign in a run of its own, unless it is closer to the number on its other side."""
    runs = outline.runs
    for near, far in ((index + 1, index + 2), (index - 1, index - 2)):
        if 0 <= near < len(runs) and is_sign(runs[near].text.rstrip(".")):
            rivals = [far] if 0 <= far < len(runs) and _BARE_NUMBER.fullmatch(runs[far].text) else []
            sizes = [
                outline.size(outline.shared_ancestor(runs[near].owner, runs[i].owner))
                for i in (index, *rivals)
            ]
            return runs[near].text if sizes[0] < min(sizes[1:], default=40) else None
    return None


def _whole_price(outline: Outline, owner: _Element, index: int, has_cents_apart: bool) -> _Element | None:
    """The smallest element around a number that also holds its sign and its cents, and no other number."""
    best = None
    for element in (owner, *list(owner.iterancestors())[:2]):
        if element not in outline.position or outline.size(element) > 10:
            break
        runs, start = outline.runs_in(element), outline.run_index(element)
        numbers = [i for i, run in enumerate(runs, start) if _DIGIT.search(run.text)]
        if numbers[:1] != [index] or len(numbers) > 1 + has_cents_apart:
            break
        if len(numbers) == 1 + has_cents_apart:
            best = element
            if has_amount(" ".join(run.text for run in runs)):
                break
    return best
