import os
import time

import pytest

from beetools.fetch import robots
from beetools.fetch.body.buffer import Body
from beetools.fetch.errors import FetchError
from beetools.fetch.http.messages import Response
from beetools.fetch.schedule.jobs import Job, Permit, clock
from tests.fetch.pages import outcome, outcomes, robots_txt, urls
from tests.webserver import Answer, moved, one_by_one

CLOSED_0 = "User-agent: *\nDisallow: /0"


@pytest.mark.parametrize(
    "content",
    [
        CLOSED_0.encode("utf-8-sig"),
        CLOSED_0.encode("utf-16"),
        CLOSED_0.replace("\n", "\r").encode() + b"\r#\xff",
    ],
)
def test_robots_txt_is_read_once_however_it_was_saved(fetch, server, content):
    server.pages["/robots.txt"] = robots_txt(content)
    pages = fetch(*urls(server, 6))
    assert outcomes(pages) == ["robots", *["http"] * 5] and "retry_after" not in pages[0]["error"]
    assert len(server.all_visits) == 6


def test_only_the_product_token_picks_the_group(fetch, server):
    server.pages["/robots.txt"] = robots_txt(
        "User-agent: mozilla\nDisallow: /0\nUser-agent: ShopBot\nDisallow: /1"
    )
    pages = fetch(*urls(server, 2), fetcher='user_agent = "Mozilla/5.0 (compatible; ShopBot/2.1)"')
    assert outcomes(pages) == ["http", "robots"]


@pytest.mark.parametrize(
    ("name", "is_ours"), [("BeeTools/1.0", True), ("beetools*", True), ("bee", False), ("beetools-x", False)]
)
def test_a_group_is_ours_only_by_our_whole_name(fetch, server, name, is_ours):
    server.pages["/robots.txt"] = robots_txt(f"{CLOSED_0}\nUser-agent: {name}\nDisallow: /1")
    assert outcomes(fetch(*urls(server, 2))) == (["http", "robots"] if is_ours else ["robots", "http"])


def test_rules_hold_after_others_have_taken_their_room():
    def closing(path):
        text = f"User-agent: *\nDisallow: {path}\n#" + "." * 400_000
        return robots.from_response(Response("", 200, "OK", {}, Body([text.encode()])), "bot", 0)

    first, *_ = [closing(f"/{number}") for number in range(6)]
    first.check("http://shop.example/5")
    with pytest.raises(FetchError, match="does not allow"):
        first.check("http://shop.example/0")


def test_robots_txt_is_followed_through_redirects_and_holds_for_redirects(fetch, server):
    server.pages = {"/robots.txt": moved("/rules"), "/rules": robots_txt(CLOSED_0), "/in": moved("/0")}
    assert outcome(*fetch(f"{server.url}/in")) == "robots"
    assert server.paths() == ["/rules", "/in"]


@pytest.mark.parametrize(
    "answer", [Answer(status=403), moved("/robots.txt"), moved("mailto:x"), "<html>Welcome"]
)
def test_a_robots_txt_that_is_not_there_allows_everything(fetch, server, answer):
    server.pages = {"/robots.txt": answer, "/": "page"}
    assert outcome(*fetch(server.url)) == 200


def test_an_endless_robots_txt_is_read_up_to_its_limit(fetch, server):
    lines = (b"#" * 9999 + b"\n" for _ in iter(int, 1))
    server.pages["/robots.txt"] = Answer(
        chunks=(part for group in ([CLOSED_0.encode() + b"\n"], lines) for part in group)
    )
    assert outcomes(fetch(*urls(server, 2))) == ["robots", "http"]


@pytest.mark.parametrize("status", [500, 429])
def test_a_failing_robots_txt_closes_the_host_until_a_retry(sh, server, status):
    server.pages = {"/robots.txt": one_by_one(Answer(status=status), Answer(status=404)), "/": "page"}
    wait = "until [ -s out ]; do sleep 0.05; done; sleep 1"
    first, second = sh(f"(echo {server.url}; {wait}; echo {server.url}) | bee-fetch | tee out").records
    assert (outcome(first), first["error"]["retry_after"], outcome(second)) == ("robots", 1, 200)
    assert "status" not in first and len(server.visits()) == 1


def test_robots_false_asks_for_no_robots_txt(fetch, server):
    fetch(server.url, fetcher="robots = false")
    assert [visit.path for visit in server.all_visits] == ["/"]


def test_crawl_delay_holds_and_is_reported(fetch, server):
    server.pages["/robots.txt"] = robots_txt("User-agent: *\nCrawl-delay: 0.3")
    pages = fetch(*urls(server, 3), fetcher="per_host = 8")
    assert min(server.gaps()) > 0.2 and pages[0]["pace"] == {"delay": 0.3, "per_host": 8}


@pytest.mark.parametrize(
    ("delay", "second"), [("600", "deferred"), ("1e9", "robots"), ("nan", "http"), ("-1", "http")]
)
def test_no_crawl_delay_makes_it_hang(fetch, server, delay, second):
    server.pages["/robots.txt"] = robots_txt(f"User-agent: *\nCrawl-delay: {delay}")
    assert outcomes(fetch(*urls(server, 2), flags="--per-host 1")) == ["http", second]


def test_the_cache_forgets_by_age_and_by_size():
    cache, loads = robots.RobotsCache(), []

    def ask(origin, seconds=100, size=0):
        def load(_):
            loads.append(origin)
            yield Permit(origin, 0, 1)
            return robots.Robots(clock() + seconds, os.urandom(size))

        list(cache.get(Job({}, Permit(origin, 0, 1)), origin, "bot", load))

    for origin, seconds in [("kept", 100), ("brief", 0.001)] * 2:
        ask(origin, seconds)
        time.sleep(0.002)
    assert loads == ["kept", "brief", "brief"]
    for number in range(10):
        ask(str(number), size=2_000_000)
    ask("kept")
    assert loads[-1] == "kept"


def test_allowing_index_html_does_not_open_its_folder(fetch, server):
    server.pages["/robots.txt"] = robots_txt(
        "User-agent: *\nDisallow: /a/\nAllow: /a/index.html # only\nAllow: /a/b/"
    )
    pages = fetch(*(server.url + path for path in ("/a/", "/a/index.html", "/a/b/", "/c/")))
    assert outcomes(pages) == ["robots", "http", "http", "http"]


@pytest.mark.parametrize("paths", [["/1", "/robots.txt"], ["/robots.txt", "/1"]])
@pytest.mark.parametrize("answer", [robots_txt(CLOSED_0), Answer(status=404), moved("/rules")])
def test_a_task_for_robots_txt_gets_the_response_that_gave_the_rules(fetch, server, paths, answer):
    server.pages = {"/robots.txt": answer, "/rules": robots_txt(CLOSED_0)}
    (alone,) = fetch(f"{server.url}/robots.txt", fetcher="robots = false")
    server.all_visits.clear()
    shared = fetch(*(server.url + path for path in paths), flags="--per-host 1")[paths.index("/robots.txt")]
    assert [visit.path for visit in server.all_visits].count("/robots.txt") == 1
    assert shared | {"fetched_at": 0, "pace": 0} == alone | {"fetched_at": 0, "pace": 0}


def test_robots_txt_is_asked_for_again_by_a_second_task_and_by_one_that_wants_more_of_it(fetch, server):
    server.pages["/robots.txt"] = one_by_one(robots_txt("# old"), robots_txt("# new"))
    pages = fetch(*[f"{server.url}/robots.txt"] * 2, flags="--per-host 1")
    assert [page["body"] for page in pages] == ["# old", "# new"]
    server.pages["/robots.txt"] = robots_txt("#\n" * 500_000)
    assert fetch(f"{server.url}/robots.txt")[0]["bytes"] == 1_000_000
    server.pages["/robots.txt"] = robots_txt("#" * 2000)
    assert outcome(*fetch(f"{server.url}/robots.txt", flags="--max-size 1K")) == "too_large"


def test_a_private_host_s_robots_txt_is_not_handed_to_a_link_from_elsewhere(fetch, server):
    server.pages["/robots.txt"] = robots_txt(CLOSED_0)
    link = {"url": f"{server.url}/robots.txt", "hop": 1, "seed_site": "shop.example"}
    assert outcomes(fetch(f"{server.url}/1", link, flags="--per-host 1")) == ["http", "off_site"]
