"""Seeds and watchlists from tables, as people save them."""

import io

import pytest
import xlsxwriter

from beetools.frontier.seed.seeds import Seeds
from beetools.rules.model import Rules

A, B = "http://a.example/1", "http://b.example/2"


@pytest.fixture
def read(tmp_path):
    def seeds_in(content, is_watchlist=False):
        path = tmp_path / "list.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        seeds = Seeds(Rules(), [], [], is_watchlist)
        with path.open("rb", buffering=0) as file:
            seeds.add_list(file, path.name)
        return [(seed["url"], seed.get("context")) for seed in seeds]

    return seeds_in


@pytest.mark.parametrize(
    "content",
    [
        'Code,URL,Note\n007,http://shop.example/1,"é, too"\n'.encode(),
        "\ufeffCode;URL;Note\r\n007;http://shop.example/1;é, too\r\n;;\r\n".encode(),
        "sep=;\r\nCode;URL;Note\r\n007; http://shop.example/1 ;é, too".encode("cp1252"),
        "Code\tURL\tNote\r\n007\thttp://shop.example/1\té, too\r\n".encode("utf-16"),
        'Our list,,\rCode,URL,Note\r="007",http://shop.example/1,"é, too"\r'.encode(),
    ],
    ids=["plain", "bom", "windows", "unicode text", "titled"],
)
def test_a_spreadsheet_s_other_columns_become_context(read, content):
    assert read(content) == [("http://shop.example/1", {"Code": "007", "Note": "é, too"})]


def test_every_column_of_pages_counts_in_a_watchlist(read):
    table = f"Item,a.example,b.example,Photo\nStool,{A},{B},{A}/i\nBench,n/a,{B}3,\n"
    stool, bench = {"Item": "Stool", "Photo": f"{A}/i"}, {"Item": "Bench", "Photo": None}
    assert read(table, is_watchlist=True) == [(A, stool), (B, stool), (f"{B}3", bench)]


@pytest.mark.parametrize(
    "table",
    [f"shop,maker\n{A},{B}\n", f"maker,url\n{B},{A}\n", f"maker,shop link\n{B},{A}\n"],
    ids=["first", "headed url", "named"],
)
def test_seeds_come_from_one_column_and_other_urls_are_context(read, table):
    assert read(table) == [(A, {"maker": B})]


def test_a_mistyped_url_beside_a_good_one_is_reported(read, caplog):
    assert len(read(f"A,B\n{A},{B}\n{A},htp:/b.example/3\n", is_watchlist=True)) == 3
    assert "line 3: not an http(s) URL: htp:/b.example/3" in caplog.text


def test_a_workbook_s_links_are_seeds_on_every_sheet(read):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        book.add_worksheet().write(0, 0, "Notes")
        for url in (A, B):
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, ["Item", "target"])
            sheet.write_url(1, 0, url, string="Mug")
            sheet.write_number(1, 1, 9.5)
    assert read(content.getvalue()) == [(url, {"Item": "Mug", "target": "9.5"}) for url in (A, B)]
