"""--warc: every exchange as WARC records, without cookies, credentials or the requests of a login."""

import contextlib
import io
import tempfile
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from warcio.warcwriter import WARCWriter

from beetools import __version__
from beetools.core.urls import host_of
from beetools.fetch.body import BYTES_IN_MEMORY, Body
from beetools.fetch.failure import Failure
from beetools.fetch.messages import Incoming, Reply, Request, Sending, Transport, is_secret
from beetools.fetch.warc_file import Members, WarcFile
from beetools.fetch.warc_terms import CUT_BY, DECODED, FINAL_URL, VARIANT, variant_of

_PUBLIC_REQUEST_HEADERS = (
    "User-Agent",
    "Accept",
    "Accept-Encoding",
    "Referer",
    "Content-Type",
    "Content-Length",
)


class Archive:
    def __init__(self, path: Path) -> None:
        self._file = WarcFile(path)
        members = Members()
        writer = WARCWriter(members, gzip=False)
        about = {"software": f"beetools/{__version__}", "format": "WARC File Format 1.0"}
        writer.write_record(
            writer.create_warcinfo_record(path.name.encode("ascii", "replace").decode(), about)
        )
        self._file.append(members, only_if_first=True)

    def add_exchange(
        self, request: Request, asked: Iterable[bytes], answered: Iterable[bytes], cut: str
    ) -> None:
        members = Members()
        answer_id = _write(
            members, request.url, "response", answered, {"WARC-Truncated": cut} if cut else {}, request
        )
        _write(members, request.url, "request", asked, {"WARC-Concurrent-To": answer_id}, request)
        self._file.append(members)

    def add_made_page(self, request: Request, reply: Reply) -> None:
        """What a browser or a plug-in made is no HTTP reply, so it is stored as a resource."""
        members = Members()
        fields = {FINAL_URL: reply.url, "Content-Type": reply.headers.get("content-type", "text/html")}
        fields[DECODED] = "yes" if reply.is_utf8 else "no"
        _write(members, request.url, "resource", reply.body, fields, request)
        self._file.append(members)


def _write(
    members: Members, url: str, kind: str, block: Iterable[bytes], fields: dict[str, str], request: Request
) -> str:
    """Returns the record's id. The variant stands on the answer too, since a kill may lose the request."""
    writer = WARCWriter(members, gzip=False)
    if variant := variant_of(request.method, request.body):
        fields = fields | {VARIANT: variant}
    with _as_file(block) as (file, size):
        record: Any = writer.create_warc_record(
            url, kind, file, size, warc_content_type=fields.get("Content-Type", ""), warc_headers_dict=fields
        )
        writer.write_record(record)
    return str(record.rec_headers["WARC-Record-ID"])


@contextlib.contextmanager
def _as_file(block: Iterable[bytes]) -> Iterator[tuple[IO[bytes], int]]:
    with tempfile.SpooledTemporaryFile(2 * BYTES_IN_MEMORY) as file:
        size = sum(map(file.write, block))
        file.seek(0, io.SEEK_SET)
        yield file, size


class Recorder:
    """A transport that shows the archive what passes. Bodies are stored packed, as they came."""

    def __init__(self, transport: Transport, archive: Archive, own_headers: Collection[str]) -> None:
        self._transport = transport
        self._archive = archive
        self._own_headers = {name.lower() for name in own_headers}

    @contextlib.contextmanager
    def open(self, request: Request, sending: Sending) -> Iterator[Incoming]:
        copy = None
        try:
            with self._transport.open(request, sending) as incoming:
                copy = _Copy(incoming)
                yield replace(incoming, chunks=copy.chunks())
        finally:
            if copy and not request.is_secret:
                self._archive.add_exchange(
                    request, self._asked(request, sending), self._answered(copy), copy.cut
                )

    def _asked(self, request: Request, sending: Sending) -> list[bytes]:
        names = (name for name in _PUBLIC_REQUEST_HEADERS if name.lower() not in self._own_headers)
        headers = [(name, sending.headers[name]) for name in names if name in sending.headers]
        line = f"{request.method} {request.url[request.url.index('/', 8) :]} HTTP/1.1"
        return [_head(line, [("Host", host_of(request.url)), *headers]), request.body or b""]

    def _answered(self, copy: "_Copy") -> Iterator[bytes]:
        incoming = copy.incoming
        kept = [
            (name, value)
            for name, value in incoming.headers
            if name.lower() != "transfer-encoding" and not is_secret(name.lower(), self._own_headers)
        ]
        yield _head(f"HTTP/1.1 {incoming.status} {incoming.reason}", kept)
        yield from copy.body


class _Copy:
    def __init__(self, incoming: Incoming) -> None:
        self.incoming = incoming
        self.body = Body()
        self.cut = "length"  # why the body is not whole, in WARC's words; empty if it is

    def chunks(self) -> Iterator[bytes]:
        try:
            for chunk in self.incoming.chunks:
                self.body.add(chunk)
                yield chunk
            self.cut = ""
        except Failure as failure:
            self.cut = CUT_BY.get(failure.kind, "unspecified")
            raise


def _head(first_line: str, headers: list[tuple[str, str]]) -> bytes:
    lines = [first_line, *(f"{name}: {value}" for name, value in headers), "", ""]
    return "\r\n".join(lines).encode("latin-1", "replace")
