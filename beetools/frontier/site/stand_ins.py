"""Stores which URL is visited for a product, or for all the URLs of one identity."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from beetools.core import json_text
from beetools.db.database import Database, chunks
from beetools.db.table import Table

Topic = Literal["first", "product"]  # the subject is an identity, or a product's key


@dataclass(slots=True)
class StandIn:
    """The URL that stands for its aliases."""

    site: str
    name: str  # its topic and a digest of its subject, which may be too long to index
    url: str
    final_url: str | None = None  # this and the next as the product's page had them, where they differ
    canonical: str | None = None


_STAND_INS = Table("stand_ins", StandIn, key=["site", "name"])


class StandIns:
    """The stand-ins of one site. Changes are written by `save`."""

    def __init__(self, db: Database, site: str) -> None:
        self._db, self._site = db, site
        self._loaded: dict[str, StandIn | None] = {}
        self._changed: dict[str, StandIn] = {}

    def get(self, topic: Topic, subjects: Iterable[str]) -> dict[str, StandIn]:
        names = {subject: _name(topic, subject) for subject in subjects}
        for wanted in chunks(set(names.values()) - self._loaded.keys()):
            rows = _STAND_INS.select(self._db, "WHERE site = ? AND name IN ?", self._site, wanted)
            self._loaded |= dict.fromkeys(wanted) | {row.name: row for row in rows}
        return {subject: row for subject, name in names.items() if (row := self._loaded[name])}

    def put(self, topic: Topic, subject: str, url: str, *spellings: str) -> None:
        row = StandIn(
            self._site, _name(topic, subject), url, *(None if each == url else each for each in spellings)
        )
        if self.get(topic, [subject]).get(subject) != row:
            self._loaded[row.name] = self._changed[row.name] = row

    def save(self) -> None:
        _STAND_INS.put(self._db, [self._changed.pop(name) for name in sorted(self._changed)])


def _name(topic: Topic, subject: str) -> str:
    return f"{topic}:{json_text.digest(subject)}"
