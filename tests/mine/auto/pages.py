"""Small product pages for the tests of the automatic miner."""

import json

from beetools.mine.auto import find_product
from beetools.parse.page import Page

URL = "https://shop.example/product/tin-mug-4410"
IN, OUT = "InStock", "OutOfStock"
BUY = "<form action=/cart/add method=post><input name=qty value=1><button>Add to cart</button></form>"
PRICE = "<p class=price>€12.90</p>"


def script(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def offer(price, stock=IN, **more):
    return {"@type": "Offer", "price": price, "priceCurrency": "EUR", "availability": stock, **more}


def ld(offers, **more):
    return script({"@type": "Product", "name": "Tin mug", "offers": offers, **more})


def page(main, head="", heading="Tin mug"):
    return (
        f"<!doctype html><html><head><title>{heading} | Ore</title>{head}</head><body>"
        f"<header><a href=/>Ore</a></header><main><div class=product><h1>{heading}</h1>{main}</div></main>"
        "<footer>Ore</footer></body></html>"
    )


def read(html, *names, url=URL):
    """The named fields, or why the page is no product's."""
    found = find_product(Page(url, html))
    if found.fields is None:
        return f"no product: {found.reason}"
    return found.fields[names[0]] if len(names) == 1 else tuple(found.fields[name] for name in names)
