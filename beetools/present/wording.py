"""Prices, counts, times and a shop's text, written for people."""

import time
from collections.abc import Sequence


def with_variant(name: str, variant: str | None) -> str:
    label = variant_label(name, variant)
    return f"{name} ({label})" if label else name


def variant_label(name: str, variant: str | None) -> str | None:
    """A variant's name without its product's, which many shops repeat in it."""
    if (
        variant
        and name
        and variant.casefold().startswith(name.casefold())
        and not variant[len(name) :][:1].isalnum()
    ):
        return variant[len(name) :].strip(" -–—,:/|()") or None
    return variant


def listed(names: Sequence[str], most: int = 4) -> str:
    more = len(names) - most
    return ", ".join(names[:most]) + f" and {more:,} more" * (more > 0)


def shown_price(amount: float, currency: str | None = None) -> str:
    """With two decimals, or up to six if it has more."""
    digits = f"{amount:,.6f}"
    return f"{digits[:-4]}{digits[-4:].rstrip('0')} {currency or ''}".strip()


def shown_share(share: float) -> str:
    """A rise or fall in percent, with its sign. A small one keeps a decimal, so that it is not 0%."""
    percent = abs(share) * 100
    digits = f"{percent:,.0f}" if 10 <= percent < 99.5 or percent >= 100 else f"{max(percent, 0.1):.1f}"
    return f"{'−' if share < 0 else '+'}{digits.removesuffix('.0')}%"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shown_day(moment: float) -> str:
    return time.strftime("%d %b %Y", time.gmtime(moment)).lstrip("0")


def shown_minute(moment: float) -> str:
    return shown_day(moment) + time.strftime(", %H:%M UTC", time.gmtime(moment))
