"""From a page to its tasks: each rule of each of its seekers is tried on each link."""

from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from beetools.core.records import Record, jobs_of
from beetools.core.urls import site_of
from beetools.rules.model import Rules, SeekerRule
from beetools.rules.spelling import unknown
from beetools.seek.link import Link, Request, Resolver, Targets
from beetools.seek.media import unwanted_extension
from beetools.seek.paging import LastPage
from beetools.seek.tasks import merged, rule_keys, with_context, with_jobs
from beetools.seek.visit import Visit

if TYPE_CHECKING:
    from beetools.core.plugin_host import PluginHost

NOT_ADMITTED, STOPPED, OFF_SITE, MEDIA, TOO_DEEP = "not admitted", "stopped", "off site", "media", "too deep"

_REMEMBERED = 4096


@dataclass
class Trial:
    """What one rule made of one page."""

    seeker: str
    number: int
    rule: SeekerRule
    refusals: dict[Request, str | None] = field(default_factory=dict)  # None for a link that is followed
    context: Record = field(default_factory=dict)
    remark: str = ""  # why there were no links to try


@dataclass
class Outcome:
    visit: Visit
    tasks: list[Record] = field(default_factory=list)
    trials: list[Trial] = field(default_factory=list)
    problems: list[tuple[str, str]] = field(default_factory=list)  # kinds and messages


class Seeking:
    """`chosen` seekers take the place of those that the pages name."""

    def __init__(self, rules: Rules, chosen: list[str] | None = None, *, debug: bool = False) -> None:
        self.rules = rules
        self._chosen = chosen
        self._scope = rules.scope()
        self._resolver = Resolver(rules.strip_params)
        self._admits: dict[str, list[Callable[[str], bool]]] = {
            name: [functools.lru_cache(_REMEMBERED)(rule.admits) for rule in seeker.rules]
            for name, seeker in rules.seekers.items()
        }
        self._plugins: dict[str, PluginHost] = {}
        for name in chosen or rules.seekers:
            if plugin := rules.seekers[name].plugin:
                from beetools.core.plugin_host import PluginHost

                self._plugins[name] = PluginHost(plugin, "seek", debug=debug)

    def close(self) -> None:
        for plugin in self._plugins.values():
            plugin.close()

    def seekers_for(self, record: Record) -> list[str]:
        names = self._chosen or jobs_of(record, "seekers")
        return list(self.rules.seekers if names is None else dict.fromkeys(names))

    def has_work(self, record: Record) -> bool:
        return not self.rules.name or bool(self.seekers_for(record))

    def seek(self, record: Record) -> Outcome:
        """Raises BadRecord."""
        outcome = Outcome(visit := Visit(record, self._resolver))
        if not self.rules.name:
            targets = visit.all_targets.items()
            outcome.tasks = [
                {"url": url, **visit.inherited, **(link.keys or {})} for (url, _), link in targets
            ]
        else:
            tasks: dict[Request, Record | None] = {}  # None holds a link's place in the order of the page
            for name in self.seekers_for(record):
                self._run_seeker(name, outcome, tasks)
            outcome.tasks = list(filter(None, tasks.values()))
        if visit.page.cut:
            outcome.problems.append(("cut", visit.page.cut))
        return outcome

    def _run_seeker(self, name: str, outcome: Outcome, tasks: dict[Request, Record | None]) -> None:
        if name not in self.rules.seekers:
            outcome.problems.append(("undefined", unknown("seeker", name, self.rules.seekers)))
            return
        stopped: set[Request] = set()
        for number, rule in enumerate(self.rules.seekers[name].rules, 1):
            outcome.trials.append(trial := Trial(name, number, rule))
            try:
                targets = self._targets(trial, outcome)
                self._judge(trial, targets, outcome.visit, stopped)
                self._add_tasks(trial, targets, outcome.visit, tasks)
            except LastPage as reason:
                trial.remark = f"this is the last page: {reason}"
            except ValueError as error:
                outcome.problems.append(("rule", f"seeker.{name}[{number}]: {error}"))

    def _targets(self, trial: Trial, outcome: Outcome) -> Targets:
        if not trial.rule.from_plugin:
            return outcome.visit.targets(trial.rule)
        from beetools.core.plugin_host import PluginFailed

        try:
            return outcome.visit.plugin_targets(self._plugins[trial.seeker])
        except PluginFailed as failure:
            outcome.problems.append((failure.kind, f"seeker.{trial.seeker}: {failure}"))
            return {}

    def _judge(self, trial: Trial, targets: Targets, visit: Visit, stopped: set[Request]) -> None:
        admits = self._admits[trial.seeker][trial.number - 1]
        for request, link in targets.items():
            if request in stopped:
                trial.refusals[request] = STOPPED
            elif not admits(request[0]):
                trial.refusals[request] = NOT_ADMITTED
            else:
                trial.refusals[request] = self._refusal(trial.rule, request[0], link, visit)
                if trial.rule.stop and trial.refusals[request] != MEDIA:
                    stopped.add(request)

    def _refusal(self, rule: SeekerRule, url: str, link: Link, visit: Visit) -> str | None:
        if rule.max_hop is not None and visit.inherited["hop"] > rule.max_hop:
            return TOO_DEEP
        if not self._is_in_scope(url, visit):
            return OFF_SITE
        is_a_page = link.is_sitemap or rule.next_page or not unwanted_extension(rule, url)
        return None if is_a_page else MEDIA

    def _is_in_scope(self, url: str, visit: Visit) -> bool:
        """A sitemap on another host may lead back to the seed's. A saved file has no site to stay on."""
        return (
            self._scope.allows(url, visit.page.url)
            or site_of(url) == visit.inherited.get("seed_site")
            or visit.page.url.startswith("file:")
        )

    def _add_tasks(
        self, trial: Trial, targets: Targets, visit: Visit, tasks: dict[Request, Record | None]
    ) -> None:
        shared: Record | None = None
        for request, refusal in trial.refusals.items():
            earlier = tasks.setdefault(request, None)
            if refusal is None:
                shared = shared or self._shared_keys(trial, visit)
                task = {"url": request[0], **shared}
                if own := targets[request].keys:
                    task |= own
                    if "context" in own:
                        task["context"] = with_context(shared.get("context", {}), own["context"])
                task = with_jobs(task, self.rules)
                tasks[request] = merged(earlier, task) if earlier else task

    def _shared_keys(self, trial: Trial, visit: Visit) -> Record:
        keys = visit.inherited | rule_keys(trial.rule, visit.record)
        if trial.rule.context:
            from beetools.core.fields import read_fields

            inherited = keys.get("context", {})
            trial.context = read_fields(trial.rule.context, visit.page, inherited)
            keys["context"] = with_context(inherited, trial.context)
        return keys
