"""Imports a plug-in and makes its instance."""

from __future__ import annotations

import importlib
import importlib.util
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

from beetools.core.errors import PageProblem, UsageError
from beetools.rules.model import Plugin

_PACKAGE = Path(__file__).resolve().parent.parent


class PluginFailed(PageProblem):
    """A plug-in failed on one page. `kind` is "exception", "crash" or "timeout"."""


def load_plugin(plugin: Plugin, method: str) -> Any:
    """An instance that has `method`, made in this process. Raises UsageError."""
    module_name, _, class_name = plugin.class_name.rpartition(":")
    try:
        module = _module(module_name, plugin.folder)
        if not hasattr(module, class_name):
            raise UsageError(f'{plugin.class_name}: {module_name} has no class "{class_name}"')
        instance = getattr(module, class_name)(**plugin.params)
    except UsageError:
        raise
    except (Exception, SystemExit) as error:
        raise UsageError(f"{plugin.class_name}: cannot be loaded: {describe(error)}") from error
    if not callable(getattr(instance, method, None)):
        raise UsageError(f"{plugin.class_name}: the class needs a method {method}()")
    return instance


def describe(error: BaseException) -> str:
    """The exception on one line, with the place in the user's code where it arose."""
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not (frame.filename.startswith("<") or Path(frame.filename).resolve().is_relative_to(_PACKAGE))
    ]
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    place = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
    return f"{type(error).__name__}: {' '.join(str(error).split())[:500]}{place}"


def _module(name: str, folder: Path) -> ModuleType:
    """Files beside the rules can import each other. They come last, so that none hides a library."""
    path = folder / name
    home = str(path.parent if name.endswith(".py") else folder)
    if home not in sys.path:
        sys.path.append(home)
    if not name.endswith(".py"):
        return importlib.import_module(name)
    own_name = f"beetools_plugin_{path.stem}"
    if getattr(sys.modules.get(own_name), "__file__", None) == str(path):
        return sys.modules[own_name]
    spec = importlib.util.spec_from_file_location(own_name, path)
    assert spec and spec.loader
    sys.modules[own_name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
