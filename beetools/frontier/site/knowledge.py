"""What has been learnt of a site as a whole. It is small, and is stored as one JSON object."""

from collections.abc import Collection
from dataclasses import dataclass, field

from beetools.core import json_text
from beetools.core.records import Record
from beetools.db.database import Database


@dataclass
class Knowledge:
    """A site's session ids, market, aliases and views, and how far its indexes can be relied on."""

    sessions: list[str] = field(default_factory=list)  # the parameters that are session ids
    suspects: Record = field(default_factory=dict)  # those that may be, each with a page and its tokens

    langs: list[str] = field(default_factory=list)
    seed_folders: list[str] = field(default_factory=list)  # "" for a seed in no market's folder
    folders: dict[str, bool] = field(default_factory=dict)  # whether each belongs to this market
    switches: dict[str, str | None] = field(default_factory=dict)  # parameters, with our values
    typed: dict[str, str] = field(default_factory=dict)  # the switches that a seed's URL sets
    adopted: str | None = None  # the folder that was taken, where the seed only offered a choice
    first_product: Record = field(default_factory=dict)  # its currency and language, in the latest pass

    # A path's shape, the parameters that name the product there, and those that are idle beside them.
    alias_rules: list[tuple[str, list[str], list[str]]] = field(default_factory=list)
    idle_folders: str | None = None  # before "any" last segment, or only before one with an "id"
    naming: list[str] = field(default_factory=list)  # what has proved to tell products apart after all
    views: list[str] = field(default_factory=list)  # the kinds of view that it has

    debts: dict[str, int] = field(default_factory=dict)  # changes that an index must show to be relied on
    is_lastmod_honest: bool = False

    drifted_in: int = 0  # this and the next are the passes in which the user was last told
    summed_up_in: int = 0

    def as_text(self) -> str:
        return json_text.to_text(vars(self))


def knowledge_of(db: Database, sites: Collection[str]) -> dict[str, Knowledge]:
    saved = db.pairs("SELECT site, data FROM site_knowledge WHERE site IN ?", list(sites))
    return {site: Knowledge(**json_text.loads(saved.get(site, "{}"))) for site in sites}


def save_knowledge(db: Database, site: str, knowledge: Knowledge) -> None:
    db.execute(
        "INSERT INTO site_knowledge (site, data) VALUES (?, ?)"
        " ON CONFLICT (site) DO UPDATE SET data = excluded.data",
        *(site, knowledge.as_text()),
    )
