"""The product's SKU, GTIN and MPN."""

from __future__ import annotations

import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, unquote

from beetools.mine.auto.claims import Claim, Found, claimed, plain
from beetools.mine.auto.head import url_parts
from beetools.mine.auto.labels import Labelled, as_code
from beetools.mine.auto.outline import Outline
from beetools.mine.auto.roles import CHOICE, ELSEWHERE, SKU

_ID_PARAMETER = re.compile(r"(?i)(?:p|products?|prod|item|goods|art)?_?(?:id|no|code)|sku|id_product")
_ID_IN_PATH = re.compile(
    r"(?<![^/_.,=-])(?:[a-zA-Z]{0,3}\d{5,}[a-zA-Z]?|(?=[A-Z]*\d)[A-Z\d]{7,20})(?![^/_.,-])"
)
_SKU_ATTRIBUTES = ("data-sku", "data-product-sku", "data-product_sku", "data-product-code")
_VAGUE_LABELS = frozenset({"code", "kod", "kód", "cod", "cód", "код"})


def valid_gtin(text: str | None) -> str | None:
    """The digits, if their check digit is right. An ISBN-10 is given in its 13-digit form."""
    code = re.sub(r"[\s-]", "", text or "").upper()
    if re.fullmatch(r"[0-9]{9}[0-9X]", code):
        is_isbn = sum((10 - n) * (10 if c == "X" else int(c)) for n, c in enumerate(code)) % 11 == 0
        return "978" + code[:9] + _check_digit("978" + code[:9]) if is_isbn else None
    if re.fullmatch(r"[0-9]{8}|[0-9]{12,14}", code) and int(code) and _check_digit(code[:-1]) == code[-1]:
        return code
    return None


def _check_digit(digits: str) -> str:
    return str(-sum(int(digit) * (1 if n % 2 else 3) for n, digit in enumerate(reversed(digits))) % 10)


def labelled(values: list[Labelled], kind: str) -> Iterator[Found]:
    return ((found.value, f'the label "{found.label}"') for found in values if found.kind == kind)


def gtin(claims: list[Claim], values: list[Labelled]) -> Found | None:
    declared = [(claim.get("gtin"), claim.source) for claim in claims]
    checked = ((valid_gtin(code), source) for code, source in (*declared, *labelled(values, "gtin")))
    return next((found for found in checked if found[0]), None)


def stated_sku(outline: Outline, claims: list[Claim], values: list[Labelled]) -> Found | None:
    """The code that a customer would quote: where the page and its markup differ, the page's."""
    declared = claimed(claims, "sku")
    printed = [found for found in values if found.kind == "sku"]
    if declared and any(found.value == declared[0] for found in printed):
        return declared[0], f"{declared[1]}, and shown on the page"
    if declared:
        printed = [found for found in printed if not found.is_hidden and found.label not in _VAGUE_LABELS]
    return next(labelled(printed, "sku"), None) or declared or _in_named_element(outline)


def inferred_sku(outline: Outline, claims: list[Claim], values: list[Labelled]) -> Found | None:
    """The shop's own id for the product, for pages that call nothing a SKU."""
    if shown := shown_id(outline):
        return shown, "the URL, and shown on the page"
    own_codes = (found for found in labelled(values, "gtin") if not found[0].replace("-", "").isdigit())
    return (
        next(own_codes, None)
        or _in_attribute(outline)
        or next(((code, "the URL") for code in ids_in(outline.url)), None)
        or claimed(claims, "id")
    )


def shown_id(outline: Outline) -> str | None:
    """An id in the page's URL that the page also prints."""
    for code in ids_in(outline.url):
        texts = (run.text for run in outline.runs if code in run.text and len(run.text) < len(code) + 30)
        if len(code) > 3 and any(code in re.split(r"[^A-Za-z0-9_-]+", text) for text in texts):
            return code
    return None


def ids_in(url: str) -> list[str]:
    parts = url_parts(url)
    in_query = [value for key, value in parse_qsl(parts.query) if _ID_PARAMETER.fullmatch(key)]
    return [*filter(as_code, in_query), *reversed(_ID_IN_PATH.findall(unquote(parts.path)))]


def _in_named_element(outline: Outline) -> Found | None:
    for _, (text, owner) in outline.around_title(15, 120):
        code = text.rpartition(" ")[2].lstrip("#")
        if len(text) > 50 or not re.search(r"\d", code) or not outline.near_roles(owner, 2) & SKU:
            continue
        if len(code) > 3 and as_code(code) == code and not re.fullmatch(r"\d+[.,]\d\d", code):
            if not outline.roles(owner) & (ELSEWHERE | CHOICE) and not outline.in_card(owner):
                return code, "an element named for the SKU"
    return None


def _in_attribute(outline: Outline) -> Found | None:
    for element in outline.root.iter("form", "button", "input"):
        codes = [element.get(name) for name in _SKU_ATTRIBUTES]
        codes.append(element.get("value") if (element.get("name") or "").lower() == "sku" else None)
        code = plain(next(filter(None, codes), None))
        if code and not outline.roles(element) & (ELSEWHERE | CHOICE) and not outline.in_card(element):
            return code, "the order form"
    return None
