"""The digest and the Atom feed, and the wording that they share with the report."""

from xml.etree import ElementTree

import lxml.html
import pytest

from beetools.alert.alerts import Alert, by_importance
from beetools.alert.digest import atom, entries
from beetools.alert.digest.mail import as_html
from beetools.alert.digest.text import as_text
from beetools.present.markup import web_url
from beetools.present.wording import shown_price, shown_share
from beetools.shop.fields import name_of
from beetools.shop.offers import offer_of, offers_of

ATOM = {"": "http://www.w3.org/2005/Atom"}


def alert(kind="price_drop", name="Mug", old=10.0, new=8.0, site="a.example", variant=None, **more):
    return Alert(kind, site, name, f"https://{site}/p", name, variant, old, new, "EUR", 1_800_000_000, **more)


def test_a_digest_has_the_most_important_first_and_variants_that_moved_alike_as_one():
    alerts = by_importance(
        [
            alert("gone", "Jug", 1234.5, None),
            *(alert(variant=size) for size in ("S", "M", "S")),
            alert(name="Pan", new=5.0),
            alert(name="Pot"),
            alert("below_target", "Pot", target=9),
            alert("trouble", "b.example", "ok", "untrusted", message="Down.", reasons=["9 of 9 failed"]),
        ]
    )
    assert (
        entries.subject_of(entries.sections_of(alerts))
        == "1 shop in trouble, 1 below target, 2 price drops, 1 gone"
    )
    assert as_text(entries.sections_of(alerts)).replace("https://a.example/p\n", "").split("\n\n") == [
        "TROUBLE (1)",
        "b.example\nDown.\n9 of 9 failed",
        "BELOW TARGET (1)",
        "Pot\n10.00 → 8.00 EUR (−20%)\ntarget 9.00 · a.example",
        "PRICE DROPS (2)",
        "Pan\n10.00 → 5.00 EUR (−50%)\na.example",
        "Mug (S, M)\n10.00 → 8.00 EUR (−20%)\na.example",
        "GONE (1)",
        "Jug\nwas 1,234.50 EUR\na.example\n",
    ]


def test_thousands_of_alerts_make_a_short_digest_in_which_no_kind_is_pushed_out():
    drops = [alert(name=f"Mug {n}", new=n / 1000, site=f"{'ab'[n % 2]}.example") for n in range(5000)]
    alerts = by_importance([*drops, alert("sold_out", "Last jug", "InStock", "OutOfStock")])
    for text in (as_text(entries.sections_of(alerts)), as_html(entries.sections_of(alerts), 0)):
        assert "Mug 299" in text and "Mug 300" not in text and "Last jug" in text
        assert "4,700 more: 2,350 at a.example, 2,350 at b.example" in text


def test_a_shop_s_text_stays_text_in_every_format():
    name = "<img src=x>&amp;]]>\x1b[2J\nPRICE DROPS\uffff"
    alerts = [alert(name=name, variant=name)]
    assert (
        "\x1b" not in as_text(entries.sections_of(alerts))
        and as_text(entries.sections_of(alerts)).count("\nPRICE") == 0
    )
    document = lxml.html.fromstring(as_html(entries.sections_of(alerts), 0))
    assert not document.cssselect("img") and "<img src=x>&amp;]]>" in document.text_content()
    feed = ElementTree.fromstring(atom.as_atom(alerts, "feed", 0))
    assert "<img src=x>&amp;]]>" in feed.findtext("entry/title", namespaces=ATOM)


def test_a_feed_keeps_the_latest_alerts_and_counts_those_that_do_not_fit():
    first, many = alert(), [alert(name=f"Jug {n}") for n in range(600)]
    assert atom.with_latest([first], [many[0], first]) == [many[0], first]
    feed = ElementTree.fromstring(atom.as_atom(atom.with_latest([first], many), "feed", 0))
    titles = [title.text for title in feed.findall("entry/title", ATOM)]
    assert (titles[0], titles[-1]) == (
        "Price drop: Jug 0, 10.00 → 8.00 EUR (−20%)",
        "And 101 more at a.example",
    )
    assert len({found.text for found in feed.findall("entry/id", ATOM)}) == 500


def test_prices_and_percentages_are_never_rounded_to_something_else():
    assert [shown_price(price) for price in (9.9, 0.1 + 0.2, 1.255, 1e-5)] == [
        "9.90",
        "0.30",
        "1.255",
        "0.00001",
    ]
    shares = (-0.233, 0.05, 0.0001, -0.997, 12)
    assert [shown_share(share) for share in shares] == ["−23%", "+5%", "+0.1%", "−99.7%", "+1,200%"]


@pytest.mark.parametrize(
    ("fields", "name", "price"),
    [
        ({"brand_name": "Tin", "Title": "Mug", "regular_price": 9, "sale_price": "£7.50"}, "Mug", 7.5),
        ({"productName": "Mug", "price_old": 9, "price_eur": 8}, "Mug", 8),
        ({"name": None, "price": True}, "K-1", None),
        ({"name": ["A", "B"], "price": {"net": 1}}, "A | B", None),
    ],
)
def test_name_and_price_are_found_under_their_usual_names(fields, name, price):
    product = fields | {"_key": "K-1"}
    assert (name_of(product), offer_of(product).price) == (name, price)


def test_stock_is_read_from_words_flags_and_counts():
    there = ["https://schema.org/InStock", "In stock (3 available)", "PreOrder", True, 4, "12"]
    lacking = ["OutOfStock", "Not in stock", "sold out", "unavailable", False, 0, -1, "-1"]
    there += ["Auf Lager", "Fast ausverkauft", "op voorraad", "在庫あり", "0,5", "In stock, more on the way"]
    lacking += [
        "No longer available",
        "Nicht sofort lieferbar",
        "Épuisé",
        "0 in stock",
        "Back in stock soon",
        "0,00",
    ]
    read = [offer_of({"in_stock": value}).in_stock for value in [*there, *lacking, "ask us", None]]
    assert read == [True] * len(there) + [False] * len(lacking) + [None, None]


def test_variants_that_cannot_be_told_apart_are_left_out():
    variants = [{"name": "S", "sku": "K"}, {"name": "L", "sku": "K"}, {"name": "L", "sku": "K"}, "odd"]
    assert [one.variant for one in offers_of({"variants": variants}).values()] == [None, "S"]


@pytest.mark.parametrize(
    "url",
    [
        "javascript:x//https://a.example",
        " JavaScript:x",
        "data:text/html,x",
        "//a.example",
        "httpſ://a.example",
        7,
    ],
)
def test_only_a_web_url_becomes_a_link(url):
    assert web_url(url) is None and web_url("HTTPS://a.example/é?a=1") == "HTTPS://a.example/é?a=1"
