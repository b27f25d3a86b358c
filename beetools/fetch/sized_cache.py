"""A cache that is bounded by the sizes of its values."""

import threading
from collections import OrderedDict
from typing import Generic, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class SizedCache(Generic[Key, Value]):
    """A thread-safe LRU cache whose entries may together take up `room`."""

    def __init__(self, room: int) -> None:
        self._room = room
        self._entries: OrderedDict[Key, tuple[Value, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Key) -> Value | None:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def pop(self, key: Key) -> Value | None:
        with self._lock:
            value, size = self._entries.pop(key, (None, 0))
            self._room += size
            return value

    def put(self, key: Key, value: Value, size: int) -> None:
        with self._lock:
            if old := self._entries.pop(key, None):
                self._room += old[1]
            self._entries[key] = value, size
            self._room -= size
            while self._room < 0:
                self._room += self._entries.popitem(last=False)[1][1]
