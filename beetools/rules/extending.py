"""`extends`: a rules file's data, merged over that of the file which it starts from."""

import os
from pathlib import Path
from typing import Any

from beetools.core.errors import UsageError
from beetools.core.saved_text import read_saved
from beetools.rules.bundled import find_rules
from beetools.rules.setting import RulesSource, Setting
from beetools.rules.syntax import parse
from beetools.rules.tasks import TASK_KEYS
from beetools.rules.variables import Variables, names_in


def read_extended(text: str, name: str, path: Path, extenders: tuple[str, ...] = ()) -> Setting:
    """The whole data, in which each inherited value knows its file. `extenders` led to this one."""
    try:
        data = parse(text)
    except ValueError as error:
        raise UsageError(f"{name}: {error}") from None
    root = Setting(data, RulesSource(name, path.absolute().parent), Variables({}, {}))
    if data.get("extends") is None:
        return root
    extends = root.child("extends", data.pop("extends"))
    if any(names_in(extends.value)):
        extends.refuse("takes no variable, as it is read before them; write the name itself")
    wanted = extends.word()
    try:
        base_path = find_rules(os.path.expanduser(wanted), path.parent)
    except UsageError as error:
        extends.refuse(str(error))
    extenders += (os.path.realpath(path),)
    if os.path.realpath(base_path) in extenders:
        extends.refuse(f'"{wanted}" is this file, or extends it')
    base = read_extended(read_saved(base_path), str(base_path), base_path, extenders)
    if data.get("seed"):
        data["seed"] = _with_task_keys(data["seed"], base.value.get("seed"))
    _inherit(root, base)
    return root


def _inherit(own: Setting, base: Setting) -> None:
    """Tables are merged, in the order of the base. A list or a value replaces the base's."""
    for key, value in base.value.items():
        inherited = base.child(key, value)
        if key not in own.value:
            own.sources[inherited.path] = inherited.source
            own.sources.update(inherited.sources_below())
        elif isinstance(value, dict) and isinstance(own.value[key], dict):
            _inherit(own.child(key, own.value[key]), inherited)
    merged = base.value | own.value
    own.value.clear()
    own.value.update(merged)


def _with_task_keys(seeds: Any, base_seeds: Any) -> Any:
    """A seed that has no task key takes those of the base's first seed."""
    if isinstance(seeds, list):
        return [_with_task_keys(seed, base_seeds) for seed in seeds]
    first = base_seeds[0] if isinstance(base_seeds, list) and base_seeds else base_seeds
    seed = {"url": seeds} if isinstance(seeds, str) else seeds
    if not (isinstance(seed, dict) and isinstance(first, dict)) or seed.keys() & TASK_KEYS:
        return seeds
    return {key: first[key] for key in TASK_KEYS if key in first} | seed
