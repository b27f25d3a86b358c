"""Redirects, and where a crawl may go. All "other" and "private" hosts are the test's own servers."""

import itertools

import pytest

from beetools.fetch.http.addresses import is_private
from tests.fetch.pages import outcome, outcomes
from tests.webserver import Answer, moved


def link(url, seed):
    return {"url": url, "hop": 1, "seed_site": seed.url.removeprefix("http://")}


def test_final_url_is_where_the_redirects_ended_without_noise(fetch, server):
    server.pages = {
        "/a": moved("b#part", 301),
        "/b": moved("/c?utm_source=x&n=1"),
        "/c?utm_source=x&n=1": "end",
    }
    (page,) = fetch(f"{server.url}/a")
    assert (page["url"], page["final_url"], page["body"]) == (f"{server.url}/a", f"{server.url}/c?n=1", "end")
    assert server.connections == 1


def test_ten_redirects_are_followed_and_a_circle_is_seen_sooner(fetch, server):
    server.pages = {f"/{n}": moved(f"/{n + 1}") for n in range(11)} | {"/11": "end", "/loop": moved("/loop")}
    assert outcomes(fetch(*(f"{server.url}/{n}" for n in (1, 0, "loop")))) == [200, "redirects", "redirects"]
    assert len(server.paths("/loop")) == 2


def test_a_location_in_utf8_or_latin1_is_followed_and_a_broken_one_is_named(fetch, server):
    server.pages = {
        "/utf8": moved("/é".encode().decode("latin-1")),
        "/latin1": moved("/é"),
        "/broken": moved("http://[x/"),
        "/file": moved("file:///nowhere"),
        "/none": Answer(status=302),
    }
    pages = fetch(*(server.url + path for path in server.pages))
    assert [page["final_url"] for page in pages[:2]] == [f"{server.url}/%C3%A9", f"{server.url}/%E9"]
    assert outcomes(pages[2:]) == ["bad_url", "bad_url", "http"]


def test_an_endless_redirect_body_is_not_read(fetch, server):
    endless = Answer(status=302, headers={"Location": "/end"}, chunks=itertools.repeat(b"x" * 9999))
    server.pages = {"/": endless, "/end": "end"}
    assert outcome(*fetch(server.url)) == 200


def test_only_307_and_308_repeat_a_post(fetch, server):
    server.pages = {f"/{status}": moved("/echo", status) for status in (301, 302, 303, 307, 308)}
    tasks = [{"url": server.url + path, "form": {"q": "1"}} for path in server.pages]
    server.pages["/echo"] = lambda visit: f"{visit.method} {visit.body.decode()}"
    assert [page["body"] for page in fetch(*tasks)] == ["GET "] * 3 + ["POST q=1"] * 2


def test_a_meta_refresh_is_a_redirect_where_a_browser_would_move_at_once(fetch, server):
    meta = '<META HTTP-EQUIV=Refresh CONTENT="{}">'.format
    moving = [
        meta("0; URL='/to?a=1&amp;copy=2'"),
        "<base href=/to>" + meta("3;?a=1&copy=2"),
        Answer(headers={"Refresh": "0; url=/to?a=1&copy=2"}),
    ]
    staying = [
        meta("600; url=/logout"),
        meta("0"),
        meta("1; url=#top"),
        f"<noscript>{meta('0; url=/no-js')}</noscript>",
        f"<!-- {meta('0; url=/old')} -->",
        Answer(meta("0; url=/data"), content_type="application/json"),
    ]
    server.pages = {f"/{n}": answer for n, answer in enumerate(moving + staying)}
    starts = [server.url + path for path in server.pages]
    ends = [page["final_url"] for page in fetch(*starts)]
    assert ends == [f"{server.url}/to?a=1&copy=2"] * 3 + starts[3:]


def test_a_link_may_redirect_only_within_the_scope(fetch, server, new_server):
    other = new_server()
    server.pages["/out"] = moved(f"{other.url}/in")
    other.pages["/in"] = "there"
    assert outcome(*fetch(link(f"{server.url}/out", server))) == "off_site" and other.all_visits == []
    assert outcome(*fetch(link(f"{server.url}/out", server), top='hosts = ["127.0.0.1"]')) == 200


def test_a_private_address_is_reached_only_where_the_user_named_it(fetch, server, new_server):
    other = new_server()
    by_name = f"http://localhost:{other.server_port}/"
    server.pages = {"/out": moved(other.url), "/robots.txt": moved(f"{other.url}/robots.txt")}
    pages = fetch(f"{server.url}/out", link(other.url, server), link(by_name, server), top='hosts = ["*"]')
    assert outcomes(pages) == ["off_site"] * 3 and other.connections == 0


def test_a_connection_kept_for_a_named_task_does_not_serve_a_strangers_link(fetch, server, new_server):
    pages = fetch(f"{server.url}/seed", link(f"{server.url}/link", new_server()), flags="--per-host 1")
    assert outcomes(pages) == ["http", "off_site"] and server.paths() == ["/seed"]


def test_the_guard_holds_behind_a_proxy(fetch, server, new_server):
    proxy, other = new_server(), new_server()
    assert outcome(*fetch(link(other.url, server), fetcher=f'proxy = "{proxy.url}"')) == "off_site"
    assert proxy.all_visits == []


@pytest.mark.parametrize(
    "address",
    [
        "10.1.2.3",
        "169.254.0.9",
        "100.64.0.1",
        "0.0.0.0",
        "224.0.0.1",
        "::1",
        "fd00::1",
        "fe80::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
        "2002:a00:1::",
        "::10.0.0.1",
    ],
)
def test_addresses_that_are_not_public(address):
    assert is_private(address)


def test_addresses_that_are_public():
    assert not any(map(is_private, ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"]))


def test_a_sitemap_may_redirect_to_another_host_but_never_to_a_private_one(fetch, server, new_server):
    other = new_server()
    server.otherwise, server.pages["/robots.txt"] = moved(f"{other.url}/map.xml"), "none"
    link = {"url": f"{server.url}/map.xml", "hop": 1, "seed_site": server.url.removeprefix("http://")}
    plain, sitemap = fetch(link, link | {"sitemap_of": link["seed_site"]})
    assert "add it to the rules' hosts" in plain["error"]["message"]
    assert "is a private address" in sitemap["error"]["message"] and other.connections == 0


def test_a_missing_wordpress_api_is_not_replaced_by_the_home_page(fetch, server):
    server.pages = {"/?rest_route=/wc/a": Answer("[]", content_type="application/json")}
    server.pages["/?rest_route=/wc/b"] = "<h1>Welcome</h1>"
    served, missing = fetch(f"{server.url}/wp-json/wc/a", f"{server.url}/wp-json/wc/b")
    assert served["body"] == "[]"
    assert (missing["status"], missing["final_url"]) == (404, missing["url"])
