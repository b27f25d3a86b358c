"""Lets held tasks out: a sample of each kind, and the rest of a kind that has proved its worth."""

from beetools.core.records import Record
from beetools.crawl.tasks import DONE, HELD, PENDING, Task
from beetools.db.database import chunks
from beetools.frontier.queue import Queue
from beetools.frontier.site.admission import Admission
from beetools.frontier.site.kinds import ALIAS, MARKET, PAGE, SATELLITE, TRAP, VIEW, class_of
from beetools.frontier.site.knowledge import Knowledge
from beetools.frontier.site.waste import PRODUCT_PRIORITY
from beetools.frontier.specs import as_record

_FINDS_OF_A_WAY_IN = 3  # fewer may be luck
_KINDS_NAMED = 3
_ALL = 1 << 30
# The held tasks that a pass has not visited.
_UNTRIED = f"site = ? AND kind IS NOT NULL AND reason IS NOT NULL AND (state = '{HELD}' OR pass_number < ?)"


def _folder_of(market_kind: str) -> str:
    return market_kind.partition(" ")[2]


class Sampling:
    """One transaction's releases for one site.

    The queue is saved before each public method but `note_scout`.
    """

    def __init__(self, queue: Queue, site: str, known: Knowledge, admission: Admission) -> None:
        self._queue, self._db, self._site = queue, queue.db, site
        self._known, self._admission = known, admission
        self._pass = queue.began(site)

    def note_scout(self, task: Task, page: Record, kind: str) -> None:
        """Learns the market of a scout's folder, and holds the scout again, as it was not mined."""
        if page.get("signs") is not None and not page.get("error"):
            market = self._admission.market
            market.judge_folder(page, bool(self._queue.load_by_url(market.translations_of(task.url))))
        self._admission.hold_task(task, kind, "")
        task.state, task.visited_at, task.validators, task.digest = HELD, None, None, None

    def release_earned(self, barren: list[str]) -> None:
        """Queues what need not wait for the site to run dry. `barren` are URLs that gave no product."""
        admission = self._admission
        if barren:
            self._readmit("alias_of IN ?", barren)
        if admission.aliases.was_wrong:
            self._readmit("kind = ?", ALIAS)
        for kind, *_ in self._kinds() if admission.market.has_news else ():
            if class_of(kind) == MARKET and admission.market.owns_folder(_folder_of(kind)):
                self._readmit("kind = ?", kind)
        for kind in admission.budgets.grown:
            if class_of(kind) == PAGE and (budget := admission.budgets.of(kind)).room >= 1:
                urls = [url for url, _ in self._untried(kind, budget.room, only_unvisited=True)]
                budget.queued += self._release(urls)
        admission.budgets.grown.clear()

    def _readmit(self, which: str, value: object) -> None:
        """Admits held tasks anew, as what kept them out has proved wrong.

        Among aliases the first stands for the rest. One that was visited before keeps the product's key.
        """
        admission = self._admission
        held = f"SELECT id FROM tasks WHERE {which} AND site = ? AND kind IS NOT NULL AND reason IS NOT NULL"
        for chunk in chunks(self._db.column(f"{held} ORDER BY visited_at IS NULL, url", value, self._site)):
            tasks = sorted(self._queue.load_by_id(chunk), key=lambda task: (not task.visited_at, task.url))
            for task in tasks:
                task.kind = task.alias_of = None
                self._queue.touch(task)
            links = admission.in_market([*map(as_record, tasks)], is_sitemap=False)
            admission.admit(admission.without_aliases(links))
            self._queue.save()

    def release_samples(self, warnings: list[str]) -> None:
        """Queues the next samples of a site that has run dry.

        A quick pass tries only the kinds that are a way in.
        """
        kinds = [kind for kind, *_ in self._kinds() if class_of(kind) != TRAP]
        if not kinds:
            return
        market, budgets, is_quick = (
            self._admission.market,
            self._admission.budgets,
            self._queue.is_quick(self._site),
        )
        has_products = self._db.exists("tasks WHERE site = ? AND offer_digest IS NOT NULL", self._site)
        count = 0
        for kind in kinds:
            if class_of(kind) == MARKET and market.owns_folder(_folder_of(kind)) is not None:
                continue
            if class_of(kind) == PAGE and not has_products:  # nothing tells waste from the way in yet
                count += self._release([url for url, _ in self._untried(kind)])
            elif not is_quick or budgets.of(kind).finds >= _FINDS_OF_A_WAY_IN:
                held = self._untried(kind, only_unvisited=is_quick)
                count += self._release(budgets.of(kind).sample(held, self._pass), sample=kind)
        markets = [_folder_of(kind) for kind in kinds if class_of(kind) == MARKET]
        if markets and not (count or has_products or self._known.adopted is not None):
            self._adopt(markets, warnings)

    def _kinds(self) -> list[tuple[str, int, str]]:
        """Each kind with the number of its untried tasks and one of their URLs, the largest first."""
        select = (
            f"SELECT kind, COUNT(*), MIN(url) FROM tasks WHERE {_UNTRIED} GROUP BY kind ORDER BY 2 DESC, 1"
        )
        return self._db.rows(select, self._site, self._pass)

    def _untried(self, kind: str, most: float = _ALL, only_unvisited: bool = False) -> list[tuple[str, str]]:
        """The requests of a kind's untried tasks, each with its detail."""
        which = f"{_UNTRIED} AND kind = ?{' AND visited_at IS NULL' * only_unvisited}"
        select = f"SELECT rtrim(url || ' ' || payload), detail FROM tasks WHERE {which} LIMIT ?"
        return self._db.rows(select, self._site, self._pass, kind, int(min(most, _ALL)))

    def _release(self, requests: list[str], sample: str | None = None) -> int:
        for chunk in chunks(requests):
            for task in self._queue.load_requests(chunk):
                detail = task.detail
                self._queue.move(task, PENDING)
                task.kind, task.detail, task.validators = sample, sample and detail, None
            self._queue.save()
        return len(requests)

    def _adopt(self, folders: list[str], warnings: list[str]) -> None:
        """Takes a market in the seed's language, as the seed only offers a choice of them."""
        market = self._admission.market
        folder = min(folders, key=lambda each: (not any(lang in each.lower() for lang in market.langs), each))
        market.adopt(folder)
        sitemaps = f"SELECT id FROM tasks WHERE site = ? AND state = '{DONE}' AND priority > ? AND hop > 0"
        for task in self._queue.load_by_id(self._db.column(sitemaps, self._site, PRODUCT_PRIORITY)):
            task.validators = None
            self._queue.move(task, PENDING)
        warnings.append(
            f"{self._site}: the crawl keeps to {folder}/; for another market, start from its address"
        )
        self._queue.save()
        self.release_earned([])

    def close_pass(self) -> list[str]:
        """Forgets the trapped links that the pass did not meet, and says once what a full pass left alone."""
        kinds = self._kinds()
        for kind in (kind for kind, *_ in kinds if class_of(kind) == TRAP):
            unmet = "site = ? AND kind = ? AND visited_at IS NULL AND linked_pass < ?"
            self._db.execute(f"DELETE FROM tasks WHERE {unmet}", self._site, kind, self._pass)
        waste = [row for row in kinds if class_of(row[0]) in (VIEW, SATELLITE, PAGE)]
        waste = [row for row in waste if self._admission.budgets.of(row[0]).gap_pass != self._pass]
        if not waste or self._queue.is_quick(self._site) or self._known.summed_up_in == self._pass:
            return []
        self._known.summed_up_in = self._pass
        samples = ", ".join(f"{count} like {url}" for _, count, url in waste[:_KINDS_NAMED])
        total = sum(count for _, count, _ in waste)
        count = "1 URL is" if total == 1 else f"{total} URLs are"
        return [f"{self._site}: {count} left alone, as a sample gave no new product: {samples}"]
