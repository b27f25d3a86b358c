"""Learns from each page of a site, and queues the links that are worth a visit."""

from collections.abc import Callable
from typing import NamedTuple

from beetools.core.records import Record, is_missing, page_url, unrepeated_products
from beetools.crawl.links import move_links
from beetools.crawl.tasks import DONE, FAILED, PENDING, SPARED, WAITING, Task, is_site_open
from beetools.frontier.queue import Queue
from beetools.frontier.quick.entries import Entries
from beetools.frontier.site.admission import Admission
from beetools.frontier.site.kinds import ALIAS, MARKET, SATELLITE, TRAP, VIEW, class_of, kind_of
from beetools.frontier.site.knowledge import Knowledge, save_knowledge
from beetools.frontier.site.review import Review
from beetools.frontier.site.sampling import Sampling
from beetools.frontier.site.sessions import Sessions
from beetools.frontier.site.waste import PRODUCT_PRIORITY, WasteFinder
from beetools.frontier.traps.screening import Screening

# Gives the links that the pass has not had in this role yet, such as most that are not a menu's.
Unmet = Callable[[list[Record], str], list[Record]]

_LONGEST_REASON = 400
_UNPROVEN_TRAP = f"{TRAP} unproven"


class Visit(NamedTuple):
    """A page with its task, and what the task was before the page settled it."""

    task: Task
    page: Record
    is_first: bool
    sample: str  # the kind of which it is a sample, if any


class SiteCrawl:
    """One transaction's work on one site. `finish` ends it."""

    def __init__(self, queue: Queue, site: str, unmet: Unmet, known: Knowledge) -> None:
        self._queue, self._site, self._unmet = queue, site, unmet
        self._known, self._known_before = known, known.as_text()
        self._sessions = Sessions(known)
        self._entries = Entries(queue, site, known)
        self._admission = Admission(queue, site, known)
        self._sampling = Sampling(queue, site, known, self._admission)
        self._review = Review(queue, site, self._sessions, self._admission)
        self._barren: list[str] = []  # URLs that gave no product, and so cannot stand for their aliases
        self.links: list[Record] = []  # to be queued before `finish`
        self.warnings: list[str] = []
        self.notes: list[str] = []

    def without_sessions(self, task: Task, page: Record, links: list[Record]) -> list[Record] | None:
        """The links without session ids.

        None if the page is visited again, as to see whether a token changes.
        """
        if task.state == WAITING:
            return None
        task.printed = bool(
            links and self._sessions.wants_another_visit(page["url"], links) and page.get("lease")
        )
        if task.printed:
            task.validators = None
            self._queue.move(task, PENDING)
            return None
        if self._sessions.names:
            links = [link | {"url": self._sessions.without_session(link["url"])} for link in links]
        return links

    def note_trap(self, task: Task, links: list[Record], screening: Screening) -> None:
        """Holds the links that were cut, to say why. Those that may be real leave a gap in the pass."""
        kept, reason = {link["url"] for link in screening.links}, f"kept out by a {screening.trap}"
        cut = [link for link in links if link["url"] not in kept]
        self._queue.load_by_url(link["url"] for link in cut)
        for link in cut:
            kind = _UNPROVEN_TRAP if link["url"] in screening.unproven else TRAP
            self._admission.hold(link, kind, reason=reason[:_LONGEST_REASON])
        if screening.unproven:
            budget = self._admission.budgets.of(_UNPROVEN_TRAP)
            budget.gap_pass, budget.gap = (
                self._queue.began(self._site),
                "they lie so deep that they look like a trap",
            )
            task.validators = None  # a 304 would hide the gap

    def take(self, visit: Visit, links: list[Record]) -> None:
        """Takes in a page that has settled its task, with those of its links that lead into no trap."""
        task, page = visit.task, visit.page
        if class_of(visit.sample) == MARKET:
            self._sampling.note_scout(task, page, visit.sample)
            return
        self._entries.note_visit(task, page, visit.is_first)
        if "signs" in page and not page.get("second_look"):
            self._take_by_evidence(visit, links)
        else:
            self._entries.note_links(task, page, links)
            self.links += self._unmet(links, "")
            if visit.sample and task.state == FAILED:
                task.retire("it was only a sample")
        if (task.is_held or not task.offer_digest) and ("signs" in page or is_missing(page)):
            self._barren.append(task.url)
        if task.state == DONE and task.hop and (url := self._review.own_url(task.url, page)) != task.url:
            self._review.replace(task, url)  # it was out when its session id or its market became known

    def _take_by_evidence(self, visit: Visit, links: list[Record]) -> None:
        task, page, _, sample = visit
        admission, product = self._admission, _only_product(page)
        admission.market.learn(page, bool(sample))
        is_find = bool(product and self._note_product(visit, product))
        if sample == ALIAS and not product and page_url(page) == task.url:
            admission.aliases.note_other_content(task.url)
        product_url = str(product.get("url") or page_url(page)) if product else None
        waste = WasteFinder(page, product_url, self._known.views, sample)
        plain, wasteful = self._sorted(page, links, waste, bool(product))
        unmet = self._unmet(plain, "sample" if sample else "")
        unseen = [link for link in admission.unseen_among(unmet) if not waste.inherited(link)]
        # What a page about a product shows of others is a sidebar, and new only by chance.
        # A satellite's links are followed as samples, so a real product among them still counts.
        tiles = [link["url"] for link in plain if "entry" in link and not product]
        if class_of(sample) != SATELLITE:
            is_find |= any(map(admission.is_product_like, unseen)) or self._entries.has_unlisted(tiles)
        has_tiles = any(entry.get("tiles") for entry in (page.get("mined") or {}).values())
        is_find |= has_tiles and bool(unrepeated_products(page))
        self._count(visit, is_find, plain, unseen)
        if sample and not (is_find or (task.gives_products and not has_tiles)):
            self._end_sample(task, sample)
            admission.admit(unmet, waste.inherited, sample)
        else:
            task.kind = task.kind if task.reason else None
            self._entries.note_links(task, page, [*plain, *wasteful])
            admission.admit(unmet)
        admission.admit(self._unmet(wasteful, "waste"), waste.about)

    def _count(self, visit: Visit, is_find: bool, plain: list[Record], unseen: list[Record]) -> None:
        """Credits the page's kind with what it gave."""
        budgets, kind = self._admission.budgets, visit.sample or kind_of(visit.task.url)
        if is_find:
            budgets.reward(kind, is_sample=bool(visit.sample))
        elif visit.is_first and not visit.sample:
            products = sum(map(self._admission.is_product_like, plain))
            budgets.refund(kind, products, leads_on=any("pager" not in link for link in unseen))

    def _end_sample(self, task: Task, kind: str) -> None:
        """Holds a fruitless sample with its kind again. One that only a sample led to is retired."""
        if task.is_held or task.state != DONE:
            return
        if task.detail is None:
            task.retire("only a sample led to it, and it gave no new product")
        else:
            self._admission.hold_task(task, kind, task.detail)

    def _sorted(
        self, page: Record, links: list[Record], waste: WasteFinder, is_product: bool
    ) -> tuple[list[Record], list[Record]]:
        """The links within the market: the plain ones, under the URLs of their tasks, and the wasteful."""
        if page.get("products") and not is_product and _is_feed(page):  # it is the whole catalogue
            links = [link for link in links if "pager" in link]
        plain, wasteful = list[Record](), list[Record]()
        for link in self._admission.in_market(links, bool(page.get("sitemap_of") or page.get("optional"))):
            if "entry" in link and not is_product:
                link["priority"] = max(link.get("priority") or 0, PRODUCT_PRIORITY)
            (wasteful if waste.about(link) else plain).append(link)
        return self._admission.without_aliases(plain), wasteful

    def _note_product(self, visit: Visit, product: Record) -> bool:
        """Learns from a product's page, and tells whether the product is new.

        Only one of its URLs stays live.
        """
        task, page, admission = visit.task, visit.page, self._admission
        if drift := admission.market.drift(page, self._queue.began(self._site)):
            self._note_drift(drift, visit.sample)
        home, former_home = admission.aliases.note_product(
            task.url, page_url(page), str(product.get("_key")), str(product.get("url") or page_url(page))
        )
        admission.budgets.of(kind_of(task.url)).has_products |= former_home is None
        if home != task.url:
            self._retire_alias(task, home)
        elif former_home and former_home != home:
            former = self._queue.load_by_url([former_home]).get(former_home)
            if former and former.gives_products:
                admission.aliases.claim(admission.aliases.identity(former_home, True) or former_home, home)
                self._retire_alias(former, home)
        return former_home is None

    def _retire_alias(self, task: Task, home: str) -> None:
        if task.hop and task.state in (DONE, SPARED):
            self._admission.hold_alias(task, home)
            move_links(self._queue.db, task.url, home)

    def _note_drift(self, drift: str, sample: str) -> None:
        if class_of(sample) == VIEW:
            self._admission.market.add_switch(sample.rpartition(" ")[2])
        if self._known.drifted_in != (number := self._queue.began(self._site)):
            self._known.drifted_in = number
            self.warnings.append(f"{self._site}: {drift}, so its products may be from two markets")

    def finish(self, was_open: bool) -> None:
        """Acts on what was learnt.

        The queue has been saved, and `was_open` says that the site had tasks then.
        """
        admission, db = self._admission, self._queue.db
        self._entries.save()
        if self._sessions.has_news or admission.market.has_news or admission.aliases.has_news:
            self._review.run()
            was_open = False
        self._queue.save()
        self._sampling.release_earned(self._barren)
        if not (was_open or is_site_open(db, self._site)):
            self._go_on()
        admission.save()
        if self._known.as_text() != self._known_before:
            save_knowledge(db, self._site, self._known)

    def _go_on(self) -> None:
        """Finds more work for a site that has run dry, or ends its pass."""
        self._entries.wake_missing()
        self._queue.save()
        if not is_site_open(self._queue.db, self._site):
            self._sampling.release_samples(self.warnings)
        if not is_site_open(self._queue.db, self._site):
            self.warnings += self._entries.close_pass()
            self.notes += self._sampling.close_pass()


def _is_feed(page: Record) -> bool:
    return any(entry.get("auto") for entry in (page.get("mined") or {}).values())


def _only_product(page: Record) -> Record | None:
    """The product of a product's own page. Several miners may each give it."""
    mined = (page.get("mined") or {}).values()
    is_own = page.get("products") and not any(entry.get("listing") or entry["rows"] > 1 for entry in mined)
    return page["products"][0] if is_own else None
