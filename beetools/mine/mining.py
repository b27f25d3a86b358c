"""Runs a page's miners. Whatever goes wrong in one costs that page only."""

from __future__ import annotations

import gc
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from beetools.core.errors import UsageError
from beetools.core.problems import Problems, noting_problems, replace_problems
from beetools.core.records import Record, has_content, jobs_of
from beetools.mine.drafts import Draft, findings_on, plugin_drafts, read_drafts
from beetools.mine.needs_browser import mark_if_needs_browser
from beetools.mine.products import MinerResult, PageContext, products_of
from beetools.parse.page import Page
from beetools.rules.model import Miner, Rules
from beetools.rules.spelling import unknown
from beetools.shop.fields import DEEPEST_VALUE

if TYPE_CHECKING:
    from beetools.plugins.host import PluginHost

AUTOMATIC = "auto"
_BYTES_BETWEEN_COLLECTIONS = 4_000_000


@dataclass
class MinedPage:
    """The results and problems of all the miners on one page."""

    origin: PageContext | None = None  # kept only for --explain, as it holds the tree
    results: dict[str, MinerResult] = field(default_factory=dict)
    problems: Problems = field(default_factory=list)

    @property
    def products(self) -> list[Record]:
        return [product for each in self.results.values() for product in each.products]


class Mining:
    """Runs on each page the miners that it names.

    `chosen` replaces those names. `wants_products` mines automatically where the rules have no miner.
    """

    def __init__(
        self,
        rules: Rules,
        chosen: Sequence[str] = (),
        *,
        wants_products: bool = False,
        explaining: bool = False,
        debug: bool = False,
    ) -> None:
        self.rules = rules
        self.miners = {AUTOMATIC: Miner(auto=True), "tiles": Miner(tiles=True)} | rules.miners
        for name in chosen:
            if name not in self.miners:
                raise UsageError(f"--miner: {unknown('miner', name, self.miners)}")
        self._chosen = list(chosen) or ([AUTOMATIC] if wants_products and not rules.miners else [])
        if AUTOMATIC in self._chosen and self.miners[AUTOMATIC].auto:
            # Loads the parser and compiles the patterns while the first page is still being fetched.
            findings_on(Page("http://shop.example/mug", "<h1>Mug</h1><p>€9.90 each</p><button>Buy</button>"))
        self._explaining, self._debug = explaining, debug
        self._uncollected_bytes = 0
        self._hosts: dict[str, PluginHost] = {}
        for name, miner in rules.miners.items():
            if miner.plugin and (name in chosen or not chosen):
                from beetools.plugins.host import PluginHost

                self._hosts[name] = PluginHost(miner.plugin, "extract", debug=debug)

    @property
    def has_plugins(self) -> bool:
        return bool(self._hosts)

    def close(self) -> None:
        for host in self._hosts.values():
            host.close()

    def names_for(self, record: Record) -> list[str]:
        named = self._chosen or jobs_of(record, "miners")
        return (list(self.rules.miners) or [AUTOMATIC]) if named is None else list(dict.fromkeys(named))

    def mine(self, record: Record) -> MinedPage:
        names = self.names_for(record) if has_content(record) else []
        if not names:
            return MinedPage()
        origin = self._origin(record, names)
        self._free_old_trees(origin.page.size)
        outcome = MinedPage(origin if self._explaining else None)
        for name in names:
            self._run(name, origin, outcome)
        if origin.page.cut:
            outcome.problems.append(("truncated", origin.page.cut))
        return outcome

    def annotate(self, record: Record, outcome: MinedPage) -> None:
        """What an earlier bee-mine added to the page is replaced."""
        if not has_content(record):
            return
        for key in ("products", "mined"):
            record.pop(key, None)
        record["rules"] = self.rules.digest
        if outcome.results:
            record["products"] = outcome.products
            record["mined"] = {name: each.mined for name, each in outcome.results.items()}
        elif self.rules.miners:
            record["mined"] = {}  # so that a crawl in which no page reaches a miner can be told
        replace_problems(record, "mine", outcome.problems)
        if self.rules.miners:
            mark_if_needs_browser(record)

    def _free_old_trees(self, page_size: int) -> None:
        """Python's collector counts objects, so it does not know how much memory a dead tree holds."""
        self._uncollected_bytes += page_size
        if self._uncollected_bytes > _BYTES_BETWEEN_COLLECTIONS:
            self._uncollected_bytes = 0
            gc.collect(2 if self._explaining else 1)  # all else of a page is dead before it grows old

    def _origin(self, record: Record, names: list[str]) -> PageContext:
        context = {name: value for name, value in (record.get("context") or {}).items() if name[:1] != "_"}
        only_merges = all(name in self.miners and self.miners[name].merge for name in names)
        asked_from = record.get("referer") if only_merges else None
        is_watched = record.get("hop") == 0 and not record.get("seekers")
        page = Page.from_record(record)
        return PageContext(
            page, context, self.rules.strip_params, asked_from, "portion" in record, is_watched
        )

    def _run(self, name: str, origin: PageContext, outcome: MinedPage) -> None:
        if name not in self.miners:
            outcome.problems.append(("undefined", unknown("miner", name, self.rules.miners)))
            return
        page, prefix = origin.page, f'miner "{name}": '
        with noting_problems(outcome.problems, page.url, page.size, prefix=prefix, debug=self._debug):
            result = products_of(self._drafts(name, origin), name, self.miners[name], origin)
            outcome.results[name] = result
            for field_name in result.unwritable:
                why = f"is nested over {DEEPEST_VALUE} deep or has an infinite number"
                outcome.problems.append(
                    ("truncated", f'{prefix}"{field_name}" is null, as on {page.url} it {why}')
                )

    def _drafts(self, name: str, origin: PageContext) -> list[Draft]:
        if name in self._hosts:
            return plugin_drafts(self._hosts[name](origin.page))
        return read_drafts(self.miners[name], origin.page, origin.context, origin.is_watched)
