"""Each of the bundled rules crawls a stand-in that answers in the shape of the real service."""

import gzip
import json
import re
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

import pytest

from beetools.rules.bundled import bundled_rules
from beetools.rules.load import load_rules
from tests.seek.seeking import anchors
from tests.webserver import Answer

CRAWL = "bee-crawl --db c.db --delay 0"
NOT_FOUND = Answer("<h1>No such page</h1>", 404)


def api(path, reply):
    def answer(visit):
        url = urlsplit(visit.path)
        if url.path != path:
            return NOT_FOUND
        return Answer(json.dumps(reply(dict(parse_qsl(url.query)))), content_type="application/json")

    return answer


def page_of(items, query):
    """Two to a page, whatever was asked for: shops cap the size."""
    page = int(query["page"])
    return items[page * 2 - 2 : page * 2]


def catalogue(sh):
    return {product["_key"]: product for product in sh("bee-linkdb products c.db").records}


def test_each_file_says_on_its_first_line_what_it_is_for():
    assert set(bundled_rules()) == {
        "auto",
        "books-toscrape",
        "listings",
        "search",
        "shopify",
        "site",
        "woocommerce",
    }
    for path in bundled_rules().values():
        first_line = path.read_text("utf-8").partition("\n")[0]
        assert first_line.startswith("# ") and 30 < len(first_line) <= 110


@pytest.mark.parametrize("name", ["shopify", "woocommerce", "search"])
def test_a_missing_variable_is_asked_for(sh, name):
    assert "give it one with -s" in sh(f"bee-seek -r {name}", status=2).err


def shopify_product(number, *variants):
    plain = {"title": "Default Title", "sku": "", "available": True, "compare_at_price": None, "grams": 200}
    return {
        "id": number,
        "title": f"Tee {number}",
        "handle": f"tee-{number}",
        "body_html": "<p>Soft &amp; light</p>",
        "vendor": "Acme",
        "product_type": "",
        "tags": ["summer"],
        "variants": [plain | variant for variant in variants],
        "images": [{"id": 5, "src": "https://cdn.example/tee.jpg?v=1"}],
    }


def test_shopify_gives_a_row_for_each_variant(sh, server):
    large = {"id": 2**53 + 1, "title": "L", "sku": "007", "price": "1.250", "compare_at_price": "2.000"}
    products = [
        shopify_product(1, {"id": 11, "title": "S", "price": "9.90", "available": False}, large),
        shopify_product(2, {"id": 21, "price": "5.00", "compare_at_price": "0.00"}),
        shopify_product(3, {"id": 31, "price": "0.00"}),
    ]
    server.otherwise = api("/en/products.json", lambda query: {"products": page_of(products, query)})
    sh(f"{CRAWL} -s shop={server.url}/en/ shopify")
    found = catalogue(sh)
    columns = ("name", "variant", "sku", "price", "regular_price", "availability")
    assert {key: tuple(row[name] for name in columns) for key, row in found.items()} == {
        "11": ("Tee 1", "S", None, 9.9, None, "OutOfStock"),
        "9007199254740993": ("Tee 1", "L", "007", 1.25, 2, "InStock"),
        "21": ("Tee 2", None, None, 5, None, "InStock"),
        "31": ("Tee 3", None, None, 0, None, "InStock"),
    }
    assert found["11"]["url"] == f"{server.url}/en/products/tee-1"
    assert (found["11"]["description"], found["11"]["brand"]) == ("Soft & light", "Acme")
    assert found["11"]["images"] == ["https://cdn.example/tee.jpg?v=1"] and len(server.visits()) == 3


def test_shopify_is_asked_for_a_currency_only_if_one_is_given(sh, server):
    products = [shopify_product(1, {"id": 11, "price": "9.90", "compare_at_price": "9.90"})]
    listing = api("/products.json", lambda query: {"products": page_of(products, query)})
    server.otherwise = lambda visit: replace(
        listing(visit), headers={"Set-Cookie": "cart_currency=EUR; path=/"}
    )
    row = sh(f"{CRAWL} -s shop={server.url} -s currency=EUR shopify").record
    assert (row["currency"], row["regular_price"]) == ("EUR", None)
    assert server.paths() == [f"/products.json?limit=250&page={n}&currency=EUR" for n in (1, 2)]
    assert load_rules("shopify", {"shop": server.url}).seeds[0]["url"].endswith("&page=1")
    assert (
        "in EUR, not in CHF"
        in sh(f"bee-fetch '{server.url}/products.json?page=1&currency=CHF'", status=1).err
    )


def woo_product(number, decimals=2, **keys):
    prices = {
        "price": "1105",
        "regular_price": "1500",
        "currency_code": "GBP",
        "currency_minor_unit": decimals,
    }
    return {
        "id": number,
        "name": "Mug &#8211; tin",
        "parent": 0,
        "type": "simple",
        "variation": "",
        "permalink": f"https://shop.example/product/{number}/",
        "sku": "",
        "short_description": "<p>Short</p>",
        "description": "",
        "on_sale": False,
        "prices": prices,
        "average_rating": "0",
        "review_count": 0,
        "images": [],
        "categories": [{"id": 1, "name": "Tea &amp; coffee"}],
        "is_in_stock": True,
    } | keys


def serve_woocommerce(server, products, path="/wp-json/wc/store/v1/products"):
    def reply(query):
        wants_variations = query.get("type") == "variation"
        return page_of(
            [each for each in products if (each["type"] == "variation") == wants_variations], query
        )

    server.otherwise = api(path, reply)


def test_woocommerce_reads_amounts_by_the_currency_s_decimals(sh, server):
    sale = {"on_sale": True, "is_in_stock": False, "average_rating": "4.50", "review_count": 2}
    serve_woocommerce(server, [woo_product(1), woo_product(2, 0), woo_product(3, 3, **sale)])
    sh(f"{CRAWL} -s shop={server.url} woocommerce")
    found = catalogue(sh)
    columns = ("price", "regular_price", "availability", "rating")
    assert [tuple(found[key][name] for name in columns) for key in "123"] == [
        (11.05, None, "InStock", None),
        (1105, None, "InStock", None),
        (1.105, 1.5, "OutOfStock", 4.5),
    ]
    texts = {"name": "Mug – tin", "categories": ["Tea & coffee"], "description": "Short", "currency": "GBP"}
    assert found["1"].items() >= texts.items() and len(server.visits()) == 3


def test_woocommerce_lists_variations_when_there_are_any(sh, server):
    sizes = [woo_product(10 + n, type="variation", parent=1, variation=f"Size: {n}") for n in range(3)]
    serve_woocommerce(server, [woo_product(1, type="variable-subscription"), *sizes])
    sh(f"{CRAWL} -s shop={server.url} woocommerce")
    assert {key: (row["parent_id"], row["variant"]) for key, row in catalogue(sh).items()} == {
        "1": (None, None),
        **{f"1{n}": ("1", f"Size: {n}") for n in range(3)},
    }


@pytest.mark.parametrize("answer", [NOT_FOUND, Answer("<h1>Welcome</h1>")])
def test_woocommerce_with_plain_permalinks_tells_a_free_product_from_an_unpriced_one(sh, server, answer):
    zero = {"prices": {"price": "0", "regular_price": "0", "currency_minor_unit": 2}}
    free, unpriced = woo_product(1, **zero, is_purchasable=True), woo_product(2, **zero, is_purchasable=False)
    serve_woocommerce(server, [free, unpriced, woo_product(3, is_purchasable=False, on_sale=True)], "/")
    by_route = server.otherwise
    server.otherwise = lambda visit: (
        by_route(visit) if "rest_route=/wc/store/v1/products&" in visit.path else answer
    )
    rows = sh(f"{CRAWL} -s shop={server.url} woocommerce").records
    assert [(row["price"], row["regular_price"]) for row in rows] == [(0, None), (None, None), (11.05, 15)]
    assert len(server.paths("/wp-json")) == 1


def book(number, stock):
    return f"""<ul class="breadcrumb"><li><a href="/">Home</a><li><a href="#">Books</a>
        <li><a href="../category/books/poetry_2/index.html">Poetry</a></ul>
        <div id="product_gallery"><img src="../../media/{number}.jpg"></div>
        <div class="product_main"><h1>Book {number}</h1><p class="price_color">£1{number}.50</p>
        <p class="instock availability">{stock}</p><p class="star-rating Three"></p></div>
        <div id="product_description"><h2>Description</h2></div><p>Verses.</p>
        <table><tr><th>UPC</th><td>00a{number}</td></tr></table>"""


def test_books_toscrape_walks_the_catalogue(sh, server):
    server.pages = {
        "/index.html": anchors(
            "catalogue/a_1/index.html",
            "catalogue/page-2.html",
            "catalogue/category/books/poetry_2/index.html",
        ),
        "/catalogue/page-2.html": anchors("b_2/index.html"),
        "/catalogue/a_1/index.html": book(1, "In stock (7 available)"),
        "/catalogue/b_2/index.html": book(2, "Out of stock"),
    }
    sh(f"{CRAWL} -s shop={server.url} books-toscrape")
    found = catalogue(sh)
    first = {
        "name": "Book 1",
        "price": 11.5,
        "currency": "GBP",
        "stock": 7,
        "category": "Poetry",
        "rating": 3,
    }
    assert found["00a1"].items() >= (first | {"image": f"{server.url}/media/1.jpg"}).items()
    assert (found["00a2"]["stock"], found["00a2"]["description"]) == (0, "Verses.")
    assert sorted(server.paths()) == sorted(server.pages)


def tree(visit):
    below = anchors(f"{visit.path}1", f"{visit.path}2") if len(visit.path) < 4 else ""
    return f"<title>At {visit.path}</title><script>hidden()</script><p>Words</p>{below}"


def test_site_goes_breadth_first_with_a_record_for_each_page(sh, server):
    server.pages["/robots.txt"], server.otherwise = NOT_FOUND, tree
    records = sh(f"{CRAWL} --per-host 1 site {server.url}/a").records
    assert server.paths() == ["/a", "/a1", "/a2", "/a11", "/a12", "/a21", "/a22"]
    assert [record["title"] for record in records] == [f"At {path}" for path in server.paths()]
    assert records[-1]["text"] == "Words"


def test_search_visits_the_results_in_rank_order_and_then_their_links(sh, server):
    results = [{"url": f"{server.url}/{name}", "title": name, "engine": "any", "score": 1} for name in "bac"]
    search = api("/search", lambda query: {"query": query["q"], "results": results, "answers": []})
    server.pages["/robots.txt"] = Answer(
        "User-agent: *\nDisallow: /*?*q=*\nDisallow: /c", content_type="text/plain"
    )
    server.otherwise = lambda visit: search(visit) if "?" in visit.path else tree(visit)
    variables = f"-s engine={server.url} -s 'query=tea & cups' -s max_hop=2"
    assert len(sh(f"{CRAWL} --per-host 1 {variables} search").records) == 6
    assert server.paths() == [
        "/search?q=tea%20%26%20cups&format=json",
        "/b",
        "/a",
        "/b1",
        "/b2",
        "/a1",
        "/a2",
    ]


def product_page(number):
    offer = {"@type": "Offer", "price": f"{number}.50", "priceCurrency": "EUR"}
    data = json.dumps({"@type": "Product", "name": f"Mug {number}", "sku": f"M-{number}", "offers": offer})
    return f"""<link rel="canonical" href="/products/mug-{number}"><h1>Mug {number}</h1>
        <script type="application/ld+json">{data}</script>
        {anchors("?add-to-cart=1", "/cart", "/account/login")}"""


@pytest.fixture
def mug_shop(server):
    server.pages = {
        "/": "<h1>Welcome</h1>" + anchors("/about", "/mugs", "/cart", "/wishlist"),
        "/about": "<h1>About us</h1><p>Delivery costs €4.90.</p>",
        "/mugs": anchors("/products/mug-1", "/products/mug-1?variant=2", "?sort=price", "?page=2"),
        "/mugs?page=2": anchors("/collections/tin/products/mug-1", "/products/mug-2"),
        "/collections/tin/products/mug-1": product_page(1),
        **{f"/products/mug-{n}": product_page(n) for n in (1, 2, 3)},
    }
    return server


def test_auto_follows_links_where_there_is_no_sitemap(sh, mug_shop):
    sh(f"{CRAWL} {mug_shop.url}/")
    assert sorted(row["price"] for row in catalogue(sh).values()) == [1.5, 2.5]
    assert [path for path in mug_shop.paths() if re.search("cart|wishlist|account", path)] == []


def test_auto_reads_sitemaps_first_and_finds_products_that_nothing_links_to(sh, mug_shop):
    urlset = f"<urlset><url><loc>{mug_shop.url}/products/mug-3</loc></url></urlset>"
    mug_shop.pages |= {
        "/robots.txt": Answer(f"Sitemap: {mug_shop.url}/all.xml", content_type="text/plain"),
        "/all.xml": Answer("<sitemapindex><sitemap><loc>/1.xml.gz</loc></sitemap></sitemapindex>"),
        "/1.xml.gz": Answer(gzip.compress(urlset.encode()), content_type="application/gzip"),
    }
    sh(f"{CRAWL} --per-host 1 {mug_shop.url}/")
    assert sorted(row["price"] for row in catalogue(sh).values()) == [1.5, 2.5, 3.5]
    assert mug_shop.paths().index("/all.xml") < mug_shop.paths().index("/products/mug-1")


def test_auto_trusts_a_shop_of_one_page(sh, server):
    server.pages["/products/mug-1"] = product_page(1)
    assert sh(f"{CRAWL} {server.url}/products/mug-1").record["price"] == 1.5
