"""The rules that come with beetools."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent


def _folder() -> Path:
    """Inside the package once installed, and beside it in a checkout."""
    return _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent / "rules"


def bundled_rules() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_folder().glob("*.toml"))}


def bundled_makefile() -> str:
    return (_folder() / "crawl.mk").read_text("utf-8")
