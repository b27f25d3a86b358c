"""A large feed goes down the pipeline in portions."""

import pytest

from beetools.core.records import from_line, to_line
from beetools.linkdb import closing
from beetools.mine.mining import Mining
from beetools.parse import portions

RULES = 'seed = [{ miners = ["m"] }]\nminer.m.auto = true'


def as_xml(prices):
    items = "".join(
        f"<item><g:id>S{n}</g:id><title>Mug é{n}</title><link>http://shop.example/p/{n}</link>"
        f"<g:price>{price} EUR</g:price></item>"
        for n, price in prices.items()
    )
    return f'<?xml version="1.0"?><rss xmlns:g="http://base.google.com/ns/1.0"><channel><title>All</title>{items}</channel></rss>'


def as_csv(prices):
    rows = (f'S{n},"Mug\né{n}",http://shop.example/p/{n},{price} EUR\n' for n, price in prices.items())
    return "id,title,link,price\n" + "".join(rows)


@pytest.mark.parametrize("feed", [as_xml, as_csv])
def test_a_feed_in_portions_gives_each_product_once_and_its_changes(sim, shop, monkeypatch, feed):
    monkeypatch.setattr(portions, "LARGEST_WHOLE_FEED", 2000)
    monkeypatch.setattr(portions, "PORTION", 1000)
    sim.use_rules(RULES)
    mining, prices = Mining(sim.rules), dict.fromkeys(range(200), 5)

    def crawl():
        shop.server.pages["/feed.csv"], printed = feed(prices), []
        sim.time += 86400
        sim.seed(f"{shop.url}/feed.csv")
        while tasks := sim.pop():
            for page in portions.portions_of(from_line(to_line(sim._fetch(tasks[0])).rstrip())):
                assert len(page["body"]) < 3000
                mining.annotate(page, mining.mine(page))
                printed += sim.push(sim.record([page]))
        closing.catch_up(sim.db)
        return sorted(product["sku"] for product in printed)

    assert crawl() == sorted(f"S{n}" for n in prices)
    prices = {n: price for n, price in prices.items() if n >= 40} | {150: 4}
    crawl()
    news = sorted((change["change"], int(change["product"]["sku"][1:])) for change in sim.changes)
    assert (news, sim.site["reasons"]) == ([("changed", 150), *(("gone", n) for n in range(40))], [])
