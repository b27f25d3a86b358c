"""`push`: a batch's products are written out, and only then is the batch settled."""

import logging

from beetools.core.errors import BadRecord
from beetools.core.record_keys import check_task
from beetools.core.records import Record, unrepeated_products
from beetools.crawl.passes import current_passes, latest_pass
from beetools.crawl.tasks import TASKS, has_open_tasks
from beetools.db.database import Database
from beetools.frontier.leases import leased_ids
from beetools.frontier.passes import in_a_pass
from beetools.frontier.push import redirects
from beetools.frontier.push.settling import Settlement, Settling, settles
from beetools.frontier.queue import Queue
from beetools.frontier.specs import queueable

log = logging.getLogger(__name__)

_MOST_REMEMBERED_LINKS = 20_000
_MOST_TRAPS_REPORTED = 20


def check_pushed(record: Record) -> Record:
    if not check_task(record).get("lease"):
        return queueable(record)
    if not settles(record):
        raise BadRecord('this task was leased but never fetched; did you forget bee-fetch, or "skip": true?')
    return record


class Pusher:
    """Takes the batches of one `push` command, and reports on them."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._link_marks: set[int] = set()
        self._workers: set[str] = set()
        self._printed: set[str] = set()  # leases
        self._traps = 0
        self._stale_pages = 0

    def without_stale(self, records: list[Record]) -> list[Record]:
        """Leaves out the pages whose lease has ended, as their tasks are another's now."""
        records = [record for record in records if not (record.get("pace") or {}).get("recall")]
        rows = self._db.rows("SELECT lease, worker, printed FROM tasks WHERE id IN ?", leased_ids(records))
        live = {lease: worker for lease, worker, _ in rows}
        self._printed = {lease for lease, _, printed in rows if printed and lease}
        self._workers = set(filter(None, live.values()))
        kept = [record for record in records if not record.get("lease") or live.pop(record["lease"], None)]
        self._stale_pages += len(records) - len(kept)
        return kept

    def products_of(self, records: list[Record]) -> list[Record]:
        """The products to write, without those that another page of the pass gives as well."""
        products, harvested = [], set()
        for page in records:
            if not page.get("products") or page.get("lease") in self._printed:
                continue
            if target := redirects.target_of(page):
                harvest = (target, str(page.get("miners")))
                if harvest in harvested or self._is_harvested_anyway(target, page):
                    continue
                harvested.add(harvest)
            products += unrepeated_products(page)
        return products

    def _is_harvested_anyway(self, url: str, page: Record) -> bool:
        targets = TASKS.select(self._db, "WHERE url = ? AND payload = ''", url) if page.get("lease") else []
        passes = current_passes(self._db, [task.site for task in targets], latest_pass(self._db).number)
        return any(redirects.is_harvested_anyway(task, page, passes[task.site].number) for task in targets)

    def say_stalled(self) -> None:
        """Tells `pop` that it is a slow reader that holds up this batch, and not a filter."""
        update = "UPDATE workers SET stalled_at = ? WHERE token IN ?"
        self._db.transact(lambda: self._db.execute(update, self._db.now(), sorted(self._workers)))

    def settle(self, records: list[Record]) -> None:
        if not records:
            return
        settlement = self._db.transact(lambda: self._settle_in_open_pass(records)) or in_a_pass(
            self._db, lambda queue, _: Settling(queue, self._link_marks).settle(records)
        )
        if settlement:
            self._remember(settlement)

    def _settle_in_open_pass(self, records: list[Record]) -> Settlement | None:
        if not has_open_tasks(self._db):
            return None
        queue = Queue(self._db, latest_pass(self._db), self._db.now())
        settlement = Settling(queue, self._link_marks).settle(records)
        queue.save()
        self._db.notify()
        return settlement

    def _remember(self, settlement: Settlement) -> None:
        if len(self._link_marks) > _MOST_REMEMBERED_LINKS:
            self._link_marks.clear()
        self._link_marks |= settlement.link_marks
        for message in settlement.warnings:
            log.warning("%s", message)
        for message in settlement.notes:
            log.info("%s", message)
        for message in settlement.traps:
            self._traps += 1
            log.log(logging.WARNING if self._traps <= _MOST_TRAPS_REPORTED else logging.DEBUG, "%s", message)

    def sum_up(self) -> None:
        if self._traps > _MOST_TRAPS_REPORTED:
            log.warning("links were cut off at %d pages of traps in all; -v names each", self._traps)
        if self._stale_pages:
            log.warning(
                "%d pages came after their lease had ended and were left out; a later visit settles them",
                self._stale_pages,
            )
