"""Keeps glibc's heap quick and small while pages stream through it. Elsewhere all this does nothing."""

import contextlib
import functools
from typing import Any

_M_ARENA_MAX = -8
_LARGEST_KEPT_BUFFER = 16 << 20


def keep_freed_buffers() -> None:
    """Raise malloc's mmap threshold by freeing one large block, so that pages reuse the same memory."""
    bytes(_LARGEST_KEPT_BUFFER)


def share_one_heap() -> None:
    """Use one malloc arena, as one for each thread would double the memory. Call it before any thread."""
    with contextlib.suppress(ImportError, OSError, AttributeError):
        _libc().mallopt(_M_ARENA_MAX, 1)


def give_back_holes() -> None:
    """Call malloc_trim: decoding pages fragments the heap."""
    with contextlib.suppress(ImportError, OSError, AttributeError):
        _libc().malloc_trim(0)


@functools.cache
def _libc() -> Any:
    import ctypes

    return ctypes.CDLL(None)
