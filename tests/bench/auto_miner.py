"""Scores and times the automatic miner on corpora of labelled pages.

    python tests/bench/auto_miner.py FOLDER... [--set-aside] [--without markup,classes] [--misses] [--time]

A FOLDER holds pages.tar.xz and one file of labels, a JSON object a line. truth.jsonl has "file", "url" and a
list of the accepted values for each field that the page shows. labels.jsonl has "id" (the file's stem),
"url", "kind" and a value for each field that is judged, with other accepted ones under FIELD_also.

A third of the shops, chosen by a hash of the host, are set aside: they are scored only with `--set-aside`, so
that the miner can be changed without looking at them. Demo shops (hosts under .example) are never set aside.

`--without` takes signals out of the pages first, which shows how well the others do alone: markup (JSON-LD,
microdata, RDFa, OpenGraph), scripts, classes (and ids).
"""

import argparse
import hashlib
import html
import json
import re
import statistics
import tarfile
import time
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from lxml import etree

from beetools.mine.auto import find_product
from beetools.parse.page import Page

SEED = 2  # of the choice of shops to set aside
SCORED = ("price", "sku", "availability")
JUDGED = (*SCORED, "name", "regular_price", "currency", "brand", "has_variants")
SIGNALS = {
    "markup": "//script[contains(@type, 'ld+json')] | //@itemprop | //@itemtype | //@property | //@typeof",
    "scripts": "//script[not(contains(@type, 'ld+json'))]",
    "classes": "//@class | //@id",
}


@dataclass
class Case:
    file: str
    url: str
    is_product: bool
    accepted: dict  # for each judged field, the right values; None among them is "no value"
    is_exact: bool  # texts must match to the letter
    body: str = ""

    @property
    def shop(self):
        return (urlsplit(self.url).hostname or "").removeprefix("www.")

    @property
    def is_set_aside(self):
        digest = int(hashlib.sha256(f"{SEED} {self.shop}".encode()).hexdigest(), 16)
        return digest % 3 == 0 and not self.shop.endswith(".example")

    def page(self):
        return Page.from_record({"url": self.url, "body": self.body})

    def accepts(self, field, value):
        return self._comparable(field, value) in [self._comparable(field, v) for v in self.accepted[field]]

    def _comparable(self, field, value):
        if field.endswith("price"):
            return value and round(float(value), 2)
        if self.is_exact:
            return value
        text = unicodedata.normalize("NFKC", re.sub("[®™]", "", html.unescape(str(value or ""))))
        return re.sub(r"[\W_]", "", text).lower()


def case_of(label):
    if "file" in label:
        return Case(label["file"], label["url"], True, {f: label.get(f) or [None] for f in SCORED}, True)
    accepted = {f: [label[f], *label.get(f"{f}_also", [])] for f in JUDGED if f in label}
    return Case(label["id"] + ".html", label["url"], label["kind"] == "product", accepted, False)


def load(folder):
    labels = next(path for name in ("truth.jsonl", "labels.jsonl") if (path := folder / name).exists())
    cases = [case_of(json.loads(line)) for line in labels.read_text("utf-8").splitlines()]
    with tarfile.open(folder / "pages.tar.xz") as archive:
        bodies = {Path(m.name).name: archive.extractfile(m).read() for m in archive if m.isfile()}
    for case in cases:
        case.body = bodies[case.file].decode(errors="replace")
    return cases


def stripped(body, signals):
    root = etree.fromstring(body.encode(), etree.HTMLParser(encoding="utf-8", huge_tree=True))
    for signal in signals:
        for found in root.xpath(SIGNALS[signal]):
            if isinstance(found, str):
                del found.getparent().attrib[found.attrname]
            else:
                found.clear(keep_tail=True)
    return etree.tostring(root, encoding="unicode", method="html")


def value_of(result, field):
    fields = result.fields or {}
    return bool(fields.get("variants")) if field == "has_variants" else fields.get(field)


def wrong_fields(case, result):
    if case.is_product != (result.fields is not None):
        return ["kind"]
    return [field for field in case.accepted if not case.accepts(field, value_of(result, field))]


def f1(results, field):
    """Over the pages that have a label for the field. A wrong value is two errors: one false, one missed."""
    hits = errors = 0
    for case, result in results:
        if field in case.accepted:
            value = value_of(result, field)
            if case.accepts(field, value):
                hits += value is not None
            else:
                errors += (value is not None) + (None not in case.accepted[field])
    return f"{2 * hits / (2 * hits + errors):.3f}" if hits + errors else "  -  "


def print_scores(name, results):
    shops, wrong = {case.shop for case, _ in results}, sum(bool(wrong_fields(*each)) for each in results)
    scores = "  ".join(f"{field} {f1(results, field)}" for field in SCORED)
    print(f"{name:20} {len(shops):3} shops {len(results):3} pages {wrong:3} wrong  F1: {scores}")


def print_misses(results):
    for case, result in results:
        for field in wrong_fields(case, result):
            why = result.sources.get(field.removeprefix("has_"), result.reason)
            found = f"{value_of(result, field)!r} ({why}), not {case.accepted.get(field, case.is_product)}"
            print(f"  {case.file} {case.shop} {field}: {found}")


def seconds(case):
    """The CPU time of parsing a page, and of mining it once it is parsed."""
    page, start = case.page(), time.process_time()
    assert page.quick_doc is not None
    parsed = time.process_time()
    find_product(page)
    return parsed - start, time.process_time() - parsed


def print_cost(cases):
    rounds = [[sum(times) for times in zip(*map(seconds, cases), strict=True)] for _ in range(3)]
    parsing, mining = (1000 * statistics.median(times) / len(cases) for times in zip(*rounds, strict=True))
    print(f"  CPU time for a page: parsing {parsing:.1f} ms, mining {mining:.1f} ms more (medians of 3)")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--set-aside", action="store_true", help="score the set-aside shops too, apart")
    parser.add_argument("--without", type=lambda text: text.split(","), help=",".join(SIGNALS))
    parser.add_argument("--misses", action="store_true", help="print each wrong or missing value")
    parser.add_argument("--time", action="store_true", help="time the miner on all the product pages")
    arguments = parser.parse_args()
    for folder in arguments.folders:
        cases = load(folder)
        for case in cases if arguments.without else ():
            case.body = stripped(case.body, arguments.without)
        for is_set_aside in (False, True)[: 1 + arguments.set_aside]:
            if results := [(c, find_product(c.page())) for c in cases if c.is_set_aside == is_set_aside]:
                print_scores(folder.name + ", set aside" * is_set_aside, results)
                if arguments.misses:
                    print_misses(results)
        if arguments.time:
            print_cost([case for case in cases if case.is_product])


if __name__ == "__main__":
    main()
