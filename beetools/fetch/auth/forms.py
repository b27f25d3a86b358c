"""Filling in a login form as a browser would submit it."""

import re
from collections.abc import Collection, Iterator
from typing import Any
from urllib.parse import urlencode

from beetools.core.urls import origin_of, resolve, without_credentials
from beetools.fetch.http.messages import Request, Response
from beetools.fetch.task_request import FORM_TYPE
from beetools.parse.encoding import python_codec
from beetools.parse.html.tags import start_tags
from beetools.parse.html.tree import parse_html

_NOT_SENT = ("button", "file", "image", "reset", "submit")
_TYPED_INTO = ("text", "email", "tel", "password")
_MOST_NAMES_SHOWN = 10


def submission(response: Response, values: dict[str, str], encoding: str | None) -> Request:
    """The POST of the form that has most of these fields, with its hidden ones.

    Without one, just the values.
    """
    text = response.text(encoding)
    document = parse_html("".join(text).encode())[0]
    form = max(document.iter("form"), key=lambda form: _fit(form, values), default=None)
    url, fields = response.url, list(values.items())
    if form is not None and _fit(form, values)[0]:
        base = resolve(url, str(document.xpath("string(//base/@href)"))) or url
        url = (form.get("action") and resolve(base, form.get("action", ""))) or url
        fields = [*((name, value) for name, value in _preset(form) if name not in values), *fields]
    codec = "utf-8" if text.encoding.startswith("utf") else python_codec(text.encoding)
    body = urlencode(fields, encoding=codec, errors="xmlcharrefreplace").encode()
    # Always a POST: a password in a URL would end up in logs. Frameworks check Origin and Referer.
    headers = {
        "Content-Type": FORM_TYPE,
        "Referer": response.url,
        "Origin": origin_of(response.url),
    }
    return Request(without_credentials(url), "POST", body, headers, is_secret=True)


def _controls(form: Any) -> list[Any]:
    """The form's fields.

    The parser closes a form inside a table early, and a browser still gives it what follows.
    """
    tags = "*[self::input or self::select or self::textarea or self::button][@name][not(@disabled)]"
    own = form.xpath(f".//{tags} | //{tags}[@form = $id]", id=form.get("id", ""))
    following = f"following::{tags}[not(ancestor::form)][count(preceding::form) = $forms]"
    return list(own or form.xpath(following, forms=form.xpath("count(preceding::form) + 1")))


def _fit(form: Any, values: Collection[str]) -> tuple[int, int]:
    """How well the form fits the values.

    Of two with the same fields, the one with more others is for registering.
    """
    controls = _controls(form)
    shown = [control for control in controls if control.get("type", "").lower() != "hidden"]
    return len({control.get("name") for control in controls}.intersection(values)), -len(shown)


def _preset(form: Any) -> Iterator[tuple[str, str]]:
    is_clicked = False
    for control in _controls(form):
        name = control.get("name")
        kind = control.get("type", "submit" if control.tag == "button" else "").lower()
        if kind == "submit" and not is_clicked:
            is_clicked = True
            yield name, control.get("value", "")
        elif control.tag == "select":
            for option in (control.xpath(".//option[@selected]") or control.xpath(".//option"))[:1]:
                yield name, option.get("value", (option.text or "").strip())
        elif control.tag == "textarea":
            yield name, control.text or ""
        elif kind in ("checkbox", "radio"):
            if control.get("checked") is not None:
                yield name, control.get("value", "on")
        elif kind not in _NOT_SENT:
            yield name, control.get("value", "")


def asks_for_password(response: Response, names: Collection[str]) -> bool:
    """Does the page show a password field by one of these names?"""
    if not re.search(rb"""type\s*=\s*["']?password""", response.body.start().lower()):
        return False
    inputs = _tags(response, "input")
    return any(field.get("type", "").lower() == "password" and field.get("name") in names for field in inputs)


def input_names(response: Response) -> list[str]:
    """The names of the fields that a person would fill in."""
    typed = (field for field in _tags(response, "input") if field.get("type", "text").lower() in _TYPED_INTO)
    return list(dict.fromkeys(field["name"] for field in typed if field.get("name")))[:_MOST_NAMES_SHOWN]


def links_with(response: Response, word: str) -> Iterator[str]:
    if word.encode() in response.body.start():
        hrefs = (link["href"] for link in _tags(response, "a") if word in link.get("href", ""))
        yield from filter(None, (resolve(response.url, href) for href in hrefs))


def _tags(response: Response, name: str) -> Iterator[dict[str, str]]:
    return (
        attributes for _, attributes in start_tags(response.body.start().decode("utf-8", "replace"), name)
    )
