"""Hold the folds that a model draws for itself to the same rules as the caller's."""

from collections.abc import Iterator
from typing import Any, ClassVar

from sklearn.base import BaseEstimator, clone
from sklearn.utils import get_tags

from labkit.evaluation.folding import make_folds, splitter_for
from labkit.evaluation.result import Array
from labkit.evaluation.scoring import Scorer, is_search

_USUAL_FOLDS = 5

# These fit their parts on all their rows, in order, so positions keep their meaning.
_PASS_ROWS_ON = {
    "ColumnTransformer",
    "FeatureUnion",
    "OneVsRestClassifier",
    "Pipeline",
    "RFE",
    "SelectFromModel",
    "TransformedTargetRegressor",
    "VotingClassifier",
    "VotingRegressor",
}


class Grouped(BaseEstimator):  # type: ignore[misc]
    """Fits a model with groups whole in its own folds, such as those of RFECV.

    It hands them positions, since metadata routing is a global switch that stacking ignores.
    """

    __metadata_request__fit: ClassVar = {"codes": True}

    def __init__(self, model: Any, classify: bool) -> None:
        self.model = model
        self.classify = classify

    def fit(self, X: Any, y: Array, codes: Array) -> "Grouped":
        """Fit a copy of the model, and keep it as `fitted_`."""
        self.fitted_, chosen = clone(self.model), []
        for part, _ in list(_folded(self.fitted_)):
            what = f"{type(part).__name__}'s cv"
            cv = min(_USUAL_FOLDS, max(2, len(set(codes)))) if part.cv is None else part.cv
            splitter = splitter_for(cv, y, has_groups=True, classify=self.classify, what=what)
            part.set_params(cv=list(make_folds(splitter, X, y, codes, what)))
            chosen.append((part, splitter))
        self.fitted_.fit(X, y)
        for part, splitter in chosen:  # Positions would be wrong for any later fit.
            part.set_params(cv=splitter)
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags = get_tags(self.model).input_tags
        return tags


def unwrapped(model: Any) -> Any:
    """Return the fitted model itself."""
    return model.fitted_ if isinstance(model, Grouped) else model


def score_unwrapped(scorer: Scorer, model: Any, X: Any, y: Array) -> float:
    """Score the fitted model itself."""
    return scorer(unwrapped(model), X, y)


def strict(model: Any) -> Any:
    """Return the model, or a copy in which no search passes over a fit that fails."""
    if any(is_search(part) for part, _ in _parts(model)):
        model = clone(model)
        for part, _ in _parts(model):
            if is_search(part):
                part.set_params(error_score="raise")
    return model


def needs_groups(model: Any) -> bool:
    """Tell whether the model draws folds of its own, and refuse any that groups cannot reach."""
    found = list(_folded(clone(model)))
    for part, holder in found:
        if holder:
            raise ValueError(
                f"groups cannot reach the folds of {type(part).__name__} inside {holder}, which "
                "fits it on other rows. Use a model there that draws no folds, such as Ridge "
                "for RidgeCV; or, for a search, give its estimator and grid to nested_cv."
            )
    return bool(found)


def _folded(model: Any) -> Iterator[tuple[Any, str]]:
    """Yield the parts that draw folds, having spelled out any that a default hides."""
    for part, holder in _parts(model):
        name, cv = type(part).__name__, part.get_params(deep=False).get("cv", "prefit")
        if name == "StackingRegressor" and part.final_estimator is None:
            from sklearn.linear_model import RidgeCV

            part.final_estimator = RidgeCV()
        if not isinstance(cv, str) and not (cv is None and name.endswith("Chain")):
            yield part, holder


def _parts(value: Any, holder: str = "") -> Iterator[tuple[Any, str]]:
    """Yield each estimator that will be fitted, with the first above it that resamples."""
    if isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _parts(item, holder)
    elif hasattr(value, "get_params") and not isinstance(value, type):
        kind = type(value)
        if kind.__name__ == "FrozenEstimator":
            return
        yield value, holder
        is_stock = kind.__module__.startswith("sklearn.")
        for key, item in value.get_params(deep=False).items():
            sees_all = is_stock and (kind.__name__ in _PASS_ROWS_ON or key == "final_estimator")
            yield from _parts(item, holder or ("" if sees_all else kind.__name__))
