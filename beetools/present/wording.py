"""Prices, counts, times and a shop's text, written for people."""

import time


def with_variant(name: str, variant: str | None) -> str:
    return f"{name} ({variant})" if variant else name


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
