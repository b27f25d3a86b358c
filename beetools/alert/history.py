"""One site's passes and changes, read through the database's public views."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from beetools.alert.targets import target_of
from beetools.core import json_text
from beetools.core.records import Record
from beetools.db.database import Database, chunks
from beetools.present.views import SELECT_CHANGES, JudgedPass, change_in, passes_by_site, seconds
from beetools.shop.offers import Offer, offers_of

_LAST_POSSIBLE_PASS = 2**62


class TargetedProduct(NamedTuple):
    """A product with a target price, as it stands."""

    product: Record
    target: float
    changed_at: int
    first_pass: int


@dataclass
class SiteHistory:
    """What one database knows of one site. It can be read while the database's snapshot lasts."""

    db: Database
    id: str
    site: str
    passes: list[JudgedPass]  # the oldest first; never empty

    def has_products(self) -> bool:
        return self.db.exists("products WHERE site = ?", self.site)

    @cached_property
    def targeted(self) -> dict[str, TargetedProduct]:
        """By key, the products that have a target and that a trusted pass has seen."""
        found = {}
        for key, text, changed_at in self.db.stream(
            "SELECT key, product, changed_at FROM products WHERE site = ?", self.site
        ):
            if (target := target_of(product := json_text.loads(text))) is not None:
                found[key] = product, target, seconds(changed_at)
        first = "SELECT key, MIN(pass) FROM versions WHERE key IN ? AND site || '' = ? GROUP BY key"
        rows = (row for keys in chunks(found) for row in self.db.rows(first, keys, self.site))
        return {key: TargetedProduct(*found[key], number) for key, number in rows}

    @cached_property
    def doubts(self) -> dict[str, str]:
        return self.db.pairs(
            "SELECT key, doubt FROM products WHERE site = ? AND doubt IS NOT NULL", self.site
        )

    def earlier_offers(self, key: str) -> Iterator[Offer]:
        """All that the product and its variants have ever been offered at, the oldest first."""
        rows = self.db.rows(
            "SELECT product FROM versions WHERE key = ? AND site || '' = ? ORDER BY id", key, self.site
        )
        return (offer for (text,) in rows for offer in offers_of(json_text.loads(text)).values())

    def last_change(self, before_pass: int = _LAST_POSSIBLE_PASS) -> tuple[int, int]:
        """Its id and time."""
        last = "SELECT MAX(id) FROM changes WHERE site = ? AND pass < ?"
        rows = self.db.rows(f"SELECT id, at FROM changes WHERE id = ({last})", self.site, before_pass)
        return (rows[0][0], seconds(rows[0][1])) if rows else (0, 0)

    def changes_after(self, change_id: int, at: int) -> Iterator[Record]:
        """Without first harvests. A database that was restored from a backup gives out its ids again."""
        found_at = self.db.value("SELECT at FROM changes WHERE id = ? AND site = ?", change_id, self.site)
        if change_id and seconds(found_at) != at:
            times = self.db.stream("SELECT id, at FROM changes WHERE site = ?", self.site)
            change_id = max((other for other, its_at in times if seconds(its_at) <= at), default=0)
        news = f"{SELECT_CHANGES} WHERE site = ? AND id > ? AND first_harvest = 0 ORDER BY id"
        return map(change_in, self.db.stream(news, self.site, change_id))


def histories_in(db: Database, taken_ids: set[str]) -> Iterator[SiteHistory]:
    """A history is known by how it began, so its database may be renamed, or copied to PostgreSQL."""
    for site, passes in passes_by_site(db.rows).items():
        history_id = f"{site} {passes[0].number} {passes[0].started_at}"
        while history_id in taken_ids:  # a copy beside its original
            history_id += "+"
        taken_ids.add(history_id)
        yield SiteHistory(db, history_id, site, passes)
