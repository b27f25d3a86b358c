import pytest
from hypothesis import given
from hypothesis import strategies as st
from webencodings.labels import LABELS

from beetools.parse.encoding import decode_page, decode_pieces, find_encoding, python_codec

SENTENCES = {
    "gbk": "欢迎光临本店，全场商品包邮，七天无理由退换。",
    "big5": "歡迎光臨本店，全場商品免運費，七天內可以退換。",
    "shift_jis": "いらっしゃいませ。全ての商品は送料無料でお届けします。",
    "euc-jp": "いらっしゃいませ。全ての商品は送料無料でお届けします。",
    "iso-2022-jp": "いらっしゃいませ。全ての商品は送料無料でお届けします。",
    "euc-kr": "저희 가게에 오신 것을 환영합니다. 모든 상품은 무료로 배송됩니다.",
    "windows-1251": "Добро пожаловать в наш магазин. Доставка всех товаров бесплатная.",
    "koi8-u": "Добро пожаловать в наш магазин. Доставка всех товаров бесплатная.",
    "windows-1253": "Καλώς ήρθατε στο κατάστημά μας. Η αποστολή όλων των προϊόντων είναι δωρεάν.",
    "windows-1255": "ברוכים הבאים לחנות שלנו. המשלוח של כל המוצרים הוא בחינם.",
    "windows-1256": "مرحبا بكم في متجرنا. توصيل جميع المنتجات مجاني إلى كل المدن.",
    "windows-874": "ยินดีต้อนรับสู่ร้านของเรา สินค้าทุกชิ้นจัดส่งฟรีทั่วประเทศ",
    "windows-1250": "Świeże pieczywo, śmietana i mąka. Wysyłka wszystkich zamówień jest bezpłatna.",
    "windows-1254": "Mağazamıza hoş geldiniz. Tüm siparişlerde kargo ücretsizdir, iade hakkı vardır.",
    "windows-1252": "Crème brûlée à 9 €, “très” légère. Größe für Männer.",
}


@pytest.mark.parametrize(("name", "sentence"), SENTENCES.items(), ids=list(SENTENCES))
def test_a_page_with_no_label_is_guessed(name, sentence):
    html = f"<html><body><h1>{sentence}</h1><p>{sentence}</p>"
    assert decode_page(html.encode(python_codec(name)), "text/html; charset=nonsense") == (html, name)


@pytest.mark.parametrize(
    ("name", "is_labelled"),
    [*((name, True) for name in ("gbk", "shift_jis", "euc-kr", "big5", "utf-8")), ("gbk", False)],
)
def test_one_bad_byte_costs_one_character(name, is_labelled):
    sentence = SENTENCES.get(name, SENTENCES["gbk"])
    good = sentence.encode(python_codec(name))
    text, _ = decode_page(
        good + b"\xff<p>" + good, f"text/html; charset={name if is_labelled else 'zh-CN' * (name == 'gbk')}"
    )
    assert (text[: len(sentence)], text[len(sentence) + 1 :]) == (sentence, f"<p>{sentence}")


@pytest.mark.parametrize(
    ("label", "content", "text"),
    [
        ("gb2312", "喆".encode("gbk") + b"\x80", "喆€"),
        ("latin1", b"\x93\x80\x81", "“€\x81"),
        ("shift_jis", b"\x87\x40", "①"),
        ("euc-jp", b"\xad\xa1", "①"),
        ("ks_c_5601-1987", "똠".encode("cp949"), "똠"),
        ("big5", b"\xa3\xe1", "€"),
    ],
)
def test_the_webs_encodings_are_wider_than_pythons(label, content, text):
    assert decode_page(content, f"text/html; charset={label}")[0] == text


def test_every_label_of_the_web_decodes_any_bytes():
    for label in LABELS:
        assert decode_page(bytes(range(32, 256)) * 2, f"text/html; charset={label}")[0]


def test_a_bom_beats_the_override_which_beats_the_header_which_beats_the_page():
    meta, header = b"<meta charset=gbk>", 'text/html; Charset="big5"'
    assert decode_page(b"\xef\xbb\xbf" + meta, header, "koi8-r") == (meta.decode(), "utf-8")
    assert decode_page(meta, header, "koi8-r")[1] == "koi8-r"
    assert decode_page(meta, header)[1] == "big5"
    assert decode_page(meta, "text/html")[1] == "gbk"
    assert decode_page(meta, "application/json")[1] == "utf-8"


@pytest.mark.parametrize(
    ("html", "name"),
    [
        ("<META CONTENT=\"text/html; charset = 'gbk'\" HTTP-EQUIV=Content-Type>", "gbk"),
        ('<meta charset=" gbk\n"/>', "gbk"),
        ("<meta charset=nonsense><meta charset=gbk>", "gbk"),
        (f"<script>{' ' * 5000}</script><meta charset=gbk>", "gbk"),
        ("<script>'<meta charset=big5>'</script><meta charset=gbk>", "gbk"),
        ('<?xml version="1.0" encoding="gbk"?>', "gbk"),
        ("<!--><meta charset=gbk>", "gbk"),
        ("<!-- <meta charset=gbk> -->", "utf-8"),
        ('<p title="<meta charset=gbk>">', "utf-8"),
        ('<meta content="text/html; charset=gbk">', "utf-8"),
        ("<meta charset=utf-16>", "utf-8"),
        ("<meta charset=gbk", "utf-8"),
    ],
    ids=lambda value: value[:30],
)
def test_a_pages_own_label_is_found_as_a_browser_finds_it(html, name):
    assert decode_page(html.encode(), "text/html")[1] == name


def test_a_large_page_is_not_taken_for_utf8_by_its_first_piece():
    assert find_encoding([b"<p>plain", SENTENCES["gbk"].encode("gbk")], None) == "gbk"
    assert find_encoding([b"<p>caf\xc3", b"\xa9"], None) == "utf-8"


@given(st.sampled_from([*SENTENCES, "utf-8", "utf-16le"]), st.binary(max_size=4), st.integers(3, 40))
def test_decoding_in_pieces_equals_decoding_at_once(name, damage, size):
    good = SENTENCES.get(name, SENTENCES["gbk"]).encode(python_codec(name))
    content = good + damage + good
    pieces = [content[start : start + size] for start in range(0, len(content), size)]
    assert "".join(decode_pieces(pieces, name)) == decode_page(content, None, name)[0]


@given(st.binary(), st.none() | st.text(max_size=30).map("text/html; charset={}".format))
def test_any_bytes_become_text_that_can_be_written(content, content_type):
    text, name = decode_page(content, content_type)
    assert python_codec(name) and len(text) <= len(content) and text.encode().decode() == text
