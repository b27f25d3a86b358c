"""A checked rules file. Variables are filled in, and every regex, selector and name is known to be good."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from beetools import __version__
from beetools.core.records import Record
from beetools.core.scope import Scope

DEFAULT_FETCHER = "default"
ORIGINAL_BEE_FETCHER = "simple_http_get"  # stands for the default one, unless the rules define it
NUMBER_TYPES = ("price", "float", "int")
PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")  # in a `format`: a doubled brace, or a name


@dataclass
class Plugin:
    """A user's class, and the arguments for its constructor."""

    class_name: str
    params: dict[str, Any]
    folder: Path  # of the rules file, where "shop.py:Miner" is looked for


@dataclass
class Login:
    """A login page, and the values for its form."""

    url: str
    form: dict[str, str] = field(repr=False)


@dataclass
class Fetcher:
    """A [fetcher.NAME] table: how pages are requested."""

    delay: float = 1.0
    per_host: int = 2
    timeout: float = 30.0
    retries: int = 3
    max_size: int = 32 * 1024 * 1024
    encoding: str | None = None
    user_agent: str = f"beetools/{__version__}"
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    proxy: str | None = field(default=None, repr=False)
    auth: tuple[str, str] | None = field(default=None, repr=False)
    cookies: Path | None = None
    ca_file: Path | None = None
    login: Login | None = None
    fail_if: re.Pattern[str] | None = None
    robots: bool = True
    render: bool = False
    wait_for: str | None = None
    click: str | None = None
    plugin: Plugin | None = None


@dataclass
class Source:
    """Where values are found, in the order of reading: css or xpath, attr, js, json."""

    css: str | None = None
    xpath: str | None = None
    attr: str | None = None
    js: str | None = None
    json: str | None = None


@dataclass
class Reading:
    """One way to get a field's value."""

    source: Source = field(default_factory=Source)
    from_url: bool = False
    value: Any = None
    format: str | None = None
    regex: re.Pattern[str] | None = None
    map: dict[str, Any] | None = None
    type: str | None = None  # None: text from a page, and JSON values as they are
    decimal: str | None = None
    minor_unit: int | None = None
    all: bool = False
    each: Source | None = None
    fields: Fields = field(default_factory=dict)


@dataclass
class Field:
    """One value of a product. The first of its `readings` that gives a value wins."""

    readings: list[Reading]
    required: bool = False
    default: Any = None


Fields = dict[str, Field]


@dataclass
class Miner:
    """A [miner.NAME] table: how products are read from a page."""

    fields: Fields = field(default_factory=dict)
    key: list[str] = field(default_factory=lambda: ["url"])
    each: Source | None = None
    explode: str | None = None
    merge: bool = False
    watch: list[str] | None = None
    auto: bool = False
    tiles: bool = False
    plugin: Plugin | None = None


@dataclass
class SeekerRule:
    """A [[seeker.NAME]] table: which links are followed, and as what tasks."""

    match: re.Pattern[str] | None = None
    deny: re.Pattern[str] | None = None
    max_hop: int | None = None
    revisit_interval: float | list[float] = 0
    fetcher: str = DEFAULT_FETCHER
    seekers: list[str] = field(default_factory=list)
    miners: list[str] = field(default_factory=list)
    priority: int = 0
    stop: bool = False
    auto: bool = False
    source: Source | None = None
    url: str | None = None
    context: Fields = field(default_factory=dict)
    next_page: str | None = None
    step: int = 1
    cursor: str | None = None
    from_plugin: bool = False  # its links are those of the seeker's plug-in
    given: frozenset[str] = frozenset()  # the keys that the file spells out, as against defaults

    def admits(self, url: str) -> bool:
        return (not self.match or bool(self.match.search(url))) and not (self.deny and self.deny.search(url))


@dataclass
class Seeker:
    """A list of rules for the links of a page."""

    rules: list[SeekerRule] = field(default_factory=list)
    plugin: Plugin | None = None


@dataclass
class Rules:
    """A whole rules file. `Rules()` stands for no rules at all."""

    name: str | None = None  # as the user gave it, for messages
    path: Path | None = None
    digest: str = __version__  # changes with the rules, their variables, their plug-ins and our version
    hosts: list[str] = field(default_factory=list)
    strip_params: list[str] = field(default_factory=list)
    seeds: list[Record] = field(default_factory=list)  # tasks; one without "url" only lends its other keys
    fetchers: dict[str, Fetcher] = field(default_factory=lambda: {DEFAULT_FETCHER: Fetcher()})
    seekers: dict[str, Seeker] = field(default_factory=dict)
    miners: dict[str, Miner] = field(default_factory=dict)

    @property
    def advice(self) -> str | None:
        """What to add to a file that has seeds, and nothing to do with their pages."""
        is_idle = any("url" in seed for seed in self.seeds) and not (self.seekers or self.miners)
        return (
            'it has no seeker and no miner; to harvest the shop, add extends = "auto" at its top'
            if is_idle
            else None
        )

    def scope(self) -> Scope:
        logins = [fetcher.login.url for fetcher in self.fetchers.values() if fetcher.login]
        return Scope(self.hosts, [seed["url"] for seed in self.seeds if "url" in seed] + logins)
