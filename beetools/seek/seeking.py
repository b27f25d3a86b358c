"""From a page to its tasks: each rule of each of its seekers is tried on each link."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import filterfalse
from typing import TYPE_CHECKING

from beetools.core.problems import noting_problems, replace_problems
from beetools.core.records import COUNTED, JOBS, Record, has_content, jobs_of
from beetools.rules.model import Rules
from beetools.rules.spelling import unknown
from beetools.seek.fingerprint import fingerprint
from beetools.seek.link import LinkResolver, Request, Targets
from beetools.seek.matching import Refusal, RuleMatch, RuleMatcher
from beetools.seek.paging import LastPage
from beetools.seek.signs import reading
from beetools.seek.sources import LinkSources
from beetools.seek.tasks import merged, rule_keys, with_context, with_jobs, with_own_keys

if TYPE_CHECKING:
    from beetools.plugins.host import PluginHost

_GUESSES = ("/robots.txt", "/sitemap.xml")


@dataclass
class SeekResult:
    """The tasks that one page gave, and what went wrong."""

    sources: LinkSources
    tasks: list[Record] = field(default_factory=list)
    fingerprint: str | None = None
    signs: Record | None = None  # None unless a seeker has `auto`
    incomplete: str | None = None
    needs_no_miner: bool = False  # it is a sitemap, or a translation
    matches: list[RuleMatch] = field(default_factory=list)
    problems: list[tuple[str, str]] = field(default_factory=list)  # kinds and messages


class Seeking:
    """Runs the seekers on one page after another. `chosen` seekers replace those that the pages name."""

    def __init__(
        self,
        rules: Rules,
        chosen: list[str],
        *,
        annotating: bool,
        explaining: bool = False,
        debug: bool = False,
    ) -> None:
        self._rules, self._chosen = rules, chosen
        self._annotating, self._explaining, self._debug = annotating, explaining, debug
        self._scope = rules.scope()
        self._resolver = LinkResolver(rules.strip_params)
        self._matchers = {
            name: [
                RuleMatcher(f"seeker.{name}[{n}]", rule, self._scope)
                for n, rule in enumerate(seeker.rules, 1)
            ]
            for name, seeker in rules.seekers.items()
        }
        self._automatic = {name for name, each in rules.seekers.items() if any(r.auto for r in each.rules)}
        self._has_automatic_miner = any(miner.auto for miner in rules.miners.values())
        self._plugins: dict[str, PluginHost] = {}
        for name in chosen or rules.seekers:
            if plugin := rules.seekers[name].plugin:
                from beetools.plugins.host import PluginHost

                self._plugins[name] = PluginHost(plugin, "seek", debug=debug)

    def close(self) -> None:
        for plugin in self._plugins.values():
            plugin.close()

    def seek(self, record: Record) -> SeekResult | None:
        """None for a page that need not be read. Whatever goes wrong costs this page only."""
        names = self._seekers_for(record) if has_content(record) else []
        if names == []:
            return None
        outcome = SeekResult(LinkSources(record, self._resolver))
        with noting_problems(outcome.problems, record["url"], outcome.sources.page.size, debug=self._debug):
            self._fill_in(outcome, names)
        return outcome

    def _seekers_for(self, record: Record) -> list[str] | None:
        """None stands for every link. In a crawl, forgotten or link-free rules must not mean that."""
        names = self._chosen or jobs_of(record, "seekers")
        if not self._rules.seekers and (not self._annotating or (names is None and not self._rules.name)):
            return None
        return list(self._rules.seekers if names is None else dict.fromkeys(names))

    def _fill_in(self, outcome: SeekResult, names: list[str] | None) -> None:
        sources = outcome.sources
        outcome.tasks = self._every_link(sources) if names is None else self._tasks(names, outcome)
        if self._annotating and names:
            self._read_signs(outcome, names)
        if self._annotating:
            outcome.fingerprint = fingerprint(sources.page, is_html=sources.is_html)
        if sources.page.cut:
            outcome.problems.append(("truncated", sources.page.cut))
            outcome.incomplete = sources.page.cut

    def _read_signs(self, outcome: SeekResult, names: list[str]) -> None:
        sources, tasks = outcome.sources, outcome.tasks
        reads_tiles = any(self._rules.miners[name].tiles for name in self._miners_of(sources.record))
        listing = reading.mark_listing(sources, tasks, self._has_automatic_miner and not reads_tiles)
        if reads_tiles:
            outcome.tasks = reading.without_products(sources, tasks, listing.tiles)
        if not (automatic := [name for name in names if name in self._automatic]):
            return
        outcome.signs = reading.read_signs(sources, tasks, listing)
        outcome.needs_no_miner = sources.defaults.kind == "sitemap"
        tasks += [] if reads_tiles else reading.list_pages(sources, automatic)
        if url := reading.own_version(sources):
            outcome.needs_no_miner = True
            own = {**sources.inherited, **{kind: sources.record.get(kind) for kind in JOBS}}
            outcome.tasks = [{"url": url, **own}] if sources.is_on_site(url) else []

    def _miners_of(self, record: Record) -> list[str]:
        named = jobs_of(record, "miners")
        return [name for name in self._rules.miners if named is None or name in named]

    def _every_link(self, sources: LinkSources) -> list[Record]:
        is_in_crawl = self._annotating and sources.record.get("lease")
        return [
            {"url": url, **sources.inherited, **(link.keys or {})}
            for (url, _), link in sources.all_targets.items()
            if not is_in_crawl or sources.may_lead_to(url, self._scope)
        ]

    def _tasks(self, names: list[str], outcome: SeekResult) -> list[Record]:
        """In the order of the page, whichever rule takes a link."""
        tasks: dict[Request, Record | None] = {}
        for name in names:
            for match, targets in self._matches(name, outcome):
                tasks.update(dict.fromkeys(filterfalse(tasks.__contains__, targets)))
                for request, task in self._followed(match, targets, outcome.sources):
                    earlier = tasks[request]
                    tasks[request] = merged(earlier, task) if earlier else task
        return list(filter(None, tasks.values()))

    def _matches(self, name: str, outcome: SeekResult) -> Iterator[tuple[RuleMatch, Targets]]:
        if name not in self._matchers:
            advice = "" if self._rules.name else "; give the rules with -r"
            outcome.problems.append(("undefined", unknown("seeker", name, self._matchers) + advice))
        stopped: set[Request] = set()
        for matcher in self._matchers.get(name, ()):
            outcome.matches.append(match := RuleMatch(matcher))
            targets = self._targets(name, match, outcome)
            match.refusals = matcher.refusals(targets, outcome.sources, stopped)
            if matcher.rule.next_page and Refusal.TOO_DEEP in match.refusals.values():
                outcome.incomplete = f"{matcher.name} has further pages beyond its max_hop"
            yield match, targets
            if not self._explaining:
                match.refusals.clear()  # over a whole sitemap, each rule's are megabytes

    def _targets(self, seeker: str, match: RuleMatch, outcome: SeekResult) -> Targets:
        try:
            if match.matcher.rule.from_plugin:
                return self._plugin_targets(seeker, outcome)
            return outcome.sources.targets(match.matcher.rule)
        except LastPage as reason:
            match.remark = f"this is the last page: {reason}"
        except ValueError as error:
            outcome.problems.append(("exception", f"{match.matcher.name}: {error}"))
        return {}

    def _plugin_targets(self, seeker: str, outcome: SeekResult) -> Targets:
        from beetools.plugins.load import PluginFailed

        try:
            return outcome.sources.plugin_targets(self._plugins[seeker])
        except PluginFailed as failure:
            outcome.problems.append((failure.kind, f"seeker.{seeker}: {failure}"))
            return {}

    def _followed(
        self, match: RuleMatch, targets: Targets, sources: LinkSources
    ) -> Iterator[tuple[Request, Record]]:
        requests = [request for request, refusal in match.refusals.items() if refusal is None]
        rule = match.matcher.rule
        keys = sources.inherited | rule_keys(rule, sources.record)
        if requests and rule.context:
            match.context = sources.context_for(rule)
            keys["context"] = with_context(keys.get("context", {}), match.context)
        if self._annotating and rule.next_page:
            keys["pager"] = COUNTED
        if rule.url in _GUESSES:
            keys["optional"] = True
        plain = with_jobs(keys, self._rules)
        for request in requests:
            own = targets[request].keys
            if targets[request].is_sitemap and sources.site:
                own = {**(own or {}), "sitemap_of": sources.site}
            task = with_jobs(with_own_keys(keys, own), self._rules) if own else plain
            yield request, {"url": request[0], **task}


def annotate(record: Record, outcome: SeekResult | None) -> None:
    """What an earlier bee-seek added to the page is replaced."""
    if not has_content(record):
        return
    record["links"] = outcome.tasks if outcome else []
    for key in ("fingerprint", "signs"):
        record.pop(key, None)
    if outcome and outcome.fingerprint:
        record["fingerprint"] = outcome.fingerprint
    if outcome and outcome.signs is not None:
        record["signs"] = outcome.signs
    if outcome and outcome.incomplete:
        record["incomplete"] = outcome.incomplete
    if outcome and outcome.needs_no_miner:
        record["miners"], record["seekers"] = [], record.get("seekers") or []
    replace_problems(record, "seek", outcome.problems if outcome else [])
