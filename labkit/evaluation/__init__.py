"""Splits, folds, selection, thresholds and shift: functions that return small results."""

from labkit.evaluation.auditing import audit
from labkit.evaluation.checks import check_split
from labkit.evaluation.comparison import compare
from labkit.evaluation.intervention import intervene
from labkit.evaluation.sealed import seal
from labkit.evaluation.selection import nested_cv
from labkit.evaluation.shift import stress
from labkit.evaluation.splits import split
from labkit.evaluation.sweeping import sweep
from labkit.evaluation.validation import cross_validate
from labkit.evaluation.wilson import interval

__all__ = [
    "audit",
    "check_split",
    "compare",
    "cross_validate",
    "interval",
    "intervene",
    "nested_cv",
    "seal",
    "split",
    "stress",
    "sweep",
]
