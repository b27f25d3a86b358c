"""Other crawlers on the same job, in a venv of their own."""

import functools
import shlex
import subprocess
import sys

from tests.bench.commands import ROOT

_VENV = ROOT / "build/bench/peers"
_PYTHON = _VENV / "bin/python"
# The last three are for the spider that borrows our extraction.
_PACKAGES = ["scrapy", "minet", "ada-url", "orjson", "webencodings"]
_SPIDERS = {
    "Scrapy": "scrapy_spider usual",
    "Scrapy with our extraction": "scrapy_spider tuned",
    "minet": "minet_spider",
}


@functools.cache
def install():
    if not _PYTHON.exists():
        subprocess.run([sys.executable, "-m", "venv", _VENV], check=True)
    pip = [_PYTHON, "-m", "pip", "--disable-pip-version-check"]
    subprocess.run([*pip, "install", "--quiet", *_PACKAGES], check=True)
    installed = subprocess.run([*pip, "freeze"], check=True, capture_output=True, text=True).stdout.split()
    print("  peers:", *(name for name in installed if name.lower().startswith(("scrapy==", "minet=="))))


def command(peer, start_url, at_once):
    """It writes the products to stdout."""
    install()
    python = f"PYTHONPATH={shlex.quote(str(ROOT))} {shlex.quote(str(_PYTHON))}"
    return f"{python} -m tests.bench.peers.{_SPIDERS[peer]} {start_url} {at_once}"
