"""Keeps glibc's heap quick and small while pages stream through it. Elsewhere all this does nothing."""

import contextlib
import functools
from typing import Any

_M_ARENA_MAX = -8
_LARGEST_KEPT_BUFFER = 4 << 20


def keep_freed_buffers() -> None:
    """Large blocks go back to the system, to be faulted in anew, until a still larger one has been freed."""
    bytes(_LARGEST_KEPT_BUFFER)


def share_one_heap() -> None:
    """To be called before any thread starts. A heap for each thread would double the memory in use."""
    with contextlib.suppress(ImportError, OSError, AttributeError):
        _libc().mallopt(_M_ARENA_MAX, 1)


def give_back_holes() -> None:
    """Decoding a page leaves a scrap after it, which keeps its hole from joining others for a larger page."""
    with contextlib.suppress(ImportError, OSError, AttributeError):
        _libc().malloc_trim(0)


@functools.cache
def _libc() -> Any:
    import ctypes

    return ctypes.CDLL(None)
