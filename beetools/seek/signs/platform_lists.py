"""Finds and reads a platform's own list of products."""

from __future__ import annotations

import re
from collections.abc import Iterator

from beetools.core import json_text
from beetools.core.records import Record
from beetools.parse.page import Page
from beetools.seek.link import Link
from beetools.seek.paging import by_step, next_request
from beetools.shop.platforms import PLATFORMS
from beetools.shop.platforms.platform import ListRow

_PAGE_SIZE = re.compile(r"[?&](?:limit|per_page)=(\d+)")


def first_page(page: Page, headers: Record) -> str | None:
    """The URL of the list, if a shop's page shows its platform."""
    return next(filter(None, (platform.list_url(page, headers) for platform in PLATFORMS)), None)


def listed_products(page: Page) -> list[Link]:
    """A link for each row, with its `entry`. A variation is a `part` of its product's."""
    return [
        Link(row.url, {"entry": json_text.digest(row.shown)} | ({"part": row.part} if row.part else {}))
        for row in _rows(page)
    ]


def further_pages(page: Page, task: Record) -> Iterator[str]:
    """The list's next page, and the lists that have what its rows leave out."""
    rows, size = _rows(page), _PAGE_SIZE.search(page.url)
    if size and len(rows) >= int(size[1]):
        yield next_request(task, "page", by_step("page", 1)).href
    yield from sorted({row.more_at for row in rows if row.more_at})


def _rows(page: Page) -> list[ListRow]:
    data = page.json_or_none()
    items = data.get("products") if isinstance(data, dict) else data
    objects = [each for each in items if isinstance(each, dict)] if isinstance(items, list) else []
    return [row for each in objects for platform in PLATFORMS for row in platform.list_rows(each, page.url)]
