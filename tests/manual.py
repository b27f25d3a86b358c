"""Reading the sources of the man pages."""

import re
import textwrap

from tests.shell import CHECKOUT


def man_page(name):
    return (CHECKOUT / f"man/{name}.rst").read_text("utf-8")


def terms_in(text):
    """What its definition lists define."""
    lines = re.findall(r"(?m)^``.*(?=\n    )", text)
    return {term for line in lines for term in re.findall("``(.+?)``", line)}


def examples_in(text):
    return [textwrap.dedent(block) for block in re.findall(r"::\n\n((?:    .*\n|\n)+)", text)]
