"""The entries of `hosts`, spelt as the hosts of normalised URLs are."""

import re

from beetools.core.urls import hostname_of, resolve
from beetools.rules.setting import Setting

_ENTRY = re.compile(
    r"(?:[a-z*]+://)?(?P<name>\[[^\]]*\]|[^\s/?#:@,]+)(?P<port>:(?:[0-9]{1,5}|\*))?(?:[/?#].*)?"
)
_DEFAULT_PORTS = (":80", ":443")


def read_host(setting: Setting) -> str:
    """Takes a host, a pattern with "*", or a pasted URL."""
    entry = _ENTRY.fullmatch(setting.word().lower())
    name = _ascii_name(entry["name"]) if entry else None
    if not (entry and name):
        setting.refuse('must be one host, like "shop.example", "*.shop.example" or "shop.example:8080"')
    # A URL never shows its default port, so an entry with one would fit nothing.
    return name if entry["port"] in (None, ":*", *_DEFAULT_PORTS) else name + entry["port"]


def _ascii_name(name: str) -> str | None:
    name = "*" + name if name.startswith(".") else name
    if "*" in name and name.isascii():
        return name if re.fullmatch(r"[\w*.-]+", name) else None
    url = resolve(None, f"http://{name}/")
    return url and hostname_of(url).replace("%2A", "*")
