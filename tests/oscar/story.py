"""The tour of bee(7) on the Oscar shop, with each result checked."""

import csv
import json
import shlex
from typing import NamedTuple

import openpyxl

from tests.oscar import member
from tests.oscar.terminal import compare, heading
from tests.oscar.truth import changes_between, only, products_in

SAMPLES = ["Tin ladle", "Enamel mug", "Willow saucepan", "Willow saucepan, small"]
LOGIN = """[fetcher.default.login]
url = "{url}/accounts/login/"
form = {{ login-username = "{email}", login-password = "${{env.SHOP_PASSWORD}}" }}
"""


class Crawl(NamedTuple):
    arguments: str
    database: str
    code: str  # the field that has the UPC
    fields: tuple = ("url", "name", "price", "currency", "stock")


class Story:
    def __init__(self, shop, url, terminal):
        self.shop, self.url, self.terminal = shop, url, terminal
        automatic_fields = ("url", "name", "price", "currency", "availability")
        self.automatic = Crawl(f"--db auto.db {url}/", "auto.db", "gtin", automatic_fields)
        self.by_rules = Crawl("shop.toml", "shop.db", "upc")

    def tell(self):
        heading("Harvest the shop from its address")
        self.harvest(self.automatic)
        heading("Write rules, and harvest with those")
        self.write_rules()
        self.harvest(self.by_rules)
        # Before the changes, as no page links to a variant that is sold out.
        heading("Log in, for members' prices")
        self.log_in()
        heading("Change prices, sell out, drop a product and add one")
        before = self.truth()
        self.shop.change()
        self.watch(before)
        heading("Change nothing")
        self.watch(self.truth())
        heading("Export")
        self.export()
        self.report()

    def truth(self, discount=0):
        return products_in(self.shop.database, self.url, discount)

    def harvest(self, crawl, discount=0):
        expected = only(crawl.fields, self.truth(discount))
        for command in (f"bee-crawl --delay 0 {crawl.arguments}", f"bee-linkdb products {crawl.database}"):
            products = self.terminal.records(command, "products.jsonl")
            pairs = [(each[crawl.code], {name: each[name] for name in crawl.fields}) for each in products]
            compare("products", pairs, expected)

    def write_rules(self):
        by_name = {product["name"]: {"upc": upc, **product} for upc, product in self.truth().items()}
        example = by_name["Tin saucepan"]
        urls = " ".join([example["url"], *(by_name[name]["url"] for name in SAMPLES)])
        values = shlex.join(f"{name}={example[name]}" for name in ("name", "price", "upc", "stock"))
        run = self.terminal.run
        run(f"bee-fetch {self.url}/catalogue/category/garden_4/ | bee-rules suggest > shop.toml")
        run(f"bee-fetch --per-host 1 {urls} | bee-rules learn {values} currency=£ >> shop.toml")
        run("cat shop.toml && bee-rules check shop.toml")

    def watch(self, before):
        for crawl in (self.automatic, self.by_rules):
            self.harvest(crawl)
            changes = self.terminal.records(f"bee-linkdb changes {crawl.database}", "changes.jsonl")
            pairs = [
                (
                    each["product"][crawl.code],
                    each["fields"] if each["change"] == "changed" else each["change"],
                )
                for each in changes
            ]
            for upc, change in pairs:
                print(upc, json.dumps(change))
            expected = changes_between(only(crawl.fields, before), only(crawl.fields, self.truth()))
            compare("changes", pairs, expected)

    def log_in(self):
        login = LOGIN.format(url=self.url, email=member.EMAIL)
        run, arguments = self.terminal.run, f"--db members.db members.toml {self.url}/"
        run(f"bee-rules list auto > members.toml && cat >> members.toml <<'END'\n{login}END")
        run(f"SHOP_PASSWORD=wrong bee-crawl {arguments}", status=3)
        self.terminal.env["SHOP_PASSWORD"] = member.PASSWORD
        self.harvest(self.automatic._replace(arguments=arguments, database="members.db"), member.DISCOUNT)

    def export(self):
        folder, expected = self.terminal.folder, only(self.by_rules.fields, self.truth())
        self.terminal.run("bee-linkdb products --xlsx products.xlsx shop.db")
        header, *rows = openpyxl.load_workbook(folder / "products.xlsx").active.values
        cells = [dict(zip(header, row, strict=True)) for row in rows]
        pairs = [(row["upc"], {name: row[name] for name in self.by_rules.fields}) for row in cells]
        compare("rows", pairs, expected)
        self.terminal.run("bee-linkdb products --csv shop.db > products.csv")
        with open(folder / "products.csv", encoding="utf-8-sig", newline="") as file:
            pairs = [
                (row["upc"], {"name": row["name"], "price": float(row["price"])})
                for row in csv.DictReader(file)
            ]
        compare("rows", pairs, only(("name", "price"), expected))

    def report(self):
        self.terminal.run("bee-linkdb report shop.db > report.html")
        page, expected = (self.terminal.folder / "report.html").read_text("utf-8"), self.truth()
        pairs = [(upc, "listed") for upc in expected if upc in page]
        compare("products in the report", pairs, dict.fromkeys(expected, "listed"))
