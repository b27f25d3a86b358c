"""The automatic miner on pages without markup, and on pages without a product."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from beetools.mine.auto import find_product
from beetools.parse.page import Page
from beetools.shop.fields import STANDARD_FIELDS

URL = "https://shop.example/kitchen/tin-mug"
BUY = "<button>Add to cart</button>"
PRICE = "<p class=price>$12.90</p>"
FRAME = """<header><p>Free shipping over $50</p><div class=minicart><b class=price>$99.00</b></div></header>
    <main>{}</main><footer>Gift cards from $5.00</footer>"""


def cards(
    count=5, template="<li><a href=/p/{0}>Spoon {0}</a><p class=price>${0}.50</p><p>In stock</p>" + BUY
):
    return "<ul>" + "".join(template.format(n) for n in range(1, count + 1)) + "</ul>"


def mine(html, url=URL):
    return find_product(Page(url, FRAME.format(html))).fields


def mug(html):
    return mine(f"<div><h1>Tin mug</h1>{html}</div>{cards()}")


@pytest.mark.parametrize(
    ("html", "regular_price"),
    [
        ("<p>$12.90</p>", None),
        ("<p><s>$15.00</s> $12<sup>90</sup></p>", 15),
        ("<p class=price><del><bdi><i>$</i>15.00</bdi></del><ins><bdi><i>$</i>12.90</bdi></ins></p>", 15),
        ("<p><b class=old-price>15,00 €</b><b class=special-price>12,90 €</b></p>", 15),
        ("<p class=price><i>Regular price</i><b>$15.00</b><i>Sale price</i><b>$12.90</b></p>", 15),
        ("<p class=price><b class=price--regular>$12.90</b></p>", None),
        ("<p>RRP: £15.00</p><p>Our price: £12.90</p><p>You save: £2.10</p>", 15),
        ("<p class=price>Was $15.00, now $12.90</p>", 15),
        ("<p class=price><b>12</b><b>,</b><b>90</b> <b>zł</b></p>", None),
        ("<p class=price><b>$</b><b>12<i>.</i></b><b class=fraction>90</b></p>", None),
        ("<p>or 4 payments of <b>$3.23</b></p><p>$12.90</p>", None),
        ("<p class=price>3x de R$ 4,30 sem juros</p><p class=price>R$ 12,90</p>", None),
        ("<p class=price><b>$1.10</b>/month</p>" + PRICE, None),
        (
            "<p class=price>Versandkostenfrei ab 29 €<p class=price>12,90 € inkl. MwSt., zzgl. Versand</p>",
            None,
        ),
        ("<div class=price><p>12,90 €</p><p>4,30 € / 100 g</p></div>", None),
        ("<div class=price><p>£12.90 inc VAT</p><p>£10.75 ex VAT</p></div>", None),
        ("<ul><li><h2>$12.90</h2><li>Ex Tax: $10.75<li>10 or more $9.00</ul>", None),
        ("<p class=price>$12.90 – $19.90</p>", None),
        ("<p class=price style='display:none'>$7.00</p>" + PRICE, None),
        ("<select><option>Large $14.90</select>" + PRICE, None),
        ("<div class=upsell><p class=price>$3.00</p></div>" + PRICE, None),
        (
            "<div><a href=/spoon><img src=s.jpg></a><a href=/spoon>Spoon</a><p class=price>$3</p></div>"
            + PRICE,
            None,
        ),
    ],
)
def test_the_price_is_told_from_the_other_amounts(html, regular_price):
    product = mug(html + BUY)
    assert (product["name"], product["price"], product["regular_price"]) == ("Tin mug", 12.9, regular_price)


@pytest.mark.parametrize(
    ("host", "html", "price", "currency"),
    [
        ("shop.se", "<p>1 290 kr</p><button>Lägg i varukorgen</button>", 1290, "SEK"),
        ("shop.com.au", "<p>$12.90</p><input type=submit value='Add to bag'>", 12.9, "AUD"),
        ("shop.cl", "<p>$12.900</p><button>Agregar al carro</button>", 12900, "CLP"),
        ("shop.jp", "<p><b>1,290</b>円（税込）</p><button>カートに入れる</button>", 1290, "JPY"),
        ("shop.jp", "<p>￥1,290</p><button>カートに入れる</button>", 1290, "JPY"),
        ("shop.ru", "<p>Цена: <b>1 290</b> руб.</p><a href=#>Купить</a>", 1290, "RUB"),
        ("shop.kw", "<p>KWD 1.290</p><button>أضف إلى السلة</button>", 1.29, "KWD"),
    ],
)
def test_shops_of_other_countries_are_read(host, html, price, currency):
    product = mine(f"<h1>Mugg</h1>{html}", f"https://{host}/mugg")
    assert (product["price"], product["currency"]) == (price, currency)


def declaring(stock):
    data = {"@type": "Product", "name": "Tin mug", "offers": {"availability": stock}}
    return f"<script type=application/ld+json>{json.dumps(data)}</script>"


@pytest.mark.parametrize(
    ("html", "stock"),
    [
        (BUY, "InStock"),
        ("<p class=stock>Out of stock</p>", "OutOfStock"),
        ("<p class=stock>Out of stock</p>" + BUY, "OutOfStock"),
        ("<p>Nicht auf Lager</p>", "OutOfStock"),
        ("<p>Нет в наличии</p>", "OutOfStock"),
        ("<button class=add-to-cart disabled>Sold out</button>", "OutOfStock"),
        ("<b class=badge>Sold out</b>" + BUY, "InStock"),
        ("<p hidden>Out of stock</p><p>Image not available</p><p>In stock</p>", "InStock"),
        ("<select><option>Red - sold out</select>" + BUY, "InStock"),
        (declaring("InStock") + "<button disabled>Sold out</button>", "OutOfStock"),
        (declaring("InStock") + "<p class=soldout-note>Sold out</p><button disabled>Buy</button>", "InStock"),
        (declaring("InStock") + "<p class=stock>In stock</p><p class=stock>Out of stock</p>", "InStock"),
        (declaring("InStock") + "<p class='stock out-of-stock'>Out of stock</p>", "OutOfStock"),
        (declaring("OutOfStock") + BUY, "OutOfStock"),
        (declaring("OutOfStock") + "<p hidden>Sold out</p>" + BUY, "OutOfStock"),
        (declaring("OutOfStock") + "<button disabled>Add to cart</button>", "OutOfStock"),
    ],
)
def test_availability_weighs_the_message_the_button_and_the_markup(html, stock):
    assert mug(PRICE + html)["availability"] == stock


@pytest.mark.parametrize(
    ("html", "field", "value"),
    [
        ("<p>SKU: <b>TM-7</b></p>", "sku", "TM-7"),
        ("<p>Art.-Nr.: 100.25.7</p>", "sku", "100.25.7"),
        ("<dl><dt>Référence<dd>TM_7</dl>", "sku", "TM_7"),
        ("<p>Артикул 70412</p>", "sku", "70412"),
        ("<p>商品番号：TM-7</p>", "sku", "TM-7"),
        ("<p>Ore | Item #70412 | New</p>", "sku", "70412"),
        ("<p class=product-sku>TM-700</p>", "sku", "TM-700"),
        ("<p>SKU: N/A</p><p>Use code SAVE10</p><p>Refills 300 ml</p>", "sku", None),
        ("<div class=related><p>SKU: HS-3</p></div>", "sku", None),
        ("<p>EAN: 4006381333931</p>", "gtin", "4006381333931"),
        ("<p>EAN: 4006381333932</p>", "gtin", None),
        ("<p>ISBN-10: 0-306-40615-2</p>", "gtin", "9780306406157"),
        ("<p>Manufacturer part number: T7/B</p>", "mpn", "T7/B"),
        ("<p>Brand new</p><p>Brand: <a href=/ore>Ore</a></p>", "brand", "Ore"),
        ("<p title='4.5 out of 5 stars'></p>", "rating", {"value": 4.5, "best": 5, "count": None}),
        ("<p>4 out of 5</p><p>1,204 ratings</p>", "rating", {"value": 4, "best": 5, "count": 1204}),
        ("<p class=product-vendor><a href=/ore>Ore</a></p>", "brand", "Ore"),
        ("<img src=/logo.png><img alt='Tin mug' data-src=/m.jpg>", "images", ["https://shop.example/m.jpg"]),
        ("<table><tr><th>Weight:<td>90 g<tr><th>Stock<td>7</table>", "attributes", {"Weight": "90 g"}),
        ("<h2>Description</h2><p>" + "Holds tea. " * 7, "description", ("Holds tea. " * 7).strip()),
    ],
)
def test_details_are_read_from_the_visible_page(html, field, value):
    assert mug(PRICE + BUY + html)[field] == value


def test_breadcrumbs_are_read_and_unknown_fields_are_null():
    product = mine(
        f"<ol class=breadcrumb><li><a href=/>Home</a> › <li>Tin mug</ol><h2>Tin mug</h2>{PRICE}{BUY}"
    )
    assert product["breadcrumbs"] == ["Home", "Tin mug"]
    assert tuple(product) == STANDARD_FIELDS and product["brand"] is None


def test_the_id_in_the_url_stands_in_for_a_missing_sku():
    assert (
        mine(f"<h1>Tin mug</h1>{PRICE}{BUY}", "https://shop.example/tin-mug-704129.html")["sku"] == "704129"
    )


def test_a_sold_out_product_does_not_take_the_price_of_a_recommended_one():
    product = mug("<p class=availability>Currently unavailable</p><p>SKU: TM-7</p>")
    assert (product["price"], product["availability"]) == (None, "OutOfStock")


def ld(**data):
    return f"<script type=application/ld+json>{json.dumps({'@type': 'Product'} | data)}</script>"


MARKED_CARD = """<li itemscope itemtype=http://schema.org/Product><a href=/p/{0} itemprop=name>Spoon {0}</a>
    <b itemprop=price>${0}.50</b>"""
NO_PRODUCT = {
    "listing": "<h1>Spoons</h1>" + cards(),
    "listing of one": "<h1>Spoons</h1>"
    + cards(1, "<li><a href=/p/1><img src=1.jpg></a><a href=/p/1>Spoon</a>" + PRICE + BUY),
    "listing of one, without a picture": "<h1>Spoons</h1>"
    + cards(1, "<li><h3><a href=/p/1>Horn spoon</a></h3>" + PRICE + BUY),
    "listing with filters": "<h1>Spoons</h1><div class=filters><p>In stock</p>" + PRICE + "</div>" + cards(),
    "listing with microdata": "<h1>Spoons</h1>" + cards(template=MARKED_CARD),
    "listing with json-ld": "<h1>Spoons</h1>"
    + "".join(ld(name=f"Horn spoon {n}", offers={"price": n}) for n in range(1, 5)),
    "listing that calls itself a product": "<h1>Spoons</h1>"
    + ld(name="Spoons", offers={"@type": "AggregateOffer", "lowPrice": 1.5})
    + cards(),
    "listing typed as a product": "<meta property=og:type content=product><h1>Spoons</h1>" + cards(),
    "listing with analytics": "<h1>Spoons</h1><script>x = [{name: 'Spoon 1', price: 1.5}]</script>" + cards(),
    "price list": "<h1>Spoons</h1>"
    + cards(template="<li><h3>Spoon {0}</h3><p class=price>${0}.50</p>" + BUY),
    "rated shop": "<h1>About Ore</h1>" + ld(name="Ore", aggregateRating={"ratingValue": 5}),
    "cart": "<h1>Your cart</h1><p>Tin mug</p><p>SKU: TM-7</p>" + PRICE + "<button>Buy now</button>",
    "terms": "<h1>Returns</h1><p>Sending a parcel back costs $4.95.</p><p>Some items are sold out.</p>",
    "article": "<h1>How to camp</h1><p>We took a tin mug ($12.90).</p><a href=/p/7>Buy now</a>",
    "article with a product": "<meta property=og:type content=article><h1>How to camp</h1>"
    + ld(name="Tin mug", offers={"price": 12.9}),
    "listing with a slider": "<h1>Spoons</h1><p>Price: <b>$1</b> - <b>$90</b></p><label>In stock</label>"
    + cards(),
    "listing with an introduction": "<h1>Spoons</h1><p>All in stock</p><p>Horn spoons from only $1.50</p>"
    + cards(),
    "listing of unlike rows": "<h1>Spoons</h1><p>Sort by</p><div><a href=/p/1>Horn spoon</a>"
    + f"{PRICE}{BUY}</div><section><a href=/p/2>Tin spoon</a>{PRICE}{BUY}</section>",
    "listing in a table": "<h1>Spoons</h1><table>"
    + "".join(f"<tr><td><a href=/p/{n}>Spoon</a><td>SKU: S-{n}<td>${n}.50<td>{BUY}" for n in range(1, 5)),
    "listing in rows of three": "<h1>Spoons</h1>" + f"<div class=row>{cards(3)}</div>" * 3,
    "listing of linked tiles": "<h1>Spoons</h1>"
    + cards(template="<a href=/p/{0}><img src=s.jpg><b>Spoon {0}</b><b class=price>${0}.50</b>In stock</a>"),
    "listing that is sold out": "<h1>Spoons</h1>"
    + cards(template="<li><a href=/p/{0}><img src=s.jpg></a><a href=/p/{0}>Spoon</a><p>Sold out</p>"),
    "search with one result": f"<h1>Search results for 'mug'</h1><p>Tin mug</p>{PRICE}{BUY}",
    "not found": f"<h1>404 Page not found</h1><p>This page is no longer available.</p>{PRICE}{BUY}",
    "blocked": "<h1>Please verify you are human</h1><p>Reference #18.4f2a</p><p>ID: 5f3a9c</p>",
    "down": "<h1>Service Unavailable</h1><p>Temporarily unavailable</p><p>Reference ID: 18.4f2a</p>",
    "plans": "<h1>Plans</h1>"
    + "".join(f"<div><h3>Plan</h3><p class=price>${n}9</p></div>" for n in (1, 2, 4)),
    "shipping rates": "<h1>Delivery</h1><table><tr><td>Standard<td class=price>$3.95<tr><td>Express"
    + "<td class=price>$7.95</table>",
    "contact": "<h1>Contact</h1><p>Code: 75001</p><form><input name=email><button>Send</button></form>",
    "cart in an unknown language": "<h1>Saskia</h1><form><a href=/p/1><img src=1.jpg></a>"
    + f"<a href=/p/1>Tin mug</a>{PRICE}<input name=qty><button>Eguneratu</button></form>",
    "empty": "",
}


@pytest.mark.parametrize("kind", NO_PRODUCT)
def test_nothing_is_invented_and_the_reason_is_given(kind):
    findings = find_product(Page("https://shop.example/spoons", FRAME.format(NO_PRODUCT[kind])))
    assert findings.fields is None and findings.reason


@pytest.mark.parametrize("path", ["/", "/en/", "/index.php", "/?utm_source=x"])
def test_a_featured_product_does_not_make_the_home_page_its_page(path):
    html = "<h1>Ore</h1><h2>Tin mug</h2>" + PRICE + BUY + ld(name="Tin mug", offers={"price": 12.9})
    assert mine(html, "https://shop.example" + path) is None


def test_what_surrounds_the_product_does_not_change_its_fields():
    offer = f"<div><h1>Tin mug</h1>{PRICE}{BUY}<p>SKU: TM-7</p></div>"
    banners = ["", "<p>Today only: save $5.00</p>", "<p>Order within 2 h 14 min</p>" * 30]
    others = [cards(1), cards(9), cards(template="<li><a href=/p/{0}>Cup</a><p>${0}.00</p><p>Sold out</p>")]
    pages = [f"{banner}{offer}<div class=related>{other}</div>" for banner in banners for other in others]
    assert all(mine(page) == mine(offer) for page in pages)


def test_a_dollar_sign_on_a_spanish_page_names_no_currency():
    html = "<html lang=es><h1>Taza</h1><p>$5.000</p><button>Comprar</button>"
    product = find_product(Page("https://shop.example/taza", html)).fields
    assert (product["price"], product["currency"]) == (5000, None)


def test_names_nested_in_names_are_read():
    names = "<div itemprop=name itemscope>" * 1500
    assert mine(f"<div itemscope itemtype=Product><h1>Tin mug</h1>{PRICE}{BUY}{names}")["price"] == 12.9


def test_a_numbered_post_that_mentions_an_amount_is_no_product():
    html = "<h1>My week</h1>" + "<p>It rained.</p>" * 8 + "<p>Lunch came to <b>$12.90</b></p>"
    assert mine(html, "https://shop.example/posts/7041290") is None


def test_a_deeply_nested_page_is_read():
    assert mine("<div>" * 1500 + f"<h1>Tin mug</h1>{PRICE}{BUY}")["price"] == 12.9


PIECES = [
    BUY,
    PRICE,
    "<h1>",
    "</h1>",
    "Tin mug",
    "<b>",
    "</b>",
    "<sup>",
    "12",
    "€",
    ".",
    "<a href=/x>",
    "</div>",
]
PIECES += [
    "<div class=breadcrumb>",
    "<div itemscope itemtype=Product>",
    "<i itemprop=price>",
    "<!-- c -->",
    "SKU:",
]
PIECES += [
    "<i itemprop='name offers' itemscope>",
    "<table><tr><td>",
    "<td>",
    "<div class=description>",
    "<title>",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_page_gives_the_same_answer_twice_and_a_source_for_each_value(html):
    page = Page(URL, html)
    findings = find_product(page)
    assert findings == find_product(page)
    assert findings.sources.keys() == {name for name, value in (findings.fields or {}).items() if value}
