"""Turn `cv` into folds, and hold them to what the caller asked for."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from sklearn.model_selection import (
    GroupKFold,
    PredefinedSplit,
    StratifiedGroupKFold,
    check_cv,
)
from sklearn.utils import get_tags

from labkit.draw.cells import positions
from labkit.evaluation.inputs import is_whole, take
from labkit.evaluation.result import Array, frozen


class Fold(NamedTuple):
    """One fold's rows, as positions in the table.

    Attributes:
        train: The rows that its model was fitted on.
        test: The rows that it was scored on.
    """

    train: Array
    test: Array


def splitter_for(cv: Any, y: Array, *, has_groups: bool, classify: bool, what: str) -> Any:
    """Return a splitter. A number means k-fold, stratified for classes, with groups whole."""
    if not (hasattr(cv, "split") or isinstance(cv, Iterable)) or isinstance(cv, str | type):
        if not is_whole(cv) or int(cv) < 2:  # type: ignore[arg-type]
            raise ValueError(
                f"{what} is a number of folds from 2, a splitter such as KFold(5), or a list "
                f"of (train, test) positions; got {cv!r}."
            )
        if has_groups:
            return (StratifiedGroupKFold if classify else GroupKFold)(cv)
    splitter = check_cv(cv, y, classifier=classify)
    is_stock = splitter is cv and type(cv).__module__.startswith("sklearn.")
    if has_groups and is_stock and not isinstance(cv, PredefinedSplit) and not _uses_groups(cv):
        raise ValueError(
            f"groups were given, but {what}={type(cv).__name__} ignores them. Use GroupKFold "
            "or StratifiedGroupKFold, or pass a number of folds."
        )
    return splitter


def _uses_groups(splitter: Any) -> bool:
    return bool(splitter.get_metadata_routing().consumes("split", ["groups"]))


def make_folds(
    splitter: Any, X: Any, y: Array, groups: Array | None, what: str
) -> tuple[Fold, ...]:
    """Draw the folds once, and check that no row or group is on both sides of any."""
    given = None if isinstance(splitter, PredefinedSplit) else groups
    try:
        pairs = [(train, test) for train, test in splitter.split(X, y, given)]
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{what} could not divide {len(y):,} rows into (train, test) pairs: "
            f"{str(error).rstrip('.')}. Check the number of folds, and that a group splitter "
            "is given groups."
        ) from error
    folds = tuple(
        Fold(*(frozen(positions(rows, what).copy()) for rows in pair)) for pair in pairs
    )
    if not folds:
        raise ValueError(
            f"{what} gave no folds. A generator is spent after one use: pass a list."
        )
    for number, (train, test) in enumerate(folds, 1):
        if not (len(train) and len(test)) or max(train.max(), test.max()) >= len(y):
            raise ValueError(
                f"Fold {number} of {what} needs rows on both sides, at positions below "
                f"{len(y):,}. Use fewer folds, and positions rather than index labels."
            )
        trained, tested = (train, test) if groups is None else (groups[train], groups[test])
        is_trained = np.zeros(len(y) if groups is None else groups.max() + 1, dtype=bool)
        is_trained[trained] = True
        if is_trained[tested].any():
            unit, fix = ("row", "KFold") if groups is None else ("group", "GroupKFold")
            raise ValueError(
                f"Fold {number} of {what} has the same {unit} on both sides, at position "
                f"{test[is_trained[tested].argmax()]}. Use a splitter such as {fix}."
            )
    return folds


def membership(folds: tuple[Fold, ...], n: int) -> tuple[tuple[int, bytes], ...]:
    """Record who is on each side, a bit to a row, so that designs compare at a glance."""
    found = []
    for rows in (side for fold in folds for side in fold):
        is_in = np.zeros(n, dtype=bool)
        is_in[rows] = True
        found.append((len(rows), np.packbits(is_in).tobytes()))
    return tuple(found)


def rows_for(model: Any, X: Any, rows: Array, train: Array) -> Any:
    """Return the features of `rows`. A precomputed kernel keeps only its training columns."""
    if get_tags(model).input_tags.pairwise:
        return np.asarray(X)[np.ix_(rows, train)]
    return take(X, rows)


def refuse_one_class(y: Array) -> None:
    """Refuse labels with nothing to tell apart, on which any model would look perfect."""
    if (y == y[0]).all():
        raise ValueError(
            f"y needs at least two classes, but every row is {y[:1].tolist()[0]!r}. "
            f"Check the target column, and any filter on the rows."
        )
