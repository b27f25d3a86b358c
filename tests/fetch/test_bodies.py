"""Packing, limits, types, and replies that are broken on purpose."""

import gzip
import itertools
import time
import tracemalloc
import zlib
from unittest.mock import patch

import brotli
import pytest
from hypothesis import given
from hypothesis import strategies as st

from beetools.fetch.body import buffer
from beetools.fetch.body.buffer import Body, BodyText
from beetools.fetch.body.decompress import decompressed
from beetools.fetch.errors import FetchError
from beetools.parse.encoding import decode_page
from tests.fetch.pages import outcome, outcomes
from tests.webserver import Answer

HTML = b"<h1>Mug</h1><p class=price>129.00</p>" * 20
PACKERS = [
    ("gzip", gzip.compress),
    ("x-gzip", lambda content: gzip.compress(content[:9]) + gzip.compress(content[9:]) + b"junk"),
    ("deflate", zlib.compress),
    ("deflate", lambda content: zlib.compress(content, wbits=-15)),
    ("br", lambda content: brotli.compress(content, quality=4)),
    ("deflate, GZIP", lambda content: gzip.compress(zlib.compress(content))),
]
NO_ROBOTS = "robots = false"


def in_pieces(content, size):
    return (content[start : start + size] for start in range(0, len(content), size))


def fetch_all(fetch, server, *answers, **options):
    server.pages = {f"/{n}": answer for n, answer in enumerate(answers)}
    return fetch(*(server.url + path for path in server.pages), **options)


@given(st.sampled_from(PACKERS), st.binary(max_size=300), st.sampled_from([1, 2000]), st.integers(1, 999))
def test_unpacking_gives_the_content_wherever_the_chunks_break(packer, part, times, size):
    label, pack = packer
    content = HTML + part * times
    pieces = list(decompressed(in_pieces(pack(content), size), label, 10**9))
    assert b"".join(pieces) == content and max(map(len, pieces)) <= 300_000


@pytest.mark.parametrize(("label", "pack"), [PACKERS[0], *PACKERS[2:]])
def test_a_compressed_body_that_is_cut_anywhere_never_passes_for_whole(label, pack):
    packed = pack(HTML)
    for length in range(4, len(packed)):
        with pytest.raises(FetchError, match="compressed body"):
            list(decompressed(iter([packed[:length]]), label, 10**9))


def test_packed_and_mislabelled_bodies_are_read(fetch, server):
    labelled = [(label, pack(HTML)) for label, pack in PACKERS]
    labelled += [(label, HTML) for label in ("gzip", "deflate", "br", "utf-8", "none")]
    labelled += [(None, gzip.compress(HTML)), ("deflate", gzip.compress(HTML))]
    pages = fetch_all(
        fetch, server, *(Answer(body, headers={"Content-Encoding": label}) for label, body in labelled)
    )
    assert {(page["body"], page["bytes"]) for page in pages} == {(HTML.decode(), len(HTML))}
    assert server.connections <= 2


def test_a_cut_body_is_an_error_to_retry(fetch, server):
    pages = fetch_all(
        fetch,
        server,
        Answer(headers={"Content-Length": "900"}, chunks=[b"<h1>Mu"]),
        Answer(headers={"Transfer-Encoding": "chunked"}, chunks=[b"6\r\n<h1>Mu\r\n"]),
        Answer(gzip.compress(HTML)[:-9], headers={"Content-Encoding": "gzip"}),
    )
    assert [(outcome(page), page["error"]["retry_after"], page["status"]) for page in pages] == [
        ("truncated", 1, 200)
    ] * 3


def test_the_size_limit_counts_unpacked_bytes_and_cuts_nothing_silently(fetch, server):
    pages = fetch_all(
        fetch,
        server,
        "x" * 1024,
        "x" * 1025,
        Answer(chunks=itertools.repeat(b"x" * 999)),
        Answer(headers={"Content-Length": 10**12}, chunks=[HTML]),
        Answer(brotli.compress(b" " * 10**7, quality=1), headers={"Content-Encoding": "br"}),
        Answer(gzip.compress(b" " * 10**7), content_type="application/gzip"),
        flags="--max-size 1K",
    )
    assert outcomes(pages) == [200, *["too_large"] * 5]


def test_a_sitemap_may_be_larger_than_a_page(fetch, server):
    packed = [
        gzip.compress(start + b" " * (mebibytes << 20), 1)
        for start, mebibytes in [(b"<urlset>", 33), (b"<html>", 33), (b"<urlset>", 50)]
    ]
    pages = fetch_all(fetch, server, *(Answer(body, content_type="application/x-gzip") for body in packed))
    assert outcomes(pages) == [200, "too_large", "too_large"]
    assert len(pages[0]["body"]) == 8 + (33 << 20)


def test_a_gzipped_sitemap_is_still_read_when_files_are_saved(fetch, server):
    answers = [
        Answer(gzip.compress(body), content_type="application/gzip") for body in (b"<urlset>", b"other")
    ]
    sitemap, other = fetch_all(fetch, server, *answers, flags="--save files")
    assert sitemap["body"] == "<urlset>" and other["file"].endswith(".gz") and "body" not in other


def test_a_large_body_is_decoded_across_its_pieces(fetch, server):
    text = "x" + '青竹"茶壶\\\n' * 150_000
    pages = fetch_all(
        fetch, server, Answer(text.encode("gbk"), content_type="text/html; charset=gb2312"), text
    )
    assert [page["body"] == text for page in pages] == [True, True]


def test_the_rules_encoding_overrides_the_sites(fetch, server):
    (page,) = fetch_all(fetch, server, "女鞋".encode("gbk"), fetcher='encoding = "gb2312"')
    assert (page["body"], page["encoding"]) == ("女鞋", "gbk")


def drip(start=b""):
    yield start
    for _ in range(600):
        time.sleep(0.05)
        yield b"x"


def test_what_is_no_page_is_dropped_before_its_body(fetch, server):
    pages = fetch_all(
        fetch,
        server,
        Answer(content_type="video/mp4", chunks=drip()),
        Answer(content_type="text/html", chunks=drip(b"%PDF-1.7\n")),
        Answer(bytes(range(256)), content_type=None),
        *(
            Answer("{}", content_type=kind)
            for kind in (None, "application/ld+json", "application/octet-stream")
        ),
        flags="--timeout 10",
    )
    assert outcomes(pages) == ["content_type"] * 3 + [200] * 3


def dripping(start):
    def talk(connection):
        for chunk in drip(start):
            connection.sendall(chunk)

    return talk


def test_the_timeout_is_for_the_whole_request(fetch, raw_server):
    urls = [
        raw_server(lambda _: time.sleep(30)).url,
        raw_server(dripping(b"HTTP/1.1 200 OK\r\nX: ")).url,
        raw_server(dripping(b"HTTP/1.1 200 OK\r\n\r\n")).url,
        raw_server(dripping(b"HTTP/1.1 200 OK\r\nContent-Length: 999\r\n\r\n")).url,
        raw_server(dripping(b"\x16\x03\x03\x10\x00")).url.replace("http", "https"),
    ]
    began = time.monotonic()
    assert outcomes(fetch(*urls, flags="--timeout 0.7", fetcher=NO_ROBOTS)) == ["timeout"] * 5
    assert time.monotonic() - began < 20


def test_an_error_page_that_drips_is_not_waited_for(fetch, server):
    assert outcomes(fetch_all(fetch, server, Answer(status=404, chunks=drip()), flags="--timeout 10")) == [
        "http"
    ]


def answering(reply):
    def talk(connection):
        connection.recv(9999)
        connection.sendall(reply)

    return talk


def test_odd_heads_are_read_as_a_browser_reads_them(fetch, raw_server):
    ok, end = b"HTTP/1.1 200 OK\r\n", b"Content-Length: 3\r\n\r\nmugJUNK"
    replies = [
        b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\n" + ok + end,
        ok + b"no colon here\r\nX: folded\r\n more\r\n" + end,
        ok + b"X: 1\r\n" * 300 + b"Content-Length: 3\r\n" + end,
        b"HTTP/1.0 200\nContent-Length: nonsense\n\nmug",
        ok + b"Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n3\r\nmug\r\n0\r\n\r\n",
    ]
    pages = fetch(*(raw_server(answering(reply)).url for reply in replies), fetcher=NO_ROBOTS)
    assert [page["body"] for page in pages] == ["mug"] * 5
    assert pages[1]["headers"]["x"] == "folded more"


def test_broken_heads_are_errors(fetch, raw_server, closed_port):
    replies = [
        b"HTTP/1.1 200 OK\r\nContent-Ty",
        b"",
        b"SSH-2.0\r\n",
        b"HTTP/1.1 200 OK\r\n" + b"X: 1\r\n" * 50_000,
    ]
    urls = [raw_server(answering(reply)).url for reply in replies]
    pages = fetch(*urls, f"http://127.0.0.1:{closed_port}", fetcher=NO_ROBOTS)
    assert outcomes(pages) == ["truncated", *["connection"] * 4]
    assert "refused" in pages[-1]["error"]["message"]


def test_bodies_that_pile_up_wait_on_disk_and_give_their_room_back():
    def pile_up(count):
        tracemalloc.start()
        bodies = [Body(bytes([number]) * 100_000 for _ in range(4)) for number in range(count)]
        held = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        assert all(list(body) == [bytes([number]) * 400_000] for number, body in enumerate(bodies))
        return held

    assert pile_up(150) < 25_000_000
    assert pile_up(10) > 4_000_000


def test_a_part_of_a_page_is_an_error_unless_it_was_asked_for(fetch, server):
    server.pages["/part"] = Answer("12", 206, headers={"Content-Range": "bytes 0-1/6"})
    server.pages["/whole"] = Answer("129.00", 206, headers={"Content-Range": "bytes 0-5/6"})
    assert outcomes(fetch(f"{server.url}/part", f"{server.url}/whole")) == ["truncated", 206]
    assert outcomes(fetch(f"{server.url}/part", fetcher='headers.Range = "bytes=0-1"')) == [206]


@pytest.mark.parametrize(
    "label",
    ["application/vnd.ms-excel", "application/octet-stream", "text/tab-separated-values", "application/csv"],
)
def test_a_csv_file_is_text_under_any_of_its_usual_labels(fetch, server, label):
    server.pages["/a"] = Answer("Nr;Name\r\n1;Schürze".encode("utf-16"), content_type=label)
    assert fetch(f"{server.url}/a")[0]["body"] == "Nr;Name\r\n1;Schürze"


def test_a_workbook_is_no_text(fetch, server):
    server.pages["/"] = Answer(b"\xd0\xcf\x11\xe0" + bytes(500), content_type="application/vnd.ms-excel")
    assert outcomes(fetch(server.url)) == ["content_type"]


def test_an_inner_layer_of_compression_that_gives_nothing_is_bounded_too():
    empty_blocks = gzip.compress(b"")[:10] + b"\0\0\0\xff\xff" * 100_000
    with pytest.raises(FetchError, match="larger than 100,000"):
        list(decompressed(iter([gzip.compress(empty_blocks)]), "gzip, gzip", 100_000))


@given(
    st.lists(st.sampled_from([b"a", "é茶🙂".encode(), b"\xef\xbb\xbf", b"\xef\xbb", b"\xf0\x9f", b"\xff"])),
    st.integers(3, 9),
)
def test_small_pieces_give_the_text_that_the_whole_body_gives(parts, size):
    text = BodyText(Body(parts), "text/html; charset=utf-8")
    with patch.object(buffer, "_SMALL_PIECE_BYTES", size):
        assert "".join(text.small_pieces()) == decode_page(b"".join(parts), "text/html; charset=utf-8")[0]
