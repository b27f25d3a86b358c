"""What is known of each shop platform. To add one, write a module here that defines its `PLATFORM`."""

import importlib
import os

from beetools.shop.platforms.platform import Platform

_MODULES = sorted(name[:-3] for name in os.listdir(__path__[0]) if name.endswith(".py"))
PLATFORMS: list[Platform] = [
    importlib.import_module(f"{__name__}.{name}").PLATFORM
    for name in _MODULES
    if name not in ("__init__", "platform")
]
