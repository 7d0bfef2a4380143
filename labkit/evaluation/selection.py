"""Tune inside each training fold, and score the whole procedure."""

from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, ParameterGrid, PredefinedSplit

from labkit.evaluation.folding import Fold, make_folds, rows_for
from labkit.evaluation.inner import Grouped, needs_groups, score_unwrapped, strict, unwrapped
from labkit.evaluation.inputs import is_whole
from labkit.evaluation.nested import NestedCrossValidation
from labkit.evaluation.result import frozen
from labkit.evaluation.validation import prepare


def nested_cv(
    model: Any,
    grid: Any,
    X: Any,
    y: Any,
    *,
    outer: Any,
    inner: Any,
    groups: Any = None,
    scoring: Any = None,
    n_jobs: int | None = None,
) -> NestedCrossValidation:
    """Choose settings in an inner loop, and score the choice on rows that it never saw.

    Args:
        model: A scikit-learn estimator or pipeline.
        grid: The settings to try, as for `GridSearchCV`. Of equal scorers, the first wins.
        X: The features.
        y: The target.
        outer: The folds that score, as `cv` in `cross_validate`.
        inner: A splitter or a number of folds, applied to each outer fold's training rows.
        groups: Each row's group. Both loops keep groups whole.
        scoring: As in `cross_validate`. Both loops use it.
        n_jobs: How many of an inner loop's fits joblib runs at once.

    Examples:
        >>> from sklearn.datasets import load_iris
        >>> from sklearn.svm import SVC
        >>> X, y = load_iris(return_X_y=True)
        >>> result = nested_cv(SVC(), {"C": [1, 10]}, X, y, outer=3, inner=2)
        >>> len(result.chosen), result.n_fits
        (3, 15)
    """
    task = prepare(model, X, y, groups, scoring)
    is_splitter = hasattr(inner, "split") and not isinstance(inner, str | PredefinedSplit)
    if not (is_splitter or is_whole(inner)):
        raise ValueError(
            "inner is drawn afresh within each outer fold, so it must be a splitter or a "
            f"number of folds; got a {type(inner).__name__}."
        )
    # The single loop is fitted later, by when the caller may have changed either.
    model, grid = strict(clone(model)), deepcopy(grid)
    candidates = tuple(ParameterGrid(grid))
    if not candidates:
        raise ValueError(f"grid needs a setting to try, as in {{'C': [1, 10]}}; got {grid!r}.")
    splitter, folds = task.splitter(inner, "inner"), task.folds(outer, "outer")
    tuned, settings, is_wrapped = model, grid, False
    if task.codes is not None:
        # A setting can swap in a part that draws folds, so each candidate is looked at.
        models = [strict(clone(model).set_params(**clone(c, safe=False))) for c in candidates]
        if is_wrapped := sum(map(needs_groups, models)) > 0:
            tuned, settings = Grouped(model, task.classify), {"model": models}

    def search(cv: tuple[Fold, ...], refit: bool) -> Any:
        return GridSearchCV(
            tuned,
            settings,
            cv=cv,
            scoring=partial(score_unwrapped, task.scorer),
            n_jobs=n_jobs,
            refit=refit,
            error_score="raise",
        )

    def extras(codes: Any) -> dict[str, Any]:
        return {"codes": codes} if is_wrapped else {}

    searches, scores, inner_folds = [], [], []
    for train, test in folds:
        features, labels = rows_for(model, task.X, train, train), task.y[train]
        codes = None if task.codes is None else task.codes[train]
        within = make_folds(splitter, features, labels, codes, "inner")
        fitted = search(within, refit=True).fit(features, labels, **extras(codes))
        winner = unwrapped(fitted.best_estimator_)
        held = rows_for(model, task.X, test, train)
        scores.append(task.scorer(winner, held, task.y[test]))
        inner_folds.append(tuple(Fold(frozen(train[a]), frozen(train[b])) for a, b in within))
        searches.append((winner, fitted.cv_results_["mean_test_score"]))
    return NestedCrossValidation(
        frozen(scores),
        tuple(best for best, _ in searches),
        folds,
        task.X,
        task.y,
        task.groups,
        task.scorer,
        candidates,
        tuple(inner_folds),
        frozen(np.array([means for _, means in searches])),
        partial(search(folds, refit=False).fit, **extras(task.codes)),
    )
