"""OpenCart: the route in the URL names the kind of page."""

from beetools.shop.platforms.platform import Platform

PLATFORM = Platform(
    "OpenCart", other_pages=r"[?&]route=product(?:/|%2[fF])(?:category|search|special|manufacturer|compare)"
)
