"""A price is what anybody pays now for one new item, with its currency, its tax and its variants."""

import json
from datetime import UTC, datetime, timedelta, timezone

import pytest

from beetools.shop.offers import is_running
from beetools.shop.shown import captions
from tests.mine.auto.pages import BUY, IN, OUT, PRICE, ld, offer, page, read


def in_language(language, html):
    return html.replace("<html>", f'<html lang="{language}">')


def prices(html, **options):
    return [variant["price"] for variant in read(html, "variants", **options)]


@pytest.mark.parametrize(
    ("shown", "tax"),
    [
        ("<p class=price>12,90 € exkl. MwSt.</p>", "excluded"),
        ("<p class=price>12,90 €</p><p>inkl. 19% MwSt., zzgl. <a href=/ship>Versand</a></p>", "included"),
        ("<p class=price>12,90 € HT</p>", "excluded"),
        ("<p class=price>£12.90 <small>+ VAT</small></p>", "excluded"),
        ("<p class=price>12,90 zł brutto</p>", "included"),
        ("<p class=price>€12.90</p><p>VAT not included</p>", "excluded"),
        ("<p class=price>€12.90</p><p>Ex Tax: €10.75</p>", "included"),
        (PRICE, None),
    ],
)
def test_the_words_at_a_price_tell_its_tax(shown, tax):
    assert read(page(shown + BUY), "price", "tax") == (12.9, tax)


def test_the_markup_or_a_note_on_all_prices_tells_the_tax():
    terms = {"price": 12.9, "valueAddedTaxIncluded": False}
    assert read(page(PRICE + BUY, ld(offer(12.9, priceSpecification=terms))), "tax") == "excluded"
    noted = page(PRICE + BUY).replace("<footer>Ore", "<footer>* Alle Preise inkl. gesetzl. Mehrwertsteuer")
    assert read(noted, "tax") == "included"


@pytest.mark.parametrize("markup", ["", ld(offer(100))])
@pytest.mark.parametrize(
    ("net", "gross"),
    [
        ("<p class='price price-now'>100,00 € bez DPH</p>", "<small>121,00 € s DPH</small>"),
        ("<p class=price>€100.00 excl. btw</p>", "<p>€121.00</p>"),
        ("<p class=price>€100.00</p>", "<p>€121.00 IVA incluido</p>"),
    ],
)
def test_of_a_net_and_a_gross_price_the_gross_one_is_the_price(net, gross, markup):
    for both in (net + gross, gross + net):
        assert read(page(both + BUY, markup), "price", "tax") == (121, "included")


def test_variants_get_the_tax_that_the_page_adds():
    sizes = [offer(20, name="S", sku="S"), offer(35, name="L", sku="L")]
    assert prices(page("<p class=price>€24.20 incl. VAT</p>" + BUY, ld(sizes))) == [24.2, 42.35]


@pytest.mark.parametrize(
    ("shown", "words", "currency"),
    [
        ("¥680", "加入购物车，全国包邮的好货", "CNY"),
        ("¥680", "カートに入れるとすぐに発送します", "JPY"),
        ("￥68元", "", "CNY"),
        ("129 kr", "Lägg i varukorgen och betala senare", "SEK"),
        ("129 kr", "Læg i kurv", "DKK"),
        ("129 kr", "Legg i handlekurven", "NOK"),
        ("129 kr", "", None),
        ("$49.00", "All prices are in AUD", "AUD"),
        ("$49.00", "Prices shown in Canadian dollars.", "CAD"),
        ("$49.00", "Download the CAD drawing", "USD"),
    ],
)
def test_a_shared_sign_goes_by_the_words_of_the_page(shown, words, currency):
    assert read(page(f"<p class=price>{shown}</p>{BUY}<p>{words}</p>"), "currency") == currency


def table(*rows):
    return f"<table>{''.join(f'<tr><td>{count}<td class=price>{price}' for count, price in rows)}</table>"


@pytest.mark.parametrize(
    "shown",
    [
        table(("1 - 4", "€12.90"), ("5 - 19", "€11.00"), ("20+", "€9.00")),
        table(("do 9 szt.", "12,90 €"), ("od 10 szt.", "9,00 €")),
        PRICE + table(("3", "€11.00"), ("10", "€9.00")),
        "<table><tr><th>1+<th>10+<tr><td class=price>€12.90<td class=price>€9.00</table>",
        "<p><b class=price>€9.00</b> <i>bei Abnahme von 6 Stück</i></p>" + PRICE,
        "<p>Leve 3 por <b class=price>€9.00</b></p>" + PRICE,
        "<p>+ statiegeld <b class=price>€9.00</b></p>" + PRICE,
    ],
)
def test_a_price_for_several_or_a_deposit_is_not_the_price(shown):
    assert read(page(shown + BUY), "price") == 12.9


def test_the_lowest_in_the_markup_gives_way_to_the_main_offer():
    span = ld({"@type": "AggregateOffer", "lowPrice": 9, "highPrice": 14, "priceCurrency": "EUR"})
    assert read(page(PRICE + BUY, span), "price") == 12.9
    assert read(page(table(("1", "€12.90"), ("10", "€9.00")) + BUY, span), "price") == 12.9


def test_a_word_in_brackets_counts_only_in_its_own_language():
    assert captions.says("fee", "pant", "sv") and not captions.says("fee", "cargo pant", "en")


def test_every_phrase_of_every_language_matches_an_example_of_itself():
    for language, kinds in captions._languages().items():
        for kind in kinds:
            for phrase in captions._phrases(kind, language):
                text = phrase.strip("()^$*") if phrase[0] == "(" else phrase.strip("^$*")
                assert (
                    captions.says(kind, text.replace("#", "2").replace("?", "xy") + " " * 2, language)
                    or "$" in phrase
                ), phrase


def test_a_promotion_overrules_a_price_that_is_not_struck_out():
    main = f"<p class=price>Preis: 19,90 €</p><p>Nur diese Woche</p><p>Aktionspreis: 12,90 €</p>{BUY}"
    assert read(page(main), "price", "regular_price") == (12.9, 19.9)


@pytest.mark.parametrize(
    "shown", ["<i>￥</i><b>10.00-40.00</b>", "10,00 - 40,00 €", "<s>￥1-673</s> ￥10-40"]
)
def test_a_range_gives_its_lower_end_and_no_price_for_a_choice(shown):
    form = "<form><select name=size><option>S<option>L</select><button>Add to cart</button></form>"
    html = page(f"<p class=price>{shown}</p>{form}")
    assert (read(html, "price"), prices(html)) == (10, [None, None])


def test_a_sale_runs_between_its_hours_in_its_own_time_zone():
    def moment(hours):
        return (datetime.now(timezone(timedelta(hours=-9))) + timedelta(hours=hours)).isoformat()

    assert is_running(moment(-1), moment(1)) and is_running(None, datetime.now(UTC).date().isoformat())
    assert not is_running(moment(1), moment(5)) and not is_running(moment(-5), moment(-1))
    assert is_running("soon", "9999-12-31")


def test_an_offer_that_has_ended_gives_way():
    assert read(page(BUY, ld([offer(8, validThrough="2020-01-01T10:00:00Z"), offer(10)])), "price") == 10


def test_the_condition_is_read_from_the_markup_or_the_name():
    used = offer(12.9, itemCondition="https://schema.org/UsedCondition")
    assert read(page(PRICE + BUY, ld(used)), "condition") == "used"
    assert read(page(PRICE + BUY, heading="Tin mug (refurbished)"), "condition") == "refurbished"
    assert read(page(PRICE + BUY), "condition") is None


def choices(*options, label="Size"):
    menu = "".join(f"<option value={n}>{text}" for n, text in enumerate(options, 1))
    return (
        f"<form><label for=o>{label}</label><select id=o name=option[1]>{menu}</select><button>Add to"
        " cart</button></form>"
    )


def test_amounts_without_a_plus_are_surcharges_where_one_choice_has_none():
    assert prices(page(PRICE + choices("S", "M €2.00", "L €15.00"))) == [12.9, 14.9, 27.9]
    assert prices(page(PRICE + choices("S €12.90", "M €14.00"))) == [12.9, 14]


@pytest.mark.parametrize("label", ["Geschenkverpackung", "Extended warranty"])
def test_an_extra_is_no_variant(label):
    assert read(page(PRICE + choices("No", "Yes +€5.00", label=label)), "variants") is None


def test_variants_in_cents_are_scaled_by_the_price_that_is_shown():
    data = {"name": "Tin mug", "variants": [{"name": "L", "price": 1290}, {"name": "S", "price": 990}]}
    html = page(f"{PRICE}{BUY}<script>app = {json.dumps(data)}</script>")
    assert (read(html, "price"), prices(html)) == (12.9, [12.9, 9.9])


def test_magento_1_adds_each_options_surcharge_to_its_base_price():
    options = [{"label": "S", "price": "0", "products": [1]}, {"label": "L", "price": "2.5", "products": [2]}]
    config = {"attributes": {"5": {"options": options}}, "basePrice": "12.90"}
    assert prices(
        page(f"{PRICE}{BUY}<script>var c = new Product.Config({json.dumps(config)});</script>")
    ) == [12.9, 15.4]


def test_magento_2_names_the_children_that_can_be_bought():
    options = [{"label": "S", "products": ["1"]}, {"label": "L", "products": ["2"]}]
    config = {"attributes": {"5": {"options": options}}, "optionPrices": {}, "salable": {"5": {"9": ["2"]}}}
    config["canDisplayShowOutOfStockStatus"] = True
    settings = json.dumps({"#product_addtocart_form": {"configurable": {"spConfig": config}}})
    variants = read(page(f"{PRICE}{BUY}<script type=text/x-magento-init>{settings}</script>"), "variants")
    assert [variant["availability"] for variant in variants] == [OUT, IN]


def test_shopxo_lists_its_choices_without_their_prices():
    items = "".join(f'<li class="sku-line" data-value={size}>{size}' for size in "SL")
    html = page(f"{PRICE}<ul>{items}</ul>{BUY}").replace(
        "<div class=product", "<div data-spec-detail-ajax-url=/s data-price=12.90-20"
    )
    assert [(each["name"], each["price"]) for each in read(html, "variants")] == [("S", None), ("L", None)]


def test_the_variants_of_a_product_that_is_sold_out_are_too():
    html = page(f"{PRICE}<p>Sold out</p>", ld([offer(12.9, name="S"), offer(12.9, name="L")]))
    stock, variants = read(html, "availability", "variants")
    assert {stock, *(variant["availability"] for variant in variants)} == {OUT}


def test_a_plain_badge_in_the_buy_form_overrules_its_button():
    assert (
        read(page(f"<form>{PRICE}<button>Add to cart</button><i>Ausverkauft</i></form>"), "availability")
        == OUT
    )


def test_markup_for_one_size_does_not_sell_out_the_others():
    assert read(page(PRICE + choices("S", "M", "L"), ld(offer(12.9, OUT))), "availability") == IN


def test_a_code_that_begins_like_a_currency_is_no_price():
    assert read(page(f"<p>RS0040</p><p>$12.90</p>{BUY}"), "price", "currency") == (12.9, "USD")


def test_a_sidebar_before_the_title_neither_hides_the_product_nor_adds_a_picture():
    seen = "".join(
        f"<li><a href=/p/{n}><img src=/{n}.jpg></a><a href=/p/{n}>Spoon {n}</a> €{n}.00" for n in range(1, 7)
    )
    itself = "<a href=/product/tin-mug-4410><img src=/small.jpg alt='Tin mug'></a>"
    html = page("<img src=/mug.jpg alt='Tin mug'><p>SKU: T-1</p><p>€12.90</p>").replace(
        "<main>", f"<ul>{seen}</ul>{itself}<main>"
    )
    assert read(html, "price", "images") == (12.9, ["https://shop.example/mug.jpg"])


def test_a_selector_passes_over_a_struck_out_price(sh):
    sh.use_rules(
        '[miner.m.fields]\nprice = { css = ".p", type = "price" }\nold = { css = "del .p", type = "price" }'
    )
    found = sh(
        "bee-mine",
        [{"url": "https://shop.example/", "body": "<del><b class=p>€15</b></del><b class=p>€12</b>"}],
    ).record
    assert (found["price"], found["old"]) == (12, 15)


def test_woocommerce_s_markup_does_not_make_a_price_net():
    terms = {"price": 12.9, "valueAddedTaxIncluded": False}
    text = page(PRICE + BUY, ld(offer(12.9, priceSpecification=terms)))
    assert read(text.replace("<body", "<body class='single-product woocommerce'"), "tax") is None


def test_a_model_s_name_in_a_choice_is_no_amount_of_another_currency():
    choices = "<select name=option><option>Body R5</option><option>Kit R7-2700</option></select>"
    variants = read(page(PRICE + choices + BUY), "variants")
    assert [(each["name"], each["price"]) for each in variants] == [("Body R5", 12.9), ("Kit R7-2700", 12.9)]
