"""A small shop whose products can be changed while it runs."""

import hashlib
import html
import re
from dataclasses import dataclass

from tests.webserver import Answer

PER_PAGE = 10

_MATERIALS = ("Tin", "Enamel", "Stoneware", "Copper", "Glass", "Beech", "Porcelain")
_THINGS = ("mug", "teapot", "bowl", "jug", "café cup", "honey jar")


@dataclass
class Item:
    name: str
    price: float | None
    stock: int = 5


def item_number(number):
    name = f"{_MATERIALS[(number - 1) % len(_MATERIALS)]} {_THINGS[(number - 1) % len(_THINGS)]}"
    return Item(name, round(5.9 + number * 7 % 40, 2), 1 + number % 9)


class DemoShop:
    """Listings at /list?page=N and products at /p/N. The server's own `pages` override them."""

    def __init__(self, server, size=36):
        self.server = server
        self.url = server.url
        self.items = {}
        self.price_class = "price"
        self.sends_etags = True
        self.stock_up(size)
        server.otherwise = self.answer

    def stock_up(self, size):
        self.items = {number: item_number(number) for number in range(1, size + 1)}

    @property
    def prices(self):
        return {f"HC-{number}": item.price for number, item in self.items.items()}

    def answer(self, visit):
        body = self._body_at(visit.path)
        if body is None:
            return Answer(_page("Not found", "<h1>No such page</h1>"), 404)
        etag = f'"{hashlib.sha1(body.encode()).hexdigest()[:12]}"' if self.sends_etags else None
        if etag and visit.headers.get("If-None-Match") == etag:
            return Answer(status=304, headers={"ETag": etag})
        return Answer(body, headers={"ETag": etag})

    def _body_at(self, path):
        if found := re.fullmatch(r"/|/list(?:\?page=(\d+))?", path):
            return self.listing(int(found[1] or 1))
        if (found := re.fullmatch(r"/p/(\d+)", path)) and int(found[1]) in self.items:
            return self.product_page(int(found[1]))
        return None

    def listing(self, page):
        numbers = sorted(self.items)
        rows = "".join(
            f'<li class="product"><a href="/p/{number}">{html.escape(self.items[number].name)}</a>'
            f' <span class="sku">HC-{number}</span> {self._price_tag(number)}</li>'
            for number in numbers[(page - 1) * PER_PAGE : page * PER_PAGE]
        )
        nearby = (n for n in (page - 1, page + 1, page + 2) if 0 <= (n - 1) * PER_PAGE < len(numbers))
        pager = " ".join(f'<a href="/list?page={n}">{n}</a>' for n in nearby)
        return _page("Kitchenware", f'<h1>Kitchenware</h1><ul>{rows}</ul><nav class="pager">{pager}</nav>')

    def product_page(self, number):
        item = self.items[number]
        name, stock = html.escape(item.name), f"{item.stock} in stock" if item.stock else "Out of stock"
        return _page(
            name,
            f'<h1>{name}</h1><p>SKU: <span id="sku">HC-{number}</span></p>{self._price_tag(number)}'
            f'<p class="stock">{stock}</p><form action="/cart"><button>Add to cart</button></form>',
        )

    def _price_tag(self, number):
        price = self.items[number].price
        return "" if price is None else f'<span class="{self.price_class}">€{price:.2f}</span>'


def _page(title, main):
    return (
        f'<!doctype html><html lang="en"><title>{title} | Honeycomb</title>'
        f'<header><a href="/list?page=1">Honeycomb</a> <a href="/cart">Cart</a></header><main>{main}</main>'
    )
