"""`make oscar`: harvest and watch a django-oscar shop, and check all results against its database."""

import shutil

from tests.oscar.shop import OscarShop
from tests.oscar.story import Story
from tests.oscar.terminal import Terminal, heading
from tests.shell import CHECKOUT

FOLDER = CHECKOUT / "build/oscar"


def emptied(folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def main():
    shop, terminal = OscarShop(FOLDER / "venv", emptied(FOLDER / "shop")), Terminal(emptied(FOLDER / "crawl"))
    heading("Install django-oscar, and fill a shop")
    shop.install()
    shop.fill()
    with shop.serving() as url:
        Story(shop, url, terminal).tell()
    heading(f"All agrees with the shop. The files are in {terminal.folder}.")


if __name__ == "__main__":
    main()
