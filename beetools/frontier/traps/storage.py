"""The memory of trap screening: what the pages of a site looked like in this pass."""

from beetools.db.database import Database


class StoredSignatures:
    """A site's page signatures in the database. Changes are written by `save`."""

    def __init__(self, db: Database, site: str) -> None:
        self._db = db
        self._site = site
        self._changed: dict[str, tuple[str, int]] = {}

    def get(self, digest: str) -> tuple[str, int] | None:
        if digest in self._changed:
            return self._changed[digest]
        rows = self._db.rows(
            "SELECT sketch, times FROM trap_signatures WHERE site = ? AND digest = ?", self._site, digest
        )
        return rows[0] if rows else None

    def put(self, digest: str, sketch: str, count: int) -> None:
        self._changed[digest] = sketch, count

    def save(self) -> None:
        self._db.execute_for_each(
            "INSERT INTO trap_signatures (site, digest, sketch, times) VALUES (?, ?, ?, ?)"
            " ON CONFLICT (site, digest) DO UPDATE SET sketch = excluded.sketch, times = excluded.times",
            [(self._site, digest, *signature) for digest, signature in sorted(self._changed.items())],
        )
