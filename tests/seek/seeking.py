"""bee-seek's work on one page, without a process."""

from pathlib import Path

from beetools.rules.load import rules_from_text
from beetools.rules.model import Rules
from beetools.seek.seeking import Seeking, annotate

SHOP = "http://shop.example"


def anchors(*hrefs):
    return "".join(f'<a href="{href}">link</a>' for href in hrefs)


def annotated(body, rules=None, **page):
    if isinstance(rules, str):
        rules = rules_from_text(rules, Path("shop.toml"), {})
    record = {"url": f"{SHOP}/c/mugs", "body": body, **page}
    annotate(record, Seeking(rules or Rules(), [], annotating=True).seek(record))
    return record


def tasks(body, rules=None, **page):
    record = annotated(body, rules, **page)
    assert "problems" not in record, record["problems"]
    return record["links"]


def paths(body, rules=None, **page):
    return [task["url"].removeprefix(SHOP) for task in tasks(body, rules, **page)]
