"""Lets held links out: a sample of each kind on trial, and the rest of a kind that has proved its worth."""

from collections.abc import Collection

from beetools.core.records import Record
from beetools.db.queue_facts import UNEXPLORED
from beetools.frontier.queue import Queue
from beetools.frontier.rows import PENDING, Task
from beetools.frontier.site.admission import Admission
from beetools.frontier.site.doubts import PRODUCT_PRIORITY
from beetools.frontier.site.facts import SiteFacts
from beetools.frontier.site.held import ALIAS, MARKET, PAGE, SATELLITE, TRAP, VIEW, HeldLinks, class_of

_MOST_SCOUTS = 3  # into one folder in one pass, if they fail
_FINDS_OF_A_WAY_IN = 3  # fewer may be luck
_KINDS_NAMED = 3


def _folder_of(market_kind: str) -> str:
    return market_kind.partition(" ")[2]


class Trials:
    """One transaction's releases for one site."""

    def __init__(
        self, queue: Queue, site: str, facts: SiteFacts, held: HeldLinks, admission: Admission
    ) -> None:
        self._queue, self._site, self._facts = queue, site, facts
        self._held, self._admission = held, admission
        self._pass = queue.began(site)
        self._readmitted: list[Record] = []

    def readmit(self, urls: Collection[str]) -> None:
        """What kept these links out has proved wrong.

        Among aliases the first stands for the rest. One that was visited before keeps the product's key.
        """
        visited = {url for url, task in self._admission.tasks_at(urls).items() if task.visited_at}
        self._readmitted += sorted(self._held.release(urls), key=lambda link: link["url"] not in visited)

    def note_scout(self, task: Task, page: Record) -> None:
        """A scout is a page from a folder that may be another market's. It was not mined."""
        if task.due_at is not None and page.get("signs") is not None:
            market = self._admission.market
            market.judge_folder(page, bool(self._admission.tasks_at(market.translations_of(task.url))))
        task.due_at = None

    def earned(self) -> list[Record]:
        """The links that need not wait for the site to run dry."""
        admission = self._admission
        if admission.aliases.was_wrong or admission.market.has_news:
            for kind, *_ in self._held.kinds():
                is_own_market = class_of(kind) == MARKET and admission.market.owns_folder(_folder_of(kind))
                if is_own_market or (class_of(kind) == ALIAS and admission.aliases.was_wrong):
                    self.readmit([url for url, _ in self._held.of_kind(kind)])
        links = admission.without_aliases(admission.in_market(self._readmitted, is_sitemap=False))
        self._readmitted = []
        links = admission.admit(links, lambda _: None)
        for kind in admission.budgets.grown:
            if class_of(kind) == PAGE and (budget := admission.budgets.of(kind)).room >= 1:
                urls = [url for url, _ in self._held.of_kind(kind, budget.room)]
                budget.queued += len(urls)
                links += self._held.release(urls)
        admission.budgets.grown.clear()
        return links

    def next_links(self, warnings: list[str]) -> list[Record]:
        """For a site that has run dry. A quick pass tries only the kinds that are a way in."""
        kinds = [kind for kind, *_ in self._held.kinds() if class_of(kind) != TRAP]
        if not kinds:
            return []
        is_quick = self._queue.is_quick(self._site)
        has_products = self._queue.db.exists("tasks WHERE site = ? AND offer IS NOT NULL", self._site)
        links = []
        for kind in kinds:
            if class_of(kind) == MARKET:
                links += [] if is_quick else self._scout(kind)
            elif class_of(kind) == PAGE and not has_products:  # nothing tells waste from the way in yet
                links += self._held.release([url for url, _ in self._held.of_kind(kind)])
            elif not is_quick or self._admission.budgets.of(kind).finds >= _FINDS_OF_A_WAY_IN:
                links += self._sample(kind, only_unknown=is_quick)
        markets = [_folder_of(kind) for kind in kinds if class_of(kind) == MARKET]
        if markets and not (links or has_products or self._facts.get("adopted")):
            return self._adopt(markets, warnings)
        return links

    def _sample(self, kind: str, only_unknown: bool) -> list[Record]:
        held = self._held.of_kind(kind)
        visited = "url IN (SELECT url FROM held_links WHERE site = ? AND kind = ?) AND state <> 'spared'"
        since = 0 if only_unknown else self._pass
        done = set(
            self._queue.db.column(
                f"SELECT url FROM tasks WHERE {visited} AND pass_number >= ?", self._site, kind, since
            )
        )
        held = [(url, value) for url, value in held if url not in done]
        budget = self._admission.budgets.of(kind)
        urls = budget.sample(kind, held, self._pass)
        if budget.found_in == self._pass:
            is_cut_short = not urls and not {value for _, value in held} <= {*budget.tried}
            self._facts.put(UNEXPLORED + kind, self._pass if is_cut_short else None)
        return [link | {"trial": kind} for link in self._held.release(urls)]

    def _scout(self, kind: str) -> list[Record]:
        if self._admission.market.owns_folder(_folder_of(kind)) is not None:
            return []
        number, sent = self._facts.get(name := f"scouts:{kind}", [self._pass, 0])
        sent *= number == self._pass
        urls = sorted((url for url, _ in self._held.of_kind(kind)), key=lambda url: (-len(url), url))
        if sent >= min(_MOST_SCOUTS, len(urls)):
            return []
        self._facts.put(name, [self._pass, sent + 1])
        (link,) = self._held.release([urls[sent]])
        self._held.hold(link, kind)
        return [link | {"miners": [], "scout": True, "optional": True}]

    def _adopt(self, folders: list[str], warnings: list[str]) -> list[Record]:
        """The seed only offers a choice of markets, so one in its language is taken."""
        market = self._admission.market
        folder = min(folders, key=lambda each: (not any(lang in each.lower() for lang in market.langs), each))
        market.adopt(folder)
        self._facts.put("adopted", folder)
        sitemaps = "SELECT id FROM tasks WHERE site = ? AND state = 'done' AND priority > ? AND hop > 0"
        for task in self._queue.load_by_id(self._queue.db.column(sitemaps, self._site, PRODUCT_PRIORITY)):
            task.validators = None
            self._queue.move(task, PENDING)
        warnings.append(
            f"{self._site}: the crawl keeps to {folder}/; for another market, start from its address"
        )
        return self.earned()

    def summary(self) -> list[str]:
        """What was left alone, once in a full pass."""
        waste = [row for row in self._held.kinds() if class_of(row[0]) in (VIEW, SATELLITE, PAGE)]
        waste = [row for row in waste if self._facts.get(UNEXPLORED + row[0]) != self._pass]
        is_full = not self._queue.is_quick(self._site)
        if not (waste and is_full and self._facts.is_first_time("summed up in", self._pass)):
            return []
        samples = ", ".join(f"{count} like {url}" for _, count, url in waste[:_KINDS_NAMED])
        total = sum(count for _, count, _ in waste)
        count = "1 URL is" if total == 1 else f"{total} URLs are"
        return [f"{self._site}: {count} left alone, as a sample gave no new product: {samples}"]
