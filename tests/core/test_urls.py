from urllib.parse import quote

import pytest
from ada_url import URL
from hypothesis import example, given
from hypothesis import strategies as st

from beetools.core.scope import Scope
from beetools.core.urls import host_of, hostname_of, resolve, site_of
from beetools.shop.urls.spelling import normalise

BASE = "https://www.shop.example/c/mugs?page=2"
ASP_SESSION = f"/(S({'a1' * 12}))"
NOISE = ["utm_source=x", "UTM_Medium=", "gclid=1", "PHPSESSID=9f", "%75tm_term=a", f"sid={'a1' * 16}"]
FRAGMENTS = [
    *"/\\?#&=@:;.%[]( \t\n\0é茶\ud800",
    *("//", "..", "%2e", "%zz", "%26", "http:", "HTTPS://", "a.example", "xn--", ":80", "[::1]", "p"),
    *(";jsessionid=A1", ASP_SESSION, *NOISE),
]

messy = st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join)
hrefs = messy | messy.map("http://{}".format) | st.text()
words = st.text("abcxyz019-", min_size=1, max_size=6)
paths = st.lists(words, max_size=4).map(lambda folders: "/" + "/".join(folders))
pairs = st.lists(st.builds(lambda name, value: f"q{name}={quote(value, safe='')}", words, st.text()))


def with_query(url, query_pairs):
    return f"{url}?{'&'.join(query_pairs)}" if query_pairs else url


@given(hrefs)
@example("/a/..;jsessionid=A1/b")
@example(f"{ASP_SESSION}?q=1")
@example("?utm_source=x&")
def test_a_normal_url_stays_as_it_is_on_any_page(href):
    if url := normalise(href, BASE):
        assert normalise(url) == normalise(url, "http://other.example/a/b") == url


@given(hrefs, st.sampled_from([None, "utf-8", "cp1252", "gb18030", "cp932"]))
def test_any_text_gives_nothing_or_an_address_that_can_be_sent(href, encoding):
    if url := resolve(BASE, href, encoding):
        assert url.startswith(("http://", "https://")) and "/" in url[8:]
        assert url.isascii() and url.isprintable() and not {" ", "#"} & set(url)


@given(hrefs)
@example("http://a.example\\@b.example/")
@example(f"http://a.example{ASP_SESSION}@b.example/")
@example("http://a.example;jsessionid=A1/")
def test_the_host_that_is_checked_is_the_one_that_a_browser_would_ask(href):
    if url := normalise(href, BASE):
        asked, normal = URL(resolve(BASE, href)), URL(url)
        assert (host_of(url), hostname_of(url)) == (asked.host, asked.hostname)
        assert not (normal.username or normal.password)


@given(paths, pairs, st.lists(st.sampled_from(NOISE), max_size=3), st.randoms())
def test_noise_goes_and_the_other_parameters_keep_their_order_and_spelling(path, real, noise, random):
    mixed = list(real)
    for pair in noise:
        mixed.insert(random.randint(0, len(mixed)), pair)
    noisy = with_query(f"HTTP://ann:pw@SHOP.example:80/x/..{path};jsessionid=A1", mixed) + "#top"
    assert normalise(noisy) == with_query(f"http://shop.example{path}", real)


@given(paths, pairs, words)
def test_strip_params_takes_out_just_what_it_names(path, real, value):
    url = with_query(f"http://shop.example{path}", [f"REF={value}", *real, f"x_{value}=1", "view=grid"])
    wanted = with_query(f"http://shop.example{path}", real)
    assert normalise(url, strip_params=["ref", "x_*", "view=grid"]) == wanted
    assert normalise(url, strip_params=["re", "view=list"]) == url


@pytest.mark.parametrize(
    ("href", "url"),
    [
        ("../p/1#top", "https://www.shop.example/p/1"),
        (" \n//cdn.example\\a b ", "https://cdn.example/a%20b"),
        ("http://Bücher.example/é", "http://xn--bcher-kva.example/%C3%A9"),
        ("http://0x7f.1:80", "http://127.0.0.1/"),
        ("?q=%zz&r=%26", "https://www.shop.example/c/mugs?q=%zz&r=%26"),
        ("?sid=42", "https://www.shop.example/c/mugs?sid=42"),
        (f"{ASP_SESSION}/p.aspx", "https://www.shop.example/p.aspx"),
        ("http://[shop]/", None),
        ("http://shop.example:99999/", None),
        ("javascript:void(0)", None),
    ],
)
def test_links_resolve_as_in_a_browser(href, url):
    assert normalise(href, BASE) == url


def test_a_query_is_spelt_in_the_pages_encoding_and_a_path_in_utf8():
    assert resolve(BASE, "/é?q=é茶", "cp1252") == "https://www.shop.example/%C3%A9?q=%E9%26%2333590%3B"


def test_a_site_has_no_www_and_no_default_port():
    urls = ["https://WWW.shop.example:443/a", "http://shop.example?q", "http://shop.example:81/", "file:///a"]
    assert list(map(site_of, urls)) == ["shop.example", "shop.example", "shop.example:81", ""]


@pytest.mark.parametrize(
    ("host", "is_allowed"),
    [
        *((host, True) for host in ("shop.example", "cdn.example", "a.b.cdn.example:81", "api.example:81")),
        *((host, False) for host in ("a.shop.example", "xcdn.example", "cdn.example.org", "api.example")),
    ],
)
def test_the_scope_is_the_pages_site_and_the_rules_hosts(host, is_allowed):
    assert Scope(["*.cdn.example", "api.example:81"]).allows(f"http://{host}/", BASE) == is_allowed


def test_a_bare_star_allows_every_host_and_names_none():
    scope, link = Scope(["*"]), {"url": "http://other.example/", "hop": 1, "seed_site": "shop.example"}
    assert scope.allows(link["url"], BASE) and not scope.is_named(link["url"], link)
    assert scope.is_named(BASE, link)
