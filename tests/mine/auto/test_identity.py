"""The automatic miner on which product a page has, if any: its name, brand and pictures."""

import pytest

from tests.mine.auto.pages import BUY, PRICE, ld, offer, page, read, script

SITE = "https://shop.example"


@pytest.mark.parametrize(
    "name",
    [
        "Tin mug | Ore",
        "Tin mug — Ore",
        "Ore - Tin mug",
        "Tin mug - shop.example",
        "Buy Tin mug online | Ore",
        "Buy Tin mug Online at Best Price in India",
        "Tin mug online kaufen | Ore",
        "Tin mug günstig kaufen bei Ore",
        "Tin mug pas cher - Ore",
        "Comprar Tin mug al mejor precio",
        "Tin mug купить в Москве",
        "Купить Tin mug в интернет-магазине",
        "Tin mug | Free delivery | Ore",
        "Tin mug at Ore",
    ],
)
def test_a_name_loses_the_shops_name_and_words_for_search_engines(name):
    site = "<meta property=og:site_name content=Ore>"
    assert read(page(PRICE, site + ld(offer(12.9), name=name)), "name") == "Tin mug"
    assert read(site + ld(offer(12.9), name=name), "name") == "Tin mug"
    tags = "<meta property=og:type content=product><meta property=product:price:amount content=12.9>"
    assert read(f"<title>{name}</title>{site}{tags}", "name") == "Tin mug"


@pytest.mark.parametrize(
    "name", ["Shop Class at Home", "Mug - 300 ml", "Ore mug", "Order from Chaos", "Kaufen"]
)
def test_a_name_that_only_resembles_them_is_kept(name):
    assert read(page(PRICE, ld(offer(12.9), name=name), heading=name), "name") == name


def test_a_page_without_a_heading_is_named_by_its_title():
    tags = "<meta property=og:title content='Tin mug set'><meta property=product:availability content=oos>"
    assert read(f"{tags}<p>Tin mug</p>", "name", "availability") == ("Tin mug set", "OutOfStock")


@pytest.mark.parametrize(
    "facts",
    [
        "<li><span>Brand:</span> <a href=/m/3><img alt=Acme src=a.jpg></a></li>",
        "<li>Hersteller: <img alt='Acme Logo' src=a.png></li>",
        "<table><tr><th>Marque<td><img title=Acme src=a.png></table>",
        "<div class=product-manufacturer><a href=/3_acme><img alt=Acme src=a.png></a></div>",
        "<a href=/brands/acme><img alt='Logo Acme' src=a.png></a>",
        "<p>by <a href='/collections/vendors?q=Acme'>Acme</a></p>",
        "<li>Manufactured by: Acme</li>",
        "<li>Manufactured by <a href=/m/3>Acme</a></li>",
        "<p>Made by hand</p><p>Hergestellt von Acme</p>",
        "<p>Fabriqué par : Acme</p>",
        "<p>Prodotto da <b>Acme</b></p>",
    ],
)
def test_a_brand_may_be_a_logo_or_follow_words_for_its_maker(facts):
    assert read(page(f"{PRICE}{BUY}{facts}<h4>Reviews</h4><p>None yet.</p>"), "brand") == "Acme"


def pictures(template):
    return "".join(template.format(name) for name in "abc")


@pytest.mark.parametrize(
    "gallery",
    [
        f"<div class='image magnific-popup'>{pictures('<img src=/i/{}.jpg>')}</div>",
        f"<div class=swiper>{pictures('<div><img src=data:, data-src=/i/{}.jpg></div>')}</div>",
        f"<ul class=thumbnails>{pictures('<li><a href=/i/{0}.jpg><img src=/t/{0}.jpg></a>')}</ul>",
        f"<div class=gallery>{pictures('<img src=/i/{}.jpg>')}{pictures('<img src=/i/{}-80x80.jpg>')}</div>",
        f"<div class=product-media>{pictures('<picture><img srcset=/i/{}.jpg></picture>')}</div>",
    ],
)
@pytest.mark.parametrize("head", ["", ld(offer(12.9), image="/i/a.jpg")], ids=["bare", "markup"])
def test_the_whole_gallery_is_given_and_no_other_picture(gallery, head):
    others = "<p>We take <img src=visa.png></p><div class=related><img src=cup.jpg><img src=pot.jpg></div>"
    found = read(page(gallery + PRICE + BUY + others, head), "images")
    assert found == [f"{SITE}/i/{name}.jpg" for name in "abc"]


TILE = "<span class=price>€19.00</span><span class=stock>In stock</span>"
NO_PRODUCTS = {
    "one tile": (
        "Garden",
        f"<ul><li data-sku=R-7><img src=7.jpg><a href=/p/rake-7>Steel rake</a>{TILE}</ul>",
    ),
    "one tile, flat URLs": (
        "Garten",
        f"<div class=tile><img src=7.jpg><a href=/rechen>Rechen</a>{TILE}{BUY}</div>",
    ),
    "one linked tile": ("Jardin", f"<a href=/rateau.html><img src=7.jpg><b>Râteau en acier</b>{TILE}</a>"),
    "one tile under a heading": ("Garden", f"<div><h2><a href=/rake>Steel rake</a></h2>{TILE}{BUY}</div>"),
    "one tile, price first": ("Garden", f"<ul><li>{TILE}<a href=/p/rake-7>Steel rake</a>{BUY}</ul>"),
    "one marked-up tile": (
        "Garden",
        f"<ul><li itemscope itemtype=Product><a itemprop=url href=/p/7><b itemprop=name>Steel rake</b></a>"
        f"<meta itemprop=price content=19>{TILE}</ul>",
    ),
    "one tile in JSON-LD": (
        "Garden",
        ld(offer(19), name="Steel rake") + f"<ul><li><a href=/p/rake-7>Steel rake</a>{TILE}{BUY}</ul>",
    ),
    "one captioned picture": (
        "Garden",
        f"<div><a href=/rake><img src=7.jpg></a><h5>Rake</h5>{TILE}{BUY}</div>",
    ),
    "one row": ("Garden", f"<table><tr><td><a href=/info.php?products_id=7>Rake</a><td>{TILE}{BUY}</table>"),
    "a verdict": ("Our verdict on the tin mug", script({"@type": "Product", "name": "Tin mug"})),
    "a price in the name": ("Gifts under $50", "<p>Nothing here yet.</p>"),
    "a price as the name": ("Alles für 5,00 €", f"<ul><li><a href=/p/rake-7>Steel rake</a>{TILE}</ul>"),
    "a review": ("Tin mug review: sturdy", f"{ld(offer(19))}{TILE}<a class=btn href=//x.example>Buy now</a>"),
    "a review in German": ("Tin mug im Test", f"{TILE}<a class=btn href=//x.example>Jetzt kaufen</a>"),
    "a marked-up review": (
        "A month with the tin mug",
        script(
            {"@type": "Review", "itemReviewed": {"@type": "Product", "name": "Tin mug", "offers": offer(19)}}
        )
        + "<p class=price>€19.00</p><a class=btn href=//x.example/mug>Buy now</a>",
    ),
    "customers' reviews": ("Avis sur Tin mug", ld(offer(19)) + TILE + BUY),
    "a service": ("Boiler care", "<p class=price>£99.00</p><a class=btn href=/contact>Get a free quote</a>"),
    "a service in German": ("Umzug", "<p class=price>ab 299 €</p><button>Jetzt Angebot anfordern</button>"),
    "a marked-up service": (
        "Boiler care",
        script({"@type": "Service", "name": "Boiler care", "offers": offer(99)}) + PRICE,
    ),
    "a subscription": (
        "Ore Cloud",
        "<p class=price>$9.00</p><span>per user</span><a href=/join>Start free trial</a>",
    ),
}


@pytest.mark.parametrize("kind", NO_PRODUCTS)
def test_a_page_that_only_shows_or_mentions_an_offer_is_no_product(kind):
    heading, main = NO_PRODUCTS[kind]
    assert str(read(page(main, heading=heading), "price", url=f"{SITE}/c/garden?page=3")).startswith(
        "no product"
    )


@pytest.mark.parametrize(
    "path",
    [
        "/catalogue/tin-mug_7/reviews/add/",
        "/product/tin-mug/reviews",
        "/product-reviews/B0704129",
        "/review/product/list/id/7/",
        "/product_reviews.php?products_id=7",
        "/index.php?main_page=product_reviews_info&products_id=7",
        "/index.php?main_page=ask_a_question&pID=7",
        "/index.php?route=product/category&path=7",
    ],
)
def test_the_reviews_and_question_forms_of_a_product_are_not_its_page(path):
    assert read(page(PRICE + BUY, ld(offer(12.9))), "price", url=SITE + path).startswith("no product")


@pytest.mark.parametrize(
    "body",
    [
        "class='archive tax-product_cat'",
        "class=catalog-category-view",
        "id=category class='lang-fr page-category'",
        "class=template-collection",
        "class='is-ctl-navigation is-act-index'",
        "id=productreviewsBody",
    ],
)
def test_a_platforms_own_word_for_the_kind_of_page_counts(body):
    assert "marks it as a listing" in read(page(PRICE + BUY).replace("<body", f"<body {body}"), "price")


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("Basket", "/products/basket"),
        ("Basket", "/basket"),
        ("Shopping bag", "/bags/shopping-bag"),
        ("Panier", "/osier/panier"),
        ("Cart", "/garden/cart"),
        ("Search", "/p/search"),
        ("The Paris Review", "/the-paris-review"),
        ("Questions", "/products/questions"),
        ("Avis de tempête", "/livres/avis-de-tempete"),
    ],
)
def test_a_product_may_be_called_like_another_kind_of_page(name, path):
    for head in ("", ld(offer(12.9), name=name)):
        assert read(page(PRICE + BUY, head, heading=name), "price", url=SITE + path) == 12.9
