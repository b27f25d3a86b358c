"""Plots as inline SVG. Each is a 100 by 100 box that stretches; its labels are HTML, and do not."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from beetools.present.markup import Content, Html, tag
from beetools.present.wording import shown_day

Point = tuple[float, float | None]  # a time, and the value from then on; None leaves a gap

_FEWEST_COLUMNS = 12  # so that one alone is not as wide as the plot


@dataclass
class ChartColumn:
    """One bar of a chart of pages."""

    label: str
    pages: int = 0
    failed: int = 0


def bar(share: float, tone: str) -> Html:
    return tag(f"svg.bar.{tone}", tag("rect", width=f"{share:.1%}", height="100%"), aria_hidden="true")


def column_chart(columns: Sequence[ChartColumn], title: str) -> Html:
    first, last = columns[0].label, columns[-1].label
    highest = max(column.pages for column in columns) or 1
    step = 100 / max(len(columns), _FEWEST_COLUMNS)

    def block(tone: str, place: int, count: int) -> Html | None:
        height = round(max(100 * count / highest, 1.5), 2)
        x, width = f"{(place + 0.12) * step:.2f}", f"{0.76 * step:.2f}"
        return (
            tag(f"rect.{tone}", x=x, y=f"{100 - height:.2f}", width=width, height=height) if count else None
        )

    shapes = (
        tag(
            "g",
            tag("title", f"{column.label}: {column.pages:,} in all, {column.failed:,} failed"),
            block("calm", place, column.pages),
            block("bad", place, column.failed),
        )
        for place, column in enumerate(columns)
    )
    times = [first, last] if len(columns) >= _FEWEST_COLUMNS else [" – ".join(dict.fromkeys([first, last]))]
    return _plot(shapes, title, [f"{highest:,}", "0"], times)


def step_chart(
    points: Sequence[Point], until: float, title: str, values: list[str], times: list[str]
) -> Html:
    """`values` label the highest and the lowest. The script's `stepPath` draws the table's the same way."""
    known = [value for _, value in points if value is not None]
    return _plot(
        tag("path.line", d=_steps(points, points[0][0], until, min(known), max(known))), title, values, times
    )


def lines_chart(lines: Mapping[str, Sequence[Point]], until: float, title: str) -> Html:
    """A line for each name, and a dashed one for 100, which is in the middle."""
    reach = math.ceil(max(abs(value - 100) for points in lines.values() for _, value in points if value) or 1)
    start = min(points[0][0] for points in lines.values())
    paths = [
        tag(
            f"path.line.{_series(place)}",
            tag("title", name),
            d=_steps(points, start, until, 100 - reach, 100 + reach),
        )
        for place, (name, points) in enumerate(lines.items())
    ]
    values = [str(100 + reach), "100", str(100 - reach)]
    return _plot(
        [tag("path.level", d="M0 50H100"), paths], title, values, [shown_day(start), shown_day(until)]
    )


def line_key(place: int) -> Html:
    return tag("svg.key", tag(f"path.line.{_series(place)}", d="M0 5H22"), aria_hidden="true")


def _series(place: int) -> str:
    return f"series{place % 6}" + ".dashed" * (place >= 6)


def _steps(points: Sequence[Point], start: float, until: float, low: float, high: float) -> str:
    # The latest value has lasted no time in a report made right after the pass, and must still show.
    xs = [94 * (at - start) / (max(until, points[-1][0]) - start or 1) for at, _ in points] + [100]
    path, is_drawing = "", False
    for (_, value), x, next_x in zip(points, xs, xs[1:], strict=False):
        if value is not None:
            y = 100 * (high - value) / (high - low) if high > low else 50
            path += f"{'L' if is_drawing else 'M'}{x:.1f} {y:.1f}H{next_x:.1f}"
        is_drawing = value is not None
    return path


def _plot(shapes: Content, title: str, values: list[str], times: list[str]) -> Html:
    grid = tag("path.grid", d="M0 0H100M0 50H100M0 100H100")
    box = {"viewBox": "0 0 100 100", "preserveAspectRatio": "none", "role": "img", "aria-label": title}
    return tag(
        "div.plot",
        tag("div.values", (tag("span", label) for label in values)),
        tag("svg", grid, shapes, **box),
        tag("div.times", (tag("span", label) for label in times)),
    )
