"""The way of the pages from the workers to stdout."""

import logging
import queue
import threading

from beetools.core import json_text
from beetools.core.jsonl import Output
from beetools.core.records import Record, up_to_body
from beetools.fetch.body.buffer import BodyText

log = logging.getLogger(__name__)

_MOST_WAITING = 4


class PageWriter:
    """Takes pages from any thread, and writes each whole from one.

    One thread, because decoding leaves small blocks in that thread's malloc cache, which split the heap. With
    every worker decoding, a run took twice the memory.
    """

    def __init__(self, output: Output, is_terminal: bool, error_level: int) -> None:
        self._error_level = error_level
        self._output = output
        self._is_terminal = is_terminal
        self._waiting: queue.SimpleQueue[tuple[Record, BodyText | None] | BaseException | None]
        self._waiting = queue.SimpleQueue()
        self._room = threading.Semaphore(_MOST_WAITING)
        self.is_writing = False

    def add(self, page: Record, text: BodyText | None) -> None:
        """Blocks while the reader is behind."""
        if "error" in page and not page.get("skip"):
            log.log(self._error_level, "%s: %s", page["url"], page["error"]["message"])
        self._room.acquire()
        self._waiting.put((page, text))

    def end(self, error: BaseException | None) -> None:
        self._waiting.put(error)

    def run(self) -> None:
        """Writes the pages until `end`, and raises the error that it was given."""
        while isinstance(item := self._waiting.get(), tuple):
            self.is_writing = True
            self._write(*item)
            del item  # or a large body would stay until the next page
            if self._waiting.empty():
                self._output.flush()
            self.is_writing = False
            self._room.release()
        self._output.flush()
        if item:
            raise item

    def _write(self, page: Record, text: BodyText | None) -> None:
        if text is None:
            self._output.write(page)
        elif self._is_terminal:
            self._output.write(page | {"body": "".join(text)})
        else:  # in pieces, so that a body of many megabytes is never in memory at once
            self._output.write_bytes(up_to_body(page) + b'"')
            for piece in text.small_pieces():
                self._output.write_bytes(json_text.dumps(piece)[1:-1])
            self._output.write_bytes(b'"}\n')
