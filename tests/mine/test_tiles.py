"""The miner that reads a product from each tile of a listing."""

import pytest

from beetools.mine.tiles import tile_rows
from beetools.parse.page import Page
from beetools.shop.urls.products import may_be_one_product

URL = "https://shop.example/mugs"


def listing(inner, around="{}", count=3):
    tiles = "".join(
        f"<li><a href=/mug-{n}><img src=/{n}.jpg></a><h3><a href=/mug-{n}>Mug no. {n}</a></h3>{inner}</li>"
        for n in range(count)
    )
    return around.format(f"<h1>Mugs</h1><ul>{tiles}</ul>")


def rows(html):
    return [values for values, _ in tile_rows(Page(URL, html), False)]


def test_a_tile_gives_its_fields():
    assert rows(listing("<s>£15</s> <b>£12.90 inc. VAT</b><i>Sold out</i>"))[1] == {
        "url": "https://shop.example/mug-1",
        "name": "Mug no. 1",
        "price": 12.9,
        "regular_price": 15,
        "currency": "GBP",
        "tax": "included",
        "availability": "OutOfStock",
        "images": ["https://shop.example/1.jpg"],
    }


@pytest.mark.parametrize(
    "shown",
    [
        "<b class=price>$12<sup>90</sup></b>",
        "<b class=price>$12.90</b> – <b class=price>$40.00</b>",
        "<p>From: <b class=price>$12.90</b></p><p>To: <b class=price>$40.00</b></p>",
        "<p>ab 12,90 €</p><p>25,80 € / kg</p>",
        "<p class=regular-price>$12.90</p><p>As low as: <b class=price>$9.00</b></p>",
        "<b>$12.90</b><small>Ex Tax: $10.75</small>",
        "<b class=a>$20.00</b><b class=b>$12.90</b><i>Save $7.10</i>",
        "<b>$12.90</b><p>Free delivery over $5</p>",
    ],
)
def test_of_several_amounts_in_a_tile_one_is_the_price(shown):
    assert {row["price"] for row in rows(listing(shown))} == {12.9}


def test_a_longer_list_at_the_side_is_not_the_main_one():
    side = "".join(f"<li><a href=/spoon-{n}><img src=/s.jpg>Spoon {n}</a><b>$1.00</b>" for n in range(9))
    html = listing("<b>$12.90</b>", f"<div>{{}}</div><div id=sidebar><ol>{side}</ol></div>", count=1)
    assert [row["name"] for row in rows(html)] == ["Mug no. 0"]


def test_links_with_an_amount_in_their_label_are_no_products():
    assert (
        rows(
            "<h1>Gifts</h1>"
            + "".join(f"<p><a href=/g{n}><img src=/g.jpg>Set ${n}0 off</a></p>" for n in (1, 2))
        )
        == []
    )


def test_a_button_is_not_the_name():
    html = "".join(
        f"<div><p>Tin mug {name}</p><b>$5</b><a href=/tin-mug-{name}>View details</a></div>"
        for name in ("red", "blue")
    )
    assert [row["name"] for row in rows(html)] == ["Tin mug red", "Tin mug blue"]


def test_fields_of_the_rules_are_read_within_each_tile(sh):
    sh.use_rules('[miner.m]\ntiles = true\nfields = { brand = ".by" }')
    found = sh(
        "bee-mine", [{"url": URL, "body": listing("<b>$12.90</b><i class=by>Ore</i>", count=2)}]
    ).records
    assert [(each["name"], each["price"], each["brand"]) for each in found] == [
        ("Mug no. 0", 12.9, "Ore"),
        ("Mug no. 1", 12.9, "Ore"),
    ]


@pytest.mark.parametrize(
    ("one", "other", "is_one"),
    [
        ("/kitchen/tin-mug.html", "/tin-mug.html", True),
        ("/index.php?product_id=7&tag=a", "/index.php?product_id=7", True),
        ("/index.php?product_id=7", "/index.php?product_id=8", False),
        ("/tin-mug/1", "/tin-mug/2", False),
        ("/p/tin-mug", "/p/tin-mug-2", False),
    ],
)
def test_two_addresses_are_one_product_if_they_share_its_id_or_name(one, other, is_one):
    assert (
        may_be_one_product(f"https://shop.example{one}", f"https://shop.example{other}", "Tin mug") is is_one
    )


def test_a_price_with_its_caption_is_not_taken_for_a_short_name():
    tiles = "".join(
        f"<li><a href=/p/{name}><img src=/1.jpg><div>{name}</div><div>From $1,558.80</div></a>"
        for name in ("Laptop", "Tablet")
    )
    assert [(each["name"], each["price"]) for each in rows(f"<ul>{tiles}</ul>")] == [
        ("Laptop", 1558.8),
        ("Tablet", 1558.8),
    ]


def test_a_name_of_two_lines_beside_its_picture_is_whole():
    tiles = "".join(
        f"<li><a href=/p?id={n}><img src=/1.jpg><b>Tin<br>teapot</b></a><i>$12.90</i>" for n in range(2)
    )
    assert [each["name"] for each in rows(f"<ul>{tiles}</ul>")] == ["Tin teapot"] * 2
