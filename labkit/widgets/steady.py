"""Find the charts in an explorer's states, and hold their axes still."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from html import unescape
from itertools import count
from typing import Any

from labkit.display import PAYLOAD, payload

_CHART_DATA = re.compile(PAYLOAD.pattern + "(?=</lk-chart>)")


def with_steady_axes(states: list[str]) -> list[str]:
    """Return `states`, where charts that take each other's place have the same ranges."""
    figures: dict[int, dict[str, dict[str, Any]]] = defaultdict(dict)

    def collect(place: int, text: str) -> str:
        if text not in figures[place]:
            figures[place][text] = json.loads(unescape(text))
        return ""

    for state in states:
        _each_chart(state, collect, count())
    if not figures:
        return states

    from labkit.widgets.axes import share_ranges  # Only charts need NumPy.

    for rivals in figures.values():
        share_ranges(list(rivals.values()))
    return [
        _each_chart(state, lambda place, text: payload(figures[place][text]), count())
        for state in states
    ]


def _each_chart(html: str, change: Callable[[int, str], str], places: Iterator[int]) -> str:
    return _CHART_DATA.sub(lambda found: change(next(places), found[1]), html)
