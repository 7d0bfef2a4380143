"""Turn labels and scores into a sweep."""

from typing import Any

import numpy as np
import pandas as pd

from labkit.evaluation.groups import check_classes
from labkit.evaluation.inputs import examples, length, vector
from labkit.evaluation.result import Array, frozen
from labkit.evaluation.thresholds import Sweep


def sweep(y: Any, scores: Any, *, positive: Any = None, ids: Any = None) -> Sweep:
    """Count the hits and mistakes of the rule `score >= t`, at every threshold t.

    Args:
        y: Each row's class.
        scores: Each row's score, higher meaning more likely positive.
        positive: The class to find; every other is negative. It is needed unless the
            classes are False and True, 0 and 1, or -1 and 1.
        ids: Each row's name, for the ranked list.

    Examples:
        >>> result = sweep([1, 0, 1, 0], [0.9, 0.7, 0.4, 0.1])
        >>> result.auc, result.at(0.5).tpr, result.cheapest(fp=1, fn=5).threshold
        (0.75, 0.5, 0.4)
    """
    actual = _is_positive(vector(y, "y"), positive)
    values = vector(scores, "scores", length(actual, "y"))
    if values.dtype.kind not in "biuf":
        raise ValueError(
            f"scores must be numbers; got {examples(values[:3])}. "
            f"Use predict_proba(X)[:, 1] or decision_function(X), not predict(X)."
        )
    if values.dtype.kind in "iu" and max(int(values.max()), -int(values.min())) > 2**53:
        raise ValueError(
            "Whole-number scores must lie within ±2**53, beyond which neighbours would tie; "
            f"got {values.min()} to {values.max()}. Subtract the smallest, or pass their ranks."
        )
    values = values.astype(values.dtype if values.dtype.kind == "f" else float)
    names = None if ids is None else frozen(vector(ids, "ids", len(values)).copy())
    order = values.argsort()[::-1]
    ranked = values[order]
    ends = np.append(np.flatnonzero(ranked[1:] != ranked[:-1]), len(ranked) - 1)
    tp = actual[order].cumsum()[ends]
    thresholds = np.concatenate(([np.inf], ranked[ends]), dtype=values.dtype)
    counts = (frozen(np.concatenate(([0], n))) for n in (tp, ends + 1 - tp))
    return Sweep(frozen(values), frozen(actual), names, frozen(thresholds), *counts)


def _is_positive(y: Array, positive: Any) -> Array:
    length(y, "y")
    check_classes(y, "y")
    classes = pd.unique(y).tolist()
    if len(classes) == 1:
        raise ValueError(
            f"A sweep needs positive and negative rows, but y has one class, {classes[0]!r}. "
            f"Hold out more rows, or stratify the split."
        )
    if positive is None and set(classes) not in ({0, 1}, {-1, 1}):
        raise ValueError(
            f"Say which class is positive, with positive=; y has {examples(classes)}."
        )
    if positive is not None and positive not in classes:
        raise ValueError(f"positive={positive!r} is not in y. Pick from {examples(classes)}.")
    return np.asarray(y == (1 if positive is None else positive))
