"""Pages from stdin, or from saved files."""

from __future__ import annotations

import argparse
import errno
import io
import logging
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from beetools.core.errors import DONE, INCOMPLETE, UsageError
from beetools.core.jsonl import Input, Patience
from beetools.core.record_keys import check_page
from beetools.core.records import Record
from beetools.core.urls import resolve, without_credentials
from beetools.parse.portions import LARGEST_WHOLE_FEED, PORTION, portions_of

log = logging.getLogger(__name__)

_RECORD_START = re.compile(rb"""(?:\xef\xbb\xbf)?\s*\{\s*"url"\s*:""")
_CONTENT_TYPES = {
    ".json": "application/json",
    ".xml": "application/xml",
    ".txt": "text/plain",
    ".csv": "text/csv",
    ".tsv": "text/tab-separated-values",
}


def add_page_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="saved pages (default: records on stdin)")
    parser.add_argument("--url", help="the address that the saved pages came from")


class PageInput:
    """The pages that a command reads. A file holds one page as it was served, or records. "-" is stdin."""

    def __init__(self, files: Sequence[str] = (), url: str | None = None) -> None:
        self._files = files
        self._url = url and resolve(None, url)
        self._inputs: list[Input] = []
        self._has_failed = False
        if url and not self._url:
            raise UsageError(f'--url: "{url}" is not an address like https://shop.example/p/7')
        if url and not files:
            raise UsageError('--url is the address of a FILE; name one, or "-" for a page on stdin')
        for name in files:
            _check_exists(name)

    @property
    def status(self) -> int:
        return INCOMPLETE if self._has_failed or any(each.bad_lines for each in self._inputs) else DONE

    def __iter__(self) -> Iterator[Record]:
        for batch in self.batches():
            yield from batch

    def batches(self, patience: Patience = lambda: None) -> Iterator[Iterable[Record]]:
        """The pages that are ready, each time, as `Input.batches` gives them.

        A large feed comes in portions.
        """
        if not self._files:
            yield from self._records(Input(check_page), patience)
        for name in self._files:
            try:
                yield from self._file(name, patience)
            except OSError as error:
                self._has_failed = True
                log.error("%s: %s; skipped", name, error.strerror)

    def _records(self, records: Input, patience: Patience) -> Iterator[Iterable[Record]]:
        self._inputs.append(records)
        for batch in records.batches(patience):
            yield chain.from_iterable(map(portions_of, batch)) if batch else ()

    def _file(self, name: str, patience: Patience) -> Iterator[Iterable[Record]]:
        with open(0 if name == "-" else name, "rb", buffering=0, closefd=name != "-") as file:
            if file.seekable() and _holds_records(name, os.pread(file.fileno(), 1 << 16, 0)):
                yield from self._records(Input(check_page, file.fileno(), name), patience)
            else:
                url = without_credentials(self._url) if self._url else Path(name).absolute().as_uri()
                yield from (
                    [page] for page in _saved_pages(file, url, _CONTENT_TYPES.get(Path(name).suffix.lower()))
                )


def _check_exists(name: str) -> None:
    if re.match("(?i)https?://", name):
        raise UsageError(f"{name}: this command reads pages and fetches none; pipe bee-fetch URL into it")
    if name != "-" and (os.path.isdir(name) or not os.path.exists(name)):
        raise UsageError(f"{name}: {os.strerror(errno.EISDIR if os.path.isdir(name) else errno.ENOENT)}")


def _holds_records(name: str, start: bytes) -> bool:
    is_named_so = name.lower().endswith((".jsonl", ".ndjson"))
    return is_named_so or bool(_RECORD_START.match(start) and b'"fetched_at"' in start)


def _saved_pages(file: io.FileIO, url: str, content_type: str | None) -> Iterator[Record]:
    from beetools.parse.encoding import decode_page, decode_pieces, find_encoding

    page: Record = {"url": url} | ({"headers": {"content-type": content_type}} if content_type else {})
    size = os.fstat(file.fileno()).st_size
    if size <= LARGEST_WHOLE_FEED:
        text, encoding = decode_page(file.readall(), content_type)
        yield page | {"encoding": encoding, "body": text}
        return

    def pieces() -> Iterator[bytes]:
        return (os.pread(file.fileno(), PORTION, start) for start in range(0, size, PORTION))

    encoding = find_encoding(pieces(), content_type)
    yield from portions_of(page | {"encoding": encoding}, decode_pieces(pieces(), encoding))
