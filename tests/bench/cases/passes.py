"""Whole passes that something other than our own speed should limit."""

from collections import defaultdict
from itertools import pairwise
from statistics import median

from tests.bench.commands import ROUNDS, timed
from tests.bench.figures import Figure, expect
from tests.bench.nginx import requests_in, serving
from tests.bench.shop import Shop, rules_for

_HOSTS = 200


def hosts(folder):
    """200 hosts of 63 pages each, at a delay of 1 s"""
    shop, log = Shop(60), folder / "requests"
    shop.write_to(folder / "site")
    with serving(folder / "site", hosts=_HOSTS, log=log) as origins:
        (folder / "shop.json").write_text(rules_for(origins, delay=1, per_host=2))
        cost = timed("bee-crawl shop.json > products.jsonl", folder)
    expect(_lines_in(folder / "products.jsonl") == _HOSTS * shop.products, "products are missing")
    times = defaultdict(list)
    for at, port, _ in requests_in(log):
        times[port].append(at)
    gaps = [later - earlier for each in times.values() for earlier, later in pairwise(each)]
    # A host's first page costs no delay, so it does not count.
    rate = len(gaps) / cost.wall
    detail = f"{cost.wall:.1f} s; shortest gap at a host {min(gaps):.3f} s"
    yield Figure("of the 200 pages/s that politeness allows", 100 * rate / _HOSTS, "%", detail, at_least=90)


def revisit(folder):
    """a second pass over 5,000 products, answered with 304s"""
    shop, log = Shop(5000), folder / "requests"
    shop.write_to(folder / "site")
    firsts, seconds = [], []
    with serving(folder / "site", log=log) as origins:
        (folder / "shop.json").write_text(rules_for(origins))
        for number in range(ROUNDS):
            for walls in (firsts, seconds):
                walls.append(timed(f"bee-crawl --db {number}.db shop.json > products.jsonl", folder).wall)
                expect(_lines_in(folder / "products.jsonl") == shop.products, "products are missing")
    unmodified = sum(status == 304 for _, _, status in requests_in(log))
    expect(unmodified == ROUNDS * (shop.products + shop.listings), f"{unmodified} answers were 304s")
    share = median(second / first for first, second in zip(firsts, seconds, strict=True))
    detail = f"{median(seconds):.1f} s against {median(firsts):.1f} s"
    yield Figure("time, against the first pass", share, "times", detail, at_most=0.5)


def _lines_in(path):
    return path.read_bytes().count(b"\n")
