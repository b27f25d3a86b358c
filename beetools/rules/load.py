"""From the name of a rules file to checked `Rules`."""

import hashlib
import logging
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from beetools import __version__
from beetools.core import json_text
from beetools.core.errors import UsageError
from beetools.core.saved_text import read_saved, read_saved_bytes
from beetools.rules.bundled import find_rules
from beetools.rules.extending import read_extended
from beetools.rules.fetchers import read_fetcher
from beetools.rules.hosts import read_host
from beetools.rules.miners import read_miner
from beetools.rules.model import DEFAULT_FETCHER, Fetcher, Miner, Rules, Seeker
from beetools.rules.plugin_files import file_of
from beetools.rules.seekers import read_seeker
from beetools.rules.setting import Setting
from beetools.rules.spelling import unknown
from beetools.rules.tasks import Names, read_seed
from beetools.rules.variables import NAME, Variables, names_in

log = logging.getLogger(__name__)

TOP_KEYS = ("extends", "hosts", "strip_params", "vars", "seed", "fetcher", "seeker", "miner")


def load_rules(name: str | None, variables: dict[str, str], *, secrets: bool = False) -> Rules:
    """`name` is a file or a bundled name. With `secrets`, what only fetching needs must be there too."""
    if name is None:
        if variables:
            raise UsageError(f"-s {next(iter(variables))} sets a variable of the rules; name them with -r")
        return Rules()
    path = find_rules(name)
    if not (text := read_saved(path)).strip():
        log.warning("%s: the file is empty, so there are no rules", name)
    return rules_from_text(text, path, variables, name=name, secrets=secrets)


def rules_from_text(
    text: str, path: Path, variables: dict[str, str], *, name: str | None = None, secrets: bool = False
) -> Rules:
    """The rules in the text of the file at `path`, which messages call `name`."""
    name = name or str(path)
    root = read_extended(text, name, path)
    rules = _rules(replace(root, variables=_variables(root, variables)).table(TOP_KEYS), secrets)
    rules.name, rules.path = name, path
    rules.digest = json_text.digest([__version__, root.value, variables, sorted(_plugin_digests(rules))])
    return rules


def _variables(root: Setting, given: dict[str, str]) -> Variables:
    defaults = _section(root.table(TOP_KEYS), "vars")
    for name, setting in defaults.items():
        if not NAME.fullmatch(name):
            setting.refuse('a variable\'s name is a letter followed by letters, digits, "_" or "-"')
        if not (isinstance(setting.value, str | int | float) or setting.value == []):
            setting.expected("text, a number, true or false")
    used = {name for name in names_in(root.value) if not name.startswith(("env.", "url."))}
    for name in given.keys() - used:
        advice = unknown("variable", name, used).partition("; ")[2] if used else "they have no variables"
        root.refuse(f'-s {name}: the rules never use "${{{name}}}"; {advice}')
    return Variables({name: setting.value for name, setting in defaults.items()}, given)


def _rules(top: dict[str, Setting], secrets: bool) -> Rules:
    fetchers, seekers, miners = (_section(top, key) for key in ("fetcher", "seeker", "miner"))
    seeds = _items(top, "seed")
    tasks = [*seeds, *(rule for seeker in seekers.values() for rule in seeker.items())]
    names = Names({DEFAULT_FETCHER, *fetchers}, seekers, miners, set(_context_names(tasks)))
    rules = Rules(
        hosts=[read_host(item) for item in _items(top, "hosts")],
        strip_params=[item.word() for item in _items(top, "strip_params")],
    )
    rules.seeds = [read_seed(seed, names) for seed in seeds]
    rules.fetchers |= {name: read_fetcher(setting, secrets) for name, setting in fetchers.items()}
    rules.seekers = {name: read_seeker(setting, names) for name, setting in seekers.items()}
    rules.miners = {name: read_miner(setting, names.context) for name, setting in miners.items()}
    return rules


def _section(top: Mapping[str, Setting], key: str) -> dict[str, Setting]:
    if key not in top:
        return {}
    if key != "vars" and not _is_named(top[key].value):
        example = {"fetcher": "[fetcher.default]", "seeker": "[[seeker.catalog]]", "miner": "[miner.item]"}
        top[key].refuse(f"each {key} needs a name, as in {example[key]}")
    return top[key].entries()


def _is_named(section: object) -> bool:
    return isinstance(section, dict) and all(isinstance(value, dict | list) for value in section.values())


def _items(top: Mapping[str, Setting], key: str) -> list[Setting]:
    return top[key].items() if key in top else []


def _context_names(seeds_and_rules: list[Setting]) -> Iterator[str]:
    for setting in seeds_and_rules:
        if isinstance(setting.value, dict) and isinstance(setting.value.get("context"), dict):
            yield from setting.child("context", setting.value["context"]).entries()


def _plugin_digests(rules: Rules) -> Iterator[str]:
    owners: list[Fetcher | Seeker | Miner] = [
        *rules.fetchers.values(),
        *rules.seekers.values(),
        *rules.miners.values(),
    ]
    for owner in owners:
        if owner.plugin and (file := file_of(owner.plugin)):
            yield hashlib.sha256(read_saved_bytes(file)).hexdigest()
