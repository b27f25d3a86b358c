"""Decides which links of a seeker with `auto` are queued, and which are held back until the site runs dry."""

from collections.abc import Callable, Iterable

from beetools.core.records import Record
from beetools.core.urls import host_of
from beetools.db.queue_facts import OPEN_STATES
from beetools.frontier.queue import Queue
from beetools.frontier.rows import SPARED, Task
from beetools.frontier.site.aliases import Aliases, differences
from beetools.frontier.site.budgets import Budget, Budgets
from beetools.frontier.site.doubts import PRODUCT_PRIORITY, Doubt
from beetools.frontier.site.facts import SiteFacts
from beetools.frontier.site.held import ALIAS, MARKET, PAGE, VIEW, HeldLinks, class_of
from beetools.frontier.site.market import Market
from beetools.shop.urls.locales import locale_folder
from beetools.shop.urls.shapes import shape_of

Doubting = Callable[[Record], Doubt | None]

_MOST_VIEWS = 500


def is_live(task: Task | None) -> bool:
    """It is queued, or will be due again."""
    return task is not None and (task.state in OPEN_STATES or task.due_at is not None)


def _may_stand_in(task: Task | None) -> bool:
    """For its aliases. If it turns out to give no product, they are let out."""
    return task is not None and (task.state in OPEN_STATES or bool(task.offer and is_live(task)))


def kind_of(url: str) -> str:
    return f"{PAGE} {shape_of(url)}"


class Admission:
    """One transaction's decisions on the links of one site."""

    def __init__(self, queue: Queue, site: str, facts: SiteFacts, held: HeldLinks) -> None:
        self._queue, self._site, self._facts, self._held = queue, site, facts, held
        self.market = Market(facts)
        self.aliases = Aliases(facts, self._gives_a_product)
        self.budgets = Budgets(facts)
        self.views: list[str] = facts.get("views", [])

    def tasks_at(self, urls: Iterable[str]) -> dict[str, Task]:
        wanted = set(urls)
        if unloaded := [url for url in wanted if (url, "") not in self._queue.tasks]:
            self._queue.hold(map(host_of, unloaded))
            self._queue.load("WHERE url IN ?", unloaded)
        return {url: task for url in wanted if (task := self._queue.tasks.get((url, "")))}

    def _gives_a_product(self, url: str) -> bool:
        task = self.tasks_at([url]).get(url)
        return bool(task and task.offer and is_live(task))

    def in_market(self, links: list[Record], is_sitemap: bool) -> list[Record]:
        """Links to a folder that may be another market's are held. A sitemap's to a known one are dropped."""
        market, kept = self.market, []
        for link in links:
            if "sitemap_of" in link or "optional" in link:
                kept.append(link)
            elif market.langs and link.get("lang", market.langs[0]) not in market.langs:
                continue
            elif is_ours := market.owns_folder(folder := locale_folder(link["url"])):
                url = market.in_market(link["url"])
                kept.append(link if url == link["url"] else link | {"url": url})
            elif is_ours is None or not is_sitemap:
                self._held.hold(link, f"{MARKET} {folder}")
        return kept

    def is_product_like(self, link: Record) -> bool:
        if "entry" in link or (link.get("priority") or 0) >= PRODUCT_PRIORITY:
            return "sitemap_of" not in link and "optional" not in link
        return self.budgets.of(kind_of(link["url"])).has_products

    def identity(self, link: Record) -> str | None:
        if "sitemap_of" in link or ("pager" in link and (link.get("priority") or 0) < PRODUCT_PRIORITY):
            return None
        is_product_like = link.get("priority") == 1 or self.is_product_like(link)
        return self.aliases.identity(link["url"], is_product_like) or (
            link["url"] if is_product_like else None
        )

    def without_aliases(self, links: list[Record]) -> list[Record]:
        """A link to an alias becomes one to the URL that stands for it."""
        identities = [self.identity(link) for link in links]
        firsts = self.aliases.firsts(filter(None, identities))
        pairs = [
            (link["url"], firsts.get(each or "") or str(link["url"]))
            for link, each in zip(links, identities, strict=True)
        ]
        tasks = self.tasks_at(url for pair in pairs if pair[0] != pair[1] for url in pair)
        kept = []
        for link, (url, first) in zip(links, pairs, strict=True):
            own, other = tasks.get(url), tasks.get(first)
            if url != first and _may_stand_in(other) and not (own and own.offer and is_live(own)):
                self.hold_alias(link, first)
                kept.append(link | {"url": first})
            else:
                kept.append(link)
        return kept

    def hold_alias(self, link: Record, first: str) -> None:
        self._held.hold(link, ALIAS, " ".join(differences(link["url"], first)) or "order", first)

    def unseen_among(self, links: list[Record]) -> list[Record]:
        known = self.tasks_at(link["url"] for link in links)
        unknown = [link for link in links if link["url"] not in known]
        held = self._held.among([link["url"] for link in unknown]) if unknown else set()
        return [link for link in unknown if link["url"] not in held]

    def admit(self, links: list[Record], doubt_about: Doubting, trial: str | None = None) -> list[Record]:
        """Gives those to queue. What a `trial` that gave nothing leads to is part of that trial."""
        tasks, admitted = self.tasks_at(link["url"] for link in links), []
        began, claimed = self._queue.began(self._site), dict[str, str]()
        retired = [url for url, task in tasks.items() if not is_live(task)]
        held = self._held.among(retired) if retired else set()  # aliases, which a link must not bring back
        for link in links:
            task = tasks.get(link["url"])
            if task and (is_live(task) or (task.pass_number >= began and task.state != SPARED)):
                admitted += [link] * (is_live(task) or not (task.url in held or doubt_about(link)))
            elif doubt := doubt_about(link):
                self._hold(link, doubt)
            elif (budget := self._budget_to_pay(link)) and budget.room < 1:
                self._held.hold(link, kind_of(link["url"]))
            elif (first := self._claim(link, claimed)) != link["url"]:
                self.hold_alias(link, first)
            else:
                if budget and not task:
                    budget.queued += 1
                admitted.append(link | {"trial": trial} if trial else link)
        if newcomers := [link["url"] for link in admitted if not is_live(tasks.get(link["url"]))]:
            self._held.release(self._held.among(newcomers))
        return admitted

    def _claim(self, link: Record, claimed: dict[str, str]) -> str:
        """The URL that stands for the link: its own, unless one of these links has been quicker."""
        url, identity = str(link["url"]), self.identity(link)
        if not identity or identity == url:
            return url
        if identity not in claimed:
            self.aliases.claim(identity, url)
        return claimed.setdefault(identity, url)

    def _budget_to_pay(self, link: Record) -> Budget | None:
        """None for what is always visited. The shape of /some-name says nothing of what it is."""
        is_free = (link.get("hop") or 0) <= 1 or (link.get("priority") or 0) >= 1
        if (
            is_free
            or not {"pager", "sitemap_of", "optional"}.isdisjoint(link)
            or shape_of(link["url"]) == "/*"
        ):
            return None
        return self.budgets.of(kind_of(link["url"]))

    def _hold(self, link: Record, doubt: Doubt) -> None:
        self._held.hold(link, *doubt)
        if class_of(doubt.kind) == VIEW and doubt.kind not in self.views and len(self.views) < _MOST_VIEWS:
            self.views.append(doubt.kind)
            self._facts.put("views", self.views)
