"""Where each rule's links come from, on one page."""

from __future__ import annotations

import re
from collections.abc import Container
from functools import cached_property
from typing import TYPE_CHECKING

from beetools.core.errors import BadRecord
from beetools.core.record_keys import check_task
from beetools.core.records import Record
from beetools.core.scope import Scope
from beetools.core.urls import origin_of, site_of
from beetools.parse.page import Page
from beetools.rules.model import SeekerRule
from beetools.seek.default_links import DefaultLinks, default_links, header_links
from beetools.seek.link import Link, LinkResolver, Targets
from beetools.seek.tasks import inheritance, plugin_keys

if TYPE_CHECKING:
    from beetools.plugins.host import PluginHost
    from beetools.shop.anchors import Anchors

MOST_LINKS = 200_000

_RELATIVE = re.compile(r"\s*+(?![a-zA-Z][\w+.-]*:|#|$)")


class LinkSources:
    """The links that one page gives to each rule. What several rules share is worked out once."""

    def __init__(self, record: Record, resolver: LinkResolver) -> None:
        self.record = record
        self.inherited = inheritance(record)
        self.lacks_an_address = False  # it is a saved file, and has links that cannot be resolved without one
        self._resolver = resolver

    @cached_property
    def page(self) -> Page:
        """Raises BadRecord."""
        return Page.from_record(self.record)

    @cached_property
    def defaults(self) -> DefaultLinks:
        if self.record.get("platform_list"):
            from beetools.seek.signs.platform_lists import listed_products

            return DefaultLinks("JSON", listed_products(self.page))
        return default_links(self.page)

    @property
    def is_html(self) -> bool:
        return self.defaults.kind == "HTML"

    @cached_property
    def all_targets(self) -> Targets:
        base = self.page.base_url if self.is_html else self.page.url
        in_header = [] if self.record.get("platform_list") else header_links(self.record.get("headers") or {})
        if len(self.defaults.links) > MOST_LINKS:
            self.page.cut = f"only the first {MOST_LINKS:,} of its links are followed"
        targets = self._resolved(self.defaults.links[:MOST_LINKS], base)
        return targets | self._resolved(in_header, self.page.url) if in_header else targets

    def targets(self, rule: SeekerRule) -> Targets:
        """Raises LastPage or ValueError."""
        if not (rule.source or rule.next_page):
            return self._resolved([Link(rule.url)], self.page.url) if rule.url else self.all_targets
        from beetools.seek.selected import next_page, selected_links

        if rule.next_page:
            return self._resolved([next_page(rule, rule.next_page, self.record, self.page)], self.page.url)
        assert rule.source
        is_from_page = not rule.url or rule.url.startswith("{}")
        links = selected_links(rule.source, rule.url, self.page)
        return self._resolved(links, self.page.base_url if is_from_page else self.page.url)

    def anchors(self, urls: Container[str]) -> Anchors:
        """The page's <a> elements that lead to one of these URLs, and not just to a place on the page."""
        found = [each for each in self.page.quick_doc.iter("a") if each.get("href", "#")[:1] != "#"]
        links = [Link(each.get("href", "")) for each in found]
        resolved = self._resolver.urls(links, self.page.base_url, self.page.encoding)
        return {each: url for each, url in zip(found, resolved, strict=True) if url and url in urls}

    def plugin_targets(self, plugin: PluginHost) -> Targets:
        """Raises PluginFailed or ValueError."""
        try:
            links = [Link(item["url"], plugin_keys(item)) for item in map(check_task, plugin(self.page))]
        except BadRecord as problem:
            raise ValueError(f"the plug-in yielded a bad task: {problem}") from None
        return self._resolved(links, self.page.base_url)

    def context_for(self, rule: SeekerRule) -> Record:
        from beetools.extract.fields import read_fields

        return read_fields(rule.context, self.page, self.inherited.get("context"))

    def may_lead_to(self, url: str, scope: Scope) -> bool:
        """A saved file has no site to stay on."""
        return self.is_on_site(url) or scope.lists(url) or self.page.url.startswith("file:")

    def is_on_site(self, url: str) -> bool:
        return url.startswith(self._origin) or site_of(url) in (self.site, self.inherited.get("seed_site"))

    @cached_property
    def site(self) -> str:
        """The page's, or for a sitemap that of the shop that named it."""
        return str(self.record.get("sitemap_of") or site_of(self.page.url))

    @cached_property
    def _origin(self) -> tuple[str, ...]:
        return (origin_of(self.page.url) + "/",) if self.site == site_of(self.page.url) else ()

    def _resolved(self, links: list[Link], base: str) -> Targets:
        if base.startswith("file:") and any(_RELATIVE.match(link.href) for link in links):
            self.lacks_an_address = True
        return self._resolver(links, base, self.page.encoding)
