"""The rules that come with beetools."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent


def bundled_rules() -> dict[str, Path]:
    """Each file by its name. They are inside the package once installed, and beside it in a checkout."""
    installed = sorted((_PACKAGE / "bundled").glob("*.toml"))
    return {path.stem: path for path in installed or sorted((_PACKAGE.parent / "rules").glob("*.toml"))}
