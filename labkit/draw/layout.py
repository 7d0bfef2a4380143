"""A chart's titles, axes and legend, arranged to fit a phone."""

import math
from typing import Any, NotRequired, TypedDict

from labkit.draw.text import plotly_text

TITLE_WIDTH = 38
LABEL_WIDTH = 36
HEIGHT = 340


class Labels(TypedDict):
    """The keywords that every chart takes.

    Attributes:
        title: What the chart shows.
        xlabel: The horizontal axis's title.
        ylabel: The vertical axis's title.
        alt: What a reader who cannot see the chart should learn from it.
        xrange: Fixed limits, so that the axis holds still while a control moves.
        yrange: The same for the vertical axis.
        xformat: A d3 format for the ticks, such as `".0%"`.
        yformat: The same for the vertical axis.
        xlog: Use a logarithmic axis.
        ylog: The same for the vertical axis.
        height: In pixels.
        roles: The role of each series whose name does not give it: train, validation,
            test, truth, baseline, or None for a plain colour.
    """

    title: str
    xlabel: str
    ylabel: str
    alt: str
    xrange: NotRequired[tuple[float, float] | None]
    yrange: NotRequired[tuple[float, float] | None]
    xformat: NotRequired[str]
    yformat: NotRequired[str]
    xlog: NotRequired[bool]
    ylog: NotRequired[bool]
    height: NotRequired[int]
    roles: NotRequired[dict[str, str | None]]


def layout_for(labels: Labels) -> dict[str, Any]:
    """Return Plotly's layout. Backgrounds, fonts and grid are left to the page's theme."""
    given: dict[str, Any] = dict(labels)
    if unknown := sorted(given.keys() - Labels.__annotations__.keys()):
        known = ", ".join(Labels.__annotations__)
        raise TypeError(f"A chart has no option {unknown[0]!r}. Its options are {known}.")
    if missing := [key for key in sorted(Labels.__required_keys__) if not given.get(key)]:
        raise TypeError(
            f"Every chart needs a title, xlabel, ylabel and alt; add {', '.join(missing)}."
        )
    title = plotly_text(labels["title"], TITLE_WIDTH)
    return {
        "title": {
            "text": title,
            "font": {"size": 14},
            "x": 0,
            "y": 1,
            "yanchor": "top",
            "pad": {"t": 20 if "<br>" in title else 8, "l": 4},
        },
        "xaxis": _axis("x", given),
        "yaxis": _axis("y", given),
        "legend": {
            "orientation": "h",
            "x": 0,
            "xref": "container",
            "y": 0,
            "yref": "container",
        },
        "margin": {"t": 36 + 18 * title.count("<br>"), "r": 12, "b": 44, "l": 44},
        "height": labels.get("height", HEIGHT),
        "meta": {"alt": str(labels["alt"])},
    }


def _axis(name: str, given: dict[str, Any]) -> dict[str, Any]:
    title = {"text": plotly_text(given[f"{name}label"], LABEL_WIDTH), "standoff": 8}
    axis: dict[str, Any] = {"title": title, "automargin": True, "zeroline": False}
    is_log = given.get(f"{name}log")
    if is_log:
        axis["type"] = "log"
    if (limits := given.get(f"{name}range")) is not None:
        if len(limits) != 2 or not all(
            math.isfinite(v) and (v > 0 or not is_log) for v in limits
        ):
            raise ValueError(
                f"{name}range is two finite numbers, above 0 on a log axis; got {limits!r}."
            )
        axis["range"] = [round(math.log10(v), 6) if is_log else float(v) for v in limits]
    if form := given.get(f"{name}format"):
        axis["tickformat"] = form
    return axis
