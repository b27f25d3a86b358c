"""What `check` and `list` say of a rules file that loads."""

import contextlib
import re
from collections.abc import Iterator

from beetools.core.errors import UsageError
from beetools.core.records import Record, jobs_of
from beetools.core.saved_text import read_saved
from beetools.present.wording import counted
from beetools.rules.bundled import bundled_rules
from beetools.rules.model import DEFAULT_FETCHER, Miner, Rules, SeekerRule

Component = tuple[str, str]  # "seeker", "miner" or "fetcher", and its name


def load_plugins(rules: Rules, debug: bool = False) -> None:
    """Each in a child process, as it may print or crash. Raises UsageError."""
    from beetools.plugins.host import PluginHost

    owners = [
        *((f"fetcher.{name}", each.plugin, "fetch") for name, each in rules.fetchers.items()),
        *((f"seeker.{name}", each.plugin, "seek") for name, each in rules.seekers.items()),
        *((f"miner.{name}", each.plugin, "extract") for name, each in rules.miners.items()),
    ]
    for key, plugin, method in owners:
        try:
            if plugin:
                with contextlib.closing(PluginHost(plugin, method, debug=debug)):
                    pass
        except UsageError as error:
            raise UsageError(f"{rules.name}: {key}.class_name: {error}") from None


def warnings(rules: Rules) -> Iterator[str]:
    """With no seed, a crawl starts from bare URLs, which get every seeker and miner."""
    yield from filter(None, [rules.advice])
    reached = _reached(rules)
    for kind, name in sorted(_all_jobs(rules) - reached):
        yield f'{kind}.{name}: no seed leads to it; add "{name}" to the {kind}s of a seed or a seeker\'s rule'
    if not any(each.plugin for each in rules.seekers.values()):
        named = {seed.get("fetcher") for seed in rules.seeds}
        named |= {rule.fetcher for seeker in rules.seekers.values() for rule in seeker.rules}
        for name in sorted(rules.fetchers.keys() - named - {DEFAULT_FETCHER}):
            yield f'fetcher.{name}: nothing uses it; add fetcher = "{name}" to a seed or a seeker\'s rule'


def _all_jobs(rules: Rules) -> set[Component]:
    return {("seeker", name) for name in rules.seekers} | {("miner", name) for name in rules.miners}


def _reached(rules: Rules) -> set[Component]:
    todo = [job for seed in rules.seeds or [{}] for job in _jobs(seed, rules)]
    reached: set[Component] = set()
    while todo:
        kind, name = job = todo.pop()
        if job not in reached and kind == "seeker":
            todo += [job for rule in rules.seekers[name].rules for job in _jobs_of_rule(rule, rules)]
        reached.add((kind, name))
    return reached


def _jobs(task: Record, rules: Rules) -> set[Component]:
    if jobs_of(task, "seekers") is None:
        return _all_jobs(rules)
    return {(kind, name) for kind in ("seeker", "miner") for name in task.get(f"{kind}s") or ()}


def _jobs_of_rule(rule: SeekerRule, rules: Rules) -> set[Component]:
    task: Record = {key: getattr(rule, key) for key in ("seekers", "miners") if key in rule.given}
    if rule.max_hop == 0 or (rule.next_page and not task):
        return set()  # it follows no link, or only repeats its page's task
    return _all_jobs(rules) if rule.from_plugin else _jobs(task, rules)


def contents(rules: Rules) -> Iterator[str]:
    urls = [seed["url"] for seed in rules.seeds if "url" in seed]
    more = f" and {len(urls) - 1} more" if len(urls) > 1 else ""
    yield f"seed: {urls[0]}{more}" if urls else "seed: none; give a URL to bee-crawl"
    for name, seeker in rules.seekers.items():
        plugin = f", plug-in {seeker.plugin.class_name}" if seeker.plugin else ""
        yield f"seeker {name}: {counted(len(seeker.rules), 'rule')}{plugin}"
    for name, miner in rules.miners.items():
        yield f"miner {name}: {', '.join(_parts(miner))}; key: {', '.join(miner.key)}"
    if not rules.miners:
        yield "miner: none, so a crawl writes no products"
    for name, fetcher in rules.fetchers.items():
        plugin = f", plug-in {fetcher.plugin.class_name}" if fetcher.plugin else ""
        yield f"fetcher {name}: delay {fetcher.delay:g} s, {fetcher.per_host} at once to a host{plugin}"


def _parts(miner: Miner) -> list[str]:
    if miner.plugin:
        return [f"plug-in {miner.plugin.class_name}"]
    return [*["the automatic fields"] * miner.auto, *["the fields of tiles"] * miner.tiles, *miner.fields]


def bundled_list() -> list[str]:
    """Each name, and the comment in its file's first line."""
    files = bundled_rules()
    width = max(map(len, files), default=0)
    firsts = {name: re.match(r"(?:#+[ \t]*(.*))?", read_saved(path)) for name, path in files.items()}
    return [f"{name:{width}}  {(first and first[1]) or ''}".rstrip() for name, first in firsts.items()]


def bundled_text(name: str) -> str:
    files = bundled_rules()
    if name not in files:
        raise UsageError(f'there are no bundled rules "{name}"; choose from {", ".join(files)}')
    return read_saved(files[name])
