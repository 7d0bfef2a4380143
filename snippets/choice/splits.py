"""A split for each job. Each function's body is shown in the guide."""

import numpy as np
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    StratifiedGroupKFold,
    StratifiedKFold,
    TimeSeriesSplit,
)


def random_rows(X, y, groups):
    cv = KFold(4, shuffle=True, random_state=0)
    return cv


def stratified_rows(X, y, groups):
    cv = StratifiedKFold(4, shuffle=True, random_state=0)
    return cv


def whole_groups(X, y, groups):
    cv = GroupKFold(4, shuffle=True, random_state=0)
    return cv


def stratified_groups(X, y, groups):
    cv = StratifiedGroupKFold(4, shuffle=True, random_state=0)
    return cv


def later_rows(X, y, groups):
    cv = TimeSeriesSplit(3)  # Sort the rows by time first.
    return cv


def later_new_groups(X, y, groups):
    by_time = TimeSeriesSplit(3).split(X)  # Sort the rows by time first.
    by_group = GroupKFold(3).split(X, y, groups)
    pairs = zip(by_time, by_group, strict=True)
    # Train on the past of known groups. Test on the future of new ones.
    cv = [
        (np.intersect1d(past, known), np.intersect1d(future, new))
        for (past, future), (known, new) in pairs
    ]
    return cv
