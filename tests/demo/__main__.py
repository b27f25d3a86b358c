"""`make demo`: crawl the demo shop, change it, crawl it again and show what changed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.demo.shop import DemoShop, item_number
from tests.webserver import WebServer

FOLDER = Path("build/demo")


def show(command):
    print(f"\n$ {command}", flush=True)
    subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=FOLDER, check=True)


def main():
    os.environ["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    os.environ["no_proxy"] = "127.0.0.1"
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("shop.toml"), FOLDER)
    shop = DemoShop(WebServer())
    crawl = f"bee-crawl --db shop.db -s shop={shop.url} shop.toml > products.jsonl"

    print(f"The demo shop is at {shop.url}, and the files are in {FOLDER}.")
    show(crawl)
    show("head -n 5 products.jsonl")

    print("\nThe shop now lowers a price, sells out of one product, drops one and adds one.")
    shop.items[1].price = 9.9
    shop.items[2].stock = 0
    del shop.items[3]
    shop.items[37] = item_number(37)
    show(crawl)
    show("bee-linkdb changes shop.db")
    show("bee-linkdb report shop.db > report.html")


main()
