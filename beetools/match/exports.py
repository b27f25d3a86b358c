"""Joins the rows that a shop's export has for one product: its variants, its translations and its images."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from beetools.core.records import Record
from beetools.match.rows import Cells, RowReader
from beetools.shop.words import folded, squashed

_INHERITED = ("name", "brand", "description", "url", "sku", "vat", "condition")
_NO_OPTION = "Default Title"  # Shopify's, for a product without variants


class Sourced(NamedTuple):
    """A product as it was read, and where."""

    product: Record
    place: str  # for a message
    cells: Cells | None = None  # a table's row, as it was typed
    family: str | None = None  # the same for the variants of one product
    other_names: tuple[str, ...] = ()
    seen_at: float | None = None


def sold_rows(rows: Sequence[Sourced], reader: RowReader) -> Iterator[Sourced]:
    """A row for each thing that can be bought, with what it inherits from the other rows of its product."""

    def cell(row: Sourced, field: str) -> str:
        return str(reader.cell(row.cells or {}, field) or "")

    rows = _without_views(rows, [cell(row, "view") for row in rows])
    above = _named_above(rows, [bool(cell(row, "option")) for row in rows])
    heads: dict[str, Sourced] = {}
    adopted: dict[str, str] = {}
    for row in rows:
        for name in filter(
            None, (cell(row, "handle"), row.product.get("sku"), cell(row, "id") and f"id:{cell(row, 'id')}")
        ):
            heads.setdefault(_plain(name), row)
        adopted |= dict.fromkeys(
            re.findall(r"sku=([^,|]+)", cell(row, "children")), row.product.get("sku", "")
        )

    def head_of(row: Sourced) -> Sourced | None:
        name = cell(row, "handle") or cell(row, "parent") or adopted.get(row.product.get("sku", ""), "")
        return (
            heads.get(_plain(name))
            or heads.get(_plain(f"id:{name}"))
            or (None if name else above.get(row.place))
        )

    # A row of Shopify's without any of these only adds an image.
    rows = [
        row
        for row in rows
        if not cell(row, "handle") or any(map(row.product.get, ("name", "sku", "gtin", "price")))
    ]
    sizes = Counter(head.place for row in rows if (head := head_of(row)))
    for row in rows:
        names = tuple(map(str, reader.values(row.cells or {}, "name")[1:]))
        row, head = row._replace(other_names=row.other_names + names), head_of(row)
        if head:
            options = [str(each) for each in reader.values(row.cells or {}, "option") if each != _NO_OPTION]
            yield _as_variant(row, head, options, sizes[head.place] > 1)
        elif row.place not in sizes:
            yield row


def _named_above(rows: Sequence[Sourced], have_options: Sequence[bool]) -> dict[str, Sourced]:
    """By place, the first row of a run in which only that has a name, and the others have options."""
    heads, head = {}, None
    for row, has_options in zip(rows, have_options, strict=True):
        if row.product.get("name"):
            head = row
        elif head and has_options:
            heads[row.place] = heads[head.place] = head
    return heads


def _plain(name: str) -> str:
    """A reference to a row, without what a spreadsheet or a typist may have changed."""
    return re.sub(r"[.,]0?$", "", folded(name))


def _without_views(rows: Sequence[Sourced], views: Sequence[str]) -> list[Sourced]:
    """A store view's row only gives its product another name."""
    kept: dict[str, Sourced] = {}
    places = {row.product.get("sku"): row.place for row, view in zip(rows, views, strict=True) if not view}
    for row, view in sorted(zip(rows, views, strict=True), key=lambda each: bool(each[1])):
        first = kept.setdefault(
            places.setdefault(row.product.get("sku"), row.place) if view else row.place, row
        )
        if (name := row.product.get("name")) and name not in (first.product.get("name"), *first.other_names):
            kept[first.place] = first._replace(other_names=(*first.other_names, name))
    return list(kept.values())


def _as_variant(row: Sourced, head: Sourced, options: list[str], has_siblings: bool) -> Sourced:
    product = row.product | {
        field: head.product[field]
        for field in _INHERITED
        if head.product.get(field) and not row.product.get(field)
    }
    if head.product.get("price") and not row.product.get("price") and not options:
        product |= {
            field: head.product[field] for field in ("price", "currency", "tax") if field in head.product
        }
    name = product.get("name") or ""
    words = f" {' '.join(map(squashed, folded(name).split()))} "
    unnamed = [each for each in options if f" {' '.join(map(squashed, folded(each).split()))} " not in words]
    product["name"] = f"{name} {' / '.join(unnamed)}".strip()
    if options:
        product["variant"] = " / ".join(options)
    return row._replace(product=product, family=head.place if has_siblings else None)
