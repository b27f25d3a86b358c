"""The automatic miner gives what anybody pays now for one new item."""

import pytest

from tests.mine.auto.pages import BUY, IN, OUT, PRICE, ld, offer, page, read

OG = "<meta property=og:type content=product>"
LINK = "<a href=/product/steel-mug-4411>Steel mug XL</a>"
OTHER = "<span class=price>€9.00</span>"


@pytest.mark.parametrize(
    "substitute",
    [
        f"<div><h3>Try this one instead</h3>{LINK}{OTHER}{BUY}</div>",
        f"<h3>Try this one instead</h3>{LINK}{OTHER}{BUY}",
        f"<section><h2>Alternativ empfehlen wir</h2><p>Stahlbecher</p>{OTHER}{BUY}</section>",
        f"<aside><p>Proposta egokia</p><div>{LINK}</div><div>{OTHER}</div>{BUY}</aside>",
        f"<div><p>Produit de remplacement :</p><a href=/tasse-acier>Tasse en acier</a> {OTHER}{BUY}</div>",
        f"<div><a href=/steel><img src=s.jpg alt='Steel mug'></a>"
        f"<h4><a href=/steel>Steel mug</a></h4>{OTHER}{BUY}</div>",
        f"<p>Successor: {LINK} for {OTHER}</p>",
        f"<div><a href=/product/steel-mug-4411>Steel mug, €9.00</a>{BUY}</div>",
        f"<div><strong>Te puede interesar</strong><a href=/taza>Taza de acero</a>{OTHER}{BUY}</div>",
        f"<table><tr><td>{LINK}<td>{OTHER}<td>{BUY}</table>",
        f"<div>{OTHER}{LINK}{BUY}</div>",
        f"<div><h3>Zobacz też</h3><a href=/kubek>Kubek stalowy</a>{OTHER}</div>",
        f"<div><h3>Consider the newer one</h3><p>Mug II</p>{OTHER}{BUY}</div>",
    ],
)
@pytest.mark.parametrize("sold_out", ["<p class=stock>Currently unavailable.</p>", "<p>Ausverkauft</p>"])
def test_a_substitute_lends_neither_its_price_nor_its_stock(sold_out, substitute):
    assert read(page(sold_out + substitute, OG), "price", "availability") == (None, OUT)


ACCESSORIES = [
    f"<div>Matching saucer {OTHER}</div>",
    f"<div><h4>Passendes Zubehör</h4><p>Untertasse</p>{OTHER}</div>",
    f"<label><input type=checkbox> Tapa {OTHER}</label>",
    f"<div>{LINK} <del>€11.00</del> {OTHER}</div>",
    f"<p>Add a lid for {OTHER}</p>",
    f"<p>Delivery: {OTHER}</p>",
    f"<div>Assembly service {OTHER}</div>",
    f"<div><span>Spese di consegna</span> {OTHER}</div>",
    f"<p>{OTHER} Versand</p>",
    f"<p>Poštovné od {OTHER}</p>",
    f"<p>Niedrigster Preis der letzten 30 Tage: {OTHER}</p>",
    f"<p>Used from {OTHER}</p>",
]


@pytest.mark.parametrize("other", [*ACCESSORIES, f"<div>Azpiko platera {OTHER}</div>", OTHER])
def test_another_amount_does_not_overrule_the_markup(other):
    assert read(page(other + BUY, ld(offer(12.9))), "price", "regular_price") == (12.9, None)


@pytest.mark.parametrize("other", ACCESSORIES)
def test_an_accessory_or_delivery_is_not_the_price_wherever_it_stands(other):
    for main in (other + PRICE + BUY, PRICE + other + BUY):
        assert read(page(main), "price", "regular_price", "availability") == (12.9, None, IN)


@pytest.mark.parametrize(
    "links",
    [
        "<a href=/product/mug-navy-4411>Navy blue</a> <a href=/product/mug-red-4412>Brick red</a>",
        "<a href=/product/tin-mug-4410/reviews>12 reviews</a>",
        "<div><a href=/brands/ore>Ore Metalworks</a>",
        "<div><a href=/product/category/mugs/>All mugs</a>",
        "<div><a href=/size-guide>Size guide</a>",
    ],
)
def test_a_link_before_the_price_does_not_always_name_another_product(links):
    assert read(page(links + PRICE + BUY), "price") == 12.9


def row(label, amount, kind=""):
    return f"<div class='{kind}'><span>{label}</span> <span class=price>€{amount}</span></div>"


@pytest.mark.parametrize(
    ("restricted", "open_to_all"),
    [
        (row("Member price", "9.90"), row("Non-member price", "12.90")),
        (row("Club price", "9.90"), row("Regular price", "12.90")),
        (row("Mit Kundenkarte", "9.90"), row("Ohne Kundenkarte", "12.90")),
        (row("Prix adhérent", "9.90"), row("Prix public", "12.90")),
        (row("Precio socios", "9.90"), row("Precio", "12.90")),
        (row("Medlemspris", "9.90"), row("Ordinarie pris", "12.90")),
        (row("Цена по карте", "9.90"), row("Цена без карты", "12.90")),
        (row("会員価格", "9.90"), row("通常価格", "12.90")),
        (row("Clubcard price", "9.90"), row("Was", "12.90")),
        (row("Buy used:", "9.90"), row("Buy new:", "12.90")),
        (row("Ledenprijs", "9.90"), PRICE),
        (row("Bazkide prezioa", "9.90", "loyalty"), PRICE),
        ("<div><span class=price>€9.90</span> <span>for members</span></div>", PRICE),
        ("<p class=price>€9.90 with Clubcard</p>", PRICE),
        (row("Used - like new", "9.90"), row("New", "12.90")),
        (row("Gebraucht ab", "9.90"), row("Neu", "12.90")),
        (row("Reconditionné", "9.90"), PRICE),
        (row("Usato", "9.90"), row("Nuovo", "12.90")),
    ],
)
def test_the_price_for_members_or_of_a_used_item_gives_way(restricted, open_to_all):
    for main in (restricted + open_to_all, open_to_all + restricted):
        for head in ("", ld(offer(12.9)), ld(offer(9.9))):
            assert read(page(main + BUY, head), "price", "regular_price") == (12.9, None)


def test_a_shop_of_used_goods_has_prices():
    main = "<del>€20.00</del>" + row("Used, good", "12.90") + BUY
    assert read(page(main), "price", "regular_price") == (12.9, 20)


@pytest.mark.parametrize(
    "prices",
    [
        "<span class=price-old>€189.00</span> <span class=price-now>€151.20</span> 20% off",
        "<del>189,00 €</del> <span class=price>151,20 € 20 % Rabatt</span>",
        "<s>189,00 €</s> <b>151,20 €</b> <i>20% de descuento</i>",
        "<s>189,00 €</s> <b>151,20 € (économisez 20 %)</b>",
        "<b>20% off</b> <b>€151.20</b> <s>€189.00</s>",
        "<span>€189.00</span> <span>€151.20</span> <span>-20%</span>",
        "<span>€151.20</span> <span>€189.00</span> <span>%20 indirim</span>",
        "<s>189,00 €</s> <b>Скидка 20% 151,20 €</b>",
        "<s>€189.00</s> <b>€151.20</b> <i>You save 20% (€37.80)</i>",
        "<s>€189.00</s> <b>€151.20</b> <i>€37.80 off</i>",
        "<span class=price>Was €189.00 Now €151.20 20% off</span>",
        "<s>€189</s> <b>€151<sup>20</sup></b> <i>20% off</i>",
        "<span class=normalprice>€189.00</span><span class=productSpecialPriceSale>€170.00</span><br>"
        "<span class=productSalePrice>Sale: €151.20</span><span>Save: 20% off</span>",
    ],
)
@pytest.mark.parametrize("head", ["", ld(offer(189)), ld(offer(151.2))], ids=["bare", "old", "new"])
def test_a_percentage_beside_the_sale_price_does_not_hide_it(prices, head):
    assert read(page(f"<p>{prices}</p>{BUY}", head), "price", "regular_price") == (151.2, 189)


@pytest.mark.parametrize(
    ("text", "price", "currency"),
    [
        ("45¢", 0.45, "USD"),
        ("99p", 0.99, "GBP"),
        ("79 cents", 0.79, None),
        ("89 ct", 0.89, None),
        ("49 Cent", 0.49, None),
        (",95 €", 0.95, "EUR"),
        ("$.75", 0.75, "USD"),
        ("-,95 €", 0.95, "EUR"),
        ("<i>12,</i><i>90</i><i>€</i><i>incl. 19% VAT</i>", 12.9, "EUR"),
        ("45<sup>¢</sup>", 0.45, "USD"),
        ("₹ 4.75 Lakh", 475_000, "INR"),
        ("<b>₹</b> <b>1.2</b> <b>Crore</b>", 12_000_000, "INR"),
        ("Rs. 4.75 <small>Lakh*</small>", 475_000, "INR"),
        ("Rp 2,5 juta", 2_500_000, "IDR"),
        ("1,2 Mio. €", 1_200_000, "EUR"),
        ("3,5 млн руб.", 3_500_000, "RUB"),
        ("15 triệu", 15_000_000, None),
        ("12.5万円", 125_000, "JPY"),
    ],
)
def test_small_units_and_words_for_magnitudes_are_read(text, price, currency):
    assert read(page(f"<p class=price>{text}</p>{BUY}"), "price", "currency") == (price, currency)


def test_a_price_that_is_only_struck_out_is_no_price():
    assert read(page(f"<p class=price><s>€12.90</s> <img alt=Free></p>{BUY}"), "price") is None


def test_a_converted_price_is_given_in_the_currency_that_the_page_shows():
    assert read(page(f"<p class=price>£11.05</p>{BUY}", ld(offer(12.9))), "price", "currency") == (
        11.05,
        "GBP",
    )


def test_a_source_that_knows_of_a_sale_corrects_one_that_does_not():
    tags = "<meta property=product:price:amount content=15>"
    tags += "<meta property=product:sale_price:amount content=12.9>"
    assert read(page("", ld(offer(15)) + tags), "price", "regular_price") == (12.9, 15)
