"""Learns from each page of a site, and queues the links that are worth a visit."""

from collections.abc import Callable, Collection

from beetools.core import json_text
from beetools.core.records import Record, is_missing, page_url
from beetools.db.queue_facts import is_site_open
from beetools.frontier.linking import add_links
from beetools.frontier.queue import Queue
from beetools.frontier.quick.entries import Entries
from beetools.frontier.rows import DONE, FAILED, PENDING, SPARED, WAITING, Task
from beetools.frontier.site.admission import Admission, is_live, kind_of
from beetools.frontier.site.doubts import PRODUCT_PRIORITY, Doubts
from beetools.frontier.site.facts import SiteFacts
from beetools.frontier.site.held import ALIAS, SATELLITE, VIEW, HeldLinks, class_of
from beetools.frontier.site.review import Review
from beetools.frontier.site.sessions import Sessions
from beetools.frontier.site.trials import Trials
from beetools.frontier.specs import as_record

# Gives the links that the pass has not had in this role yet, such as most that are not a menu's.
Unmet = Callable[[list[Record], str], list[Record]]

USUAL_FACTS = ("sessions", "suspects", "market", "aliases", "views")
_ABOUT_THE_LINK = frozenset({"entry", "part", "pager"})  # keys that say how a page shows it


class SiteCrawl:
    """One transaction's work on one site. `finish` ends it."""

    def __init__(self, queue: Queue, site: str, unmet: Unmet, facts: SiteFacts | None = None) -> None:
        self._queue, self._site, self._unmet = queue, site, unmet
        self._facts = facts or SiteFacts(queue.db, site)
        self._facts.load(USUAL_FACTS)
        self._held = HeldLinks(queue.db, site)
        self._sessions = Sessions(self._facts)
        self._entries = Entries(queue, site, self._facts)
        self._admission = Admission(queue, site, self._facts, self._held)
        self._trials = Trials(queue, site, self._facts, self._held, self._admission)
        self._review = Review(queue, site, self._sessions, self._admission, self._entries)
        self.links: list[Record] = []  # to be queued before `finish`
        self.warnings: list[str] = []
        self.notes: list[str] = []

    def without_sessions(self, task: Task, page: Record, links: list[Record]) -> list[Record] | None:
        """None if the page is visited again: after a failure, or to see whether a token changes."""
        if task.state == WAITING:
            return None
        _set(task, "printed", None)
        if links and self._sessions.wants_another_visit(page["url"], links) and page.get("lease"):
            _set(task, "printed", True)
            task.validators = None
            self._queue.move(task, PENDING)
            return None
        if self._sessions.names:
            links = [link | {"url": self._sessions.without_session(link["url"])} for link in links]
        return links

    def note_trap(self, urls: Collection[str], reason: str) -> None:
        if self._facts.is_first_time("trapped in", self._queue.began(self._site)):
            self._held.forget_traps()
        self._held.note_trap(urls, reason)

    def take(self, task: Task, page: Record, links: list[Record], is_first_visit: bool) -> None:
        """The page has settled its task, and the links are those that lead into no trap."""
        if page.get("scout"):
            self._trials.note_scout(task, page)
            for key in ("scout", "optional"):
                _set(task, key, None)
            return
        self._entries.note_visit(task, page, is_first_visit)
        if "signs" in page and not page.get("second_look"):
            self._take_by_evidence(task, page, links, is_first_visit)
        else:
            self._entries.note_index(task, page, links)
            self.links += map(_as_task, self._unmet(links, ""))
            if page.get("trial") and task.state == FAILED:
                task.due_at = None
        if not task.offer and ("signs" in page or is_missing(page)):
            self._trials.readmit(self._held.aliases_of(task.url))
        if task.state == DONE and task.hop and (url := self._review.own_url(task.url, page)) != task.url:
            task.due_at = None  # it was out when its session id or its market became known
            self._add([as_record(task) | {"url": url}] if url else [])

    def _take_by_evidence(self, task: Task, page: Record, links: list[Record], is_first_visit: bool) -> None:
        admission, trial, product = self._admission, page.get("trial"), _only_product(page)
        admission.market.learn(page)
        is_find = bool(product and self._note_product(task, page, product))
        if trial == ALIAS and not product and page_url(page) == task.url:
            admission.aliases.note_other_content(task.url)
        doubts = Doubts(page, str(product.get("url") or page_url(page)) if product else None, admission.views)
        plain, doubtful = self._sorted(page, links, doubts, bool(product))
        unmet = self._unmet(plain, "trial" if trial else "")
        unseen = [link for link in admission.unseen_among(unmet) if not (trial and doubts.inherited(link))]
        tiles = [link["url"] for link in plain if "entry" in link and not product]
        # A form that redirects to the login page has found nothing, whatever that page's sidebar shows.
        if page_url(page) == task.url or class_of(trial or "") != SATELLITE:
            is_find |= any(map(admission.is_product_like, unseen)) or self._entries.has_unlisted(tiles)
        if is_find:
            admission.budgets.reward(trial or kind_of(task.url), is_trial=bool(trial))
        elif is_first_visit and not trial:
            admission.budgets.refund(
                kind_of(task.url),
                products=sum(map(admission.is_product_like, plain)),
                leads_on=any("pager" not in link for link in unseen),
            )
        if trial and not (is_find or task.offer):
            task.due_at = None
            self._add(admission.admit(unmet, doubts.inherited, trial))
        else:
            _set(task, "trial", None)
            self._entries.note_index(task, page, plain)
            self._add(admission.admit(unmet, lambda _: None))
        self._add(admission.admit(self._unmet(doubtful, "doubtful"), doubts.about))

    def _sorted(
        self, page: Record, links: list[Record], doubts: Doubts, is_product: bool
    ) -> tuple[list[Record], list[Record]]:
        """The links within the market: the plain ones, under the URLs of their tasks, and the doubtful."""
        if page.get("products") and not is_product and _is_automatic(page):  # a feed is the whole catalogue
            links = [link for link in links if "pager" in link]
        plain, doubtful = list[Record](), list[Record]()
        for link in self._admission.in_market(links, bool(page.get("sitemap_of") or page.get("optional"))):
            if "entry" in link and not is_product:
                link["priority"] = max(link.get("priority") or 0, PRODUCT_PRIORITY)
            (doubtful if doubts.about(link) else plain).append(link)
        return self._admission.without_aliases(plain), doubtful

    def _note_product(self, task: Task, page: Record, product: Record) -> bool:
        """Is it new? A second URL of a product is not visited again."""
        admission = self._admission
        if drift := admission.market.drift(page, self._queue.began(self._site)):
            self._note_drift(drift, str(page.get("trial") or ""))
        home, former_home = admission.aliases.note_product(
            task.url, page_url(page), str(product.get("_key")), str(product.get("url") or page_url(page))
        )
        admission.budgets.of(kind_of(task.url)).has_products |= former_home is None
        if home != task.url:
            self._retire_alias(task, home)
        elif former_home and former_home != home:
            former = admission.tasks_at([former_home]).get(former_home)
            if former and former.offer and is_live(former):
                admission.aliases.claim(admission.aliases.identity(former_home, True) or former_home, home)
                self._retire_alias(former, home)
        return former_home is None

    def _retire_alias(self, task: Task, home: str) -> None:
        if task.hop and task.state in (DONE, SPARED):
            task.due_at = task.offer = None
            self._queue.touch(task)
            self._admission.hold_alias(as_record(task), home)
            self._entries.move(task.url, home)

    def _note_drift(self, drift: str, trial: str) -> None:
        if class_of(trial) == VIEW:
            self._admission.market.add_switch(trial.rpartition(" ")[2])
        if self._facts.is_first_time("drifted in", self._queue.began(self._site)):
            self.warnings.append(f"{self._site}: {drift}, so its products may be from two markets")

    def _add(self, links: list[Record]) -> None:
        langs = self._admission.market.langs
        own = {"lang": langs[0]} if len(langs) == 1 else {}
        add_links(self._queue, [_as_task(link) | own for link in links])

    def finish(self, was_open: bool) -> None:
        """For a queue that has been saved. `was_open` says that the site was then known to have tasks."""
        self._entries.save()
        are_urls_outdated = self._sessions.has_news or self._admission.market.has_news
        if are_urls_outdated or self._admission.aliases.has_news:
            self._review.run(self._add)
            was_open = False
        if are_urls_outdated:
            self._held.respell(self._review.own_url)
        self._add(self._trials.earned())
        self._queue.save()
        if not (was_open or is_site_open(self._queue.db, self._site)):
            self._go_on()
        self._admission.budgets.save()
        self._held.save()
        self._facts.save()

    def _go_on(self) -> None:
        """The site has run dry: whatever is visited now and gives something new was worth it."""
        self._entries.wake_missing()
        self._queue.save()
        while not is_site_open(self._queue.db, self._site):
            self._add(links := self._trials.next_links(self.warnings))
            self._queue.save()
            if not (links or is_site_open(self._queue.db, self._site)):
                self.warnings += self._entries.close_pass()
                self.notes += self._trials.summary()
                return


def _as_task(link: Record) -> Record:
    if _ABOUT_THE_LINK.isdisjoint(link):
        return link
    return {key: value for key, value in link.items() if key not in _ABOUT_THE_LINK}


def _is_automatic(page: Record) -> bool:
    return any(entry.get("auto") for entry in (page.get("mined") or {}).values())


def _only_product(page: Record) -> Record | None:
    """That of a product's own page. Several miners may each give it."""
    mined = (page.get("mined") or {}).values()
    is_own = page.get("products") and not any(entry.get("listing") or entry["rows"] > 1 for entry in mined)
    return page["products"][0] if is_own else None


def _set(task: Task, key: str, value: object) -> None:
    """In the task's record. The task has been touched."""
    if value is not None or f'"{key}"' in task.spec:
        spec = json_text.loads(task.spec) | {key: value}
        task.spec = json_text.to_text({name: each for name, each in spec.items() if each is not None})
