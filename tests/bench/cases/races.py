"""The same pages, crawled by turns with beetools and with Scrapy."""

import json
import re
from statistics import median

from tests.bench.commands import ROUNDS, output_of, timed
from tests.bench.figures import Figure, expect
from tests.bench.nginx import serving
from tests.bench.peers import scrapy
from tests.bench.shop import FIELDS, SAVED_PAGE_FIELDS, Shop, rules_for

_LEAST_SAVED_PAGES = 700
_OURS = "rm -f shop.db*; bee-crawl --db shop.db shop.json"


def real(folder, pages):
    """real shops' pages, with six selectors and as `bee-crawl URL` reads them"""
    count, mean_size = _copy_pages(pages, folder / "site")
    yield Figure("pages", count, "", f"{mean_size / 1000:.0f} KB on average")
    with serving(folder / "site") as (origin,):
        for job, miner, least in (
            ("fields", {"fields": SAVED_PAGE_FIELDS}, 1.8),
            ("auto", {"auto": True}, 2),
        ):
            rule = {"match": rf"^{re.escape(origin)}/saved/\d+\.html$", "miners": ["item"]}
            rules = {
                "seed": [{"url": f"{origin}/index.html", "seekers": ["saved"]}],
                "fetcher": {"default": {"delay": 0, "per_host": 16}},
                "seeker": {"saved": [rule | {"seekers": ["saved"] if job == "auto" else []}]},
                "miner": {"item": miner},
            }
            (folder / "shop.json").write_text(json.dumps(rules))
            yield from _race(job, folder, scrapy(job, f"{origin}/index.html"), least)
            fetched = json.loads(output_of("bee-linkdb stats --json shop.db", folder))["pages"]
            expect(fetched > count, f"beetools fetched {fetched} pages")
            expect(len(_rows(folder / "theirs.jsonl")) == count, "Scrapy left out pages")


def generated(folder):
    """5,000 generated products on 60 KB pages, with six selectors"""
    shop = Shop(5000)
    shop.write_to(folder / "site")
    with serving(folder / "site") as (origin,):
        (folder / "shop.json").write_text(rules_for([origin]))
        yield from _race("generated", folder, scrapy("generated", f"{origin}/shelf/0.html"), 3)
    ours, theirs = (
        sorted([row[field] for field in ("url", *FIELDS)] for row in _rows(folder / name))
        for name in ("ours.jsonl", "theirs.jsonl")
    )
    expect(len(ours) == shop.products and ours == theirs, "the two crawlers' products differ")


def _copy_pages(pages, site):
    """Several times over if they are few, so that starting up counts for little."""
    contents = [path.read_bytes() for path in sorted(pages.glob("*.html"))]
    expect(contents, f"{pages} has no .html file")
    contents *= -(-_LEAST_SAVED_PAGES // len(contents))
    (site / "saved").mkdir(parents=True)
    for number, content in enumerate(contents):
        (site / f"saved/{number}.html").write_bytes(content + b"<!-- %d -->" % number)
    (site / "index.html").write_text(
        "".join(f'<a href="/saved/{n}.html">{n}</a>' for n in range(len(contents)))
    )
    return len(contents), sum(map(len, contents)) / len(contents)


def _race(job, folder, peer, least_lead):
    commands = (f"{_OURS} > ours.jsonl", f"{peer} > theirs.jsonl")
    rounds = [[timed(command, folder) for command in commands] for _ in range(ROUNDS)]
    for kind, least in (("wall", least_lead), ("cpu", None)):
        seconds = [[getattr(cost, kind) for cost in costs] for costs in rounds]
        leads = sorted(theirs / ours for ours, theirs in seconds)
        ours, theirs = map(median, zip(*seconds, strict=True))
        detail = f"{ours:.1f} s against {theirs:.1f} s; leads from {leads[0]:.2f} to {leads[-1]:.2f}"
        yield Figure(
            f"{job}: lead over Scrapy in {kind} time", median(leads), "times", detail, at_least=least
        )


def _rows(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]
