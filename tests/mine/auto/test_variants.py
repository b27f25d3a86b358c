"""The automatic miner on the choices in a buy form, and on the variants in a platform's data."""

import json

import pytest

from tests.mine.auto.pages import BUY, IN, OUT, PRICE, URL, ld, offer, page, read


def variants(fields, button="<button>Add to cart</button>"):
    found = read(page(f"{PRICE}<form method=post>{fields}{button}</form>"), "price", "variants")
    assert found[0] == 12.9
    return [(v["name"], v["price"], v["availability"]) for v in found[1] or []]


def menu(*options, name="option[7]"):
    return (
        f"<select name='{name}'>"
        + "".join(f"<option value={n}>{o}" for n, o in enumerate(options))
        + "</select>"
    )


@pytest.mark.parametrize(
    ("text", "price"),
    [
        ("Large (+€5.00)", 17.9),
        ("Large ( +€5.00 ) (+1 lbs)", 17.9),
        ("Large + 5,00 €", 17.9),
        ("Large (+5,00&nbsp;EUR)", 17.9),
        ("Large [+€5]", 17.9),
        ("Large (€+5.00)", 17.9),
        ("Large (+5.00)", 17.9),
        ("Large (add €5.00)", 17.9),
        ("Large (zzgl. 5,00 €)", 17.9),
        ("Large (+1 200 Kč)", 1212.9),
        ("Large (+500円)", 512.9),
        ("Large (+50¢)", 13.4),
        ("Large (-€2.00)", 10.9),
        ("Large (− 2,00 €)", 10.9),
        ("Large -2,00 €", 10.9),
        ("Large - €17.90", 17.9),
        ("Large ( €17.90 )", 17.9),
        ("Large: 17,90 €", 17.9),
        ("Large (€4.30/kg)", 12.9),
    ],
)
def test_a_choice_has_its_surcharge_added_or_its_own_price(text, price):
    radios = "".join(f"<label><input type=radio name=o> {label}</label>" for label in ("Small", text))
    for fields in (menu("Small", text), radios):
        assert variants(fields) == [("Small", 12.9, IN), ("Large", price, IN)]


@pytest.mark.parametrize(
    "fields",
    [
        menu("--- Bitte wählen ---", "S", "L"),
        menu("Choisissez une taille", "S", "L"),
        menu("選択してください", "S", "L"),
        "<select name=o><option value=''>Aukeratu<option>S<option>L</select>",
        "<select name=o><option disabled selected>Aukeratu<option>S<option>L</select>",
        "<label for=o>Size</label><select id=o><optgroup label=All><option>Size<option>S<option>L</select>",
        "".join(f"<input type=radio name=o id={size}><label for={size}>{size}</label>" for size in "SL"),
        "<input type=radio name=o value=1> S<br><input type=radio name=o value=2> L<br>",
        "".join(f"<label><input type=radio name=o title={size}><span></span></label>" for size in "SL"),
        "".join(
            f"<label><input type=radio name=o>{s}<i>Variant sold out or unavailable</i></label>" for s in "SL"
        ),
        menu("S", "L") + menu("S", "L", name="mobile"),
        menu("S", "L") + menu("1 Stück", "2 Stück", "3 Stück", name="n"),
        menu("S", "L") + menu("1", "2", "3", name="n") + menu("Home", "Depot", name="shipping_method"),
    ],
)
def test_only_real_choices_are_variants(fields):
    assert variants(fields) == [("S", 12.9, IN), ("L", 12.9, IN)]


def test_several_groups_are_not_multiplied_out_and_namesakes_get_their_caption():
    fields = (
        f"<label>Cup</label>{menu('Red', 'Blue')}<label>Lid</label>{menu('Red', 'Tin (+€1.00)', name='lid')}"
    )
    assert [v[:2] for v in variants(fields)] == [
        ("Cup: Red", 12.9),
        ("Blue", 12.9),
        ("Lid: Red", 12.9),
        ("Tin", 13.9),
    ]


def test_a_choice_may_be_sold_out():
    fields = "<select name=o><option>S<option disabled>M<option>L - ausverkauft<option>XL (sold out)</select>"
    assert variants(fields) == [("S", 12.9, IN), ("M", 12.9, OUT), ("L", 12.9, OUT), ("XL", 12.9, OUT)]


def test_the_menus_of_other_forms_are_no_variants():
    stars = "".join(f"<label><input type=radio name=n value={n}>{n} of 5</label>" for n in range(1, 6))
    others = (
        f"<form method=post>{stars}<textarea></textarea></form><form method=get>{menu('Ore', 'Acme')}</form>"
    )
    for button in (BUY, "<p class=stock>Sold out</p>"):
        assert read(page(PRICE + button + others, ld(offer(12.9))), "variants") is None


@pytest.mark.parametrize(
    "data",
    [
        {"handle": "tin-mug", "sku": "M", "price": 25},
        {"handle": "tin-mug", "variants": [{"title": "S", "sku": "M", "price": 25}]},
    ],
)
def test_a_whole_number_is_cents_only_in_shopifys_data(data):
    assert read(page(f"<script>p = {json.dumps({'title': 'Tin mug'} | data)}</script>"), "price") == 25


def test_shopifys_analytics_name_the_variants_that_the_markup_has_by_code():
    rows = [
        {"id": n, "price": 1290, "name": f"Tin mug - {n}", "public_title": str(n), "sku": f"M{n}"}
        for n in range(1, 13)
    ]
    data = f"window.ShopifyAnalytics.meta = {{}}; var meta = {json.dumps({'product': {'variants': rows}})};"
    head = ld([offer(12.9, sku=row["sku"]) for row in rows]) + f"<script>{data}</script>"
    assert [v["name"] for v in read(page("", head), "variants")] == [str(n) for n in range(1, 13)]


def test_shopifys_variant_in_the_url_gives_its_price():
    rows = [{"id": n, "title": f"No. {n}", "price": n * 100, "option1": "x"} for n in (11, 12)]
    data = json.dumps({"title": "Tin mug", "handle": "tin-mug", "price": 1100, "variants": rows})
    assert read(page(f"<script>p = {data}</script>{BUY}"), "price", url=f"{URL}?variant=12") == 12


def test_magentos_variants_are_in_the_settings_of_a_script():
    options = [{"label": "S", "products": ["7"]}, {"label": "L", "products": ["8"]}]
    prices = {"7": {"finalPrice": {"amount": 12.9}}, "8": {"finalPrice": {"amount": 15}}}
    config = {"attributes": {"93": {"options": options}}, "optionPrices": prices}
    settings = json.dumps({"#product_addtocart_form": {"configurable": {"spConfig": config}}})
    found = read(page(f"{PRICE}{BUY}<script type=text/x-magento-init>{settings}</script>"), "variants")
    assert [(v["name"], v["price"]) for v in found] == [("S", 12.9), ("L", 15)]
