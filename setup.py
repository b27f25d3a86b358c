"""The package, its commands, the bundled rules, and the man pages and completions that it builds."""

import re
from pathlib import Path

from setuptools import find_packages, setup

COMMANDS = {
    "bee-frontier": "frontier",
    "bee-fetch": "fetch",
    "bee-seek": "seek",
    "bee-mine": "mine",
    "bee-linkdb": "linkdb",
    "bee-alert": "alert",
    "bee-match": "match",
    "bee-rules": "author",
}
EXTRAS = {
    "warc": ["warcio>=1.7"],
    "browser": ["playwright>=1.48"],
    "postgres": ["psycopg[binary]>=3.3"],
    "notify": ["apprise>=2.4"],
    "xlsx": ["xlsxwriter>=3.2", "openpyxl>=3.1"],
}
TEST_TOOLS = [
    "pytest",
    "pytest-timeout",
    "pytest-xdist",
    "hypothesis",
    "docutils",
    "trustme",
    "aiosmtpd",
    "setuptools>=70.1",
]
# Pinned, as each release of these finds fault with something new.
LINTERS = ["ruff~=0.17.8", "mypy~=2.5.0", "types-requests", "types-lxml", "types-jmespath"]


def built_man_pages() -> list[tuple[str, list[str]]]:
    from docutils.core import publish_string

    sections: dict[str, list[str]] = {}
    for source in sorted(Path("man").glob("*.[0-9].rst")):
        page = Path("build/man", source.stem)
        page.parent.mkdir(parents=True, exist_ok=True)
        page.write_bytes(publish_string(source.read_text("utf-8"), str(source), writer="manpage"))
        sections.setdefault(f"share/man/man{page.suffix[1:]}", []).append(str(page))
    return list(sections.items())


def built_completions() -> tuple[str, list[str]]:
    """bash-completion looks for a file with the command's name."""
    copies = [Path("build/completions", name) for name in (*COMMANDS, "bee-crawl")]
    copies[0].parent.mkdir(parents=True, exist_ok=True)
    for copy in copies:
        copy.write_bytes(Path("bin/completion.bash").read_bytes())
    return "share/bash-completion/completions", list(map(str, copies))


ALL_EXTRAS = [requirement for extra in EXTRAS.values() for requirement in extra]

setup(
    name="bee-crawler",
    version=re.findall(r'__version__ = "(.+)"', Path("beetools/__init__.py").read_text("utf-8"))[0],
    description="Harvest a shop's catalogue and watch it change, with a pipeline of small Unix commands",
    license="MIT",
    python_requires=">=3.11",
    packages=[*find_packages(include=["beetools*"]), "beetools.bundled"],
    package_dir={"beetools.bundled": "rules"},
    package_data={"": ["*.toml", "*.mk", "*.css", "*.js", "*.html", "py.typed"]},
    install_requires=[
        # Capped, as fetch/http/internals.py uses their private names.
        "requests>=2.32.2,<3",
        "urllib3>=2.6,<3",
        "lxml>=6",
        "cssselect>=1.3",
        "sqlite-utils>=4.4",
        "ada-url>=1.21",
        "protego>=0.5",
        "price-parser>=0.4",
        "webencodings>=0.5",
        "turbohtml>=1.16.5,<2",
        "jmespath>=1",
        "orjson>=3.10",
        "brotli>=1.2",
        "tomlkit>=0.13",
        "numpy>=1.26",
    ],
    extras_require={**EXTRAS, "all": ALL_EXTRAS, "dev": ALL_EXTRAS + TEST_TOOLS + LINTERS},
    # Entry points, because a script's Python shebang fails under a path with a space.
    entry_points={
        "console_scripts": [f"{name} = beetools.launch:{package}" for name, package in COMMANDS.items()]
    },
    scripts=["bin/bee-crawl"],
    data_files=[*built_man_pages(), built_completions()],
)
