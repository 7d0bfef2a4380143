import numpy as np
import pandas as pd
import pytest

import labkit as lk

DAYS = pd.Series(pd.date_range("2023-11-20 09:30", periods=40, freq="61h"))
FORMATS = [
    "%Y-%m-%d",
    "%Y%m%d",
    "%Y/%m/%d",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d.%m.%Y %H:%M",
    "%d %b %Y",
    "%B %d, %Y",
    "%m/%d/%y",
    " %Y-%m-%dT%H:%M:%SZ ",
    "%m/%d/%Y %I:%M %p",
]


def order_of(times):
    frame = pd.DataFrame({"when": times}).iloc[np.random.default_rng(0).permutation(len(times))]
    result = lk.split(frame, time="when")
    return [*result.train.index, *result.test.index]


@pytest.mark.parametrize(
    "times",
    [
        *(pytest.param(DAYS.dt.strftime(form), id=form) for form in FORMATS),
        DAYS,
        DAYS.dt.date,
        DAYS.dt.to_period("D"),
        DAYS.dt.tz_localize("Europe/Paris"),
        DAYS - DAYS[0],
        DAYS.dt.strftime("%d %b %Y").astype("category"),
        ["1", "2", "10", "11"],
        ["Nov 2023", "Dec 2023", "Jan 2024"],
        ["2024-9-30", "2024-10-1", "2024-10-02"],
        ["2024-01-01T09:00+05:00", "2024-01-01T05:00+00:00", "2024-01-01T01:00-05:00"],
        ["01/01/2024", "01/02/2024", "01/03/2024"],
        pd.Categorical(
            ["spring", "summer", "autumn"], ["spring", "summer", "autumn"], ordered=True
        ),
    ],
)
def test_times_are_put_in_date_order(times):
    assert order_of(times) == list(range(len(times)))


@pytest.mark.parametrize(
    ("times", "message"),
    [
        (["01/02/2024", "02/01/2024", "03/01/2024"], "ambiguous.*pd.to_datetime"),
        (["13/01/2024", "01/14/2024"], "dates in one format"),
        (["Jan", "Feb", "Mar"], "ordered categorical"),
        (["week 9", "week 10"], "'week 10'"),
        (["2024-01-01", "2024-01-02", "soon"], "got 'soon'"),
        (["1/13/65", "1/14/75", "1/15/99"], "century"),
        (["2024-01-01", None, "2024-01-03"], "missing"),
        ([DAYS[0], pd.NaT, DAYS[1]], "missing"),
        ([1, np.inf, 2], "infinite"),
    ],
)
def test_unclear_times_are_refused(times, message):
    with pytest.raises(ValueError, match=message):
        order_of(times)
