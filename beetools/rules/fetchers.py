"""The [fetcher.NAME] tables. Their values may be secrets, so no message shows one."""

import contextlib
import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from beetools.rules.model import Fetcher, Login
from beetools.rules.plugin_files import PLUGIN_KEYS, read_plugin
from beetools.rules.setting import MissingSecret, Readers, Setting

LOGIN_KEYS = ("url", "form")

_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_PROXY_SCHEMES = ("http", "https", "socks4", "socks4a", "socks5", "socks5h")


def _timeout(setting: Setting) -> float:
    return setting.duration() or setting.refuse("must be more than 0")


def _encoding(setting: Setting) -> str:
    from beetools.parse.encoding import python_codec

    label = setting.word()
    if not python_codec(label):
        setting.refuse('not an encoding of the web, such as "utf-8", "windows-1252", "gbk" or "shift_jis"')
    return label


def _header_value(setting: Setting) -> str:
    value = setting.scalar_text().strip()
    return setting.refuse("a header must be one line of text") if re.search("[\r\n\0]", value) else value


def _headers(setting: Setting) -> dict[str, str]:
    entries = setting.entries()
    if not all(map(_HEADER_NAME.fullmatch, entries)):
        setting.refuse('a header\'s name has no spaces or colons, as in { X-Api-Key = "..." }')
    return {name: _header_value(value) for name, value in entries.items()}


def _proxy(setting: Setting) -> str | None:
    def in_credentials(value: str, before: str) -> str:
        return (
            quote(value, safe="") if "://" in before and "@" in setting.value and "@" not in before else value
        )

    proxy = setting.text(in_credentials).strip()
    with setting.checking():
        return read_proxy_url(proxy) if proxy else None


def read_proxy_url(text: str) -> str:
    """A proxy's URL, from the rules or the environment. Raises ValueError, which does not quote it."""
    proxy = text if "://" in text else f"http://{text}"
    if proxy.lower().startswith("socks://"):
        raise ValueError("must name the version of SOCKS: write socks5h://, socks5:// or socks4://")
    with contextlib.suppress(ValueError):
        parts = urlsplit(proxy)
        if parts.scheme in _PROXY_SCHEMES and parts.hostname and parts.port != 0:
            return parts.scheme + proxy[len(parts.scheme) :]
    raise ValueError('must be a URL like "http://proxy.example:3128"')


def _auth(setting: Setting) -> tuple[str, str]:
    if len(setting.items()) != 2:
        setting.refuse('must be a user and a password, like ["ann", "${env.PASSWORD}"]')
    user, password = setting.items()
    return user.scalar_text(), password.scalar_text()


def _login(setting: Setting) -> Login:
    table = setting.table(LOGIN_KEYS)
    if len(table) < len(LOGIN_KEYS):
        setting.refuse('needs both "url" and "form"')
    url = table["url"].url()
    return Login(url, {name: value.scalar_text() for name, value in table["form"].entries().items()})


def _marker(setting: Setting) -> re.Pattern[str]:
    pattern = setting.regex()
    return pattern if pattern.pattern else setting.refuse("must not be empty, or it would fail every page")


_READERS: Readers = {
    "delay": Setting.duration,
    "per_host": lambda setting: setting.whole(1),
    "timeout": _timeout,
    "retries": lambda setting: setting.whole(0),
    "max_size": lambda setting: setting.whole(1, 2**40),
    "encoding": _encoding,
    "user_agent": lambda setting: _header_value(setting) or setting.refuse("must not be empty"),
    "headers": _headers,
    "proxy": _proxy,
    "auth": _auth,
    "login": _login,
    "fail_if": _marker,
    "robots": Setting.flag,
    "render": Setting.flag,
    "wait_for": lambda setting: setting.selector("css"),
    "click": lambda setting: setting.selector("css"),
}
_FILE_KEYS = ("cookies", "ca_file")
FETCHER_KEYS = (*_READERS, *_FILE_KEYS, *PLUGIN_KEYS)


def read_fetcher(setting: Setting, secrets: bool) -> Fetcher:
    """Without `secrets` the command does not fetch, so it may lack the environment and the files for that."""
    table = replace(setting, in_fetcher=True).table(FETCHER_KEYS)
    setting.needs("wait_for", "render", "click")
    values: dict[str, Any] = {}
    for key, entry in table.items():
        try:
            if key in _READERS:
                values[key] = _READERS[key](entry)
            elif key in _FILE_KEYS:
                values[key] = _file(entry, must_exist=secrets)
        except MissingSecret:
            if secrets:
                raise
    if "click" in values and not values.setdefault("render", True):
        table["click"].refuse("needs a browser, so it does not go with render = false")
    return Fetcher(**values, plugin=read_plugin(table if secrets else _without_params(table)))


def _without_params(table: dict[str, Setting]) -> dict[str, Setting]:
    """The plug-in's file is part of the digest in every command, but only bee-fetch builds the plug-in."""
    return {"class_name": table["class_name"]} if "class_name" in table else table


def _file(setting: Setting, must_exist: bool) -> Path:
    name = setting.word()
    if "\0" in name:
        setting.refuse("is not a file name")
    path = setting.source.folder / os.path.expanduser(name)
    if must_exist and not os.path.exists(path):
        # Someone may have put the cookies themselves here.
        shown = "" if "=" in name or "${env." in setting.value else f" ({path})"
        setting.refuse(f"no such file{shown}; give a path relative to the rules file")
    return path
