"""A static shop to crawl: listings of twenty products, each of which links to the next ten listings."""

import json
import os
import random

ON_A_LISTING = 20
LISTINGS_IN_THE_PAGER = 10
FIELDS = {
    "name": "h1.item-name",
    "maker": ".maker",
    "price": ".amount",
    "article": "#article-number",
    "stock": ".stock-note",
    "summary": ".summary p",
}
SAVED_PAGE_FIELDS = {
    "name": {"css": "h1"},
    "price": {"css": "[class*=price]"},
    "former": {"css": ".price del"},
    "sku": {"css": "[itemprop=sku]"},
    "title": {"css": "title"},
    "crumbs": {"css": "[class*=breadcrumb] a", "all": True},
}

_MENU_LINKS, _SCRIPT_ENTRIES, _REVIEWS = 90, 100, 28
_MOST_DIFFERENT_PAGES = 5000  # further product pages are hard links, to spare the disk
_PLAIN_WORDS = """oak linen copper tin wool enamel glass clay mug bowl lamp stool blanket kettle shelf tray
    is of a to it on by this has our holds keeps washes lasts warm deep plain round small wide sturdy"""
_WORDS = 4 * _PLAIN_WORDS.split() + ["crème", "Küche", "señor", "木製", "чашка", "’tis", "–"]


class Shop:
    def __init__(self, products):
        self.products = products
        self.listings = products // ON_A_LISTING
        self._random = random.Random(7)
        self._departments = [self._words(2) for _ in range(_MENU_LINKS)]

    def write_to(self, folder):
        for name in ("item", "shelf"):
            (folder / name).mkdir(parents=True)
        for number in range(self.products):
            path = folder / f"item/{number}.html"
            if number < _MOST_DIFFERENT_PAGES:
                path.write_text(self._page(self._product(number)), "utf-8")
            else:
                os.link(folder / f"item/{number % _MOST_DIFFERENT_PAGES}.html", path)
        for number in range(self.listings):
            (folder / f"shelf/{number}.html").write_text(self._page(self._listing(number)), "utf-8")

    def _words(self, count):
        return " ".join(self._random.choices(_WORDS, k=count))

    def _script(self, count):
        entries = [
            {"slot": self._words(2), "weight": self._random.random(), "text": self._words(7), "rank": rank}
            for rank in range(count)
        ]
        return f"<script>window.promotions = {json.dumps(entries, ensure_ascii=False)};</script>"

    def _menu(self):
        return "".join(
            f'\n    <li class="menu-entry menu-entry--top">'
            f'<a class="menu-anchor" href="/department/{number}.html" data-position="top-{number}">'
            f'<span class="menu-text">{name}</span></a></li>'
            for number, name in enumerate(self._departments)
        )

    def _page(self, content):
        small_print = "".join(
            f'\n<li class="legal"><a href="/help/{number}.html">{name}</a></li>'
            for number, name in enumerate(self._departments[:20])
        )
        return (
            f'<!doctype html>\n<html lang="en"><head><meta charset="utf-8"><title>{self._words(4)}</title>'
            f'{self._script(_SCRIPT_ENTRIES)}</head>\n<body class="store"><header class="top">'
            f'<nav class="menu"><ul>{self._menu()}</ul></nav></header>\n<main>{content}</main>\n'
            f"<footer><ul>{small_print}</ul></footer>{self._script(_SCRIPT_ENTRIES // 2)}"
            "</body></html>"
        )

    def _tile(self, number, kind):
        return (
            f'\n<article class="tile"><a class="{kind}" href="/item/{number}.html"><b class="tile-name">'
            f'{self._words(3)}</b></a><span class="tile-cost">{self._random.randrange(300)}.50 €</span>'
            f'<p class="tile-note">{self._words(12)}</p></article>'
        )

    def _review(self):
        marks = '<span class="mark mark--full"></span>' * 5
        return (
            f'\n<div class="opinion"><div class="opinion-top"><cite class="by">{self._words(2)}</cite>'
            f'<time>2024-05-06</time><div class="marks">{marks}</div></div>'
            f'<h3 class="gist">{self._words(4)}</h3><p class="opinion-text">{self._words(60)}</p></div>'
        )

    def _product(self, number):
        facts = "".join(
            f'\n<tr class="fact"><th scope="row">{self._words(2)}</th><td class="fact-text">{self._words(4)}'
            "</td></tr>"
            for _ in range(30)
        )
        price = self._random.randrange(99_999) / 100
        reviews = "".join(self._review() for _ in range(_REVIEWS))
        others = "".join(self._tile(self._random.randrange(self.products), "to-other") for _ in range(8))
        return (
            f'<section class="item"><h1 class="item-name large">Crème {self._words(3)} {number}</h1>'
            f'<span class="maker quiet">{self._words(2)}</span><span class="amount amount--now">'
            f'{price:.2f} €</span><span id="article-number">A-{number:06}</span>'
            f'<p class="stock-note good">Ready to ship</p><div class="summary"><p>{self._words(70)}</p></div>'
            f'</section><table class="facts">{facts}</table><section>{reviews}</section>'
            f"<aside>{others}</aside>"
        )

    def _listing(self, number):
        first = number * ON_A_LISTING
        tiles = "".join(self._tile(item, "to-item") for item in range(first, first + ON_A_LISTING))
        following = range(number + 1, min(number + 1 + LISTINGS_IN_THE_PAGER, self.listings))
        return tiles + "".join(f'<a class="to-shelf" href="/shelf/{n}.html">{n}</a>' for n in following)


def rules_for(origins, delay=0, per_host=16):
    """As JSON, which a rules file may be."""
    return json.dumps(
        {
            "seed": [{"url": f"{origin}/shelf/0.html", "seekers": ["shelves"]} for origin in origins],
            "fetcher": {"default": {"delay": delay, "per_host": per_host}},
            "seeker": {
                "shelves": [
                    {"match": r"/shelf/\d+\.html$", "seekers": ["shelves"]},
                    {"match": r"/item/\d+\.html$", "miners": ["item"]},
                ]
            },
            "miner": {"item": {"fields": FIELDS}},
        }
    )
