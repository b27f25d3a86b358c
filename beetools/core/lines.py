"""Cutting a stream of bytes into records, however it was saved and wherever the chunks break."""

import codecs
import io
import json
import re
from collections.abc import Iterator

from beetools.core import json_text
from beetools.core.errors import BadRecord
from beetools.core.records import Record, from_line
from beetools.core.saved_text import decode_saved

NumberedLine = tuple[int, bytes]

_BARE_URL = re.compile(r"""["']?(https?://.+?)["']?""", re.IGNORECASE)
_ARRAY_START = re.compile(rb'\[\s*(?:[{"\]]|\Z)')
_BYTES_TO_TELL_ENCODING = 4


class RecordSplitter:
    """Gives each record's text with the number of its first line."""

    def __init__(self) -> None:
        self._start: bytes | None = b""
        self._decoder: codecs.IncrementalDecoder | None = None
        self._unfinished = io.BytesIO()  # it gives up its bytes without a copy, and a line may be huge
        self._number = 0
        self._indented: list[bytes] = []
        self._indented_since = 0

    def feed(self, chunk: bytes) -> Iterator[NumberedLine]:
        chunk = self._as_utf8(chunk)
        start, view = 0, memoryview(chunk)
        # Only "\n" ends a record: JSON may hold U+2028 and the like raw.
        while (end := chunk.find(b"\n", start)) >= 0:
            self._unfinished.write(view[start:end])
            line, self._unfinished = self._unfinished.getvalue(), io.BytesIO()
            yield from self._take(line)
            start = end + 1
        self._unfinished.write(view[start:])

    def finish(self) -> Iterator[NumberedLine]:
        rest = self._as_utf8(b"", is_last=True)
        self._decoder = None
        yield from self.feed(rest + b"\n")
        yield from self._end_indented()

    def _as_utf8(self, chunk: bytes, is_last: bool = False) -> bytes:
        if self._start is not None:
            self._start += chunk
            if len(self._start) < _BYTES_TO_TELL_ENCODING and not is_last:
                return b""
            chunk, self._start = self._start, None
            if not (encoding := json.detect_encoding(chunk)).startswith("utf-8"):
                self._decoder = codecs.getincrementaldecoder(encoding)("replace")
        return self._decoder.decode(chunk).encode() if self._decoder else chunk

    def _take(self, line: bytes) -> Iterator[NumberedLine]:
        self._number += 1
        # A BOM may start any line of files joined by cat.
        line = line.removeprefix(codecs.BOM_UTF8).rstrip()
        if self._indented and self._goes_on(line):
            self._indented.append(line)
            if self._has_ended():
                yield from self._end_indented()
            return
        yield from self._end_indented()
        if line == b"{" or _ARRAY_START.match(line):
            self._indented, self._indented_since = [line], self._number
            if line.endswith(b"]"):
                yield from self._end_indented()
        elif line.startswith(b"{") and not (b"\r" in line and b"}\r{" in line):
            yield self._number, line
        else:
            yield from self._take_loose(line)

    def _goes_on(self, line: bytes) -> bool:
        """Whether the line belongs to the object or array that is spread over several."""
        if self._indented[0].startswith(b"["):
            return line[:1] in b' \t"{}[],'
        return line == b"}" or line[:1] in b' \t"'

    def _has_ended(self) -> bool:
        first, last = self._indented[0], self._indented[-1]
        if first == b"{":
            return last == b"}"
        is_indented = first == b"[" and self._indented[1].startswith((b" ", b"\t"))
        return last == b"]" if is_indented else last.endswith(b"]") and _is_json(b"".join(self._indented))

    def _take_loose(self, line: bytes) -> Iterator[NumberedLine]:
        """Blank lines and comments are passed over, and a lone CR ends a line, as on old Macs."""
        self._number -= 1
        for part in line.split(b"\r"):
            self._number += 1
            part = part.strip(b" \t\x1a")
            if part and not part.startswith(b"#"):
                yield self._number, part

    def _end_indented(self) -> Iterator[NumberedLine]:
        if self._indented:
            text, self._indented = b"\n".join(self._indented), []
            for item in _items_of(text) if text.startswith(b"[") else [text]:
                yield self._indented_since, item


def _is_json(text: bytes) -> bool:
    try:
        json_text.loads(text)
    except ValueError:
        return False
    return True


def _items_of(array: bytes) -> list[bytes]:
    """Each item of a JSON array as a line. A broken array stays whole, to be reported once."""
    try:
        return [json_text.dumps(item) for item in json_text.loads(array)]
    except ValueError:
        return [array]


def read_record(text: bytes) -> Record:
    """A JSON object, or a bare URL as a task."""
    if not (text.startswith(b"{") or _ARRAY_START.match(text)):
        loose = decode_saved(text).strip().strip("\u200b")
        if url := _BARE_URL.fullmatch(loose):
            return {"url": url[1]}
        raise BadRecord(f"neither a JSON object nor an http(s) URL: {loose[:60]}")
    try:
        record: Record = from_line(text)
    except ValueError as error:
        raise BadRecord(f"broken JSON, perhaps cut short ({getattr(error, 'msg', error)})") from None
    if not isinstance(record, dict):
        raise BadRecord("this is an array inside an array, not a JSON object")
    return record
