"""The sides of a split."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from labkit import draw
from labkit.display import Html
from labkit.draw.text import count
from labkit.evaluation.inputs import column
from labkit.evaluation.result import Array, Result


@dataclass(frozen=True, repr=False, eq=False)
class Split(Result):
    """A table in two or three parts.

    Attributes:
        train: The rows to fit on.
        validation: The rows to choose on, or None if none were asked for.
        test: The rows to report on.
        rows: For each side's name, the positions of its rows in the table.
    """

    train: Any
    validation: Any
    test: Any
    rows: Mapping[str, Array]
    _columns: Mapping[str, Any]
    # Copies of those columns, since the sides are the caller's to edit.
    _values: Mapping[Any, "pd.Series[Any]"]
    _is_shuffled: bool

    def diagram(self, labels: Any = None) -> Html:
        """Draw the rows as a strip, with the column named `labels` above it.

        By default that is the stratified column, or else the group. A split by time is drawn
        in time order, and any other in the table's order.
        """
        name = self._columns.get("stratify", self._columns.get("group"))
        name = name if labels is None else labels
        rows, values = dict(self.rows), None
        if "time" in self._columns:
            ends = np.cumsum([len(picked) for picked in rows.values()])
            rows = dict(zip(rows, np.split(np.arange(ends[-1]), ends[:-1]), strict=True))
        if name is not None:
            parts = [self._column(side, name) for side in rows]
            values = pd.concat(parts).to_numpy()[np.concatenate(list(rows.values())).argsort()]
        return draw.strip(**rows, labels=values, caption=self._design())

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each side: its size, and its groups, times and classes."""
        total = sum(map(len, self.rows.values()))
        table = {}
        for side, rows in self.rows.items():
            facts: dict[str, Any] = {"rows": len(rows), "share": len(rows) / total}
            for what, name in self._columns.items():
                values = self._column(side, name)
                if what == "group":
                    facts["groups"] = values.nunique()
                elif what == "time":
                    facts |= {"from": values.iloc[0], "to": values.iloc[-1]}
                else:
                    counts = values.value_counts().sort_index()
                    facts |= {f"{name}={label}": n for label, n in counts.items()}
            table[side] = facts
        frame = pd.DataFrame.from_dict(table, orient="index").rename_axis("side")
        return frame.fillna(0)

    def _column(self, side: str, name: Any) -> "pd.Series[Any]":
        if isinstance(name, Hashable) and name in self._values:
            return self._values[name].take(self.rows[side])
        return column(getattr(self, side), name, "labels")

    def _design(self) -> str:
        by = [str(self._columns[what]) for what in ("group", "time") if what in self._columns]
        how = "at random" if self._is_shuffled else "in the table's order"
        text = f"Split by {' and '.join(by)}" if by else f"Split {how}"
        if "stratify" in self._columns:
            text += f", stratified by {self._columns['stratify']}"
        return text

    def _views(self) -> tuple[object, ...]:
        return (self.diagram(),)

    def __repr__(self) -> str:
        sides = (f"{side} {count(len(rows), 'row')}" for side, rows in self.rows.items())
        return f"{self._design()}: {', '.join(sides)}"
