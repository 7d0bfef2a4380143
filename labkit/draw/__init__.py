"""Arrays and frames in, diagrams and charts out."""

from labkit.draw.boundary import stump
from labkit.draw.chart import Chart
from labkit.draw.decisions import confusion, contacts
from labkit.draw.heights import bars, histogram
from labkit.draw.kit import dots, intervals, lines
from labkit.draw.layout import Labels
from labkit.draw.strips import folds, strip

__all__ = [
    "Chart",
    "Labels",
    "bars",
    "confusion",
    "contacts",
    "dots",
    "folds",
    "histogram",
    "intervals",
    "lines",
    "strip",
    "stump",
]
