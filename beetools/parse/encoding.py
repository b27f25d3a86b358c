"""Turns a page's bytes into text as a browser does. turbohtml finds the encoding and decodes it."""

import codecs
import functools
import itertools
import re
from collections.abc import Iterable, Iterator

import webencodings

# Python's codecs of these names are narrower than the web's encodings.
_WIDER_CODECS = {"gbk": "gb18030", "shift_jis": "cp932", "euc-kr": "cp949", "big5": "big5hkscs"}
_WEB_LABELS_OF_CODECS = {"cp932": "sjis", "cp949": "euc-kr", "cp950": "big5", "cp874": "windows-874"}
_CHARSET = re.compile(r"""(?i)charset\s*=\s*["']?\s*([^\s"';,>/]+)""")
_XML_DECLARATION = re.compile(rb"""\s*<\?xml[^>]{0,200}?encoding\s*=\s*["']([\w.:-]{1,40})""")
_BYTES_SEARCHED_FOR_META = 32 * 1024


def decode_page(
    content: bytes, content_type: str | None = None, override: str | None = None
) -> tuple[str, str]:
    """The text and the name of its encoding. A byte that is invalid becomes U+FFFD."""
    name = find_encoding([content], content_type, override)
    return "".join(decode_pieces([content], name)), name


def find_encoding(pieces: Iterable[bytes], content_type: str | None, override: str | None = None) -> str:
    """A BOM wins, then the override, the header, the page's own label, and Firefox's guess."""
    rest = iter(pieces)
    start = next(rest, b"")
    in_header, in_xml = _CHARSET.search(content_type or ""), _XML_DECLARATION.match(start)
    labels = (
        override,
        in_header and in_header[1],
        in_xml and in_xml[1].decode().lower().replace("-16", "-8"),
    )
    if label := next(filter(None, map(web_name, filter(None, labels))), None):
        return str(webencodings.decode(start[:3], label)[1].name)
    import turbohtml.detect  # only now, as it is slow to import

    if "json" in (content_type or ""):
        start = start.replace(b"<", b" ")  # a <meta> in one of its strings is not its label
    head = turbohtml.parse(start[:_BYTES_SEARCHED_FOR_META], positions=False)
    if head.encoding_confidence == "certain":
        return str(head.encoding).lower()
    detector, is_ascii = turbohtml.detect.EncodingDetector(), True
    for piece in itertools.chain([start], rest):
        detector.feed(piece)
        is_ascii = is_ascii and piece.isascii()
    name = (detector.close().encoding or "utf-8").lower().removesuffix("-sig")
    return "utf-8" if is_ascii and name == "windows-1252" else name


def decode_pieces(pieces: Iterable[bytes], name: str) -> Iterator[str]:
    """Decodes a page that need not be in memory at once. Its BOM is left out."""
    texts = (
        codecs.iterdecode(pieces, name, "replace") if name.startswith("utf") else _legacy_text(pieces, name)
    )
    yield next(texts, "").removeprefix("\ufeff")
    yield from texts


def _legacy_text(pieces: Iterable[bytes], name: str) -> Iterator[str]:
    """The web's decoders take no half character, so each piece ends before a "<" or a line's end."""
    import turbohtml.detect  # noqa: F401  it registers the codecs

    waiting: list[bytes] = []
    for piece in pieces:
        end = -1 if name == "iso-2022-jp" else max(piece.rfind(b"<"), piece.rfind(b"\n"))
        if end > 0:
            yield b"".join((*waiting, piece[:end])).decode(f"whatwg-{name}")
            waiting, piece = [], piece[end:]
        waiting.append(piece)
    yield b"".join(waiting).decode(f"whatwg-{name}")


def python_codec(label: str) -> str | None:
    """The Python codec that writes a form or a query for a page with this label."""
    encoding = webencodings.lookup(web_name(label) or "")
    return (_WIDER_CODECS.get(encoding.name) or str(encoding.codec_info.name)) if encoding else None


@functools.lru_cache(maxsize=256)
def web_name(label: str) -> str | None:
    """The standard's name for a label. Python's spellings, such as "latin-1", count too."""
    if not re.fullmatch(r"[\w.: -]{1,40}", label, re.ASCII):
        return None
    encoding = webencodings.lookup(label)
    if encoding is None:
        try:
            codec = codecs.lookup(label).name.removesuffix("-sig")
        except LookupError:
            return None
        spelling = _WEB_LABELS_OF_CODECS.get(codec, codec).replace("_", "-").replace("-16-", "-16")
        encoding = webencodings.lookup(spelling) or webencodings.lookup(codec)
    return None if encoding is None or encoding.name == "replacement" else str(encoding.name)
