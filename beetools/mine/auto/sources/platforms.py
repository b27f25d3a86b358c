"""Asks each shop platform what it makes of a page."""

import re

from beetools.mine.auto.document import Document
from beetools.shop.claims import Claim
from beetools.shop.platforms import PLATFORMS


def platform_claims(document: Document) -> list[Claim]:
    return [claim for platform in PLATFORMS for claim in platform.claims(document)]


def platform_that_disowns(document: Document) -> str | None:
    """The name of the platform that marks this page as a listing, or as another page that is no product's.

    A page's signature is its URL and its body's id and classes: "https://… #id .one .two ".
    """
    body = next(document.page.quick_doc.iterchildren("body"), document.page.quick_doc)
    classes = "".join(f".{name} " for name in (body.get("class") or "")[:2000].split())
    signature = f"{document.page.url} #{body.get('id') or ''} {classes}"
    return next((p.name for p in PLATFORMS if p.other_pages and re.search(p.other_pages, signature)), None)
