"""Reads the choices in the buy form: menus and radio buttons, each perhaps with a price or a surcharge."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from beetools.mine.auto.dom.buy_button import BuyButton
from beetools.mine.auto.phrases.buying import NO_CHOICE, NOT_AN_OPTION, SURCHARGE
from beetools.parse.text import visible_text
from beetools.parse.values.currencies import amount_span, read_currency
from beetools.parse.values.prices import read_price
from beetools.shop.claims import plain
from beetools.shop.shown.captions import says
from beetools.shop.shown.outline import Outline
from beetools.shop.shown.roles import DISABLED, ELSEWHERE, POPUP
from beetools.shop.stock import OUT_OF_STOCK, stated_stock

if TYPE_CHECKING:
    from lxml.etree import _Element

_MOST_OPTIONS = 500
_WITHOUT_BUTTON = 45  # runs from the title in which the choices lie
_BARE_SURCHARGE = re.compile(r"(?<=[+(])\s*-?\s*\d+[.,]\d\d(?=\s*(?:\)|$))")
_MINUS = re.compile(r"(?:\(\s*[-−–] ?|(?:^| )[-−–])$")
_PART = re.compile(r" [-–—|] |\s*[(\[]|[:,] ")
_OPTION_FIELD = re.compile(r"(?i)opt|attr|varia|size|\[")
_EDGES = " :,|+-−–—([=/"


class Option(NamedTuple):
    """One choice in the buy form."""

    name: str
    group: str
    price: float | None  # if it has its own
    surcharge: float
    is_sold_out: bool


def form_options(
    outline: Outline, button: BuyButton | None, price: float | None, currency: str | None
) -> list[Option]:
    groups: dict[object, list[_Element]] = {}
    for field in islice(_fields(outline, button), _MOST_OPTIONS):
        groups.setdefault(field if field.tag == "select" else field.get("name"), []).append(field)
    labels = {label.get("for"): label for label in outline.tagged("label")} if groups else {}
    labels.pop(None, None)
    distinct: dict[tuple[str, ...], list[Option]] = {}
    for fields in groups.values():
        options = _with_surcharges(_group(fields, labels, outline, currency), price)
        # Themes repeat a group for small screens, or as a menu behind the radio buttons.
        key = tuple(option.name for option in options)
        is_namesake = key in distinct and _are_two_groups(distinct[key], options)
        distinct.setdefault((*key, options[0].group) if is_namesake else key, options)
    return [option for options in distinct.values() for option in options][:_MOST_OPTIONS]


def _with_surcharges(options: list[Option], price: float | None) -> list[Option]:
    """Takes plain amounts for surcharges, if one choice has none and none has the product's price."""
    amounts = [option.price for option in options if option.price]
    if not (price and amounts) or len(amounts) == len(options) or price in amounts or min(amounts) > price:
        return options
    if all(option.is_sold_out for option in options if not option.price):
        return options
    return [option._replace(price=None, surcharge=option.price or option.surcharge) for option in options]


def _are_two_groups(one: list[Option], other: list[Option]) -> bool:
    return bool(one) and one[0].group.lower() not in other[0].group.lower() and bool(other[0].group)


def _fields(outline: Outline, button: BuyButton | None) -> Iterator[_Element]:
    """Those between the title and the buy button, and the others of the button's form."""
    form = None if button is None else next(button.element.iterancestors("form"), None)
    first, last = sorted((outline.anchor, button.index if button else outline.anchor + _WITHOUT_BUTTON))
    for field in outline.tagged(
        "select", "input", runs=range(first - _WITHOUT_BUTTON, last + _WITHOUT_BUTTON + 1)
    ):
        if field.tag == "input" and (field.get("type") or "").lower() != "radio":
            continue
        index = outline.run_index(field)
        own_form = next(field.iterancestors("form"), None)
        is_in_form = form is not None and own_form is form and not outline.holds_title(form)
        is_between = first < index <= last and (own_form is None or own_form is form or _may_order(own_form))
        if is_in_form or is_between:
            roles = outline.roles(field)
            if not roles & (ELSEWHERE | POPUP) and not outline.in_card(field):
                yield field


def _may_order(form: _Element) -> bool:
    """Not a form that goes to another page, nor one for a review."""
    is_link = (form.get("method") or "").lower() == "get"
    return not is_link and next(form.iter("textarea"), None) is None


def _group(
    fields: list[_Element], labels: dict[str | None, _Element], outline: Outline, currency: str | None
) -> list[Option]:
    first = fields[0]
    if first.tag == "select":
        entries = list(first.iter("option"))[:_MOST_OPTIONS]
        if entries and (entries[0].get("value") == "" or {"disabled", "selected"} <= set(entries[0].keys())):
            del entries[0]  # it asks for a choice
        texts = [visible_text(entry) for entry in entries]
    else:
        entries = fields
        texts = _radio_texts(entries, labels, outline)
    caption = _caption(first, labels, outline)
    names = " | ".join(filter(None, (caption, *map(first.get, ("name", "id", "aria-label")))))
    is_option = _OPTION_FIELD.search(first.get("name") or "") and any(map(amount_span, texts))
    is_counting = [text.partition(" ")[0] for text in texts[:3]] == ["1", "2", "3"]
    is_counting &= not (_OPTION_FIELD.search(names) or any(map(amount_span, texts)))
    names = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", names).lower()
    is_other = NOT_AN_OPTION.search(names)
    is_extra = says("extra", names) or 2 * sum(says("extra", text.lower()) for text in texts) >= len(texts)
    if is_counting or is_extra or (is_other and not is_option):
        return []
    is_any_enabled = any(not outline.own_roles(entry) & DISABLED for entry in entries)
    return [
        _option(text, caption, currency, is_any_enabled and bool(outline.own_roles(entry) & DISABLED))
        for entry, text in zip(entries, texts, strict=True)
        if (plain(text) or text == "0" or text.lower() == "none") and len(text) <= 200
        if not NO_CHOICE.match(text.lower()) and text.strip(" :") != caption
    ]


def _caption(field: _Element, labels: dict[str | None, _Element], outline: Outline) -> str:
    label = labels.get(field.get("id")) if field.tag == "select" else None
    if label is not None:
        return outline.text(label).strip(" :*")[:60]
    holder = next(field.iterancestors("label"), field)
    index = outline.run_index(holder if field.tag == "input" else field) - 1
    if index <= outline.anchor:
        return ""
    text, owner = outline.runs[index]
    is_caption = owner.tag in ("label", "legend", "dt", "th", "h4", "h5") or text.endswith(":")
    return text.strip(" :*") if is_caption and len(text) <= 40 else ""


def _radio_texts(radios: list[_Element], labels: dict[str | None, _Element], outline: Outline) -> list[str]:
    """Without what every label says for screen readers, such as "Variant sold out or unavailable"."""
    texts = [_radio_runs(radio, labels, outline) for radio in radios]
    common = set.intersection(*(set(runs[1:]) for runs in texts))
    common = {text for text in common if len(text) > 8 and not amount_span(text)}
    return [" ".join(text for text in runs if text not in common) for runs in texts]


def _radio_runs(radio: _Element, labels: dict[str | None, _Element], outline: Outline) -> list[str]:
    label = labels.get(radio.get("id"))
    if label is None:
        label = next(radio.iterancestors("label"), None)
    if label is None and (radio.tail or "").strip():
        return [" ".join((radio.tail or "").split())]
    if label is None and (following := radio.getnext()) is not None and following.tag in ("label", "span"):
        label = following
    if label is None:
        return list(filter(None, [radio.get("aria-label")]))
    named = (
        e.get(key) for e in (radio, *islice(label.iter("*"), 6)) for key in ("aria-label", "title", "alt")
    )
    value = radio.get("value") or ""
    fallback = next(filter(None, named), "" if value.isdigit() else value)
    return [run.text for run in outline.runs_in(label)] or [fallback]


def _money_span(text: str, currency: str | None) -> tuple[int, int] | None:
    """Letters that name another currency than the product's belong to a model's name, as in "EOS R5"."""
    if (
        (span := amount_span(text))
        and currency
        and re.fullmatch(r"[A-Za-z]+ ?\d+", written := text[span[0] : span[1]])
    ):
        return span if read_currency(written) in (None, currency) else None
    return span


def _option(text: str, group: str, currency: str | None, is_disabled: bool) -> Option:
    name, price, surcharge = text, None, 0.0
    bare = _BARE_SURCHARGE.search(text)
    if span := _money_span(text, currency) or (bare and bare.span()):
        before, written, after = text[: span[0]], text[span[0] : span[1]], text[span[1] :]
        value = abs(read_price(written.replace("+", "")) or 0)
        if _MINUS.search(before) or written.lstrip().startswith("-"):
            surcharge = -value
        elif (word := SURCHARGE.search(before.lower())) or "+" in written:
            surcharge, before = value, before[: word.start() if word else None]
        elif not after.lstrip().startswith("/"):  # which would be a price per kilo
            price = value or None
        name = before.rstrip(_EDGES) or text
    notes = [part for part in _PART.finditer(name) if stated_stock(name[part.end() :].lower())]
    name = name[: notes[-1].start()] if notes else name
    return Option(
        name or text, group, price, surcharge, is_disabled or stated_stock(text.lower()) == OUT_OF_STOCK
    )
