"""The catalogues of several databases as one."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from beetools.core import json_text
from beetools.core.records import Record
from beetools.db.database import Database, Row, iso

_IDENTITY = itemgetter(0, 1)


def by_product(streams: Iterable[Iterable[Row]]) -> Iterator[Iterator[Row]]:
    """Each product's rows, from streams whose rows begin with the site and key, and are in their order."""
    return (rows for _, rows in groupby(heapq.merge(*streams, key=_IDENTITY), _IDENTITY))


def all_products(databases: Sequence[Database]) -> Iterator[Record]:
    """By site and key. A product that several databases have comes once, as it was last seen."""
    query = "SELECT site, key, seen_at, product, doubt FROM products ORDER BY site, key"
    for rows in by_product(db.stream(query) for db in databases):
        *_, data, doubt = max(rows, key=lambda row: iso(row[2]) or "")
        yield json_text.loads(data) | {"_doubt": doubt}
