import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beetools.mine.keys import key_of

URL = "http://www.shop.example/c/mugs"
LISTING = """[miner.m]
each = "li"
key = "sku"
fields = { sku = "i", price = { css = "b", type = "price", required = true }, note = "u" }
"""
VARIANTS = """[miner.m]
explode = "variants"
key = ["name", "size"]
[miner.m.fields]
name = { json = "name" }
[miner.m.fields.variants]
each = { json = "variants" }
fields = { size = { json = "size", default = "one" }, price = { json = "price", required = true } }
"""


def page(body, url=URL, **keys):
    return {"url": url, "body": body if isinstance(body, str) else json.dumps(body), **keys}


def kettle(canonical, name="Copper kettle", sku="K-1"):
    product = {
        "@type": "Product",
        "name": name,
        "sku": sku,
        "offers": {"price": "39", "priceCurrency": "GBP"},
    }
    return (
        f'<link rel=canonical href="{canonical}">'
        f'<script type="application/ld+json">{json.dumps(product)}</script>'
        f"<h1>{name}</h1><p class=member>£35</p>"
    )


def test_a_product_is_flat_and_carries_its_identity(sh):
    sh.use_rules('miner.m.fields = { name = "h1", note = "u" }')
    product = sh(
        "bee-mine", [page("<h1>Mug", "http://shop.example/old", final_url=f"{URL}?utm_source=x")]
    ).record
    wanted = {"url": f"{URL}?utm_source=x", "name": "Mug", "note": None, "_site": "shop.example", "_key": URL}
    assert product == wanted


def test_rows_that_are_not_written_are_counted_and_reported(sh):
    sh.use_rules(LISTING)
    outcome = sh("bee-mine -a", [page("<li><i>A</i><b>1</b><li><i>B</i><li><b>3</b><li><i>A</i><b>1</b>")])
    assert [(each["_key"], each["_miner"]) for each in outcome.record["products"]] == [("A", "m")]
    filled = {"sku": 2, "price": 2, "note": 0}
    assert outcome.record["mined"] == {
        "m": {"rows": 3, "filled": filled, "listing": True, "unwritten": ["B"]}
    }
    assert 'required field "price"' in outcome.err and "key (sku) is null" in outcome.err


def test_a_page_on_which_nothing_is_found_gives_no_product(sh):
    sh.use_rules('miner.m.fields.name = "h1"')
    annotated = sh("bee-mine -a", [page("<p>Are you a robot?")]).record
    assert annotated["products"] == []
    assert annotated["mined"]["m"] == {"rows": 1, "filled": {"name": 0}, "unwritten": [URL]}


def test_a_default_does_not_hide_a_selector_that_finds_nothing(sh):
    sh.use_rules("""[miner.m.fields]
        stock = { css = "p", type = "int", default = 0 }
        sale = { css = ".sale", type = "bool", default = false }""")
    pages = sh("bee-mine -a", [page("<p>Sold out"), page("<div>3 left")]).records
    assert [each["mined"]["m"]["filled"] for each in pages] == [
        {"stock": 1, "sale": 1},
        {"stock": 0, "sale": 1},
    ]


def test_an_empty_list_is_told_from_a_missing_one(sh):
    sh.use_rules('miner.m = { each.json = "items", fields.id.json = "id" }')
    pages = sh("bee-mine -a", [page({"items": []}), page({"error": "busy"}), page("<h1>Blocked")]).records
    assert [each["mined"]["m"].get("empty") for each in pages] == [True, None, None]


def test_each_variant_is_a_product_and_one_without_a_price_is_unwritten(sh):
    sh.use_rules(VARIANTS)
    variants = [{"size": "S", "price": 5}, {"size": "M"}, {"price": 7}]
    annotated = sh("bee-mine -a", [page({"name": "Tee", "variants": variants})]).record
    assert [(each["_key"], each["price"]) for each in annotated["products"]] == [("Tee|S", 5), ("Tee|one", 7)]
    assert "variants" not in annotated["products"][0]
    filled = {"name": 3, "size": 2, "price": 2}
    assert annotated["mined"]["m"] == {"rows": 3, "filled": filled, "unwritten": ["Tee|M"]}


def test_a_product_without_variants_stays_unless_they_must_have_a_field(sh):
    rules = VARIANTS.replace('["name", "size"]', '"name"')
    sh.use_rules(rules)
    assert sh("bee-mine -a", [page({"name": "Tee"})]).record["mined"]["m"]["unwritten"] == ["Tee"]
    sh.use_rules(rules.replace(", required = true", ""))
    product = sh("bee-mine", [page({"name": "Tee"})]).record
    assert (product["_key"], product["size"], product["price"]) == ("Tee", "one", None)


def test_plain_json_rows_explode_too(sh):
    sh.use_rules('miner.m = { explode = "v", key = "id", fields = { v.json = "v", name.json = "name" } }')
    products = sh("bee-mine", [page({"name": "Tee", "v": [{"id": 1, "_key": "x"}, {"id": 2.0}]})]).records
    assert [(each["_key"], each["name"]) for each in products] == [("1", "Tee"), ("2", "Tee")]


def test_rows_that_share_a_url_get_hashes_that_survive_paging(sh):
    sh.use_rules('miner.m = { each = "li", fields.name = "b" }')
    body = "<li><b>Mug</b><li><b>Jug</b>"
    urls = (f"{URL}?page=1", f"{URL}?page=2", "http://shop.example/c/other")
    outcome = sh("bee-mine", [page(body, url, context={"seen": url}) for url in urls])
    keys = [each["_key"] for each in outcome.records]
    assert keys[:2] == keys[2:4] and len(set(keys)) == 4
    assert outcome.err.count("hashes") == 1


def test_a_mined_url_is_made_absolute_and_a_row_needs_its_own(sh):
    sh.use_rules(
        'strip_params = ["ref"]\nminer.m = { each = "li", fields = { url = "a::attr(href)", n = "b" } }'
    )
    outcome = sh("bee-mine", [page("<li><a href='../p/1?ref=x'></a><li><b>Advert</b>")])
    assert outcome.record["_key"] == "http://www.shop.example/p/1" and "null" in outcome.err


def test_clashing_keys_are_reported_on_one_page_and_between_pages(sh):
    sh.use_rules(LISTING)
    outcome = sh("bee-mine", [page("<li><i>A</i><b>1</b><li><i>A</i><b>2</b>")])
    assert (
        outcome.values("price") == [1, 2] and 'clash: several products here have the key "A"' in outcome.err
    )
    sh.use_rules(LISTING.replace('each = "li"', ""))
    assert sh("bee-mine", [page("<i>A</i><b>1</b>", f"{URL}/{n}") for n in (1, 2)]).err == ""
    assert (
        f"{URL}/1 has another"
        in sh("bee-mine", [page(f"<i>A</i><b>{n}</b>", f"{URL}/{n}") for n in (1, 2)]).err
    )


PARTS = st.lists(st.text("a|\\", min_size=1), min_size=2, max_size=2)


@given(PARTS, PARTS)
def test_different_parts_never_make_one_key(one, other):
    keys = [key_of(dict(zip("xy", parts, strict=True)), ["x", "y"]) for parts in (one, other)]
    assert (keys[0] == keys[1]) == (one == other)


def test_context_is_handed_down_and_the_miner_s_own_fields_win(sh):
    sh.use_rules("""seed = [{ url = "http://shop.example/", context.aisle = "" }]
        miner.m = { watch = ["name"], fields = { name = "h1", label.format = "{aisle}: {name}" } }""")
    context = {"aisle": "Cups", "name": "x", "url": "http://shop.example/", "_key": "x"}
    annotated = sh("bee-mine -a", [page("<h1>Mug", context=context)]).record
    (product,) = annotated["products"]
    assert [product[name] for name in ("aisle", "label", "url", "_key")] == ["Cups", "Cups: Mug", URL, URL]
    assert (annotated["mined"]["m"]["handed_down"], annotated["mined"]["m"]["watch"]) == (["aisle"], ["name"])


def test_a_merging_miner_s_product_belongs_to_the_site_that_asked(sh):
    sh.use_rules('miner.m = { merge = true, key = "sku", fields.sku.json = "sku" }')
    annotated = sh("bee-mine -a", [page({"sku": "A"}, "http://api.shop.example/A", referer=URL)]).record
    assert annotated["products"][0]["_site"] == "shop.example" and annotated["mined"]["m"]["merge"]


def test_one_product_under_several_urls_has_one_key(sh):
    urls = ["http://shop.example/p/copper-kettle", "http://shop.example/sale/copper-kettle?colour=1"]
    outcome = sh("bee-mine", [page(kettle("/p/copper-kettle"), url) for url in urls])
    assert (outcome.values("_key"), outcome.err) == ([urls[0]] * 2, "")
    assert sh("bee-mine", [page(kettle(""), f"{urls[0]}?ref=home")]).record["_key"] == urls[0]


@pytest.mark.parametrize("shared", ["/", "/shop", "/product.php", "http://other.example/p/copper-kettle"])
def test_a_canonical_url_that_all_pages_share_merges_no_products(sh, shared):
    urls = [f"http://shop.example/product.php?id={n}" for n in (1, 2)]
    pages = [page(kettle(shared, sku=f"K-{n}"), url) for n, url in enumerate(urls)]
    assert sh("bee-mine", pages).values("_key") == urls


def test_fields_win_over_the_automatic_miner_which_fills_their_gaps(sh):
    sh.use_rules("""[miner.m]
        auto = true
        key = "sku"
        fields = { price = { css = ".member", type = "price" }, name = "h2", label.format = "{sku}!" }""")
    product_page, article = sh("bee-mine -a", [page(kettle("")), page("<h2>About us")]).records
    (product,) = product_page["products"]
    assert [product[name] for name in ("price", "name", "label", "_key")] == [
        35,
        "Copper kettle",
        "K-1!",
        "K-1",
    ]
    assert product_page["mined"]["m"]["filled"]["name"] == 0
    assert (article["products"], article["mined"]["m"]["rows"], article["mined"]["m"]["auto"]) == (
        [],
        0,
        True,
    )


def test_rules_without_miners_mine_automatically_unless_in_a_crawl(sh):
    sh.use_rules("fetcher.default.delay = 0")
    task = page(kettle(""), seekers=[])
    assert sh("bee-mine", [task]).record["price"] == 39
    assert "products" not in sh("bee-mine -a", [task]).record
