"""The result of a nested cross-validation."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from labkit.display import Displayable
from labkit.draw.loops import loop_steps
from labkit.evaluation.folding import Fold
from labkit.evaluation.result import Array, frozen
from labkit.evaluation.validated import CrossValidation


@dataclass(frozen=True, repr=False, eq=False)
class NestedCrossValidation(CrossValidation):
    """A `CrossValidation` of the tuning procedure. Its `models` are the refitted winners.

    Attributes:
        candidates: Every setting in the grid.
        inner_folds: For each outer fold, its inner folds, as positions in the whole table.
        inner_scores: Mean inner scores: a row for each outer fold, a column for each candidate.
    """

    candidates: tuple[dict[str, Any], ...]
    inner_folds: tuple[tuple[Fold, ...], ...]
    inner_scores: Array
    _single_search: Any

    @property
    def chosen(self) -> tuple[dict[str, Any], ...]:
        """The setting that won in each outer fold."""
        return tuple(self.candidates[best] for best in self.inner_scores.argmax(axis=1))

    @property
    def n_fits(self) -> int:
        """How many models the two loops fitted, with the refits and without `single_loop`."""
        return sum(len(self.candidates) * len(inner) + 1 for inner in self.inner_folds)

    @cached_property
    def single_loop_scores(self) -> Array:
        """Like `inner_scores`, but scored on the outer folds. Fitted on first use."""
        found = self._single_search(self._X, self._y).cv_results_
        return frozen([found[f"split{i}_test_score"] for i in range(len(self.folds))])

    @property
    def single_loop(self) -> float:
        """The best candidate's mean on the outer folds: what tuning without nesting reports."""
        return float(np.max(self.single_loop_scores.mean(axis=0)))

    def steps(self, fold: int = 0) -> list[tuple[str, Displayable]]:
        """Return the two loops as (caption, picture) steps, following one outer fold from 0.

        Show them with `lk.scenes(*result.steps())`.
        """
        if fold not in range(len(self.folds)):
            raise ValueError(f"Folds count from 0 to {len(self.folds) - 1}; got {fold!r}.")
        return loop_steps(
            self.folds,
            fold,
            self.inner_folds[fold],
            names=[describe(candidate) for candidate in self.candidates],
            inner_scores=self.inner_scores[fold],
            scores=self.scores,
            notes=self._notes(),
            measure=self._scorer.label,
        )

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each outer fold, with its choice and that choice's inner score."""
        chosen = [describe(setting) for setting in self.chosen]
        return (
            super().to_frame().assign(chosen=chosen, inner_score=self.inner_scores.max(axis=1))
        )

    def _notes(self) -> list[str]:
        pairs = zip(self.chosen, super()._notes(), strict=True)
        return [f"{describe(setting)}, {note}" for setting, note in pairs]

    def __repr__(self) -> str:
        return f"{super().__repr__()}, nested"


def describe(setting: dict[str, Any]) -> str:
    """Name a setting briefly, and the same in every process."""
    short = [key.rpartition("__")[2] for key in setting]
    keys = short if len(set(short)) == len(short) else list(setting)
    pairs = zip(keys, setting.values(), strict=True)
    return ", ".join(f"{key}={_brief(value)}" for key, value in pairs) or "the defaults"


def _brief(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.4g}"
    text = re.sub(r" at 0x[0-9a-fA-F]+", "", str(getattr(value, "__name__", value)))
    text = " ".join(text.split())
    return text if len(text) <= 40 else f"{text[:39]}…"
