"""The threshold panel: scores under a cutoff, linked to the four counts and the ROC point."""

import math
from collections.abc import Iterable, Mapping
from itertools import islice
from numbers import Integral, Real
from typing import Any

from labkit.display import Html
from labkit.widgets.controls import Control
from labkit.widgets.cutoffs import Cutoffs, Sweep, acted_on
from labkit.widgets.explore import panel
from labkit.widgets.stops import capacities

MAX_CHECKPOINTS = 12

Checkpoints = Iterable[float] | Mapping[str, float]


def threshold_panel(
    sweep: Sweep, *, checkpoints: Checkpoints | None = None, capacity: int | None = None
) -> Html:
    """Return a panel whose cutoff the reader moves, with a button for each checkpoint.

    It starts at the first checkpoint. With `capacity` the reader sets a number of places
    instead, starting there, and sees the ranked list.
    """
    named = _named(checkpoints)
    cutoffs = Cutoffs(sweep)
    scale, cases = cutoffs.scale, len(sweep.scores)
    if capacity is None:
        stops: list[Any] = scale.thresholds(value for _, value in named)
        marked = [value for _, value in named]
        middle = min(stops, key=lambda stop: abs(scale.share(stop) - 0.5))
        start = marked[0] if marked else middle
        texts = [scale.text(stop) for stop in stops]
        views = [cutoffs.at(stop) for stop in stops]
        key, label = "t", "Threshold"
    else:
        if isinstance(capacity, bool) or not isinstance(capacity, Integral) or capacity < 0:
            raise ValueError(
                f"capacity is a whole number of places, 0 or more; got {capacity!r}"
            )
        start = min(int(capacity), cases)
        marked = [acted_on(sweep.at(value)) for _, value in named]
        stops = capacities(cases, [start, *marked])
        texts = [f"{stop:,}" for stop in stops]
        views = [cutoffs.top(stop) for stop in stops]
        key, label = "places", "Places"
    keys = tuple(map(str, stops))
    slider = Control(tuple(stops), tuple(texts), keys, "slider", label, stops.index(start))
    shortcuts = [
        (f"{name} ({scale.text(value)})" if name else scale.text(value), stops.index(stop))
        for (name, value), stop in zip(named, marked, strict=True)
    ]
    html = panel(
        "threshold" if capacity is None else "capacity",
        {key: slider},
        [view for _, view in views],
        tag="lk-threshold",
        shortcuts=shortcuts,
        stops=[share for share, _ in views],
    )
    return Html(html, f"<threshold panel: {cases:,} cases, AUC {sweep.auc:.3f}>")


def _named(checkpoints: Checkpoints | None) -> list[tuple[str, float]]:
    if isinstance(checkpoints, Mapping):
        named = [(str(name), value) for name, value in checkpoints.items()]
    elif isinstance(checkpoints, Iterable):
        named = [("", value) for value in islice(checkpoints, MAX_CHECKPOINTS + 1)]
    else:
        named = [] if checkpoints is None else [("", checkpoints)]
    for _, value in named:
        if not isinstance(value, Real) or math.isnan(value):
            raise ValueError(
                f"a checkpoint is a threshold, got {value!r}; "
                "pass [0.5, 0.3], or name them: {'Default': 0.5}"
            )
    if len(named) > MAX_CHECKPOINTS:
        raise ValueError(
            f"a panel has at most {MAX_CHECKPOINTS} checkpoints, got more; keep those that "
            "the text names, since the cutoff reaches the rest"
        )
    return [(name, float(value)) for name, value in named]
