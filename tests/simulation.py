"""The pipeline in one process, on a real database, with a clock that a test moves.

All stages are the real ones, except that a page comes from the shop without a socket. That makes a pass take
milliseconds. tests/crawl runs the processes themselves.
"""

import math
import time
from pathlib import Path

from beetools.core.durations import timestamp
from beetools.core.records import from_line, to_line
from beetools.crawl.tasks import has_open_tasks
from beetools.db.opening import open_database
from beetools.frontier.pop.leasing import Leasing
from beetools.frontier.push.pushing import Pusher
from beetools.frontier.seed.seeding import seed
from beetools.frontier.seed.seeds import Seeds
from beetools.frontier.workers import WorkerRegistry
from beetools.linkdb import closing
from beetools.linkdb.query import catalogue, changes, checking
from beetools.linkdb.record.recording import record
from beetools.mine.mining import Mining
from beetools.rules.load import rules_from_text
from beetools.seek.seeking import Seeking, annotate
from tests.webserver import Visit

HOUR, DAY = 3600, 86400


class Simulation:
    def __init__(self, db_name, shop, rules):
        self.shop = shop
        self.db = open_database(db_name, may_create=True)
        self.time = time.time()
        self.max_hop = None
        self.db.now = lambda: self.time
        self.use_rules(rules)
        self.restart()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.db.close()

    def use_rules(self, text):
        self.rules_text = text
        self.rules = rules_from_text(text, Path("shop.toml"), {})

    def edit_rules(self, old, new):
        assert old in self.rules_text
        self.use_rules(self.rules_text.replace(old, new))

    def restart(self):
        """As after a crash: the old worker's leases are as good as over."""
        self.db.transact(lambda: self.db.execute("UPDATE workers SET missed_at = 0"))
        self._registry = WorkerRegistry(self.db, follows=True)
        self._pusher = Pusher(self.db)

    def seed(self, *urls, force=False, only=False, quick=False):
        seeds = Seeds(self.rules, [], [], only)
        for url in urls:
            seeds.add_argument(url)
        if not urls:
            seeds.add_those_of_the_rules()
        return seed(self.db, self.rules, seeds.__iter__, force, only=only, quick=quick)

    def pop(self, most=math.inf):
        self.time += 1
        leasing = Leasing(self.db, self._registry, self.max_hop, shares_hosts=False)
        return self.db.transact(lambda: leasing.next_batch(most)).tasks

    def visit(self, task):
        page = self._fetch(task)
        annotate(page, Seeking(self.rules, [], annotating=True).seek(page))
        mining = Mining(self.rules)
        mining.annotate(page, mining.mine(page))
        return from_line(to_line(page).rstrip())

    def _fetch(self, task):
        validators, url = task.get("validators", {}), task["url"]
        headers = (
            {"If-None-Match": validators["etag"]} if validators.get("rules") == self.rules.digest else {}
        )
        while True:
            path = "/" + url.split("/", 3)[3]
            answer = self.shop.server.answer_for(Visit("GET", path, headers, b"", self.time))
            if "Location" not in answer.headers:
                break
            url = url.removesuffix(path) + answer.headers["Location"]
        page = task | {"final_url": url, "status": answer.status, "fetched_at": timestamp(self.time)}
        page |= {"headers": {"etag": answer.headers.get("ETag")}, "pace": {"delay": 0, "per_host": 8}}
        if answer.status >= 400:
            retry = {"retry_after": 1} if answer.status >= 500 and not task.get("attempt") else {}
            return page | {"error": {"kind": "http", "message": str(answer.status), **retry}}
        return page if answer.status == 304 else page | {"body": answer.body, "bytes": len(answer.body)}

    def record(self, pages):
        return record(self.db, pages)

    def push(self, pages):
        live = self._pusher.without_stale(pages)
        products = self._pusher.products_of(live)
        self._pusher.settle(live)
        return products

    def run(self, most=math.inf):
        """Gives what `push` would print."""
        printed = []
        while most and has_open_tasks(self.db):
            tasks = self.pop(most)
            most -= len(tasks)
            printed += self.push(self.record([self.visit(task) for task in tasks]))
        closing.catch_up(self.db)
        return printed

    def crawl(self, *urls, after=DAY, **flags):
        self.time += after
        self.shop.server.all_visits.clear()
        self.seed(*urls, **flags)
        return self.run()

    def _read(self, rows):
        with self.db.snapshot():
            return list(rows())

    @property
    def products(self):
        return {product["_key"]: product for product in self._read(lambda: catalogue.products(self.db))}

    @property
    def prices(self):
        return {key: product["price"] for key, product in self.products.items()}

    @property
    def changes(self):
        return self._read(lambda: changes.of_latest_pass(self.db))

    @property
    def news(self):
        return sorted((change["change"], change["key"]) for change in self.changes)

    def feed(self, after=0):
        return self._read(lambda: changes.after(self.db, after))

    @property
    def alarms(self):
        return "\n".join(checking.standing(self.db).alarms)

    @property
    def notes(self):
        return "\n".join(checking.standing(self.db).notes)

    @property
    def sites(self):
        """As `check --json` gives them."""
        return {one.site: one.as_record() for one in checking.standing(self.db).sites}

    @property
    def site(self):
        (only,) = self.sites.values()
        return only

    def accept(self):
        return checking.accept(self.db)
