"""bee-mine shares slow pages with forked workers, and gives what it would without them."""

import json
import os
import signal
import subprocess

import pytest

from tests.shell import records_in, wait_until

pytestmark = pytest.mark.skipif(
    not hasattr(os, "sched_getaffinity") or len(os.sched_getaffinity(0)) < 2,
    reason="needs Linux and two cores",
)

PAGES = 60


def page(number):
    """Every fifth takes longer, so that later ones overtake it."""
    product = f"<h1>Mug {number}</h1><p class=price>€{number + 1}.50</p><button>Add to cart</button>"
    filler = "<p>a</p>" * (8000 if number % 5 else 30_000)
    return json.dumps({"url": f"http://shop.example/p/{number}", "body": product + filler}) + "\n"


def workers_of(process):
    return [int(word) for word in subprocess.getoutput(f"pgrep -P {process.pid}").split()]


def has_ended(process_id):
    return subprocess.getoutput(f"ps -o stat= -p {process_id}")[:1] in ("", "Z")


@pytest.fixture
def mining(sh):
    """A bee-mine that has forked, and whose input stays open."""
    sh.write("pages.jsonl", "".join(map(page, range(PAGES))))
    process = sh.start(
        "exec 3<&0; exec bee-mine < <(exec cat pages.jsonl - <&3) > products.jsonl", subprocess.PIPE
    )
    wait_until(lambda: sh.folder.joinpath("products.jsonl").exists() and len(names(sh)) == PAGES)
    workers = [
        each for each in workers_of(process) if "bee-mine" in subprocess.getoutput(f"ps -p {each} -o args=")
    ]
    assert len(workers) >= 2
    return process, workers


def names(sh):
    return [product["name"] for product in records_in(sh.read("products.jsonl").rpartition("\n")[0])]


def test_products_keep_their_order_and_none_is_lost_with_a_worker(sh, mining):
    process, workers = mining
    os.kill(workers[0], signal.SIGKILL)
    _, errors = process.communicate("".join(map(page, range(PAGES, PAGES + 6))).encode())
    assert (process.returncode, errors) == (0, b"")
    assert names(sh) == [f"Mug {number}" for number in range(PAGES + 6)]
    assert all(map(has_ended, workers))


@pytest.mark.slow
def test_the_workers_end_when_the_command_is_killed(mining):
    process, workers = mining
    process.kill()
    wait_until(lambda: all(map(has_ended, workers)))
    process.stdin.close()
