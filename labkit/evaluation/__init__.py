"""Splits, folds, selection, thresholds and shift: functions that return small results."""

from labkit.evaluation.sweeping import sweep
from labkit.evaluation.wilson import interval

__all__ = ["interval", "sweep"]
