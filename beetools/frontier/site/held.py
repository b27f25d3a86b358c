"""Stores the links that were seen but not queued, each with the kind that keeps it out."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from beetools.core import json_text
from beetools.core.records import Record
from beetools.db.database import CHUNK, Database, chunks
from beetools.db.table import Table

# The first word of a kind.
VIEW, SATELLITE, ALIAS, PAGE, MARKET, TRAP = "view", "satellite", "alias", "page", "market", "trap"

_ALL = 1 << 30
_LONGEST_REASON = 400


@dataclass(slots=True)
class HeldLink:
    """A link that was seen but not queued."""

    site: str
    url: str
    kind: str  # such as "view sort" or "page /blog/*"
    value: str  # what sets it apart within its kind, such as a view's parameter
    link: str  # the task that it would be
    alias_of: str | None = None


HELD_LINKS = Table("held_links", HeldLink, key=["site", "url"])


def class_of(kind: str) -> str:
    return kind.partition(" ")[0]


class HeldLinks:
    """The held links of one site. Those that `hold` takes are written by `save`."""

    def __init__(self, db: Database, site: str) -> None:
        self._db, self._site = db, site
        self._unsaved: dict[str, HeldLink] = {}

    def hold(self, link: Record, kind: str, value: str = "", alias_of: str | None = None) -> None:
        url = link["url"]
        self._unsaved[url] = HeldLink(self._site, url, kind, value, json_text.to_text(link), alias_of)

    def note_trap(self, urls: Collection[str], reason: str) -> None:
        """These links are never let out, and are only kept to say why."""
        kind = f"{TRAP} {reason[:_LONGEST_REASON]}"
        HELD_LINKS.insert(self._db, [HeldLink(self._site, url, kind, "", "{}") for url in sorted(urls)])

    def forget_traps(self) -> None:
        self._db.execute("DELETE FROM held_links WHERE site = ? AND kind LIKE ?", self._site, f"{TRAP} %")

    def save(self) -> None:
        HELD_LINKS.put(self._db, [self._unsaved.pop(url) for url in sorted(self._unsaved)])

    def among(self, urls: Collection[str]) -> set[str]:
        self.save()
        return set(
            self._db.column("SELECT url FROM held_links WHERE site = ? AND url IN ?", self._site, [*urls])
        )

    def kinds(self) -> list[tuple[str, int, str]]:
        """Each with its number of links and one of their URLs, the largest first."""
        self.save()
        select = (
            "SELECT kind, COUNT(*), MIN(url) FROM held_links WHERE site = ? GROUP BY kind ORDER BY 2 DESC, 1"
        )
        return self._db.rows(select, self._site)

    def of_kind(self, kind: str, most: float = _ALL) -> list[tuple[str, str]]:
        """Their URLs and values."""
        self.save()
        select = "SELECT url, value FROM held_links WHERE site = ? AND kind = ? LIMIT ?"
        return self._db.rows(select, self._site, kind, int(min(most, _ALL)))

    def respell(self, own_url: Callable[[str, Record], str | None]) -> None:
        """Puts each link that may yet be let out under the URL that it would have today, or drops it."""
        self.save()
        last_url, select = "", f"WHERE site = ? AND url > ? ORDER BY url LIMIT {CHUNK}"
        while rows := HELD_LINKS.select(self._db, select, self._site, last_url):
            last_url = rows[-1].url
            for row in (row for row in rows if class_of(row.kind) not in (TRAP, MARKET)):
                link = json_text.loads(row.link)
                if (url := own_url(row.url, link)) != row.url:
                    self.release([row.url])
                    if url and not self._db.exists("tasks WHERE url = ?", url):
                        self.hold(link | {"url": url}, row.kind, row.value, row.alias_of)
            self.save()

    def aliases_of(self, url: str) -> list[str]:
        self.save()
        return self._db.column("SELECT url FROM held_links WHERE alias_of = ? AND site = ?", url, self._site)

    def release(self, urls: Collection[str]) -> list[Record]:
        """Takes them out, and gives their links."""
        links: list[Record] = []
        for chunk in chunks(urls):
            where = "FROM held_links WHERE site = ? AND url IN ?"
            links += map(
                json_text.loads, self._db.column(f"SELECT link {where} ORDER BY url", self._site, chunk)
            )
            self._db.execute(f"DELETE {where}", self._site, chunk)
        return links
