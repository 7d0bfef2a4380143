"""Put a time column in order. Text is read as dates, and never sorted by the alphabet."""

from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd

from labkit.evaluation.inputs import coded, examples, refuse_gaps
from labkit.evaluation.result import Array

_ORDERS = ("%Y M %d", "%d M %Y", "M %d %Y", "%d M %y", "M %d %y", "%y M %d", "%Y M", "M %Y")
_DATES = [order.replace("M", month) for order in _ORDERS for month in ("%m", "%b", "%B")]
_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_HALF_A_CENTURY = pd.Timedelta(days=50 * 365)


def time_ranks(values: "pd.Series[Any]", what: str) -> Array:
    """Return each row's place among the distinct times, from 0 for the earliest."""
    if isinstance(values.dtype, pd.CategoricalDtype) and values.dtype.ordered:
        refuse_gaps(values.isna().to_numpy(), what)
        values = values.cat.codes
    elif isinstance(values.dtype, pd.DatetimeTZDtype):
        values = values.dt.tz_convert(None)
    codes, distinct = coded(values, what)
    if not any(isinstance(value, str | bytes) for value in distinct[[0, -1]]):
        return codes
    return _text_ranks(pd.Series(distinct).astype(str).str.strip(), what)[codes]


def _text_ranks(texts: "pd.Series[str]", what: str) -> Array:
    # Six digits or more could be a date with its day first, so they are not plain numbers.
    if texts.str.fullmatch(r"-?\d{1,5}").all():
        return _ranks(texts.astype(int))
    if texts.str.match(r"\d{4}").all():
        iso = pd.to_datetime(texts, format="ISO8601", utc=True, errors="coerce")
        if iso.notna().all():
            return _ranks(iso.dt.tz_convert(None))
    spaced = texts.str.replace(r"[-/.,\s]+", " ", regex=True)
    tried = {
        form: pd.to_datetime(spaced, format=form, errors="coerce")
        for form in _formats(spaced.iloc[0])
    }
    readings = {form: dates for form, dates in tried.items() if dates.notna().all()}
    way_out = "Convert it first, with pd.to_datetime(..., format=...)"
    if not readings:
        unread = min((texts[dates.isna()] for dates in tried.values()), key=len, default=texts)
        raise ValueError(
            f"{what} must hold numbers, or dates in one format; got {examples(unread, 3)}. "
            f"{way_out}, or make it an ordered categorical."
        )
    (form, dates), *others = readings.items()
    ranks = _ranks(dates)
    for other, rival in others:
        if not np.array_equal(ranks, _ranks(rival)):
            raise ValueError(
                f"{what} is ambiguous: dates such as {texts[dates != rival].iloc[0]!r} fit "
                f"both {form!r} and {other!r}, which put the rows in different orders. "
                f"{way_out}."
            )
    if "%y" in form and dates.max() - dates.min() > _HALF_A_CENTURY:
        raise ValueError(
            f"{what} is ambiguous: the century of {texts.iloc[dates.argmax()]!r} is unclear. "
            f"{way_out}."
        )
    return ranks


def _formats(text: str) -> list[str]:
    clocks = [clock for clock in _CLOCKS if clock.count(":") == text.count(":")]
    return [date + clock for date in _DATES for clock in clocks if _fits(text, date + clock)]


def _fits(text: str, form: str) -> bool:
    try:
        datetime.strptime(text, form)
    except ValueError:
        return False
    return True


def _ranks(values: "pd.Series[Any]") -> Array:
    return np.unique(values.to_numpy(), return_inverse=True)[1]
