"""Keeps a database to the rules file and the watchlists that began it, for `seed --exclusive`."""

import filecmp
import os
from collections.abc import Iterable

from beetools.core import json_text
from beetools.core.errors import UsageError
from beetools.crawl.passes import latest_pass
from beetools.db.database import Database


def claim(db: Database, paths: Iterable[str]) -> str:
    """Gives the `sources` to store, or refuses a database that belongs to another file of the same name.

    A file that has moved, and a copy that is the same, are no other file. Paths are kept relative to the
    database, so that their folder may move as a whole.
    """
    folder = os.path.dirname(os.path.realpath(db.name))
    owners: dict[str, str] = json_text.loads(latest_pass(db).sources or "{}")
    for path in filter(os.path.isfile, paths):
        name = os.path.splitext(os.path.basename(path))[0]
        owner = os.path.normpath(os.path.join(folder, owners[name])) if name in owners else ""
        if not os.path.isfile(owner):
            owners[name] = os.path.relpath(os.path.abspath(path), folder)
        elif not filecmp.cmp(owner, path, shallow=False):
            raise UsageError(
                f"{db.name} is the database of {os.path.relpath(owner)}, and {path} would spoil it;"
                " name a database for each with --db"
            )
    return json_text.to_text(owners)
