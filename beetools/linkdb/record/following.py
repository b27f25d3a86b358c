"""Has a running `record` judge each site as soon as it is finished, so that the views are never stale."""

import time
from collections.abc import Iterator

from beetools.core.jsonl import while_blocked
from beetools.core.records import Record
from beetools.crawl.tasks import any_leased
from beetools.db.database import Database
from beetools.linkdb import closing

_SHORTEST_GAP = 0.4
_GAP_PER_SECOND_SPENT = 10
_LONGEST_GAP = 30
_SECONDS_FOR_PUSH = 3


def judging_meanwhile(db: Database, batches: Iterator[list[Record]]) -> Iterator[list[Record]]:
    """Passes the batches on, and looks for finished sites between them and while none comes."""
    look_at = time.monotonic() + _SHORTEST_GAP

    def look() -> None:
        nonlocal look_at
        if (began := time.monotonic()) >= look_at:
            closing.catch_up(db, only_crawled=True)
            gap = _GAP_PER_SECOND_SPENT * (time.monotonic() - began)
            look_at = time.monotonic() + min(max(gap, _SHORTEST_GAP), _LONGEST_GAP)

    while True:
        look()
        with while_blocked(look):
            batch = next(batches, None)
        if batch is None:
            return
        yield batch


def wait_for_push(db: Database, pages: list[Record]) -> None:
    """After a plain `pop`, our input ends before `push` has settled the pages that may finish a site."""
    leases = {page["url"]: page["lease"] for page in pages if page.get("lease")}
    give_up_at = time.monotonic() + _SECONDS_FOR_PUSH
    while leases and any_leased(db, leases) and (left := give_up_at - time.monotonic()) > 0:
        db.wait(left)
