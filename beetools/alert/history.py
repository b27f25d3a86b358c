"""One site's passes and changes, read through the database's public views."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from beetools.alert.targets import target_of
from beetools.core import json_text
from beetools.core.records import Record
from beetools.db.database import Database
from beetools.present.views import SELECT_CHANGES, JudgedPass, change_in, passes_by_site, seconds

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
        first_pass = "SELECT MIN(pass) FROM versions WHERE key = products.key AND site || '' = products.site"
        rows = self.db.stream(
            f"SELECT key, product, changed_at, ({first_pass}) FROM products"
            " WHERE site = ? AND lower(product) LIKE ?",
            *(self.site, "%target%"),
        )
        found = {}
        for key, text, changed_at, number in rows:
            product = json_text.loads(text)
            if number is not None and (target := target_of(product)) is not None:
                found[key] = TargetedProduct(product, target, seconds(changed_at), number)
        return found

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
