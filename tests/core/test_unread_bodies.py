"""A body that is passed on as bytes, or read in part, gives what a decoded one does."""

import json

from hypothesis import example, given, settings
from hypothesis import strategies as st

from beetools.core.records import UnreadBody, body_of, from_line, to_line
from beetools.parse.page import Page

URL = "http://shop.example/a/b"
PADDING = "." * 2100  # only a long body is left unread
TEXTS = st.lists(
    st.sampled_from(['"', "\\", ",", "}", '"}', ',"body":"', "\n", "\u2028", "é", "😀", "<", "a"]), max_size=6
).map("".join)
BODIES = st.builds(lambda start, end: start + PADDING + end, TEXTS, TEXTS)
VALUES = TEXTS | BODIES | st.dictionaries(st.sampled_from(["a", "body"]), TEXTS | BODIES)
RECORDS = st.builds(
    lambda before, body, after: {"url": URL, **before, "body": body, **after},
    st.dictionaries(st.sampled_from(["x_a", "context"]), VALUES),
    BODIES,
    st.dictionaries(st.just("x_b"), VALUES),
)


def line_of(record, is_ascii=False):
    return json.dumps(record, ensure_ascii=is_ascii, separators=(",", ":")).encode()


def test_a_long_last_body_is_left_unread():
    assert isinstance(from_line(line_of({"url": URL, "body": PADDING}))["body"], UnreadBody)


@given(BODIES, TEXTS | BODIES, *[st.sampled_from(["", " ", "\t", "\r", "  "])] * 4)
def test_a_key_after_the_body_is_read_however_it_is_spaced(body, value, a, b, c, d):
    line = line_of({"url": URL, "body": body})[:-1] + f'{a},{b}"x_a"{c}:{d}{json.dumps(value)}}}'.encode()
    assert from_line(line) == {"url": URL, "body": body, "x_a": value}


@given(BODIES, TEXTS)
def test_a_key_that_is_appended_to_a_written_line_is_read(body, value):
    line = to_line({"url": URL, "body": body})[:-2] + b',"x_a":%b}' % line_of(value)
    assert from_line(line) == {"url": URL, "body": body, "x_a": value}


@settings(max_examples=300)
@given(RECORDS, st.booleans())
def test_a_record_is_read_and_passed_on_as_a_json_parser_would(record, is_ascii):
    read = from_line(line_of(record, is_ascii))
    assert read | {"body": body_of(read)} == record
    assert json.loads(to_line(read | {"links": []})) == record | {"links": []}


@settings(max_examples=300)
@given(st.text() | TEXTS | st.text("\\/ux0n'\x01\t"), st.booleans(), st.sampled_from(["/", "\\/"]))
def test_a_body_s_bytes_are_those_of_its_text(text, is_ascii, slash):
    assert UnreadBody(line_of(text, is_ascii).replace(b"/", slash.encode())).utf8() == text.encode()


def test_a_body_that_was_saved_in_the_windows_code_page_is_read_as_such():
    assert UnreadBody('"Schürze"'.encode("cp1252")).utf8() == "Schürze".encode()


OPENINGS = st.lists(
    st.sampled_from(
        [
            *("<!DOCTYPE html>", "<?xml version='1.0'?>", "<!--", "-->", "<rss>", "<html>", "<items>", "<"),
            *('{"a":"<b>"}', '["', '"]', ")]}',", "\ufeff", " " * 2000, "\n", "é😀", "<body>", "<script>"),
            *("<base href=/x/>", "<BASE\nHREF='../y/'>", "<base/href=z/>", "<base>", "<basefont href=/f/>"),
        ]
    ),
    max_size=6,
).map("".join)


@settings(max_examples=500)
@given(OPENINGS, st.sampled_from(["", "text/xml"]), st.booleans())
@example('["' + " " * 5000 + '<"]', "", True)
def test_a_page_s_kind_and_base_are_those_of_its_decoded_and_parsed_body(opening, content_type, is_ascii):
    body = opening + " " * 2100
    record = {"url": URL, "headers": {"content-type": content_type}, "body": body}
    quick, plain = Page.from_record(from_line(line_of(record, is_ascii))), Page(URL, body, content_type)
    assert plain.doc is not None
    assert (quick.is_xml, quick.is_json, quick.base_url) == (plain.is_xml, plain.is_json, plain.base_url)
