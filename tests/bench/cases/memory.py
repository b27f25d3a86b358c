"""The peak memory of each stage."""

import subprocess
import threading
import time

from tests.bench.commands import finish, running
from tests.bench.figures import Figure, expect
from tests.bench.nginx import serving
from tests.bench.processes import peak_megabytes
from tests.bench.shop import Shop, rules_for

_STAGES = ("pop", "fetch", "seek", "mine", "record", "push")


def memory(folder):
    """3,000 products, against 30,000 and against a reader that takes 150 a second"""
    usual = _peaks(folder / "usual", Shop(3000))
    others = {
        "ten times the crawl": _peaks(folder / "long", Shop(30_000)),
        "a slow reader": _peaks(folder / "slow", Shop(3000), seconds_a_product=1 / 150),
    }
    for name, peaks in others.items():
        growth = max(peaks[stage] / usual[stage] for stage in _STAGES)
        detail = ", ".join(f"{stage} {peaks[stage]:.0f}/{usual[stage]:.0f}" for stage in _STAGES)
        yield Figure(f"most growth of a stage, {name}", growth, "times", f"MB: {detail}", at_most=1.2)
    largest = max(peak for peaks in (usual, *others.values()) for peak in peaks.values())
    yield Figure("largest stage", largest, "MB", at_most=150)


def _peaks(folder, shop, seconds_a_product=0):
    shop.write_to(folder / "site")
    peaks, products = {}, []

    def read(lines):
        for line in lines:
            products.append(line)
            time.sleep(seconds_a_product)

    with serving(folder / "site") as origins:
        (folder / "shop.json").write_text(rules_for(origins))
        with running("bee-crawl shop.json", folder, stdout=subprocess.PIPE) as crawl:
            reader = threading.Thread(target=read, args=[crawl.stdout])
            reader.start()
            while crawl.poll() is None:
                peaks |= peak_megabytes(crawl.pid)
                time.sleep(0.02)
            reader.join()
            finish(crawl, folder)
    expect(len(products) == shop.products, f"the crawl gave {len(products)} products")
    return peaks
