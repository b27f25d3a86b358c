"""The child process that runs a plug-in: it reads pages, and writes the items of each."""

from __future__ import annotations

import contextlib
import ctypes
import math
import numbers
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from multiprocessing.connection import Connection
from typing import Any

from lxml.etree import _Element

from beetools.core import json_text
from beetools.core.errors import UsageError
from beetools.parse.page import Page
from beetools.parse.text import visible_text
from beetools.plugins.load import describe, load_plugin

_PR_SET_PDEATHSIG = 1


def serve() -> None:
    connection: Connection[Any, Any] = Connection(int(sys.argv[1]))
    os.set_inheritable(connection.fileno(), False)
    _die_with_parent(int(sys.argv[2]))
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with contextlib.suppress(EOFError, ConnectionError):
        plugin, method, debug = connection.recv()
        try:
            instance = load_plugin(plugin, method)
        except UsageError as error:
            if debug:
                traceback.print_exc()
            connection.send_bytes(json_text.dumps({"error": str(error)}))
            return
        connection.send_bytes(json_text.dumps({"seconds": getattr(instance, "seconds_per_page", None)}))
        while True:
            page = Page(*connection.recv())
            connection.send_bytes(json_text.dumps(_answer(getattr(instance, method), page, debug)))


def _die_with_parent(parent: int) -> None:
    """Linux sees to it even while C code holds the interpreter. Elsewhere a thread does."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    threading.Thread(target=watch, daemon=True).start()


def _answer(method: Callable[[Page], Any], page: Page, debug: bool) -> dict[str, Any]:
    try:
        result = method(page)
        items = [result] if isinstance(result, Mapping) else result or ()
        return {"items": [_checked(item) for item in items], "cut": page.cut}
    except (Exception, SystemExit) as error:
        if debug:
            traceback.print_exc()
        return {"error": describe(error)}


def _checked(item: object) -> Any:
    if not isinstance(item, Mapping):
        raise TypeError(f"it yielded a {type(item).__name__}, where a dict is needed")
    return _as_json(item)


def _as_json(value: Any) -> Any:
    """A copy, as a plug-in may yield one dict again and again."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, _Element):
        return visible_text(value)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, Mapping):
        return {str(key): _as_json(item) for key, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str):
        # A set's order differs from run to run, which would look like a change.
        return [_as_json(item) for item in (sorted(value, key=str) if isinstance(value, set) else value)]
    return value.isoformat() if hasattr(value, "isoformat") else str(value)
