"""One shop, crawled by turns with beetools and with its peers."""

import json
from statistics import median

from tests.bench import peers
from tests.bench.commands import ROUNDS, timed
from tests.bench.figures import Figure, expect
from tests.bench.nginx import serving
from tests.bench.shop import FIELDS, REAL_SIZED, Shop, rules_for

_ALL_PEERS = {"Scrapy": None, "Scrapy with our extraction": None, "minet": None}


def crawl(folder):
    """5,000 products on 60 KB pages, 16 requests at once"""
    return _race(folder, Shop(5000), _ALL_PEERS | {"Scrapy": 4})


def latency(folder):
    """the same with 50 ms of latency and 64 requests at once"""
    return _race(folder, Shop(5000), {"Scrapy": 4}, at_once=64, latency_ms=50)


def large(folder):
    """1,000 products on pages of over 400 KB, whose menu differs from page to page"""
    return _race(folder, Shop(1000, REAL_SIZED), _ALL_PEERS)


def _race(folder, shop, least_leads, at_once=16, latency_ms=0):
    shop.write_to(folder / "site")
    with serving(folder / "site", latency_ms=latency_ms) as (origin,):
        (folder / "shop.json").write_text(rules_for([origin], per_host=at_once))
        commands = {"beetools": "rm -f shop.db*; bee-crawl --db shop.db shop.json"}
        commands |= {peer: peers.command(peer, f"{origin}/shelf/0.html", at_once) for peer in least_leads}
        rounds = [_round(commands, folder, shop) for _ in range(ROUNDS)]
    pages = shop.products + shop.listings
    wall = median(costs["beetools"].wall for costs in rounds)
    yield Figure("beetools", pages / wall, "pages/s", _costs_of("beetools", rounds))
    for peer, least in least_leads.items():
        leads = sorted(costs[peer].wall / costs["beetools"].wall for costs in rounds)
        detail = f"{_costs_of(peer, rounds)}; leads from {leads[0]:.2f} to {leads[-1]:.2f}"
        yield Figure(f"lead over {peer}", median(leads), "times", detail, at_least=least)


def _round(commands, folder, shop):
    costs, products = {}, {}
    for name, command in commands.items():
        costs[name] = timed(f"{command} > products.jsonl", folder)
        rows = map(json.loads, (folder / "products.jsonl").read_bytes().splitlines())
        products[name] = sorted([row[field] for field in ("url", *FIELDS)] for row in rows)
        expect(len(products[name]) == shop.products, f"{name} gave {len(products[name])} products")
        expect(products[name] == products["beetools"], f"the products of {name} differ from ours")
    return costs


def _costs_of(name, rounds):
    wall, cpu = map(median, zip(*(costs[name] for costs in rounds), strict=True))
    return f"{wall:.1f} s, {cpu:.1f} s of CPU"
