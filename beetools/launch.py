"""The entry points of the commands. Each lets Ctrl-C kill it quietly while its modules are imported."""

import gc
import importlib
import signal
from functools import partial


def _launch(package: str) -> None:
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.disable()  # all that the imports make stays
    module = importlib.import_module(f"beetools.{package}.cli")
    gc.freeze()
    gc.enable()
    module.main()


alert = partial(_launch, "alert")
author = partial(_launch, "author")
fetch = partial(_launch, "fetch")
frontier = partial(_launch, "frontier")
linkdb = partial(_launch, "linkdb")
match = partial(_launch, "match")
mine = partial(_launch, "mine")
seek = partial(_launch, "seek")
