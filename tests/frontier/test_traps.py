"""Whole crawls of made-up sites, by bee-seek's code and the screening alone."""

import hashlib
import itertools
import json
import random
import re
from collections import deque
from dataclasses import dataclass, field
from datetime import date, timedelta
from pathlib import Path
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beetools.core.records import payload_of
from beetools.frontier.traps.screening import MOST_DUPLICATES, screen
from beetools.rules.load import rules_from_text
from beetools.seek.seeking import Seeking, annotate
from tests.seek.seeking import SHOP, anchors, annotated

FOLLOW_ALL = "seeker.s = [{}]"
MENU = " ".join(f"<span>Department {n} of the shop</span>" for n in range(60)) + anchors("/about")
_ticks = itertools.count(1_700_000_000, 7)


class Seen(dict):
    def put(self, digest, sketch, count):
        self[digest] = (sketch, count)


@dataclass
class Crawl:
    paths: list = field(default_factory=list)
    traps: list = field(default_factory=list)

    def under(self, prefix):
        return {path for path in self.paths if path.startswith(prefix)}


def crawl(site, start, rules=FOLLOW_ALL, most=300, mine=None, **seed):
    """`site` gives the body for a path; pages under /p/ and /about have no links unless it says so."""
    seeking = Seeking(rules_from_text(rules, Path("shop.toml"), {}), [], annotating=True)
    queue, known, seen, result = deque([{"url": SHOP + start, **seed}]), {(SHOP + start, "")}, Seen(), Crawl()
    while queue:
        page = queue.popleft()
        path = "/" + page["url"].split("/", 3)[3]
        result.paths.append(path)
        assert len(result.paths) <= most, result.paths[-3:]
        page["body"] = f"<h1>{path}</h1>" if re.fullmatch(r"/p/\d+|/about", path) else site(path)
        annotate(page, seeking.seek(page))
        if mine:
            page["products"] = mine(page)
        screening = screen(page, seen)
        result.traps += filter(None, [screening.trap])
        for link in screening.links:
            if (request := (link["url"], payload_of(link))) not in known:
                known.add(request)
                queue.append(link)
    return result


def clock():
    return f"<footer>Served at {next(_ticks)}</footer>"


def token():
    return hashlib.md5(str(next(_ticks)).encode()).hexdigest()


def number_in(path):
    return int(re.findall(r"\d+", path)[-1])


def products(page, each=5):
    return "".join(f'<a href="/p/{n}">Mug {n}</a>' for n in range(page * each, (page + 1) * each))


@pytest.mark.parametrize(
    "grown",
    [
        lambda path: path + "&view=grid",
        lambda path: f"{path}&f{len(path)}=1",
        lambda path: f"{path}&tag={len(path)}",
        lambda path: path + ",red",
        lambda path: path + "x",
        lambda path: path + "1",
        lambda path: path + "%20more",
        lambda path: path + "?q=1",
        lambda path: path.replace("?", "/more/x?"),
        lambda path: path.replace("?", "/1?"),
        lambda path: path.replace("?", "/?"),
        lambda path: path.replace("?", "-x?"),
        lambda path: path.replace("?", f"/d{len(path)}?"),
        lambda path: "/login?next=" + path.replace("%", "%25").replace("?", "%3F").replace("=", "%3D"),
        lambda path: path.replace("&", "&amp;amp;") if "&" in path else path + "&a=1",
    ],
)
def test_a_url_that_grows_is_cut_off(grown):
    result = crawl(lambda path: anchors(grown(path), "/p/1") + clock(), "/find?q=1", most=45)
    assert result.under("/p/") == {"/p/1"} and "trap at" in result.traps[0]


def test_relative_links_that_lead_ever_deeper_are_cut_off():
    result = crawl(lambda path: MENU + anchors("a/", "b/", "c/d/", "/p/1") + clock(), "/", most=400)
    assert result.traps and result.under("/p/") == {"/p/1"}


@pytest.mark.parametrize("past_the_end", [products(3), "<p>Nothing found</p>"], ids=["last page", "empty"])
@pytest.mark.parametrize("menu", [MENU, ""], ids=["menu", "bare"])
@pytest.mark.parametrize(
    ("spelling", "step"),
    [("/list?page={}", 1), ("/list?c=mugs&start={}", 24), ("/list/page/{}/", 1), ("/list-{}.html", 1)],
)
def test_an_endless_pager_is_cut_off_past_its_products(spelling, step, menu, past_the_end):
    def site(path):
        page = number_in(path) // step
        pager = anchors(*(spelling.format(n * step) for n in (0, page - 1, page + 1, page + 2) if n >= 0))
        return f"{menu}<h1>Page {page}</h1>{products(page) if page <= 3 else past_the_end}{pager}{clock()}"

    result = crawl(site, spelling.format(0), most=40 + 2 * MOST_DUPLICATES)
    assert len(result.under("/p/")) == 20 and result.traps


def test_a_pager_that_wraps_around_is_cut_off():
    def site(path):
        return MENU + products(number_in(path) % 4) + anchors(f"?page={number_in(path) + 1}") + clock()

    assert len(crawl(site, "/list?page=0", most=200).under("/p/")) == 20


def test_a_pager_with_links_of_each_page_s_own_is_cut_off():
    def site(path):
        page = number_in(path)
        own = anchors(f"?page={page + 1}", f"?page={page}&sort=price", f"/login?back={quote(path)}")
        elsewhere = anchors(
            f"/de/list?page={page}", f"/list?page={page}", f"/item-{min(page, 1)}?page={page}"
        )
        return MENU + products(min(page, 1)) + own + elsewhere + clock()

    result = crawl(lambda path: site(path) if re.match("(/de)?/list", path) else "", "/list?page=0", most=400)
    assert len(result.under("/p/")) == 10


def test_a_pager_with_random_recommendations_is_cut_off():
    chance = random.Random(1)

    def site(path):
        picks = anchors(*(f"/p/{n}" for n in chance.sample(range(40), 4)))
        return f"{MENU}<p>Nothing found</p>{picks}{anchors(f'?page={number_in(path) + 1}')}{clock()}"

    assert len(crawl(site, "/list?page=1", most=1400).under("/p/")) == 40


@pytest.mark.parametrize("spelling", ["/events?day=%Y-%m-%d", "/events/%Y/%m/%d", "/events?y=%Y&m=%m&d=%d"])
def test_a_calendar_is_cut_off(spelling):
    def site(path):
        day = date(*map(int, re.findall(r"\d+", path)))
        around = anchors(*((day + timedelta(days)).strftime(spelling) for days in (-1, 1)))
        return f"{MENU}<h1>{day}</h1><p>No events</p>{around}"

    assert crawl(site, date(2026, 3, 24).strftime(spelling), most=200).traps


@pytest.mark.parametrize("spelling", ["{path}?visit={token}", "/s/{token}{path}", "{path};v={token}"])
def test_a_session_id_of_an_unknown_name_is_cut_off(spelling):
    def site(path):
        page, session = re.sub(r"/s/\w+|[?;].*", "", path), token()
        links = ["/", "/mugs", "/help", *(f"/item-{n}" for n in range(6) if page == "/mugs")]
        return f"{MENU}<h1>{page}</h1>" + anchors(*(spelling.format(path=to, token=session) for to in links))

    result = crawl(site, "/", most=200)
    assert {re.search(r"item-\d", path)[0] for path in result.paths if "item" in path} == {
        f"item-{n}" for n in range(6)
    }
    assert result.traps


def test_a_mirror_is_left_at_its_door():
    def site(path):
        mirrors = anchors("http://www.shop.example/", "https://shop.example/")
        return MENU + (products(0) + mirrors if path == "/" else "")

    result = crawl(site, "/")
    assert result.paths.count("/p/1") == 1 and "again" in result.traps[0]


def test_endless_mirrors_in_folders_are_cut_off():
    def site(path):
        return MENU + products(0) + anchors(f"/mirror{number_in(path) + 1}/list") + clock()

    assert crawl(site, "/mirror0/list", most=80).traps


@pytest.mark.parametrize(
    ("rule", "seed"),
    [
        ('next_page = "page", json = "items"', {}),
        ('next_page = "page", json = "items"', {"form": {"page": 1}}),
        ('next_page = "after", cursor = "next"', {}),
        ('next_page = "after", cursor = "next"', {"json_body": {}}),
    ],
)
def test_an_api_that_repeats_its_last_page_is_cut_off(rule, seed):
    def site(path):
        return json.dumps({"items": [{"id": 1, "name": "Tin mug"}], "next": token()})

    rules = f"seeker.s = [{{ {rule} }}]"
    assert crawl(site, "/api", rules, MOST_DUPLICATES + 5, lambda page: [{"id": 1}], **seed).traps


def test_mixes_of_filters_that_change_nothing_are_cut_off():
    def site(path):
        chosen = set(path.partition("?")[2].split("&")) - {""}
        mixes = ("&".join(sorted(chosen ^ {f"f{n}=1"})) for n in range(14))
        return MENU + products(0) + anchors(*(f"/list?{mix}" for mix in mixes))

    assert crawl(site, "/list", most=600).traps


def test_a_long_pager_of_similar_pages_with_new_links_is_followed_to_its_end():
    def site(path):
        page = number_in(path)
        return MENU + f'<a href="/p/{page}"><img></a>' + anchors(f"?page={min(page + 1, 1100)}")

    result = crawl(site, "/list?page=1", most=3000)
    assert len(result.under("/p/")) == 1100 and not result.traps


@pytest.mark.parametrize("spelling", ["/list?page={}", "/item/{}", "/item?id={}"])
def test_similar_pages_with_different_products_are_followed_to_the_end(spelling):
    def site(path):
        return MENU + anchors(spelling.format(min(number_in(path) + 1, 1100)))

    def mine(page):
        return [{"url": page["url"], "name": "Mug", "sku": page["url"][-4:]}]

    result = crawl(site, spelling.format(1), most=3000, mine=mine)
    assert spelling.format(1100) in result.paths and not result.traps


def test_products_that_differ_in_their_url_alone_are_all_visited():
    def site(path):
        listing = anchors(*(f"/item?id={n}" for n in range(80)))
        return MENU + (listing if path == "/" else "<h1>Gift card</h1>" + anchors("/"))

    assert len(crawl(site, "/").under("/item")) == 80


def test_a_run_of_empty_pages_in_a_listing_is_crossed():
    def site(path):
        page = number_in(path)
        shown = products(page) if page % 16 == 0 else "<p>Sold out</p>"
        return MENU + shown + anchors(f"?page={min(page + 1, 64)}")

    assert len(crawl(site, "/list?page=0").under("/p/")) == 25


def test_many_categories_that_look_alike_are_all_followed():
    def site(path):
        if path == "/":
            return anchors(*(f"/list?c={n}&page=1" for n in range(60)))
        category, page = map(int, re.findall(r"\d+", path))
        return MENU + (products(category) if page == 2 else anchors(f"?c={category}&page=2"))

    assert len(crawl(site, "/", most=500).under("/p/")) == 300


def test_a_chain_of_pages_with_their_own_text_is_followed():
    result = crawl(lambda path: f"{anchors(f'/{min(number_in(path) + 1, 250)}')}<p>{path}", "/1")
    assert len(result.paths) == 250


def test_deep_and_repetitive_urls_that_do_not_grow_are_followed():
    deep = [
        "/shop/shop/shop/shop/shop/x",
        "/0/0/0/0/0/17.html",
        "/f?" + "&".join(f"k{n}=1" for n in range(40)),
    ]
    assert crawl(lambda path: anchors(*deep) if path == "/" else "", "/").paths[1:] == deep


def test_ids_that_look_like_sessions_are_not_taken_for_them():
    ids = [hashlib.md5(bytes([n])).hexdigest() for n in range(120)]

    def site(path):
        at = ids.index(path[-32:])
        return f"{MENU}<h1>Mug</h1>" + anchors(*(f"/item/{each}" for each in ids[at + 1 : at + 4]))

    assert len(crawl(site, f"/item/{ids[0]}").under("/item/")) == 120


def test_a_link_without_seekers_is_never_cut():
    page = annotated(anchors("/a/a/a/a/a"), url=f"{SHOP}/a/a/a/a")
    assert screen(page, Seen()).links == []
    page["links"][0]["miners"] = ["item"]
    assert screen(page, Seen()).links == page["links"]


urls = st.text("ab1/?&=%.,;-", max_size=12).map(lambda rest: f"{SHOP}/{rest}") | st.text(max_size=5)


@given(urls, st.lists(urls, max_size=4), st.sampled_from([None, 7, "x", "ab 3 f", "ab 30 -f"]))
def test_any_page_a_filter_may_write_is_screened_without_failing(url, links, fingerprint):
    page, seen = {"url": url, "links": [{"url": link} for link in links], "fingerprint": fingerprint}, Seen()
    for _ in range(60):
        assert all(link in page["links"] for link in screen(page, seen).links)
