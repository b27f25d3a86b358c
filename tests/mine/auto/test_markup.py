"""The automatic miner on JSON-LD, microdata, RDFa, OpenGraph and data in scripts."""

import json

import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from beetools.mine.auto import find_product
from beetools.parse.page import Page
from beetools.shop.fields import STANDARD_FIELDS

URL = "https://shop.example/products/tin-mug"
OFFER = {"@type": "Offer", "price": "12.90", "priceCurrency": "EUR"}
MUG = {"@type": "Product", "name": "Tin mug", "offers": OFFER}
SPOON = {"@type": "Product", "name": "Horn spoon", "url": "/products/spoon", "offers": {"price": 3}}


def mine(html, url=URL):
    return find_product(Page(url, html)).fields


def ld(data):
    return (
        f'<script type="application/ld+json">{data if isinstance(data, str) else json.dumps(data)}</script>'
    )


def test_every_field_is_read_from_json_ld_and_its_source_named():
    product = MUG | {
        "sku": 70,
        "gtin13": "4006381333931",
        "mpn": "T7",
        "brand": {"name": "Ore &amp; Co"},
        "description": "<p>Holds tea.</p>",
        "image": ["/a.jpg", {"url": "//cdn.example/b.jpg"}, "/a.jpg", None],
        "aggregateRating": {"ratingValue": "4,5", "reviewCount": "8"},
        "additionalProperty": [{"name": "Volume", "value": "300 ml"}],
        "offers": OFFER
        | {
            "availability": "https://schema.org/SoldOut",
            "priceSpecification": {"priceType": "https://schema.org/StrikethroughPrice", "price": 15},
        },
    }
    steps = [{"position": 2, "item": {"name": "Mugs"}}, {"position": 1, "name": "Kitchen"}]
    findings = find_product(Page(URL, ld([product, {"@type": "BreadcrumbList", "itemListElement": steps}])))
    assert findings.fields == {
        "url": URL,
        "name": "Tin mug",
        "price": 12.9,
        "regular_price": 15,
        "currency": "EUR",
        "tax": None,
        "condition": None,
        "availability": "OutOfStock",
        "sku": "70",
        "gtin": "4006381333931",
        "mpn": "T7",
        "brand": "Ore & Co",
        "description": "Holds tea.",
        "images": ["https://shop.example/a.jpg", "https://cdn.example/b.jpg"],
        "breadcrumbs": ["Kitchen", "Mugs"],
        "rating": {"value": 4.5, "best": 5, "count": 8},
        "attributes": {"Volume": "300 ml"},
        "variants": None,
    }
    assert findings.sources.keys() == set(STANDARD_FIELDS) - {"variants", "tax", "condition"}
    assert findings.sources["price"] == "JSON-LD" and "JSON-LD" in findings.reason


SPELLINGS = {
    "broken": ld("{oops") + ld(json.dumps(MUG)[:-1] + ",};"),
    "escaped": ld(json.dumps(MUG).replace('"', "&quot;")),
    "any case": ld({"@type": "schema:product", "Name": "Tin mug", "Offers": [OFFER | {"price": ["12.900"]}]}),
    "graph": ld({"@graph": [MUG | {"offers": {"@id": "#1"}}, OFFER | {"@id": "#1"}]}),
    "main entity": ld({"@type": "ItemPage", "mainEntity": MUG}),
    "offer first": ld(OFFER | {"itemOffered": {"@type": "Product", "name": "Tin mug"}}),
    "range": ld(MUG | {"offers": {"@type": "AggregateOffer", "lowPrice": 12.9, "priceCurrency": "EUR"}}),
    "specification": ld(MUG | {"offers": {"priceSpecification": [OFFER]}}),
    "beside a list": ld([{"@type": "ItemList", "itemListElement": [SPOON]}, MUG]),
    "beside another": "<h1>Tin mug</h1>" + ld(SPOON) + ld(MUG),
    "microdata": """<div itemscope itemtype="http://schema.org/Product">
        <i itemprop=brand itemscope><i itemprop=name>Ore</i></i><h1 itemprop=name>Tin mug</h1>
        <div class=related><i itemprop=price>3,00 €</i></div>
        <p itemprop=offers itemscope><b itemprop=price>12<sup>90</sup></b>
        <i itemprop=priceCurrency>€</i></div>""",
    "offer outside its product": """<div itemscope itemtype=http://schema.org/Product>
        <h1 itemprop=name>Tin mug</h1></div><p itemscope itemtype=http://schema.org/Offer>
        <meta itemprop=price content=12.9><meta itemprop=priceCurrency content=EUR>""",
    "event": "<h1>Tin mug</h1><p>12,90 €</p>" + ld({"@type": "Event", "offers": OFFER}),
    "one after another": ld('{"@type": "WebSite"},\n' + json.dumps(MUG)),
    "rdfa": """<div vocab="https://schema.org/" typeof=Product><b property=name>Tin mug</b>
        <p property=offers typeof=Offer><meta property=price content=12.9>
        <meta property=priceCurrency content=EUR>""",
    "opengraph": """<meta property=og:title content="Tin mug | Ore"><meta property=og:type content=product>
        <meta property=product:price:amount content=15><meta property=product:sale_price:amount content=12,90>
        <meta property=product:price:currency content=EUR>""",
    "app state": """<title>Tin mug - Ore</title><script type=application/json>{"props": {"others": [
        {"name": "Horn spoon", "price": 3}], "item": {"box": {"w": 1}, "name": "Tin mug",
        "price": {"centAmount": 1290, "currencyCode": "EUR"}}}}</script>""",
    "quoted state": r"""<title>Tin mug</title>
        <script>x = JSON.parse("{\"name\":\"Tin mug\",\"price\":12.9,\"currency\":\"EUR\"}")</script>""",
    "analytics": """<h1>Tin mug</h1>
        <script>dataLayer.push({items: [{item_name: 'Tin mug', price: '12.90', currency: 'EUR'}]})
        </script>""",
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_the_product_is_found_however_it_is_marked_up(spelling):
    product = mine(SPELLINGS[spelling])
    assert (product["name"], product["price"], product["currency"]) == ("Tin mug", 12.9, "EUR")


@pytest.mark.parametrize("price", ["", "0.00", None, "on request"])
def test_an_empty_price_is_no_price_and_implies_no_stock(price):
    product = mine(ld(MUG | {"offers": OFFER | {"price": price}}))
    assert (product["name"], product["price"], product["availability"]) == ("Tin mug", None, None)


VARIANTS = [
    {"name": "Red", "sku": "M-R", "gtin": None, "price": 11, "availability": "OutOfStock"},
    {"name": "Blue", "sku": "M-B", "gtin": None, "price": 12.9, "availability": "InStock"},
]


def test_a_product_group_has_variants_and_the_price_of_one_that_can_be_bought():
    members = [{"name": v["name"], "sku": v["sku"], "offers": v} for v in VARIANTS]
    product = mine(ld({"@type": "ProductGroup", "name": "Tin mug", "hasVariant": members}))
    assert (product["variants"], product["price"], product["availability"]) == (VARIANTS, 12.9, "InStock")


def test_a_product_described_once_for_each_size_has_variants():
    product = mine(ld([MUG | {"sku": v["sku"], "offers": v} for v in VARIANTS]))
    assert [variant["sku"] for variant in product["variants"]] == ["M-R", "M-B"]
    assert (product["price"], product["availability"]) == (12.9, "InStock")


@pytest.mark.parametrize(
    ("declared", "shown", "sku"),
    [
        ("SKU: TM-7", "", "TM-7"),
        ("REF-7", "", "REF-7"),
        ("ID.7", "", "ID.7"),
        ("Tin mug", "", "7041290"),
        ("88", "<p>Item no. TM-7</p>", "TM-7"),
        ("88", "<p>Code: SAVE10</p>", "88"),
        ("88", "<p>704.129.0</p>", "704.129.0"),
        ("TM-7", "<p>7041290</p><p>TM-7</p>", "TM-7"),
        ("TM-7", "<p>Ref: A-1</p><p>SKU: TM-7</p>", "TM-7"),
    ],
)
def test_the_sku_is_the_one_that_a_customer_would_quote(declared, shown, sku):
    assert mine(ld(MUG | {"sku": declared}) + f"<h1>Tin mug</h1>{shown}", URL + "-p7041290")["sku"] == sku


def test_an_id_that_only_a_script_knows_is_no_sku():
    assert mine("<h1>Tin mug</h1><script>x = {id: 44, name: 'Tin mug', price: 12.9}</script>")["sku"] is None


def test_shopify_variants_are_in_cents():
    rows = [
        {"title": "Red", "sku": "M-R", "price": 1100, "available": False},
        {"title": "Blue", "sku": "M-B", "price": 1290, "available": True},
    ]
    data = json.dumps({"id": 5, "title": "Tin mug", "handle": "tin-mug", "vendor": "Ore", "variants": rows})
    product = mine(f"<h1>Tin mug</h1><script type=application/json>{data}</script>")
    assert (product["variants"], product["price"], product["brand"]) == (VARIANTS, 12.9, "Ore")


def test_woocommerce_variants_are_in_the_form():
    rows = [
        {"attributes": {"pa_colour": "Red"}, "sku": "M-R", "display_price": 11, "is_in_stock": False},
        {"attributes": {"pa_colour": "Blue"}, "sku": "M-B", "display_price": 12.9, "is_in_stock": True},
    ]
    assert mine(ld(MUG) + f"<form data-product_variations='{json.dumps(rows)}'>")["variants"] == VARIANTS


def test_the_sku_does_not_change_when_a_variant_sells_out():
    def sku(stock):
        return mine(ld(MUG | {"offers": [VARIANTS[0] | {"availability": stock}, VARIANTS[1]]}))["sku"]

    assert sku("InStock") == sku("OutOfStock") == "M-R"


@pytest.mark.parametrize(
    ("declared", "shown", "price"),
    [
        ("15.00", "<del>15,00 €</del> <ins>12,90 €</ins>", 12.9),
        ("10.84", "12,90 €", 12.9),
        ("1290", "12,90 €", 12.9),
        ("1.290", "1.290 €", 1290),
        ("12.90", "1290 €", 12.9),
        ("12.90", "<b>12 €</b><p><i></i><i>90</i>", 12.9),
        ("12.90", "Shipping 4,95 €", 12.9),
        ("12.90", "3 x 4,30 €", 12.9),
    ],
)
def test_the_shown_price_corrects_the_markup_only_when_it_is_clearly_the_price(declared, shown, price):
    html = ld(MUG | {"offers": OFFER | {"price": declared}}) + f"<h1>Tin mug</h1><p class=price>{shown}</p>"
    assert mine(html)["price"] == price


@pytest.mark.parametrize(
    ("url", "canonical", "is_trusted"),
    [
        ("/collections/sale/products/tin-mug?variant=2", "/products/tin-mug", True),
        ("/index.php?route=product&product_id=42&path=7", "/index.php?route=product&product_id=42", True),
        ("/view.php?id=42", "/kitchen/tin-mug.html", True),
        ("/red/p/123456", "/p/123456", True),
        ("/mugs/tin-mug", "/", False),
        ("/mugs/tin-mug", "/mugs", False),
        ("/tin-mug-range/7", "/tin-mug-range", False),
        ("/product.php?id=42", "/product.php", False),
        ("/show?n=42", "/show", False),
        ("/products/tin-mug", "/products/horn-spoon", False),
        ("/products/tin-mug", "https://other.example/products/tin-mug", False),
    ],
)
def test_a_canonical_url_counts_only_if_it_names_this_product(url, canonical, is_trusted):
    trail = "<p class=breadcrumb><a href=/tin-mug-range>Range</a> Tin mug</p><h1>Tin mug</h1>"
    product = mine(f'<link rel=canonical href="{canonical}">{ld(MUG)}{trail}', "https://shop.example" + url)
    assert product["url"] == "https://shop.example" + (canonical if is_trusted else url)


KEYS = (
    "@type @id @graph @element name offers price sku image brand hasVariant aggregateRating ratingValue url"
)
KEYS += " priceSpecification itemOffered availability additionalProperty itemListElement item variants images"
leaves = st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=5)
junk = st.recursive(
    leaves | st.sampled_from(["Product", "BreadcrumbList", "Tin mug", "http://[", "\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner),
    max_leaves=12,
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.dictionaries(st.sampled_from(KEYS.split()), junk, max_size=5))
def test_values_of_the_wrong_kind_still_give_a_record_that_can_be_written(members):
    product = mine(f"<h1>Tin mug</h1>{ld(MUG | members)}<script>x = {json.dumps(MUG | members)}</script>")
    assert product is None or orjson.loads(orjson.dumps(product)) == product
