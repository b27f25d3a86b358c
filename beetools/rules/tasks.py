"""The keys that say what is done with a URL, and the [[seed]] tables that start a crawl with them."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from beetools.core.records import Record
from beetools.core.urls import LONGEST_URL
from beetools.rules.model import DEFAULT_FETCHER, ORIGINAL_BEE_FETCHER
from beetools.rules.setting import Readers, Setting, read_each
from beetools.shop.urls.spelling import without_noise

TASK_KEYS = ("seekers", "miners", "fetcher", "revisit_interval", "priority")
USERS_PREFIX = "x_"


@dataclass
class Names:
    """The names that the rules define, which a seed or a seeker's rule may refer to."""

    fetchers: Collection[str]
    seekers: Collection[str]
    miners: Collection[str]
    context: Collection[str]

    def task_readers(self) -> Readers:
        return {
            "seekers": lambda setting: setting.choices("seeker", self.seekers),
            "miners": lambda setting: setting.choices("miner", self.miners),
            "fetcher": self._fetcher,
            "revisit_interval": Setting.interval,
            "priority": Setting.whole,
        }

    def _fetcher(self, setting: Setting) -> str:
        if setting.text() == ORIGINAL_BEE_FETCHER and ORIGINAL_BEE_FETCHER not in self.fetchers:
            return DEFAULT_FETCHER
        return setting.choice("fetcher", self.fetchers)


def _method(setting: Setting) -> str:
    method = setting.word().upper()
    return method if re.fullmatch("[A-Z]+", method) else setting.refuse('must be a method, like "POST"')


def _form(setting: Setting) -> dict[str, Any]:
    for entry in setting.entries().values():
        if any(isinstance(item.value, dict | list) for item in entry.items()):
            entry.refuse('a form holds no tables; use "json_body", or a name like "filter[size]"')
    return setting.data_table()


_SEED_READERS: Readers = {
    "url": Setting.url,
    "method": _method,
    "form": _form,
    "json_body": Setting.data,
    "context": Setting.data_table,
    "referer": Setting.url,
}
SEED_KEYS = (*_SEED_READERS, *TASK_KEYS)


def read_seed(setting: Setting, names: Names) -> Record:
    if isinstance(setting.value, str):
        seed: Record = {"url": setting.url()}
    else:
        users_keys = [key for key in setting.entries() if key.startswith(USERS_PREFIX)]
        table = setting.table([*SEED_KEYS, *users_keys])
        setting.at_most_one("form", "json_body")
        seed = read_each(
            table, {**_SEED_READERS, **names.task_readers(), **dict.fromkeys(users_keys, Setting.data)}
        )
    if "url" in seed:
        seed["url"] = without_noise(seed["url"])
        if len(seed["url"]) > LONGEST_URL:
            setting.refuse(f"the URL is longer than {LONGEST_URL} characters")
    return seed
