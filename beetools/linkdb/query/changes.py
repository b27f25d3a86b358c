"""The feed of changes."""

from collections.abc import Iterator

from beetools.core import json_text
from beetools.core.durations import timestamp
from beetools.core.records import Record
from beetools.crawl.passes import latest_pass
from beetools.db.database import Database
from beetools.linkdb.rows import CHANGES, Change, storable_key

_IS_NEWS = "change IN ('new', 'changed', 'gone')"


def of_latest_pass(db: Database) -> Iterator[Record]:
    return _changes(db, "last_pass = ?", latest_pass(db).number)


def after(db: Database, change_id: int) -> Iterator[Record]:
    return _changes(db, "id > ?", change_id)


def since(db: Database, moment: float, after_id: int) -> Iterator[Record]:
    return _changes(db, f"id > {after_id:d} AND at >= ?", moment)


def of_product(db: Database, key: str) -> Iterator[Record]:
    return _changes(db, "key = ?", storable_key(key))


def _changes(db: Database, condition: str, value: object) -> Iterator[Record]:
    return map(as_record, CHANGES.stream(db, f"WHERE {condition} AND {_IS_NEWS} ORDER BY id", value))


def as_record(change: Change) -> Record:
    product = json_text.loads(change.product)
    return {
        "id": change.id,
        "change": change.change,
        "site": product["_site"],
        "key": product["_key"],
        "url": product.get("url"),
        "at": timestamp(change.at),
        "fields": json_text.loads(change.fields),
        "variants": json_text.loads(change.variants),
        "product": product,
        "last_known": json_text.loads(change.last_known),
    } | ({"rules_changed": True} if change.rules_changed else {})
