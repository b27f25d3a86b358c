"""Decides which links of a seeker with `auto` are queued, and which are held back until the site runs dry."""

from collections.abc import Callable

from beetools.core.records import Record
from beetools.crawl.tasks import OPEN_STATES, PENDING, SPARED, Task
from beetools.frontier.linking import add_links
from beetools.frontier.queue import Queue
from beetools.frontier.site.aliases import Aliases, differences
from beetools.frontier.site.kinds import ALIAS, MARKET, VIEW, Budget, Budgets, class_of, kind_of
from beetools.frontier.site.knowledge import Knowledge
from beetools.frontier.site.market import Market
from beetools.frontier.site.stand_ins import StandIns
from beetools.frontier.site.waste import PRODUCT_PRIORITY, Waste
from beetools.frontier.specs import identity_of, new_task
from beetools.shop.urls.locales import locale_folder
from beetools.shop.urls.shapes import shape_of

_MOST_VIEWS = 500
_REASONS = {
    MARKET: "kept out, as {rest}/ is not the market that the seed is in",
    ALIAS: "left alone, as it is another address of a known product",
}
_NOT_SAMPLED = "left alone, as it was not in the sample of its kind ({kind}), or gave no new product"


class Admission:
    """One transaction's decisions on the links of one site."""

    def __init__(self, queue: Queue, site: str, known: Knowledge) -> None:
        self._queue, self._site, self._views = queue, site, known.views
        self._stand_ins = StandIns(queue.db, site)
        self.market = Market(known)
        self.aliases = Aliases(known, self._stand_ins, self._gives_a_product)
        self.budgets = Budgets(queue.db, site)

    def save(self) -> None:
        self._stand_ins.save()
        self.budgets.save()

    def enqueue(self, links: list[Record], sample: str = "") -> None:
        """Queues links. Those of a fruitless `sample` count towards that sample."""
        known = self._queue.load_by_url(link["url"] for link in links) if sample else {}
        live = {url for url, task in known.items() if task.is_live}
        add_links(self._queue, [*map(self._with_lang, links)])
        for task in (self._queue.tasks[identity_of(link)] for link in links if sample):
            if task.state == PENDING and task.url not in live:
                task.kind = sample

    def _with_lang(self, link: Record) -> Record:
        return link | {"lang": self.market.langs[0]} if len(self.market.langs) == 1 else link

    def hold(
        self, link: Record, kind: str, detail: str = "", alias_of: str | None = None, reason: str = ""
    ) -> None:
        """Keeps a link out of the queue, with the others of its kind.

        Its task has been loaded, and may stay live.
        """
        number = self._queue.current_pass.number
        task = self._queue.tasks.get(identity_of(link)) or new_task(self._with_lang(link), number)
        if not task.is_live and (task.kind, task.alias_of, task.linked_pass) != (kind, alias_of, number):
            task.linked_pass = number
            self.hold_task(task, kind, detail, alias_of, reason)

    def hold_task(
        self, task: Task, kind: str, detail: str, alias_of: str | None = None, reason: str = ""
    ) -> None:
        reason = reason or _REASONS.get(class_of(kind), _NOT_SAMPLED).format(
            kind=kind, rest=kind.partition(" ")[2]
        )
        self._queue.retire(task, reason)
        task.kind, task.detail, task.alias_of = kind, detail, alias_of

    def _gives_a_product(self, url: str) -> bool:
        task = self._queue.load_by_url([url]).get(url)
        return bool(task and task.gives_products)

    def in_market(self, links: list[Record], is_sitemap: bool) -> list[Record]:
        """The links within the market. The others are held, but for a sitemap's to a market that is known."""
        market, kept, foreign = self.market, [], []
        for link in links:
            if "sitemap_of" in link or "optional" in link:
                kept.append(link)
            elif market.langs and link.get("lang", market.langs[0]) not in market.langs:
                continue
            elif is_ours := market.owns_folder(folder := locale_folder(link["url"])):
                url = market.in_market(link["url"])
                kept.append(link if url == link["url"] else link | {"url": url})
            elif is_ours is None or not is_sitemap:
                foreign.append((link, f"{MARKET} {folder}"))
        self._queue.load_by_url(link["url"] for link, _ in foreign)
        for link, kind in foreign:
            self.hold(link, kind)
        return kept

    def is_product_like(self, link: Record) -> bool:
        if "entry" in link or (link.get("priority") or 0) >= PRODUCT_PRIORITY:
            return "sitemap_of" not in link and "optional" not in link
        return bool(self.budgets.of(kind_of(link["url"])).has_products)

    def identity(self, link: Record) -> str | None:
        if "sitemap_of" in link or ("pager" in link and (link.get("priority") or 0) < PRODUCT_PRIORITY):
            return None
        is_product_like = link.get("priority") == 1 or self.is_product_like(link)
        return self.aliases.identity(link["url"], is_product_like) or (
            link["url"] if is_product_like else None
        )

    def without_aliases(self, links: list[Record]) -> list[Record]:
        """Turns each link to an alias into one to the URL that stands for it.

        The aliases are held. If that URL turns out to give no product, they are queued after all.
        """
        identities = [self.identity(link) for link in links]
        firsts = self.aliases.firsts(filter(None, identities))
        pairs = [
            (link["url"], firsts.get(each or "") or str(link["url"]))
            for link, each in zip(links, identities, strict=True)
        ]
        tasks = self._queue.load_by_url(url for pair in pairs if pair[0] != pair[1] for url in pair)
        kept = []
        for link, (url, first) in zip(links, pairs, strict=True):
            own, other = tasks.get(url), tasks.get(first)
            may_stand_in = other and (other.state in OPEN_STATES or other.gives_products)
            if url != first and may_stand_in and not (own and own.gives_products):
                self.hold_alias(link, first)
                kept.append(link | {"url": first})
            else:
                kept.append(link)
        return kept

    def hold_alias(self, alias: Record | Task, first: str) -> None:
        if isinstance(alias, Task):
            self.hold_task(alias, ALIAS, _alias_detail(alias.url, first), first)
        else:
            self.hold(alias, ALIAS, _alias_detail(alias["url"], first), first)

    def unseen_among(self, links: list[Record]) -> list[Record]:
        known = self._queue.load_by_url(link["url"] for link in links)
        return [link for link in links if link["url"] not in known]

    def admit(
        self,
        links: list[Record],
        waste_of: Callable[[Record], Waste | None] = lambda _: None,
        sample: str = "",
    ) -> None:
        """Queues the links that are worth a visit, and holds the others."""
        tasks, admitted, claimed = (
            self._queue.load_by_url(link["url"] for link in links),
            [],
            dict[str, str](),
        )
        for link in links:
            task = tasks.get(link["url"])
            if task and (task.is_live or not (self._queue.is_left_out(task) or task.state == SPARED)):
                admitted += [link] * (task.is_live or not (task.is_held or waste_of(link)))
            elif waste := waste_of(link):
                self._hold_waste(link, waste)
            elif (budget := self._budget_to_pay(link)) and budget.room < 1:
                self.hold(link, kind_of(link["url"]))
            elif (first := self._claim(link, claimed)) != link["url"]:
                self.hold_alias(link, first)
            else:
                if budget and not (task and task.visited_at):
                    budget.queued += 1
                admitted.append(link)
        self.enqueue(admitted, sample)

    def _claim(self, link: Record, claimed: dict[str, str]) -> str:
        """The URL that stands for the link: its own, unless one of these links has been quicker."""
        url, identity = str(link["url"]), self.identity(link)
        if not identity or identity == url:
            return url
        if identity not in claimed:
            self.aliases.claim(identity, url)
        return claimed.setdefault(identity, url)

    def _budget_to_pay(self, link: Record) -> Budget | None:
        """The budget of the link's kind, unless it is always visited.

        The shape of /some-name says nothing.
        """
        is_free = (link.get("hop") or 0) <= 1 or (link.get("priority") or 0) >= 1
        if (
            is_free
            or not {"pager", "sitemap_of", "optional"}.isdisjoint(link)
            or shape_of(link["url"]) == "/*"
        ):
            return None
        return self.budgets.of(kind_of(link["url"]))

    def _hold_waste(self, link: Record, waste: Waste) -> None:
        self.hold(link, *waste)
        if class_of(waste.kind) == VIEW and waste.kind not in self._views and len(self._views) < _MOST_VIEWS:
            self._views.append(waste.kind)


def _alias_detail(url: str, first: str) -> str:
    return " ".join(differences(url, first)) or "order"
