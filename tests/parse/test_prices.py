import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from beetools.parse.values import prices
from beetools.parse.values.currencies import has_amount, read_currency
from beetools.parse.values.price_markup import price_text
from beetools.parse.values.prices import read_decimal, read_price

quick = settings(derandomize=True, max_examples=200, deadline=None)


@pytest.mark.parametrize(
    ("text", "price"),
    {
        "$1,299.50": 1299.5,
        "1.299,50 €": 1299.5,
        "1\u202f299,50 zł": 1299.5,
        "1’299.00": 1299,
        "Fr. 12.–": 12,
        "2.499,- Kč": 2499,
        "₹12,34,567.50": 1234567.5,
        "Rs.499": 499,
        "Rp 45.000": 45000,
        "￥２，４８０": 2480,
        "1万2000円": 12000,
        "١٢٫٥٠ ر.س": 12.5,
        "۱۲٬۰۰۰ تومان": 12000,
        "$24⁹⁹": 24.99,
        "24€99": 24.99,
        "12,50 €/m²": 12.5,
        "$.50": 0.5,
        "$ 14. 95": 14.95,
        "0.125": 0.125,
        "0,125 €": 0.125,
        "1,234.567": 1234.567,
        "BHD 4.750": 4.75,
        "4.750 د.ك": 4.75,
        "KWD 1,250": 1250,
        "12,500 DT": 12.5,
        "3 for $12": 12,
        "2 x 3,50 €": 3.5,
        "Pack of 2 $10": 10,
        "500 ml 4.20": 4.2,
        "$8 250 ml": 8,
        "12.5% off: 35.00": 35,
        "-20% 16,00 €": 16,
        "Save $5 $20": 20,
        "Was £30, now £24": 24,
        "10 - 20 €": 10,
        "$10-$20": 10,
        "9,99 € 14,99 €": 9.99,
        "-7.50": -7.5,
        "−$7.50": -7.5,
        "$-7.50": -7.5,
        "Mug - $7.50": 7.5,
        "Free": 0,
        "€151.20 20% off": 151.2,
        "45¢": 0.45,
        "45 ¢": 0.45,
        "5¢ each": 0.05,
        "79 cents": 0.79,
        "99c": 0.99,
        "49 Cent": 0.49,
        "39 ct": 0.39,
        "99p": 0.99,
        "Only 75p each": 0.75,
        "50 pence": 0.5,
        "Was £1.20, now 85p": 0.85,
        "£1.20p": 1.2,
        "25p/100g £2.00": 2,
        "$12.99¢": 12.99,
        "$12 99¢": 12.99,
        "24 ct $5.49": 5.49,
        "¢5.000": 5000,
        "80 коп.": 0.8,
        "12 руб. 50 коп.": 12.5,
        "3 zł 5 gr": 3.05,
        "2 dollars and 50 cents": 2.5,
        "50 öre": 0.5,
        "1 500 p.": 1500,
        ",95 €": 0.95,
        "€ ,95": 0.95,
        "-,49 €": 0.49,
        "Fr. –.80": 0.8,
        ".75 €": 0.75,
        "12 ,95 €": 12.95,
        "₹ 4.75 Lakh": 475000,
        "Rs. 1.2 Crore": 12000000,
        "₹1.5 Cr": 15000000,
        "Rs.12 Lacs": 1200000,
        "₹ 4.75 - 6.2 Lakh": 475000,
        "Rp 2,5 juta": 2500000,
        "Rp1.250 juta": 1250000000,
        "Rp 150rb": 150000,
        "Rp 1,2 miliar": 1200000000,
        "1,2 Mio. €": 1200000,
        "$1.5 million": 1500000,
        "$1.25M": 1250000,
        "£1.2m": 1200000,
        "$45k": 45000,
        "3,5 млн руб.": 3500000,
        "850 тыс. ₽": 850000,
        "12 tys. zł": 12000,
        "15 triệu": 15000000,
        "1 tỷ 200 triệu": 1200000000,
        "1億2000万円": 120000000,
        "3.5万円": 35000,
        "3만 5천원": 35000,
        "R$ 35 mil": 35000,
        "4,50 €/m": 4.5,
        "£4.50m": 4.5,
        "18k gold $250": 250,
        "5 m 12,90 €": 12.9,
        "$12 M": 12,
    }.items(),
)
def test_a_price_is_read_as_a_person_reads_it(text, price):
    assert read_price(text) == price


@pytest.mark.parametrize(
    "text",
    ["", "Free shipping", "Ask for a quote", "25% off", "31.12.2024", "Free delivery over £40", "9" * 400],
)
def test_a_text_without_a_price_gives_none(text):
    assert read_price(text) is None


def test_a_named_decimal_mark_settles_an_ambiguous_price():
    assert [read_price("1.234", mark) for mark in (None, ".", ",")] == [1234, 1.234, 1234]
    assert read_price("1,234 €", ",") == 1.234


@quick
@given(st.from_regex(prices._SIMPLE, fullmatch=True))
def test_the_quick_path_agrees_with_the_plain_one(text):
    assert read_price(text) == prices._read_any_price(text, None)


@quick
@given(
    st.integers(0, 10**11),
    st.sampled_from([",.", ".,", " ,", "\xa0,", "'.", "’."]),
    st.sampled_from(["{}", "${}", "{} €", "CHF {}", "Price: {} zł (incl. 23% VAT)", "2 items for £{}"]),
)
def test_any_amount_survives_any_common_spelling(cents, marks, template):
    spelt = f"{cents // 100:,}".replace(",", marks[0]) + f"{marks[1]}{cents % 100:02}"
    assert read_price(template.format(spelt)) == cents / 100


@quick
@given(st.text() | st.text("0129.,' -€$e%²万٣"))
def test_any_text_gives_a_finite_number_or_none(text):
    assert all(price is None or math.isfinite(price) for price in (read_price(text), read_decimal(text)))


@pytest.mark.parametrize(
    ("value", "price"),
    [("39.000", 39), (" 0.999 ", 0.999), (12, 12), ("1e2", 100), ("1.299,00 €", 1299), ("12,90", 12.9)]
    + [(value, None) for value in (True, None, [], "", "NaN", "1e999", math.inf, math.nan, 10**400)],
)
def test_a_machine_readable_price_is_a_plain_decimal(value, price):
    assert read_decimal(value) == price


@pytest.mark.parametrize(
    ("text", "code"),
    {
        "£5": "GBP",
        "$5": "USD",
        "$5.00 CAD": "CAD",
        "NZD $5": "NZD",
        "R$ 5": "BRL",
        "R 500": "ZAR",
        "5 руб.": "RUB",
        "500 Ft": "HUF",
        "eur": "EUR",
        "５円": "JPY",
        "TOP offer: 5 €": "EUR",
        "99p": "GBP",
        "45¢": "USD",
        "5 kr": None,
        "5 ft": None,
        "ALL SIZES": None,
        "amateur": None,
    }.items(),
)
def test_a_currency_is_given_as_its_iso_code(text, code):
    assert read_currency(text) == code


def test_the_country_settles_a_shared_sign():
    assert [read_currency(*case) for case in [("5 kr.", "dk"), ("$5", "au"), ("US$5", "au")]] == [
        "DKK",
        "AUD",
        "USD",
    ]


@pytest.mark.parametrize(
    ("html", "price"),
    {
        "$39<sup>50</sup>": 39.5,
        "39,<sup>50</sup> €": 39.5,
        "39<sup>€50</sup>": 39.5,
        "39 €<sup>50</sup>": 39.5,
        "1.239<sup>50 €</sup>": 1239.5,
        "<sup>$</sup>1,239<sup>.50</sup>": 1239.5,
        "<span>39</span> <span class=cents>50</span>": 39.5,
        "<span>39</span><span>50</span>": 39.5,
        "<b>39</b><b>.</b><b>50</b>": 39.5,
        "$39.50<sup>12</sup>": 39.5,
        "<del>$49</del><ins>$39</ins>": 39,
        "<span style='text-decoration: line-through'>49</span> 39": 39,
        "<del>$49</del> -20%": 49,
        "<span>39.50</span><span>49.50</span>": 39.5,
        "<script>7</script><!-- 8 -->39": 39,
    }.items(),
)
def test_cents_and_struck_prices_in_markup_are_read_as_they_look(html, price):
    element = etree.HTML(f"<div>{html}</div>").find(".//div")
    assert read_price(price_text(element)) == price


@pytest.mark.parametrize("text", ["Ray ID bd5e01ff", "Ray ID 12bd4401", "ref a4kr", "code e7rs12"])
def test_letters_inside_a_code_are_no_currency(text):
    assert not has_amount(text)
