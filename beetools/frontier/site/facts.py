"""Stores what has been learnt of one site, as JSON values by name."""

from collections.abc import Collection, Iterable
from typing import Any

from beetools.core import json_text
from beetools.db.database import Database, chunks


def name_for(topic: str, subject: object) -> str:
    """For a fact about a URL or a key, which may be too long to index."""
    return f"{topic}:{json_text.digest(subject)}"


class SiteFacts:
    """One transaction's view of a site's facts. Changes are written by `save`."""

    def __init__(self, db: Database, site: str) -> None:
        self._db, self._site = db, site
        self._values: dict[str, Any] = {}
        self._changed: set[str] = set()

    @classmethod
    def of_each(cls, db: Database, sites: Collection[str], names: Collection[str]) -> dict[str, "SiteFacts"]:
        """With these names loaded, in one query."""
        found = {site: cls(db, site) for site in sites}
        for facts in found.values():
            facts._values = dict.fromkeys(names)
        select = "SELECT site, name, value FROM site_facts WHERE site IN ? AND name IN ?"
        for site, name, value in db.rows(select, list(sites), list(names)):
            found[site]._values[name] = json_text.loads(value)
        return found

    def load(self, names: Iterable[str]) -> None:
        for wanted in chunks(set(names) - self._values.keys()):
            select = "SELECT name, value FROM site_facts WHERE site = ? AND name IN ?"
            saved = self._db.pairs(select, self._site, wanted)
            self._values |= {name: json_text.loads(saved.get(name, "null")) for name in wanted}

    def get(self, name: str, default: Any = None) -> Any:
        if name not in self._values:
            self.load([name])
        value = self._values[name]
        return default if value is None else value

    def put(self, name: str, value: object) -> None:
        self._values[name] = value
        self._changed.add(name)

    def is_first_time(self, name: str, pass_number: int) -> bool:
        """True once in each pass."""
        if self.get(name) == pass_number:
            return False
        self.put(name, pass_number)
        return True

    def save(self) -> None:
        if self._changed:
            self._db.execute_for_each(
                "INSERT INTO site_facts (site, name, value) VALUES (?, ?, ?)"
                " ON CONFLICT (site, name) DO UPDATE SET value = excluded.value",
                [(self._site, name, json_text.to_text(self._values[name])) for name in sorted(self._changed)],
            )
        self._changed.clear()
