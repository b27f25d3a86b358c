"""A URL that is taken as resolved already is what the URL parser would make of it."""

from ada_url import join_url, normalize_url
from hypothesis import given, settings
from hypothesis import strategies as st

from beetools.core.urls import resolve


def joined(pieces, separator="", **sizes):
    return st.lists(st.sampled_from(pieces), **sizes).map(separator.join)


NAMES = joined(["shop", "a-", "-", "a--b", "xn--a", "xn--", "0x1f", "7", "A", "", "a_b"], ".", max_size=3)
ADDRESSES = joined(["0", "1", "01", "127", "199", "256"], ".", min_size=3, max_size=5)
PORTS = st.sampled_from(["", "", "", ":", ":0", ":80", ":443", ":080", ":8080", ":64999", ":65536"])
PATHS = joined([*"//..aA0_~%+,;=&:@!$()*-?", *"#'\\ ^|[é\n", "%2e", "%2E", "%zz", "C:"], max_size=6)


@settings(max_examples=1500)
@given(st.sampled_from(["http", "https"]), NAMES | ADDRESSES | st.just("shop.example"), PORTS, PATHS)
def test_resolving_gives_what_the_parser_does(scheme, host, port, path):
    url = f"{scheme}://{host}{port}/{path}"
    try:
        parsed = normalize_url(url).partition("#")[0]
    except ValueError:
        parsed = None
    assert resolve(None, url) == parsed


@settings(max_examples=1000)
@given(st.sampled_from(["https://shop.example/a/b?c", "http://me@shop.example/", "file:///a"]), PATHS)
def test_a_path_is_joined_as_the_parser_does(base, path):
    try:
        parsed = join_url(base, f"/{path}").partition("#")[0]
    except ValueError:
        parsed = ""
    assert resolve(base, f"/{path}") == (parsed if parsed.startswith("http") else None)
