"""A response's body, as bytes and as text."""

import os
from collections.abc import Iterable, Iterator
from typing import IO

from beetools.core.errors import BeeError
from beetools.parse.encoding import decode_pieces, find_encoding

BYTES_IN_MEMORY = 4 * 1024 * 1024
_BLOCK_BYTES = 512 * 1024
_SMALL_PIECE_BYTES = 32 * 1024
# Bodies pile up behind a slow reader. Once they take this much together, all but small ones go to disk.
_BYTES_OF_ALL, _SMALL = 16 * 1024 * 1024, 64 * 1024


class Body:
    """The bytes of a body. A large one waits on disk, so that many at once cost little memory."""

    __slots__ = ("_chunks", "_file", "size")
    _in_memory = 0  # of all bodies

    def __init__(self, chunks: Iterable[bytes] = ()) -> None:
        self._chunks: list[bytes] = []
        self._file: IO[bytes] | None = None
        self.size = 0
        for chunk in chunks:
            self.add(chunk)

    def add(self, chunk: bytes) -> None:
        size = len(chunk)
        self.size += size
        self._chunks.append(chunk)
        Body._in_memory += size
        if self._file or self.size > (BYTES_IN_MEMORY if Body._in_memory < _BYTES_OF_ALL else _SMALL):
            self._move_to_disk()

    def _move_to_disk(self) -> None:
        import tempfile

        try:
            self._file = self._file or tempfile.TemporaryFile(buffering=4096)  # noqa: SIM115
            self._file.writelines(self._chunks)
            self._file.flush()
        except OSError as error:
            raise BeeError(f"cannot keep a large page on disk: {error.strerror}; check $TMPDIR") from None
        self._let_go()

    def _let_go(self) -> None:
        size = sum(map(len, self._chunks))
        self._chunks.clear()
        Body._in_memory -= size

    def __del__(self) -> None:
        self._let_go()
        if self._file:
            self._file.close()

    def __iter__(self) -> Iterator[bytes]:
        return self.pieces(_BLOCK_BYTES)

    def pieces(self, size: int) -> Iterator[bytes]:
        """At least one piece, each of `size` bytes but the last."""
        return (self._read(offset, size) for offset in range(0, self.size or 1, size))

    def start(self, size: int = _BLOCK_BYTES) -> bytes:
        return self._read(0, size)

    def _read(self, offset: int, size: int) -> bytes:
        if self._file:
            return os.pread(self._file.fileno(), size, offset)
        if len(self._chunks) != 1:
            self._chunks = [b"".join(self._chunks)]
        return self._chunks[0][offset : offset + size]


class BodyText:
    """A body as a browser decodes it, piece by piece."""

    __slots__ = ("_body", "encoding")

    def __init__(self, body: Body, content_type: str | None, override: str | None = None) -> None:
        self._body = body
        self.encoding = find_encoding(body, content_type, override)

    def __iter__(self) -> Iterator[str]:
        return decode_pieces(self._body, self.encoding)

    def small_pieces(self) -> Iterator[str]:
        """The same text, at half the cost: most small pieces are ASCII, which Python need not widen."""
        return decode_pieces(self._body.pieces(_SMALL_PIECE_BYTES), self.encoding)

    def start(self) -> str:
        return "".join(decode_pieces([self._body.start()], self.encoding))
