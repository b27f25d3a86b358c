"""Changes chosen by time and by field, and as a table with a row for each field."""

import heapq
from collections.abc import Collection, Iterable, Iterator, Sequence

from beetools.core.errors import UsageError
from beetools.core.records import Record
from beetools.db.database import Database
from beetools.linkdb.query import changes
from beetools.shop.fields import field_names

CHANGE_COLUMNS = ("at", "site", "key", "name", "variant", "change", "field", "old", "new", "currency", "url")


def chosen_changes(
    databases: Sequence[Database], after: int | None, since: float | None, fields: Collection[str] | None
) -> Iterator[Record]:
    """In the order of time. Without `after` and `since`, those of each database's latest pass."""
    if after and len(databases) > 1:
        raise UsageError("each database counts its own ids; give --after one DB, or use --since")
    merged = heapq.merge(
        *(_changes_of(db, after, since) for db in databases), key=lambda change: change["at"]
    )
    return iter(merged) if fields is None else filter(None, (_narrowed(each, fields) for each in merged))


def _changes_of(db: Database, after: int | None, since: float | None) -> Iterator[Record]:
    if since is None:
        return changes.of_latest_pass(db) if after is None else changes.after(db, after)
    return changes.since(db, since, after or 0)


def _narrowed(change: Record, names: Collection[str]) -> Record | None:
    """With only these fields, of the product and of its variants; None if that leaves nothing."""

    def narrow(fields: Record) -> Record:
        return {name: values for name, values in fields.items() if name in names}

    variants = change["variants"]
    if "variants" not in names:
        variants = [each | {"fields": kept} for each in variants if (kept := narrow(each["fields"]))]
    fields = narrow(change["fields"])
    return change | {"fields": fields, "variants": variants} if fields or variants else None


def field_rows(chosen: Iterable[Record]) -> Iterator[Record]:
    """A row for each changed field. What is new or gone has one row, without a field."""
    for change in chosen:
        product, fields = change["product"], change["fields"]
        name = product.get(field_names(tuple(product)).name)
        common = change | {
            "name": name,
            "variant": product.get("variant"),
            "currency": product.get("currency"),
        }
        if change["variants"]:  # which say more than the two whole lists do
            fields = {field: values for field, values in fields.items() if field != "variants"}
        if fields or not change["variants"]:
            yield from _rows(common, fields)
        for variant in change["variants"]:
            label = variant.get("name") or variant.get("sku")
            yield from _rows(common | {"variant": label, "change": variant["change"]}, variant["fields"])


def _rows(common: Record, fields: Record) -> Iterator[Record]:
    for field, (old, new) in fields.items():
        yield common | {"field": field, "old": old, "new": new}
    if not fields:
        yield common
