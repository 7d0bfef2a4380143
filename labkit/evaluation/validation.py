"""Cross-validate a model."""

from functools import partial
from typing import Any, NamedTuple

from sklearn import model_selection

from labkit.evaluation.folding import Fold, make_folds, refuse_one_class, splitter_for
from labkit.evaluation.groups import check_classes, group_codes
from labkit.evaluation.inner import Grouped, needs_groups, score_unwrapped, strict, unwrapped
from labkit.evaluation.inputs import examples
from labkit.evaluation.result import Array, frozen
from labkit.evaluation.scoring import Scorer, classifies, labelled, scorer_for
from labkit.evaluation.validated import CrossValidation


class Task(NamedTuple):
    """A checked copy of the caller's data, with the way to score it."""

    X: Any
    y: Array
    codes: Array | None
    groups: Array | None
    scorer: Scorer
    classify: bool

    def splitter(self, cv: Any, what: str) -> Any:
        """Return the splitter that the argument `what` asks for."""
        has_groups = self.codes is not None
        return splitter_for(
            cv, self.y, has_groups=has_groups, classify=self.classify, what=what
        )

    def folds(self, cv: Any, what: str) -> tuple[Fold, ...]:
        """Return its folds over all the rows."""
        return make_folds(self.splitter(cv, what), self.X, self.y, self.codes, what)


def prepare(model: Any, X: Any, y: Any, groups: Any, scoring: Any) -> Task:
    """Check everything that can be checked before the first fit."""
    scorer = scorer_for(model, scoring)
    X, y = labelled(X, y)
    if classify := classifies(model, y):
        check_classes(y, "y")
        refuse_one_class(y)
    elif y.dtype.kind not in "biuf":
        raise ValueError(
            f"A regressor needs a target of numbers; got {examples(y[:3])}. "
            f"Convert it with pd.to_numeric, or use a classifier."
        )
    if groups is None:
        return Task(X, y, None, None, scorer, classify)
    codes, names = group_codes(groups, "groups", len(y))
    return Task(X, y, codes, names[codes], scorer, classify)


def cross_validate(
    model: Any,
    X: Any,
    y: Any,
    *,
    cv: Any,
    groups: Any = None,
    scoring: Any = None,
    n_jobs: int | None = None,
) -> CrossValidation:
    """Fit and score a fresh copy of the model on each fold. A fit that fails raises.

    Args:
        model: A scikit-learn estimator or pipeline.
        X: The features. Rows are matched to `y` and `groups` by position.
        y: The target.
        cv: A splitter, a list of `(train, test)` positions, or a number of folds. A number
            does not shuffle; it stratifies for a classifier, and keeps `groups` whole.
        groups: Each row's group. Folds that would put one on both sides are refused. Any
            folds that the model draws for itself keep groups whole too.
        scoring: A scorer or its name. The default is accuracy for a classifier, R² for a
            regressor, and a search's own scoring. An undefined score raises.
        n_jobs: How many folds joblib fits at once.

    Examples:
        >>> from sklearn.tree import DecisionTreeClassifier
        >>> X, y = [[0], [1], [2], [7], [8], [9]], list("AAABBB")
        >>> cross_validate(DecisionTreeClassifier(), X, y, cv=3)
        Accuracy 1.00 ± 0.00 over 3 folds
    """
    task = prepare(model, X, y, groups, scoring)
    return run(model, task, task.folds(cv, "cv"), n_jobs)


def run(model: Any, task: Task, folds: tuple[Fold, ...], n_jobs: int | None) -> CrossValidation:
    """Score the model on folds that are already drawn."""
    model, params = strict(model), None
    if task.codes is not None and needs_groups(model):
        model, params = Grouped(model, task.classify), {"codes": task.codes}
    found = model_selection.cross_validate(
        model,
        task.X,
        task.y,
        cv=folds,
        scoring=partial(score_unwrapped, task.scorer),
        n_jobs=n_jobs,
        params=params,
        return_estimator=True,
        error_score="raise",
    )
    scores, models = frozen(found["test_score"]), tuple(map(unwrapped, found["estimator"]))
    return CrossValidation(scores, models, folds, task.X, task.y, task.groups, task.scorer)
