"""The result of an audit, and the findings that follow from its scores."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from labkit import draw
from labkit.draw.facts import findings
from labkit.draw.text import number
from labkit.evaluation.designs import RANDOM
from labkit.evaluation.findings import Finding
from labkit.evaluation.result import Array, Result
from labkit.evaluation.suspects import table_findings
from labkit.evaluation.validated import CrossValidation

# Near a perfect score the folds hardly vary, so beating their noise does not make a gap matter.
SMALLEST_SHARE = 0.02


@dataclass(frozen=True, repr=False, eq=False)
class Audit(Result):
    """One model under each split design.

    Attributes:
        designs: The cross-validation of each design that applies: "random rows", "new groups",
            "later rows" and "later new groups", in that order.
    """

    designs: Mapping[str, CrossValidation]
    _times: Array | None
    _classify: bool

    @property
    def strictest(self) -> CrossValidation:
        """The design that respects all the structure that was named."""
        return list(self.designs.values())[-1]

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        """What stands out. These are rules of thumb, and their absence proves nothing.

        The kinds are "duplicates", "row number", "possible leak", "optimistic", "no better
        than baseline" and "structure unknown". Random rows are "optimistic" when they beat
        another design by more than the folds' noise, and by more than 2% of their score.
        """
        data = self.strictest
        return (
            *table_findings(data._X, data._y, self._times, classify=self._classify),
            *self._from_scores(),
        )

    def chart(self) -> draw.Chart:
        """Draw each design's score beside its baseline."""
        table = self.to_frame()
        return draw.bars(
            {"Model": table["mean"], "Baseline": table["baseline"]},
            horizontal=True,
            title="The score under each split design",
            xlabel=self.strictest._scorer.label,
            ylabel="Tested on",
            alt="; ".join(self._lines()),
            height=160 + 60 * len(table),
            roles={"Model": "test"},
        )

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each design."""
        rows = [(len(cv.folds), cv.mean, cv.std, cv.baseline) for cv in self.designs.values()]
        index = pd.Index(list(self.designs), name="design")
        return pd.DataFrame(rows, index, ["folds", "mean", "std", "baseline"])

    def _from_scores(self) -> Iterator[Finding]:
        random = self.designs[RANDOM]
        for name, cv in self.designs.items():
            noise = math.hypot(
                *(each.std / math.sqrt(len(each.folds)) for each in (cv, random))
            )
            if random.mean - cv.mean > max(2 * noise, SMALLEST_SHARE * abs(random.mean)):
                digits = 2 if number(random.mean) != number(cv.mean) else 4
                yield Finding(
                    "optimistic",
                    f"Random rows score {number(random.mean, digits)}, but {name} score "
                    f"{number(cv.mean, digits)}. If the model will meet {name}, report the "
                    f"second.",
                )
            if cv is self.strictest and cv.mean - cv.baseline <= cv.std / math.sqrt(
                len(cv.folds)
            ):
                yield Finding(
                    "no better than baseline",
                    f"On {name} the model ({number(cv.mean)}) is not clearly better than "
                    f"ignoring the features ({number(cv.baseline)}).",
                )
        if len(self.designs) == 1:
            yield Finding(
                "structure unknown",
                "No group or time was named, so only random rows were tried. If rows share a "
                "person, a site or a date, name that column and audit again.",
            )

    def _lines(self) -> list[str]:
        return [
            f"On {name}: {cv!r}, baseline {number(cv.baseline)}"
            for name, cv in self.designs.items()
        ]

    def _views(self) -> tuple[object, ...]:
        return (self.chart(), findings(f"{self._lines()[-1]}.", self.findings))

    def __repr__(self) -> str:
        return "\n".join([*self._lines(), *(f"- {finding}" for finding in self.findings)])
