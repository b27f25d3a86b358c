"""The product's SKU: the code that a customer would quote to the shop."""

from __future__ import annotations

import re

from beetools.mine.auto.dom.labels import Labelled, labelled, without_label
from beetools.mine.auto.phrases.captions import VAGUE
from beetools.shop.claims import Claim, Found, claimed, plain
from beetools.shop.shown.outline import Outline
from beetools.shop.shown.roles import CHOICE, CRUMBS, ELSEWHERE, OTHERS, SKU
from beetools.shop.urls.products import ids_in
from beetools.shop.words import as_code

_SKU_ATTRIBUTES = ("data-sku", "data-product-sku", "data-product_sku", "data-product-code")
_CODE_AT_END = re.compile(r"(?:^|[:#№] ?|\. )([A-Za-z0-9][\w./-]{3,30}|\d[\d ]{5,15})$")
_NUMBERED = re.compile(r"(?:\w+ )?# ?(\d{5,})")
_MEASURE = re.compile(r"(?i)\d+[.,]\d\d|[\d.,x]+ ?(?:[kmc]?[glm]|ml|oz|gb|tb|pcs)")
_NEAR = 30  # runs from the title
_BEFORE, _AFTER = 200, 900


def find_sku(
    outline: Outline, claims: list[Claim], values: list[Labelled], url_id: str | None
) -> Found | None:
    """Sources that agree come first, then the page, then its markup. `url_id` is from `printed_id`."""
    declared = claimed([claim for claim in claims if claim.get("sku") != claim.get("name")], "sku")
    declared = declared and (without_label(declared[0]), declared[1])
    printed = [found for found in values if found.kind == "sku"]
    if declared and declared[0] in (url_id, *(found.value for found in printed)):
        return declared[0], f"{declared[1]}, and shown on the page"
    clear = [
        found
        for found in printed
        if not found.is_hidden
        and not (declared and found.label in VAGUE)
        and not (url_id and found.distance > _NEAR)
    ]
    if clear:
        return next(labelled(clear, "sku"))
    if url_id and not (declared and _is_printed(outline, declared[0])):
        return url_id, "the URL, and shown on the page"
    return declared or next(labelled(printed, "sku"), None) or _inferred(outline, claims, values)


def printed_id(outline: Outline) -> str | None:
    """An id from the page's URL as the page prints it, by itself or after a label: "123.45" for 12345."""
    ids = [_bare(code) for code in ids_in(outline.url)]
    for _, (text, owner) in outline.around_title(_BEFORE, _AFTER) if ids else ():
        if len(text) > 50 or not (match := _CODE_AT_END.search(text.replace("\u200e", ""))):
            continue
        code = _bare(match[1])
        is_id = any(code == whole or (len(code) >= 6 and whole[1:].endswith(code)) for whole in ids)
        if is_id and not outline.holds_title(owner) and not outline.roles(owner) & (OTHERS | CRUMBS):
            return match[1]
    return None


def _bare(code: str) -> str:
    return re.sub(r"[\W_]", "", code).lower()


def _is_printed(outline: Outline, code: str) -> bool:
    return any(run.text.endswith(code) for _, run in outline.around_title(_BEFORE, _AFTER))


def _inferred(outline: Outline, claims: list[Claim], values: list[Labelled]) -> Found | None:
    """The shop's own id for the product, for pages that call nothing a SKU."""
    own_codes = (found for found in labelled(values, "gtin") if not found[0].replace("-", "").isdigit())
    declared_id, ids = claimed(claims, "id"), ids_in(outline.url)
    return (
        _in_named_element(outline)
        or _after_number_sign(outline)
        or next(own_codes, None)
        or _in_order_form(outline)
        or next(((code, "the URL") for code in ids if len(code) > 4), None)
        or next((found for found in labelled(values, "mpn") if found[1] == 'the label "model"'), None)
        or next(((code, "the URL") for code in ids), None)
        or (declared_id and (without_label(declared_id[0]), declared_id[1]))
    )


def _in_named_element(outline: Outline) -> Found | None:
    for _, (text, owner) in outline.around_title(15, 120):
        if len(text) > 50 or text.endswith(":") or not outline.near_roles(owner, 2) & SKU:
            continue
        word = text.rpartition(" ")[2].lstrip("#")
        code = as_code(word, is_announced=word == text and owner.get("class") == "sku")
        if code == word and len(word) > 2 and not _MEASURE.fullmatch(word):
            roles = outline.roles(owner)
            if not roles & (ELSEWHERE | CHOICE) and not outline.in_card(owner):
                return word, "an element named for the SKU"
    return None


def _after_number_sign(outline: Outline) -> Found | None:
    for _, (text, owner) in outline.around_title(5, 60):
        number = _NUMBERED.fullmatch(text) if len(text) < 40 else None
        if number and not outline.roles(owner) & (ELSEWHERE | CHOICE) and not outline.in_card(owner):
            return number[1], 'the number after "#"'
    return None


def _in_order_form(outline: Outline) -> Found | None:
    for element in outline.tagged("form", "button", "input"):
        codes = [element.get(name) for name in _SKU_ATTRIBUTES]
        codes.append(element.get("value") if (element.get("name") or "").lower() == "sku" else None)
        code = plain(next(filter(None, codes), None))
        if code and not outline.roles(element) & (ELSEWHERE | CHOICE) and not outline.in_card(element):
            return code, "the order form"
    return None
