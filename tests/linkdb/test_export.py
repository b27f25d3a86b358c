"""bee-linkdb products --csv and --xlsx."""

import csv
import io
import os
import pty
import subprocess
import tracemalloc

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.utils.escape import unescape

from beetools.core.errors import BeeError
from beetools.tables import workbook
from beetools.tables.cells import columns_of
from beetools.tables.csv_text import table_lines
from tests.shell import CHECKOUT

FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1", "\r=1", "  =1", "\0=1", "＝1", "-2+cmd|' /C x'!A0"]

# SQLite needs larger files than the limit allows, so the limit comes once the database is open.
WITH_A_FULL_DISK = """
import resource
from beetools.linkdb import cli

def write_xlsx(*arguments, write=cli._write_xlsx):
    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
    write(*arguments)

cli._write_xlsx = write_xlsx
cli.main()
"""


def record(sh, *products):
    pages = [
        {"url": f"https://shop.example/p/{number}", "status": 200, "products": [product]}
        for number, product in enumerate(products)
    ]
    sh("bee-linkdb record c.db", pages)


def parsed(text, **dialect):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"), newline=""), **dialect))


def csv_lines(products):
    columns = columns_of(products())
    return table_lines(columns, (map(one.get, columns) for one in products()), for_terminal=False)


def as_csv(*products):
    return b"".join(csv_lines(lambda: products)).decode()


def csv_cell(value):
    header, row = parsed(as_csv({"value": value}))
    return row[header.index("value")]


def columns_in(path):
    header, *rows = openpyxl.load_workbook(path).active.iter_rows()
    return {cell.value: [row[place] for row in rows] for place, cell in enumerate(header)}


def test_csv_has_every_field_in_the_miners_order_and_a_mark_for_excel(sh):
    record(
        sh, {"name": 'Café, "grande"\n女鞋', "brand": None}, {"name": "Jug", "price": 12.9, "brand": "Tin"}
    )
    out = sh("bee-linkdb products --csv c.db").out
    assert out.startswith("\ufeffurl,name,price,brand,_site,_key,_miner,_doubt\r\n")
    assert [row[1:4] for row in parsed(out)[1:]] == [['Café, "grande"\n女鞋', "", ""], ["Jug", "12.9", "Tin"]]


def test_an_empty_catalogue_gives_a_header(sh):
    record(sh)
    assert parsed(sh("bee-linkdb products --csv c.db").out) == [["url", "_site", "_key"]]
    sh("bee-linkdb products c.db --xlsx p.xlsx")
    assert columns_in(sh.folder / "p.xlsx") == {"url": [], "_site": [], "_key": []}


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (["a.jpg", "b.jpg"], "a.jpg | b.jpg"),
        ({"size": "M", "stock": 3}, "size: M; stock: 3"),
        (
            [{"sku": "A", "tags": ["x"]}, {"sku": "B", "sold": True}],
            'sku: A; tags: ["x"] | sku: B; sold: true',
        ),
        ([], ""),
        (False, "false"),
        (10**30 + 1, "1000000000000000000000000000001"),
        (["=1", "b"], "'=1 | b"),
        ({"=1": "b"}, "'=1: b"),
    ],
)
def test_a_nested_value_reads_in_one_cell(value, text):
    assert csv_cell(value) == text


@pytest.mark.parametrize("formula", FORMULAS)
def test_no_csv_cell_or_header_is_a_formula(formula):
    header, row = parsed(as_csv({formula: formula}))
    assert (
        header[1] == row[1]
        and header[1].startswith("'")
        and header[1].replace("'", "") == formula.replace("'", "")
    )


@pytest.mark.parametrize("text", ["a;=1+1;", 'a;"=1+1', "a\n=1+1", "a;-cmd|x!A0", "a\n@SUM(A1)"])
def test_no_formula_appears_where_excel_splits_at_semicolons(text):
    cells = [cell for row in parsed(as_csv({"name": text}), delimiter=";") for cell in row]
    assert len(cells) > 2 and not any(cell.startswith(tuple("=+-@")) for cell in cells)


@pytest.mark.parametrize("value", [-5, -12.5, -1.5e-17, "-5", "-12,50", "a=b", "Sizes:\n- S\n- M", "a; -20%"])
def test_negative_numbers_and_prose_stay_as_they_are(value):
    assert csv_cell(value) == str(value)


@given(st.text("ab,;\"'\r\n\t\0=-( é"))
def test_csv_gives_back_any_text_but_for_apostrophes(text):
    cell = csv_cell(text)
    assert cell.replace("'", "") == text.replace("'", "") and not cell.lstrip().startswith("=")


def test_a_csv_cell_too_long_for_excel_stays_whole_with_a_warning(sh):
    record(sh, {"fits": "é" * 32_767, "long": "😀" * 16_384}, {"long": "x" * 32_768})
    outcome = sh("bee-linkdb products --csv c.db")
    assert '"long" is longer than Excel\'s 32,767 characters in 2 of the rows' in outcome.err
    assert "fits" not in outcome.err and "x" * 32_768 in outcome.out


def test_csv_cannot_steer_a_terminal(sh):
    record(sh, {"na\x1b[2Jme": "Mug\x1b]0;title\x07\x9b\u202e\r"})
    screen, terminal = pty.openpty()
    subprocess.run(
        ["bash", "-c", "bee-linkdb products --csv c.db"],
        stdout=terminal,
        cwd=sh.folder,
        env=sh.env,
        check=True,
    )
    shown = ""
    while shown.count("\n") < 2:
        shown += os.read(screen, 4096).decode()
    os.close(screen)
    os.close(terminal)
    assert shown.startswith(r"url,na\x1b[2Jme,") and r"Mug\x1b]0;title\x07\x9b\u202e\r" in shown
    assert shown.replace("\r\n", "").isprintable()


def test_xlsx_keeps_codes_as_text_and_numbers_as_numbers(sh):
    product = {"sku": "00123", "ean": "4006381333931", "id": 1234567890123456, "gtin": 4006381333931}
    product |= {"price": -12.9, "sold": True, "date": "1-2", "brand": None}
    record(sh, product)
    assert sh("bee-linkdb products --xlsx p.xlsx c.db").out == ""
    columns = columns_in(sh.folder / "p.xlsx")
    assert {name: columns[name][0].value for name in product} == product | {"id": "1234567890123456"}
    assert (columns["sku"][0].number_format, columns["gtin"][0].number_format) == ("@", "0")
    sheet = openpyxl.load_workbook(sh.folder / "p.xlsx").active
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", "A1:M2")


def test_xlsx_holds_any_text_as_it_is(tmp_path):
    texts = [*FORMULAS, "{=1+1}", "a\0\x1b\x0b\uffffb", "_x0041_", "<r><t>&</t></r>", "https://shop.example/"]
    workbook.write_workbook(str(tmp_path / "p.xlsx"), lambda: [{"=name": text} for text in texts])
    cells = columns_in(tmp_path / "p.xlsx")["=name"]
    assert [unescape(cell.value) for cell in cells] == texts
    sheet = cells[0].parent
    assert {cell.data_type for cell in [sheet["B1"], *cells]} == {"s"}


@pytest.mark.parametrize("text", ["ab" * 40_000, "😀" * 33_000], ids=["letters", "surrogate pairs"])
def test_a_value_too_long_for_a_cell_goes_on_in_the_next_columns(sh, text):
    record(sh, {"text": text, "price": 1}, {"text": "x" * 32_767, "price": 2})
    assert '"text" are too long for one cell' in sh("bee-linkdb products --xlsx p.xlsx c.db").err
    columns = columns_in(sh.folder / "p.xlsx")
    parts = [columns[name] for name in ("text", "text (part 2)", "text (part 3)")]
    assert "".join(part[0].value for part in parts) == text
    assert max(len(part[0].value.encode("utf-16-le")) for part in parts) <= 2 * 32_767
    assert [part[1].value for part in parts] == ["x" * 32_767, None, None]
    assert [cell.value for cell in columns["price"]] == [1, 2]


@pytest.mark.parametrize(("count", "sheets"), [(3, [[0, 1, 2]]), (7, [[0, 1, 2], [3, 4, 5], [6]])])
def test_products_past_the_last_row_go_on_in_further_sheets(tmp_path, monkeypatch, count, sheets):
    monkeypatch.setattr(workbook, "PRODUCTS_IN_A_SHEET", 3)
    workbook.write_workbook(str(tmp_path / "p.xlsx"), lambda: [{"n": n} for n in range(count)])
    book = openpyxl.load_workbook(tmp_path / "p.xlsx")
    assert [[cell.value for cell in sheet["B"]] for sheet in book] == [["n", *numbers] for numbers in sheets]


@pytest.mark.parametrize("names", [list(map(str, range(16_382))), ["n" * 32_768]], ids=["many", "long"])
def test_a_header_that_excel_cannot_hold_is_refused(tmp_path, names):
    with pytest.raises(BeeError, match=r"not written.*use --csv"):
        workbook.write_workbook(str(tmp_path / "p.xlsx"), lambda: [dict.fromkeys(names, 1)])
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize("length", [10, 30_000], ids=["while packing", "while writing rows"])
def test_a_full_disk_leaves_the_old_workbook_and_nothing_else(sh, length):
    record(sh, *({"text": "x" * length} for _ in range(3)))
    sh.write("out/p.xlsx", "old")
    sh.write("full.py", WITH_A_FULL_DISK)
    sh.env |= {"PYTHONPATH": str(CHECKOUT), "PYTHONDONTWRITEBYTECODE": "1"}
    outcome = sh("python full.py products --xlsx out/p.xlsx c.db", status=1)
    assert outcome.err == "bee-linkdb: out/p.xlsx: not written: File too large; mend that and run again\n"
    assert os.listdir(sh.folder / "out") == ["p.xlsx"] and sh.read("out/p.xlsx") == "old"


def test_a_new_workbook_keeps_the_old_one_s_link_and_permissions(sh):
    record(sh, {"name": "Mug"})
    sh("echo old > real.xlsx; chmod 640 real.xlsx; ln -s real.xlsx p.xlsx")
    sh("bee-linkdb products --xlsx p.xlsx c.db")
    assert columns_in(sh.folder / "real.xlsx")["name"][0].value == "Mug"
    assert (sh.folder / "real.xlsx").stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--csv --xlsx p.xlsx", "not allowed with"),
        ("--xlsx c.db", "this is a database"),
        ("--xlsx .", "not a plain file"),
        ("--xlsx -", "not a plain file"),
        ("--xlsx ''", "not a plain file"),
        ("--xlsx none/p.xlsx", "none/p.xlsx: cannot write there"),
    ],
)
def test_a_wrong_target_is_refused_and_nothing_is_lost(sh, flags, cause):
    record(sh, {"name": "Mug"})
    assert cause in sh(f"bee-linkdb products {flags} c.db", status=2).err
    assert sh("bee-linkdb products c.db").record["name"] == "Mug"


def test_only_xlsx_needs_the_extra(sh):
    record(sh, {"name": "Mug"})
    sh.write("without/xlsxwriter.py", "raise ImportError")
    sh.env["PYTHONPATH"] = "without"
    assert "pip install '.[xlsx]'" in sh("bee-linkdb products --xlsx p.xlsx c.db", status=2).err
    assert "Mug" in sh("bee-linkdb products --csv c.db").out


def test_memory_does_not_grow_with_the_catalogue(tmp_path):
    def products():
        return ({"name": f"{number} {'x' * 5000}"} for number in range(2000))

    tracemalloc.start()
    size = sum(map(len, csv_lines(products)))
    workbook.write_workbook(str(tmp_path / "p.xlsx"), products)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < size / 4


def test_either_database_can_be_read_twice_for_a_table(sh, db_name):
    keys = ["a", "b"]
    sh(
        'bee-linkdb record "$DB"',
        [{"url": "https://shop.example/", "products": [{"_key": key} for key in keys]}],
    )
    header, *rows = parsed(sh('bee-linkdb products --csv "$DB"').out)
    sh('bee-linkdb products --xlsx p.xlsx "$DB"')
    assert [row[header.index("_key")] for row in rows] == keys
    assert [cell.value for cell in columns_in(sh.folder / "p.xlsx")["_key"]] == keys
