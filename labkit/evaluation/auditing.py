"""From a table and a model to a number that can be defended."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from labkit.evaluation.audited import Audit
from labkit.evaluation.designs import BOTH, GROUPS, designs
from labkit.evaluation.inputs import column, examples, length, vector
from labkit.evaluation.times import time_ranks
from labkit.evaluation.validation import prepare, run


def audit(
    model: Any,
    frame: Any,
    *,
    target: Any,
    group: Any = None,
    time: Any = None,
    scoring: Any = None,
    features: Sequence[Any] | None = None,
    seed: int = 0,
    n_jobs: int | None = None,
) -> Audit:
    """Cross-validate under each split design that applies, and say what stands out.

    Each design has up to five folds. Random rows are always tried. `group` adds whole groups,
    `time` adds forward splits, and the two together add later rows of unseen groups.

    Args:
        model: A scikit-learn estimator or pipeline.
        frame: The table.
        target: The column to predict.
        group: The column that says which rows belong together.
        time: The column that orders the rows.
        scoring: As in `cross_validate`.
        features: The columns that the model gets. By default, all but the three above.
        seed: For the shuffles.
        n_jobs: How many folds joblib fits at once.

    Examples:
        >>> from sklearn.linear_model import Ridge
        >>> sales = pd.DataFrame({"day": range(24), "heat": [1, 3] * 12, "sold": [2, 7] * 12})
        >>> list(audit(Ridge(), sales, target="sold", time="day").designs)
        ['random rows', 'later rows']
    """
    length(frame, "frame")
    frame = pd.DataFrame(frame)
    y = vector(column(frame, target, "target"), f"target={target!r}")
    groups = (
        None if group is None else vector(column(frame, group, "group"), f"group={group!r}")
    )
    times = None if time is None else time_ranks(column(frame, time, "time"), f"time={time!r}")
    X = _features(frame, features, target, (group, time))
    task = prepare(model, X, y, groups, scoring)
    results = {}
    for name, folds in designs(y, task.codes, times, classify=task.classify, seed=seed).items():
        own = task if name in (GROUPS, BOTH) else task._replace(codes=None)
        try:
            results[name] = run(model, own, own.folds(folds, name), n_jobs)
        except (TypeError, ValueError) as error:
            text = X.select_dtypes(exclude=["number", "bool"]).columns
            is_about_types = "convert" in str(error) or isinstance(error, TypeError)
            advice = (
                f" These features are not numbers: {examples(text)}. Convert them, encode them "
                f"in a pipeline, or leave them out with features=."
            )
            raise ValueError(
                f"The model could not be scored on {name}: {str(error).rstrip('.')}."
                + advice * (len(text) > 0 and is_about_types)
            ) from error
    return Audit(results, times, task.classify)


def _features(frame: pd.DataFrame, names: Any, target: Any, others: tuple[Any, ...]) -> Any:
    if names is None:
        names = [name for name in frame.columns if name not in (target, *others)]
    if isinstance(names, str) or not len(names) or target in list(names):
        raise ValueError(
            f"features is a list of at least one column, without the target; got {names!r}."
        )
    for name in names:
        column(frame, name, "features")
    return frame[list(names)]
