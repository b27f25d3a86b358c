"""The pages that were visited, each with the outcome of its latest visit."""

from collections.abc import Iterator

from beetools.core import json_text
from beetools.core.durations import timestamp
from beetools.core.records import Record
from beetools.crawl.pages import PAGES, UNCLEAR
from beetools.db.database import Database


def links(db: Database, only_failed: bool) -> Iterator[Record]:
    for page in PAGES.stream(db, f"{'WHERE error IS NOT NULL ' * only_failed}ORDER BY request"):
        facts = {
            "url": page.url,
            "hop": page.hop,
            "referer": page.referer,
            "final_url": page.final_url,
            "status": page.status,
            "bytes": page.bytes,
            "fetched_at": timestamp(page.fetched_at),
            "error": page.error and {"kind": page.error, "message": page.message},
            "problems": page.problems and json_text.loads(page.problems),
            "unclear": (page.content == UNCLEAR and not page.error) or None,
        }
        yield {key: value for key, value in facts.items() if value is not None}
