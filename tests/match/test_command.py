"""bee-match on files, databases and pipes."""

import csv
import io
import os
import pty
import subprocess

import openpyxl
import pytest

from tests.alert.passes import Clock, priced

EAN, OTHER_EAN = "4006381333931", "5901234123457"
MINE = (
    "sku,name,price,currency\nA,Brio kettle K7,40,EUR\nB,Alba olive oil 500 ml,8,EUR\nC,=Glass vase,9,EUR\n"
)


def offer(site, name, price, **more):
    url = f"https://{site}/{name.replace(' ', '-')}"
    return {"_site": site, "url": url, "name": name, "price": price, "currency": "EUR"} | more


OFFERS = [
    offer("a.example", "Brio K7 kettle", 36),
    offer("b.example", "Brio kettle K-7", 30, availability="OutOfStock"),
    offer("c.example", "Brio kettle K7", 29, currency="GBP"),
    offer("a.example", "Alba rapeseed oil 0.5 l", 9),
]


def skus(outcome):
    return [(match["mine"]["sku"], match["theirs"]["sku"]) for match in outcome.records]


def table(outcome):
    return list(csv.DictReader(io.StringIO(outcome.out.removeprefix("\ufeff"))))


def test_a_gtin_matches_in_any_padding_and_another_one_never(sh):
    sh.write(
        "mine.csv",
        "Sortiment;;;\r\nArt.-Nr.;Bezeichnung;EAN-Code;EK-Preis;VK-Preis (€)\r\n"
        f"A;Becher;36000291452;5;1.290,00\r\nB;Kanne;{EAN};5;20\r\nC;Buch;0-306-40615-2;5;\r\n".encode(
            "cp1252"
        ),
    )
    theirs = [
        {"sku": "1", "name": "Tin mug", "gtin": "00036000291452", "price": 1161},
        {"sku": "2", "name": "Kanne", "gtin": OTHER_EAN},
        {"sku": "3", "title": "Book", "isbn": 9780306406157, "price": 4},
    ]
    outcome = sh("bee-match mine.csv -", theirs)
    assert skus(outcome) == [("A", "1"), ("C", "3")]
    assert [(each["by"], each["score"], each["gap"]) for each in outcome.records] == [
        ("gtin", 1, -0.1),
        ("gtin", 1, None),
    ]
    assert outcome.records[0]["mine"]["currency"] == "EUR"


def test_values_that_cannot_be_used_are_reported_with_their_line(sh):
    sh.write("mine.csv", "name,ean,price\nMug,4.00638E+12,ask\nJug,4006381333932,1.234\nPan,,12,90\n")
    outcome = sh("bee-match mine.csv -", [{"name": "Sofa", "gtin": "4006380000000"}], status=1)
    assert outcome.out == ""
    for message in (
        'line 2: "4.00638E+12" is a GTIN that a spreadsheet has cut short',
        'line 2: "ask" is not a price',
        'line 3: "4006381333932" is not a valid GTIN',
        'line 3: "1.234" is read as 1234',
        "line 4 has more cells than the header",
    ):
        assert f"mine.csv: {message}" in outcome.err


def test_a_row_of_units_or_of_sums_is_no_product(sh):
    rows = ("sku;name;price", ";;EUR", "A;Total;5", ";Total Quartz 5 l;30", ";Zwischensumme;35", "TOTAL:;;35")
    sh.write("mine.csv", "\n".join(rows))
    outcome = sh("bee-match --csv mine.csv -", [{"name": "Sofa", "price": "n/a"}])
    assert [row["name"] for row in table(outcome)] == ["Total", "Total Quartz 5 l"]
    assert 'line 2: "EUR" is no product, and is left out (and 2 more like it)' in outcome.err
    assert 'product 1: "n/a" is not a price' in outcome.err


def test_json_lines_below_a_stray_line_are_not_taken_for_a_table(sh):
    sh.write("mine.csv", MINE)
    outcome = sh("bee-match mine.csv -", 'export\n{"name": "Brio kettle K7", "price": 36}\n', status=1)
    assert outcome.record["gap"] == -0.1 and "line 1" in outcome.err


def test_unknown_headers_are_listed_and_can_be_named(sh):
    sh.write("mine.csv", "Ding;Zahl\nBrio kettle K7;40\n")
    error = sh("bee-match mine.csv -", OFFERS, status=2).err
    assert '"Ding", "Zahl"' in error and "--column" in error
    found = sh("bee-match --column name=ding --column price=Zahl mine.csv -", OFFERS[:1])
    assert found.record["gap"] == -0.1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("mine.csv none.db", "none.db: No such file"),
        ("- -", "stdin can be only one"),
        ("--rate GBP=0 mine.csv mine.csv", "GBP=1.17"),
        ("--column price=Cost mine.csv mine.csv", 'no header is "Cost"'),
        ("--pairs mine.csv mine.csv mine.csv", "mine,theirs,same"),
        ("--pairs pairs.csv mine.csv mine.csv", 'line 2: "same" is "maybe"'),
        ("--xlsx mine.csv mine.csv mine.csv", "one of the catalogues"),
    ],
)
def test_wrong_usage_names_its_cause(sh, arguments, cause):
    sh.write("mine.csv", MINE)
    sh.write("pairs.csv", "mine,theirs,same\nA,A,maybe\n")
    assert cause in sh(f"bee-match {arguments}", status=2).err


def test_variants_are_matched_one_by_one_and_verbose_says_why(sh):
    sh.write("mine.csv", "sku,name,Größe,Farbe\nA,Nordic Lund shirt,M,rot\nB,Nordic Lund shirt,XL,rot\n")
    variants = [{"name": f"Red / {size}", "sku": size, "price": price} for price, size in enumerate("SML", 5)]
    outcome = sh("bee-match -v mine.csv -", [{"name": "Nordic Lund shirt", "price": 5, "variants": variants}])
    assert skus(outcome) == [("A", "M")] and outcome.record["theirs"]["price"] == 6
    assert 'is not "Nordic Lund shirt Red / L": another size' in outcome.err


def test_the_user_s_word_beats_a_gtin_and_a_stale_one_is_reported(sh):
    sh.write("mine.csv", f"sku,name,gtin\nA,Kettle,{EAN}\nB,House blend,\n")
    sh.write("theirs.csv", f"sku,name,gtin,url\n1,Kettle,{EAN},\n2,Morning coffee,,https://a.example/2\n")
    sh.write("pairs.csv", "Mine;Theirs;Same\nA;1;Nein\nB;https://a.example/2;yes\nB;1;\nB;9;no\n")
    outcome = sh("bee-match --pairs pairs.csv mine.csv theirs.csv")
    assert skus(outcome) == [("B", "2")] and outcome.record["by"] == "pairs"
    assert 'line 5: "9" is no SKU, key or URL of theirs' in outcome.err


def test_the_lowest_price_is_one_in_stock_and_in_my_currency(sh):
    sh.write("mine.csv", MINE)
    outcome = sh("bee-match --csv mine.csv -", OFFERS)
    kettle, oil, vase = table(outcome)
    assert list(kettle.values())[4:] == ["36.0", "30.0", "29.00 GBP", "36.0", "a.example", "-0.1"]
    assert "--rate GBP=X" in outcome.err and (oil["lowest"], vase["name"]) == ("", "'=Glass vase")
    kettle = table(sh("bee-match --csv --rate gbp=1,2 mine.csv -", OFFERS))[0]
    assert (kettle["lowest"], kettle["cheapest"]) == ("34.8", "c.example")


def test_without_a_currency_of_mine_shops_that_disagree_are_not_compared(sh):
    sh.write("mine.csv", "name,price\nBrio kettle K7,40\n")
    outcome = sh("bee-match --csv mine.csv -", OFFERS)
    assert table(outcome)[0]["lowest"] == "" and "--currency" in outcome.err
    assert table(sh("bee-match --csv --currency eur mine.csv -", OFFERS))[0]["lowest"] == "36.0"


def test_the_workbook_links_prices_marks_mine_and_keeps_its_answers(sh):
    sh.write("mine.csv", MINE)
    sh("bee-match --xlsx p.xlsx mine.csv -", OFFERS)
    book = openpyxl.load_workbook(sh.folder / "p.xlsx")
    prices, pairs = book
    assert prices.freeze_panes == "C2" and prices["A4"].data_type == "s"
    assert (prices["G2"].value, prices["G2"].hyperlink.target) == (36, OFFERS[0]["url"])
    assert [prices[cell].fill.patternType for cell in ("B2", "B3")] == ["solid", None]
    assert [cell.value for cell in pairs[2][:3]] == ["Alba olive oil 500 ml", "Alba rapeseed oil 0.5 l", None]

    pairs["C2"] = "Yse"
    book.save(sh.folder / "p.xlsx")
    assert "write yes or no" in sh("bee-match --xlsx p.xlsx mine.csv -", OFFERS, status=2).err
    pairs["C2"] = "Yes"
    book.save(sh.folder / "p.xlsx")
    assert "answers would be lost" in sh("bee-match --xlsx p.xlsx mine.csv -", OFFERS, status=2).err
    for _ in range(2):
        sh("bee-match --pairs p.xlsx --xlsx p.xlsx mine.csv -", OFFERS)
        assert openpyxl.load_workbook(sh.folder / "p.xlsx").active["G3"].value == 9


def test_the_workbook_opens_on_my_position(sh):
    sh.write("mine.csv", f"sku,name,ean,price,cost\nA,Kettle,{EAN},119,60\n")
    rivals = [offer(f"{price}.example", "Kettle", price, gtin=EAN) for price in (107.1, 110, 130)]
    sh("bee-match --vat 19 --xlsx p.xlsx mine.csv -", rivals)
    header, row = openpyxl.load_workbook(sh.folder / "p.xlsx").active.values
    assert header[:7] == ("name", "my price", "lowest", "gap", "rank", "margin", "cheapest")
    assert row[:7] == ("Kettle", 119, 107.1, -0.1, 3, pytest.approx(0.4), "107.1.example")


def test_what_the_user_adds_follows_its_product_and_an_edited_workbook_is_kept(sh):
    sh.write("mine.csv", MINE)
    for _ in range(2):
        sh("bee-match --xlsx p.xlsx mine.csv -", OFFERS)
    assert len(list(sh.folder.glob("p*.xlsx"))) == 1
    book = openpyxl.load_workbook(sh.folder / "p.xlsx")
    for cell, value in {"P1": "decision", "P2": "go down", "Q1": "floor", "Q2": "=B2*0.9", "B3": 7}.items():
        book["Prices"][cell] = value
    book.create_sheet("Plan")["B2"] = "ring the supplier"
    book.save(sh.folder / "p.xlsx")
    sh.write("mine.csv", MINE.replace("A,", "N,Oak stool,5,EUR\nA,", 1))
    for _ in range(2):
        sh("bee-match --xlsx p.xlsx mine.csv -", OFFERS[:1])
    book = openpyxl.load_workbook(sh.folder / "p.xlsx")
    header, *rows = book["Prices"].values
    kettle = dict(zip(header, rows[1], strict=True))
    assert (kettle["sku"], kettle["decision"], kettle["floor"]) == ("A", "go down", "=B3*0.9")
    assert "b.example" not in header and book["Plan"]["B2"].value == "ring the supplier"
    (copy,) = sh.folder.glob("p.*.xlsx")
    assert openpyxl.load_workbook(copy)["Prices"]["B3"].value == 7


def test_a_workbook_is_a_catalogue_with_its_numbers_as_typed(sh):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in (["Référence", "Code-barres", "Prix"], ["A", int(EAN), 1.125]):
        sheet.append(row)
    book.save(sh.folder / "mine.xlsx")
    sh.write("theirs.csv", f"GTIN\n{EAN}\n")
    outcome = sh("cat mine.xlsx | bee-match - theirs.csv")
    assert outcome.record["mine"] == {"sku": "A", "gtin": EAN, "price": 1.125}


def test_a_database_of_either_kind_is_a_catalogue(sh, db_name):
    sh.write("mine.csv", MINE)
    sh(
        'bee-linkdb record "$DB"',
        [{"url": each["url"], "status": 200, "products": [each]} for each in OFFERS],
    )
    found = sh('bee-match mine.csv "$DB"').records
    assert [match["theirs"]["_site"] for match in found] == ["a.example", "b.example", "c.example"]


def test_a_shop_whose_prices_may_be_out_of_date_is_named(sh):
    sh.write("mine.csv", MINE)
    Clock("2020-01-01").crawl(sh.folder / "c.db", priced(10))
    assert "c.db: shop.example: Not crawled since 2 Jan 2020" in sh("bee-match mine.csv c.db").err


def test_a_terminal_shows_progress(sh):
    sh.write("mine.csv", MINE)
    screen, terminal = pty.openpty()
    command = ["bash", "-c", "bee-match mine.csv mine.csv > /dev/null"]
    subprocess.run(command, stderr=terminal, cwd=sh.folder, env=sh.env, check=True)
    shown = b""
    while b"found" not in shown:
        shown += os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert b"% matching" in shown and b"[#" in shown
