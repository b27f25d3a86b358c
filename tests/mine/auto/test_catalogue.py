"""bee-mine's automatic products as a catalogue has them: feeds, keys and exploded variants."""

import pytest

from beetools.mine.mining import Mining
from beetools.rules.load import load_rules
from tests.mine.auto.pages import BUY, IN, OUT, PRICE, URL, ld, offer, page

SITE = "https://shop.example"
FEED = f"{SITE}/feed"
G = 'xmlns:g="http://base.google.com/ns/1.0"'


def mined(body, url=FEED, rules=None, **keys):
    outcome = Mining(load_rules(rules, {}), wants_products=True).mine({"url": url, "body": body, **keys})
    assert not outcome.problems
    return outcome


ATTRIBUTES = {
    "id": "007",
    "title": "Tin mug",
    "description": "Holds tea.",
    "link": f"{SITE}/p/7?utm_source=google",
    "image_link": f"{SITE}/a.jpg",
    "additional_image_link": f"{SITE}/b.jpg",
    "price": "1.015,00 EUR",
    "sale_price": "12.90 EUR",
    "availability": "out of stock",
    "gtin": "4006381333931",
    "mpn": "T7",
    "brand": "Ore",
    "product_type": "Kitchen > Mugs",
    "color": "red",
}


def item(**changes):
    pairs = (ATTRIBUTES | changes).items()
    shipping = "<g:shipping><g:price>4.90 EUR</g:price></g:shipping>"
    return shipping + "".join(f"<g:{name}><![CDATA[{value}]]></g:{name}>" for name, value in pairs if value)


def rss(*items):
    return (
        f"<rss {G}><channel><title>Ore</title>{''.join(f'<item>{i}</item>' for i in items)}</channel></rss>"
    )


FEEDS = {
    "rss": (rss(item()), "application/xml"),
    "atom": (
        f'<feed xmlns="http://www.w3.org/2005/Atom" {G}><entry><id>tag:1</id><title>Tin mug</title>'
        f'<link rel="edit" href="/edit"/><link href="/p/7"/>{item(title="", link="")}</entry></feed>',
        "application/atom+xml",
    ),
    "tsv": (
        "\t".join(ATTRIBUTES).replace("_", " ").title() + "\r\n" + "\t".join(ATTRIBUTES.values()) + "\r\n",
        "text/tab-separated-values",
    ),
}


@pytest.mark.parametrize("kind", FEEDS)
def test_a_merchant_feed_gives_the_standard_fields(kind):
    body, content_type = FEEDS[kind]
    outcome = mined(body, headers={"content-type": content_type})
    assert outcome.results["auto"].mined["listing"]
    assert outcome.products == [
        {"url": f"{SITE}/p/7", "name": "Tin mug", "price": 12.9, "regular_price": 1015, "currency": "EUR"}
        | {"tax": None, "condition": None}
        | {"availability": OUT, "sku": "007", "gtin": "4006381333931", "mpn": "T7", "brand": "Ore"}
        | {"description": "Holds tea.", "images": [f"{SITE}/a.jpg", f"{SITE}/b.jpg"], "rating": None}
        | {"breadcrumbs": ["Kitchen", "Mugs"], "attributes": {"color": "red"}, "variants": None}
        | {"_site": "shop.example", "_key": f"{SITE}/p/7", "_miner": "auto"}
    ]


@pytest.mark.parametrize(
    ("dates", "price"),
    [
        ("2001-01-01T00:00Z/2001-02-01T00:00Z", 1015),
        ("2001-01-01/2999-01-01", 12.9),
        ("2999-01-01/2999-02-01", 1015),
    ],
)
def test_a_feeds_sale_price_counts_only_between_its_dates(dates, price):
    assert mined(rss(item(sale_price_effective_date=dates))).products[0]["price"] == price


def test_items_that_share_a_link_are_keyed_by_their_ids():
    products = mined(rss(item(id="S", availability="preorder"), item(id="L"))).products
    assert [(p["_key"], p["availability"]) for p in products] == [
        (f"{SITE}/p/7#S", IN),
        (f"{SITE}/p/7#L", OUT),
    ]


def test_a_feed_of_news_has_no_products():
    entry = '<entry><id>1</id><title>Mugs for €9.00</title><link href="/n/1"/></entry>'
    assert mined(f'<feed xmlns="http://www.w3.org/2005/Atom">{entry}</feed>').products == []


@pytest.mark.parametrize(
    ("path", "canonical", "key"),
    [
        ("/fiche.php?ref=7", None, "/fiche.php?ref=7"),
        ("/fiche.php?ref=7", "/fiche.php", "/fiche.php?ref=7"),
        ("/fiche.php?ref=7&sort=price&from=home", None, "/fiche.php?ref=7"),
        ("/fiche.php?ref=7&cat=3", None, "/fiche.php?ref=7"),
        ("/fiche.php?ref=7&cat=3", "/fiche.php?ref=7", "/fiche.php?ref=7"),
        ("/fiche.php?ref=tasse", None, "/fiche.php?ref=tasse"),
        ("/fiche.php?variant=7", None, "/fiche.php?variant=7"),
        ("/?ref=7", None, "/?ref=7"),
        ("/catalogue/fiche-produit?ref=AB", "/catalogue/fiche-produit", "/catalogue/fiche-produit?ref=AB"),
        ("/boutique/article?source=12", None, "/boutique/article?source=12"),
        ("/shop/v2/show.asp?order=12", None, "/shop/v2/show.asp?order=12"),
        ("/tin-mug?ref=7&sort=2", None, "/tin-mug"),
        ("/fiche.php?ref=7&rayon=3", None, "/fiche.php?ref=7&rayon=3"),
        ("/kruzhka-olovo?ref=12&tab=2", "/kruzhka-olovo", "/kruzhka-olovo"),
        ("/products/tin-mug?variant=12", None, "/products/tin-mug"),
        ("/becher?ref=home", None, "/becher"),
        ("/p/7?ref=12", None, "/p/7"),
        ("/product_info.php?cPath=1_4&products_id=7&ref=3", None, "/product_info.php?products_id=7"),
        (
            "/index.php?route=product/product&path=20&product_id=7",
            None,
            "/index.php?route=product/product&product_id=7",
        ),
        ("/show.php?nr=7&cat=3&sort=2", None, "/show.php?nr=7"),
    ],
)
def test_a_key_keeps_a_parameter_only_if_nothing_else_names_the_product(path, canonical, key):
    link = f'<link rel=canonical href="{canonical}">' if canonical else ""
    assert mined(page(PRICE + BUY, link), SITE + path).products[0]["_key"] == SITE + key


def test_a_watched_url_that_selects_a_variant_is_a_product_of_its_own():
    offers = [offer(n, name=f"{n} dl", url=f"{URL}?variant={n}") for n in (2, 5)]
    body, url = page(BUY, f"<link rel=canonical href={URL}>{ld(offers)}"), f"{URL}?variant=5"
    (watched,) = mined(body, url, hop=0, seekers=[]).products
    (crawled,) = mined(body, url, hop=2).products
    assert (watched["_key"], watched["price"], crawled["_key"]) == (url, 5, URL)


def test_an_exploded_variant_keeps_its_products_name_and_what_no_variant_has(tmp_path):
    rules = tmp_path / "rules.toml"
    rules.write_text('[miner.v]\nauto = true\nexplode = "variants"\nkey = "name"')

    def rows(body):
        return [
            (p["name"], p["sku"], p["price"], p["regular_price"])
            for p in mined(body, URL, str(rules)).products
        ]

    offers = [offer(10, name="S", sku="M-S"), offer(12, name="Tin mug, large", sku="M-L")]
    assert rows(page(BUY, ld(offers))) == [
        ("Tin mug - S", "M-S", 10, None),
        ("Tin mug, large", "M-L", 12, None),
    ]
    menu = "<select name=size><option>S<option>L (+€5.00)</select>"
    expected = [("Tin mug - S", "M-1", 12.9, 15), ("Tin mug - L", "M-1", 17.9, None)]
    assert rows(page(f"<p>SKU: M-1</p><s>€15.00</s>{PRICE}{menu}{BUY}")) == expected
