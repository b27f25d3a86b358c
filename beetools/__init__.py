"""beetools harvests a shop's catalogue and reports what changes in it.

The Python API is what plug-ins need: `Page`, which seekers and miners are given.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from beetools.parse.page import Page

__all__ = ["Page", "__version__"]
__version__ = "1.2.0"


def __getattr__(name: str) -> object:
    # Imported on demand: most commands never parse a page.
    if name == "Page":
        from beetools.parse.page import Page

        return Page
    raise AttributeError(f"module 'beetools' has no attribute {name!r}")
