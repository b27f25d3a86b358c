"""A product's page shows the wanted value in other meanings too."""

import pytest

from tests.author.drafting import learnt, mined

CARD = """<li><article><h3><a href=/p/9{0}>Other {0}</a></h3>
    <p class=cost>£3.00</p><p class=availability>In stock</p></article></li>"""
QUANTITIES = ["<input id=quantity value=1>", "<select id=qty><option>1<option>2</select>"]


def product(name, stock, price="£12.90", quantity=""):
    return f"""<div class=main><h1>{name}</h1><p class=price>{price}</p><p class=availability>{stock}</p>
        <form>{quantity}<button>Add to basket</button></form></div>
        <h2>Have a look</h2><ul class=more>{CARD.format(1)}{CARD.format(2)}</ul>"""


MUG, JUG, POT = (
    product("Tin mug", "In stock (1 available)"),
    product("Blue jug", "Sold out"),
    product("Teapot", "In stock (7 available)"),
)


@pytest.mark.parametrize("others", [[], [POT], [JUG, POT]])
def test_a_value_is_the_product_s_own_though_a_recommended_one_shows_it_more_plainly(others):
    text = learnt(MUG, *others, name="Tin mug", availability="In stock")
    assert [mined(text, body)[0]["availability"] for body in (JUG, POT)] == ["Sold out", "In stock"], text


def test_a_value_that_only_a_recommended_product_has_can_still_be_learnt():
    assert mined(learnt(MUG, first_other="Other 1"), JUG)[0]["first_other"] == "Other 1"


@pytest.mark.parametrize("quantity", QUANTITIES)
def test_a_stock_of_one_is_not_the_quantity_to_order(quantity):
    text = learnt(product("Tin mug", "In stock (1 available)", quantity=quantity), stock=1)
    assert mined(text, product("Teapot", "In stock (7 available)", quantity=quantity))[0]["stock"] == 7, text


@pytest.mark.parametrize(
    ("price", "sign", "code"), [("£12.90", "£", "GBP"), ("12,90 zł", "zł", "PLN"), ("€9", "eur", "EUR")]
)
def test_a_currency_may_be_typed_as_its_sign(price, sign, code):
    body = product("Tin mug", "In stock", price)
    assert mined(learnt(body, currency=sign), body)[0]["currency"] == code


def test_a_product_that_lacks_a_value_does_not_get_that_of_a_recommended_one():
    text = learnt(product("Tin mug", "In stock"), name="Tin mug", availability="In stock")
    assert mined(text, JUG.replace("<p class=availability>Sold out</p>", ""))[0]["availability"] is None, text
