"""`make demo`: harvest a shop on loopback, watch it change, be told of that, and compare its prices."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.demo.shop import DemoShop, item_number
from tests.webserver import WebServer

FOLDER = Path("build/demo")
MY_CATALOGUE = """Artikelnr;Bezeichnung;Preis
A-1;Mug, tin;11,50
A-2;Teapot enamel;21,00
A-3;Copper jug;29,90
A-4;Linen apron;24,00
"""


def show(command):
    print(f"\n$ {command}", flush=True)
    subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=FOLDER, check=True)


def main():
    os.environ["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    for name in ("MAKEFLAGS", "MAKELEVEL"):  # the make that we run is nobody's child
        os.environ.pop(name, None)
    os.environ["no_proxy"] = "127.0.0.1"
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir(parents=True)
    (FOLDER / "my-catalogue.csv").write_text(MY_CATALOGUE)
    shop = DemoShop(WebServer())
    print(f"The demo shop is at {shop.url}, and the files are in {FOLDER}.")
    print("It is our own, so the crawls run with --delay 0.")

    print("\nHARVEST its catalogue, with no rules.")
    show(f"bee-crawl --delay 0 --db shop.db {shop.url} > products.jsonl")
    show("bee-linkdb products --csv shop.db > products.csv; head -n 1 products.jsonl")

    print("\nWATCH it. The shop lowers a price, drops one product and adds one.")
    shop.items[1].price = 9.9
    del shop.items[3]
    shop.items[37] = item_number(37)
    show(f"bee-crawl --delay 0 --quick --db shop.db {shop.url} > /dev/null")
    show("bee-linkdb changes --csv --fields price shop.db")

    print("\nBE TOLD. With --to, this digest goes by mail or to a chat.")
    show("bee-alert --state shop.told --drop 5% --format text shop.db")

    print("\nCOMPARE its prices with those of a catalogue of your own.")
    show("bee-match --csv my-catalogue.csv shop.db")

    print("\nA PRICING TEAM'S NIGHT: a folder of shops, my catalogue, and one command.")
    rival = DemoShop(WebServer(), 8)
    rival.items[1].price, rival.items[4].price = 10.9, 24.9
    (FOLDER / "shops").mkdir()
    (FOLDER / "shops/rivals.txt").write_text(f"{shop.url}\n{rival.url}\n")
    show("bee-rules list --makefile > crawl.mk")
    flags = "CRAWL_FLAGS='--delay 0' ALERT_FLAGS='--format text'"
    show(f"make -f crawl.mk RULES=shops MINE=my-catalogue.csv {flags} alert report")
    print(
        f"\nOpen {FOLDER / 'harvest/report.html'} in a browser, and prices.xlsx beside it in a spreadsheet."
    )


main()
