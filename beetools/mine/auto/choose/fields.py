"""Chooses each standard field from the evidence."""

from __future__ import annotations

from beetools.core.urls import resolve
from beetools.mine.auto.choose import codes, terms
from beetools.mine.auto.choose.availability import availability
from beetools.mine.auto.choose.pricing import price_fields
from beetools.mine.auto.choose.sku import find_sku
from beetools.mine.auto.choose.variants import find_variants
from beetools.mine.auto.dom import details, labels
from beetools.mine.auto.dom.gallery import gallery, picture_key
from beetools.mine.auto.evidence import Evidence
from beetools.mine.auto.sources.schema import SchemaReader
from beetools.shop.claims import Found, claimed
from beetools.shop.urls.products import product_url

_MOST_IMAGES = 30


def found_fields(evidence: Evidence) -> dict[str, Found | None]:
    outline, claims, labelled = evidence.outline, evidence.claims, evidence.labelled
    name = evidence.name[0] if evidence.name else ""
    prices = price_fields(evidence)
    sku = find_sku(outline, claims, labelled, evidence.printed_id)
    listings = (
        details.breadcrumb_links(outline) if evidence.head.canonical not in (None, evidence.page.url) else []
    )
    price, currency = (found and found[0] for found in map(prices.get, ("price", "currency")))
    stock = availability(evidence, has_price=bool(price))
    return {
        "url": product_url(evidence.page, evidence.head.canonical, name, sku and sku[0], listings),
        "name": evidence.name,
        **prices,
        "condition": terms.condition(price, evidence),
        "availability": stock,
        "sku": sku,
        "gtin": codes.gtin(claims, labelled),
        "mpn": codes.mpn(claims, labelled),
        "brand": claimed(claims, "brand")
        or next(labels.labelled(labelled, "brand"), None)
        or details.brand(outline),
        "description": _description(evidence),
        "images": _images(evidence, name),
        "breadcrumbs": _breadcrumbs(evidence),
        "rating": claimed(claims, "rating") or details.rating(outline),
        "attributes": _attributes(evidence),
        "variants": find_variants(evidence, price, currency, stock and stock[0]),
    }


def _description(evidence: Evidence) -> Found | None:
    found = claimed(evidence.claims, "description") or details.description(evidence.outline)
    if found is None and (summary := evidence.head.description()):
        return summary, "the page's meta description"
    return found


def _images(evidence: Evidence, name: str) -> Found | None:
    """The markup's, the gallery's and a script's. OpenGraph's is often the logo, so it is a last resort."""
    declared, source = claimed(evidence.marked_up, "images") or ([], "")
    urls = _absolute(declared, evidence)
    known, sources = set(map(picture_key, urls)), [source] * bool(urls)
    shown = gallery(evidence.outline, name, [*urls, *evidence.head.images[:5]]), "the gallery"
    for hrefs, source in filter(None, (shown, claimed(evidence.data, "images"))):
        for url in _absolute(hrefs, evidence):
            if (key := picture_key(url)) not in known:
                known.add(key)
                urls.append(url)
                sources.append(source)
    if not urls:
        urls, sources = _absolute(evidence.head.images, evidence), [evidence.open_graph.source]
    return (urls[:_MOST_IMAGES], " and ".join(dict.fromkeys(sources))) if urls else None


def _absolute(hrefs: list[str], evidence: Evidence) -> list[str]:
    urls = (resolve(evidence.page.base_url, href) for href in list(dict.fromkeys(hrefs))[: 2 * _MOST_IMAGES])
    return list(dict.fromkeys(filter(None, urls)))


def _breadcrumbs(evidence: Evidence) -> Found | None:
    for syntax, things in evidence.things.items():
        if steps := SchemaReader(evidence.outline, syntax).breadcrumbs(things):
            return steps, syntax
    return details.breadcrumbs(evidence.outline)


def _attributes(evidence: Evidence) -> Found | None:
    declared, shown = claimed(evidence.claims, "attributes"), details.attributes(evidence.outline)
    if declared and shown:
        return shown[0] | declared[0], f"{declared[1]} and {shown[1]}"
    return declared or shown
