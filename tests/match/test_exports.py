"""Catalogues as shop platforms export them."""

import csv
import io

import openpyxl
import pytest

from beetools.shop.columns import columns_of

EXPORTS = {
    "shopify": (
        "Handle,Title,Vendor,Option1 Name,Option1 Value,Variant SKU,Variant Price,Variant Compare At Price,"
        "Image Src,Cost per item,Price / International\n"
        "oil,Olive oil,Alba,Size,500 ml,S,9.00,12.00,,4.00,1\noil,,,,1 l,L,16.00,,,,\noil,,,,,,,,2.jpg,,\n"
        "mug,Tin mug,Alba,Title,Default Title,M,5.00,,,,\n"
    ),
    "new shopify": (
        "Title,URL handle,SKU,Option1 name,Option1 value,Price,Compare-at price\n"
        "Olive oil,oil,S,Size,500 ml,9,12\n,oil,L,,1 l,16,\nTin mug,mug,M,,,5,\n"
    ),
    "woocommerce": (
        "ID,Type,SKU,Name,Date sale price starts,Date sale price ends,Sale price,Regular price,Parent,"
        "Attribute 1 value(s)\n"
        '1,variable,,Olive oil,,,,,,"500 ml, 1 l"\n'
        "2,variation,S,Olive oil,2020-01-01 0:00:00,,9,12,id:1,500 ml\n"
        "3,variation,L,Olive oil 1 l,,2020-01-01 23:59:59,3,16,id:1,1 l\n4,simple,M,Tin mug,,,,5,,Tin\n"
    ),
    "spanish woocommerce": (
        "ID,Tipo,SKU,Nombre,Precio rebajado,Precio normal,Superior,Valor(es) del atributo 1\n"
        '1,variable,OIL,Olive oil,,,,\n2,variation,S,Olive oil,"9,00",12,OIL,500 ml\n'
        "3,variation,L,Olive oil,,16,OIL,1 l\n4,simple,M,Tin mug,,5,,\n"
    ),
    "vendure": ("name,slug,optionValues,sku,price\nOlive oil,oil,500 ml,S,9\n,,1 l,L,16\nTin mug,mug,,M,5\n"),
    "magento": (
        "sku,store_view_code,name,price,special_price,special_price_to_date,map_price,configurable_variations\n"
        "S,,Olive oil 500 ml,12.000000,9.000000,12/31/68,,\nL,,Olive oil 1 l,16.000000,3.000000,10/25/16,,\n"
        'OIL,,Olive oil,9,,,,"sku=S,size=500 ml|sku=L,size=1 l"\nM,de,Becher,6,,,,\nM,,Tin mug,5,,,,\n'
    ),
    "prestashop": (
        "ID;Nom;Référence;Montant HT;Montant TTC;Quantité\n"
        "1;Olive oil 500 ml;S;7.500000;9;1\n2;Olive oil 1 l;L;13.333333;16;1\n3;Tin mug;M;4.166667;5;1\n"
    ),
    "akeneo": (
        "sku;name-de_DE;name-en_US-ecommerce;price-USD;price-EUR\n"
        "S;;Olive oil 500 ml;1;9\nL;Olive oil 1 l;;1;16\nM;Tin mug;Becher;1;5\n"
    ),
    "feed": (
        '<?xml version="1.0"?><rss xmlns:g="http://base.google.com/ns/1.0"><channel><title>Mine</title>'
        "<item><g:id>S</g:id><title>Olive oil 500 ml</title><g:price>12 EUR</g:price>"
        "<g:sale_price>9 EUR</g:sale_price></item>"
        "<item><g:id>L</g:id><title>Olive oil 1 l</title><g:price>16"
        " EUR</g:price><g:sale_price>3 EUR</g:sale_price>"
        "<g:sale_price_effective_date>2016-02-24T13:00-0800/2016-02-29T15:30-0800</g:sale_price_effective_date>"
        "</item><item><g:id>M</g:id><title>Tin mug</title><g:price>5 EUR</g:price></item></channel></rss>"
    ),
}
NAMES = ["Olive oil 500 ml", "Olive oil 1 l", "Tin mug"]


@pytest.mark.parametrize("platform", EXPORTS)
def test_each_thing_that_is_sold_has_one_row_with_its_name_and_today_s_price(sh, platform):
    sh.write("mine", EXPORTS[platform])
    theirs = [{"name": name, "price": 8, "currency": "EUR"} for name in NAMES]
    found = [each["mine"] for each in sh("bee-match --currency EUR mine -", theirs).records]
    assert [(each["sku"], each["name"], each["price"]) for each in found] == list(
        zip("SLM", NAMES, (9, 16, 5), strict=True)
    )
    assert len(list(csv.reader(io.StringIO(sh("bee-match --csv mine -", theirs).out)))) == 4


def test_a_store_view_s_name_finds_the_product_and_its_attributes_give_the_barcode(sh):
    sh.write(
        "mine.csv",
        "sku,store_view_code,name,price,additional_attributes\n"
        'K,,Steel kettle,50,\nK,de,Wasserkocher Edelstahl,,\nM,,Mug,5,"color=Red,ean=4006381333931"\n',
    )
    theirs = [{"name": "Wasserkocher Edelstahl", "price": 45}, {"gtin": "4006381333931", "price": 4}]
    outcome = sh("bee-match mine.csv -", theirs)
    assert [(each["mine"]["sku"], each["gap"]) for each in outcome.records] == [("K", -0.1), ("M", -0.2)]
    assert "mine.csv: columns: sku, name, price" in outcome.err


@pytest.mark.parametrize(
    ("headers", "field", "expected", "tax"),
    [
        (("Price (tax excl.)", "Price (tax incl.)"), "price", "Price (tax incl.)", "included"),
        (("EK netto", "VK netto", "MwSt. %"), "price", "VK netto", "excluded"),
        (("price_net", "purchase_prices_gross"), "price", "price_net", "excluded"),
        (("Wholesale price", "Price tax excluded"), "cost", "Wholesale price", None),
        (("Target price", "Shop price"), "price", "Shop price", None),
        (("URL", "Zielpreis (€)"), "target", "Zielpreis (€)", None),
        (("ID", "GTIN, UPC, EAN o ISBN"), "gtin", "GTIN, UPC, EAN o ISBN", None),
        (("Product ID", "Reference #"), "sku", "Reference #", None),
        (("货号", "价格（不含税）"), "price", "价格（不含税）", "excluded"),
    ],
)
def test_a_header_tells_its_field_and_its_tax(headers, field, expected, tax):
    column = columns_of(headers)[field][0]
    assert (column.header, column.tax) == (expected, tax)


@pytest.mark.parametrize(
    ("number_format", "currency"),
    [
        ("[$£-809]#,##0.00", "GBP"),
        ('#,##0.00\\ "€"', "EUR"),
        ("[$CHF] 0.00;[Red]-0.00", "CHF"),
        ("0.00", None),
    ],
)
def test_a_cell_s_format_names_its_currency(sh, number_format, currency):
    book = openpyxl.Workbook()
    book.active.append(["name", "price"])
    book.active.append(["Tin mug", 49])
    book.active["B2"].number_format = number_format
    book.save(sh.folder / "mine.xlsx")
    assert sh("bee-match mine.xlsx -", [{"name": "Tin mug"}]).record["mine"].get("currency") == currency


@pytest.mark.parametrize(
    ("end", "price"),
    [
        *((end, 16) for end in ("43831", "1 Jan 2020", "January 1, 2020", "31.01.2020", "soon")),
        ("1-Jan-60", 3),
    ],
)
def test_a_sale_s_end_is_read_as_a_spreadsheet_saves_it(sh, end, price):
    sh.write(
        "mine.csv",
        f"ID;Name;Sale price;Regular price;Date sale price ends;Parent\n1.0;Mug;;;;\n2.0;;3;16;{end};id:1\n",
    )
    assert sh("bee-match mine.csv -", [{"name": "Mug"}]).record["my_price"] == price
