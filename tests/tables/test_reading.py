"""Tables as people save them."""

import csv
import datetime
import io
import zipfile

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from beetools.core.errors import UsageError
from beetools.tables import workbook_reading
from beetools.tables.reading import read_sheets, rows_by_header

ROWS = [{"Nr": "007", "Artikel": "Schürze", "EK": "1.299,50"}, {"Nr": "008", "Artikel": "Topf", "EK": ""}]
A, B = "http://a.example/1", "http://b.example/2"


def workbook(fill):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        fill(book)
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        'Nr,Artikel,EK\n007,Schürze,"1.299,50"\n008,Topf,\n',
        "\ufeffNr;Artikel;EK\r\n\r\n007; Schürze ;1.299,50\r\n;;\r\n008;Topf".encode(),
        "sep=:\r\nNr:Artikel:EK\r\n007:Schürze:1.299,50\r\n008:Topf:".encode("cp1252"),
        "Nr\tArtikel\tEK\t\r007\tSchürze\t1.299,50\t\r008\tTopf\t\t\r".encode("utf-16"),
        'Preise, Mai;;\nLieferant;Kim AG;\n\nNr;Artikel;EK\n="007";Schürze;1.299,50\n008;Topf;\n',
        "# a remark\nNr|Artikel|EK\n007|Schürze|1.299,50\nNr|Artikel|EK\n008|Topf|\n\x1a",
    ],
    ids=["plain", "ragged", "declared", "unicode text", "titled", "joined"],
)
def test_a_table_reads_the_same_however_it_was_saved(content):
    assert rows_by_header(content) == ROWS


@given(st.lists(st.lists(st.text('a1,;"\n é'), min_size=2, max_size=2), max_size=4), st.sampled_from(",;\t"))
def test_any_text_comes_back_from_a_csv(rows, separator):
    rows = [["x", *row] for row in rows]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([["id", "name", "note"], *rows])
    found = [list(row.values()) for row in rows_by_header(text.getvalue())]
    assert found == [[cell.strip() for cell in row] for row in rows]


def test_a_stray_quote_swallows_no_row():
    rows = rows_by_header('sku,name\n1,"Big mug\n2,Screen 27"x\n3,"Alba" oil\n4,"two\nlines"\n')
    assert [row["name"] for row in rows] == ['"Big mug', 'Screen 27"x', "Alba oil", "two\nlines"]


def test_columns_without_a_name_of_their_own_get_one():
    assert rows_by_header("a,a,,b\n1,2,3,4\n") == [{"a": "1", "a_2": "2", "column_3": "3", "b": "4"}]


def test_an_empty_file_has_no_sheet():
    assert read_sheets(b"\r\n\r\n", "empty.csv") == []


def test_a_workbook_gives_each_visible_cell_as_it_was_typed():
    def fill(book):
        sheet = book.add_worksheet()
        sheet.write_row(2, 0, ["ean", "sku", "price", "off", "day", "sum", "page", "more"])
        sheet.write_number(3, 0, 4006381333931)
        sheet.write_number(3, 1, 7, book.add_format({"num_format": "000"}))
        sheet.write_number(3, 2, 0.1 + 0.2)
        sheet.write_number(3, 3, 0.15, book.add_format({"num_format": "0%"}))
        sheet.write_datetime(3, 4, datetime.date(2024, 5, 1), book.add_format({"num_format": "d.m.yy"}))
        sheet.write_formula(3, 5, "=1+1", None, 2)
        sheet.write_url(3, 6, f"{A}#red", string="Mug")
        sheet.write_formula(3, 7, f'=HYPERLINK("{B}","Jug")', None, "Jug")
        book.add_worksheet().write_column(0, 0, ["name", "Jug"])
        hidden = book.add_worksheet()
        hidden.write_column(0, 0, ["name", "Old jug"])
        hidden.hide()

    assert [list(row.values()) for row in rows_by_header(workbook(fill))] == [
        ["4006381333931", "007", "0.3", "15%", "2024-05-01", "2", f"{A}#red", B],
        ["Jug"],
    ]


@pytest.mark.parametrize(
    ("content", "cause"), [(b"PK\x03\x04cut", "not a readable xlsx"), (b"\xd0\xcf\x11\xe0", "old .xls")]
)
def test_a_workbook_that_cannot_be_read_is_named(content, cause):
    with pytest.raises(UsageError, match=f"list.xlsx: .*{cause}"):
        read_sheets(content, "list.xlsx")


@pytest.mark.parametrize(
    ("codec", "header", "name"),
    [
        ("cp1250", "Název", "Žitný chléb řezaný čerstvý"),
        ("cp1251", "Наименование", "Чай чёрный листовой"),
        ("gbk", "商品名称", "非转基因大豆油"),
        ("cp932", "商品名", "こいくち しょうゆ"),
    ],
)
def test_a_table_is_read_in_the_code_page_of_any_country(codec, header, name):
    assert rows_by_header(f"Nr;{header}\r\n1;{name}\r\n".encode(codec)) == [{"Nr": "1", header: name}]


def with_sheet(rows="", after=""):
    """A workbook with a link in A2, and these pieces of XML in its sheet."""

    def fill(book):
        sheet = book.add_worksheet()
        sheet.write(0, 0, "url")
        sheet.write_url(1, 0, A, string="Mug")

    changed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook(fill))) as source, zipfile.ZipFile(changed, "w") as target:
        for name in source.namelist():
            target.writestr(
                name, source.read(name).replace(b"</sheetData>", f"{rows}</sheetData>{after}".encode())
            )
    return changed.getvalue()


@pytest.mark.parametrize(
    "parts",
    [
        {"after": '<mergeCells><mergeCell ref="C5:XFD1048576"/></mergeCells>'},
        {"after": '<hyperlinks><hyperlink ref="A2:A1048576" r:id="rId1"/></hyperlinks>'},
        {"rows": "".join(f'<row r="{n}"><c r="XFD{n}" s="0"/></row>' for n in range(3, 3000))},
    ],
    ids=["merged", "linked", "formatted"],
)
def test_empty_cells_that_reach_the_sheet_s_end_are_passed_over(parts):
    assert rows_by_header(with_sheet(**parts)) == [{"url": A}]


def test_a_table_past_a_limit_is_refused_by_name(monkeypatch):
    monkeypatch.setattr(workbook_reading, "_LARGEST_SHEET", 10_000)
    for content in (
        with_sheet(" " * 10_000),
        with_sheet('<row r="3"><c r="XFD3"><v>1</v></c></row>'),
        "a," + "b" * 10**7,
    ):
        with pytest.raises(UsageError, match=r"^big: .*(unpack to|past column|a line has)"):
            read_sheets(content, "big")
