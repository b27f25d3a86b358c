"""Where each rule's links come from, on one page."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from beetools.core.errors import BadRecord
from beetools.core.page import Page
from beetools.core.records import Record, check_task
from beetools.rules.model import SeekerRule
from beetools.seek.link import Link, Resolver, Targets
from beetools.seek.offered import Offer, header_links, offer_of
from beetools.seek.tasks import inheritance, plugin_keys

if TYPE_CHECKING:
    from beetools.core.plugin_host import PluginHost


class Visit:
    """Raises BadRecord. What several rules share is worked out once."""

    def __init__(self, record: Record, resolver: Resolver) -> None:
        self.record = record
        self.page = Page.from_record(record)
        self.inherited = inheritance(record)
        self._resolver = resolver

    @cached_property
    def offer(self) -> Offer:
        return offer_of(self.page)

    @property
    def is_html(self) -> bool:
        return self.offer.kind == "HTML"

    @cached_property
    def all_targets(self) -> Targets:
        base = self.page.base_url if self.is_html else self.page.url
        in_header = header_links(self.record.get("headers") or {})
        targets = self._resolved(self.offer.links, base)
        return targets | self._resolved(in_header, self.page.url) if in_header else targets

    def targets(self, rule: SeekerRule) -> Targets:
        """Raises LastPage or ValueError."""
        if not (rule.source or rule.next_page):
            return self._resolved([Link(rule.url)], self.page.url) if rule.url else self.all_targets
        from beetools.seek.selected import next_page, selected_links

        if rule.next_page or not rule.source:
            link = next_page(rule, rule.next_page or "", self.record, self.page)
            return self._resolved([link], self.page.url)
        is_page_s_own = not rule.url or rule.url.startswith("{}")
        links = selected_links(rule.source, rule.url, self.page)
        return self._resolved(links, self.page.base_url if is_page_s_own else self.page.url)

    def plugin_targets(self, plugin: PluginHost) -> Targets:
        """Raises PluginFailed or ValueError."""
        try:
            links = [Link(item["url"], plugin_keys(item)) for item in map(check_task, plugin(self.page))]
        except BadRecord as problem:
            raise ValueError(f"the plug-in yielded a bad task: {problem}") from None
        return self._resolved(links, self.page.base_url)

    def _resolved(self, links: list[Link], base: str) -> Targets:
        return self._resolver(links, base, self.page.encoding)
