import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

import labkit as lk

WEEKS = pd.DataFrame({"week": [6, 9, 12], "label": ["yes", "no", "maybe"]}, index=[2, 0, 1])


def parsed(view):
    return BeautifulSoup(view.html, "html.parser")


def texts(view, selector):
    return [node.text for node in parsed(view).select(selector)]


@pytest.mark.parametrize(
    "choice",
    [
        WEEKS.week == 6,
        (WEEKS.week == 6).sort_index(),
        WEEKS.week.astype("Int64").where(WEEKS.week < 12) == 6,
        np.array([True, False, False]),
        WEEKS.head(1),
        WEEKS.index[:1],
    ],
)
def test_each_way_of_choosing_rows_marks_the_same_row(choice):
    assert texts(lk.rows(WEEKS, highlight=choice), "mark") == ["6", "yes"]


def test_bare_numbers_count_only_where_labels_and_positions_agree():
    assert texts(lk.rows(WEEKS.reset_index(drop=True), highlight=[1]), "mark") == ["9", "no"]
    with pytest.raises(ValueError, match=r"frame\.index\[positions\]"):
        lk.rows(WEEKS, highlight=[1])


def test_an_unknown_value_is_not_in_the_page():
    view = lk.rows(WEEKS, unknown={"label": WEEKS.week == 12})
    assert texts(view, "td:last-child") == ["yes", "no", "?"]
    assert "maybe" not in view.html
    assert texts(lk.rows(WEEKS, unknown="label"), "td:last-child") == ["?"] * 3


def test_a_role_is_named_as_well_as_coloured():
    view = lk.rows(WEEKS, highlight={"train": WEEKS.week < 9, "test": WEEKS.week > 9})
    assert texts(view, "td:last-child") == ["train", "", "test"]


def test_a_long_frame_says_what_it_leaves_out():
    view = lk.rows(pd.DataFrame({"x": range(25)}))
    assert len(texts(view, "tbody tr")) == 20
    assert texts(view, "caption") == ["and 5 more rows"]


@pytest.mark.parametrize(
    ("values", "shown"),
    [
        ([0.9, 0.75], ["0.90", "0.75"]),
        ([1 / 3, np.nan], ["0.333", "NaN"]),
        ([3.0, 10.0], ["3", "10"]),
        ([0.001, 100.0], ["0.001", "100.000"]),
        ([1e-9, 0.5], ["1e-09", "0.5"]),
    ],
)
def test_floats_line_up_and_none_is_rounded_to_zero(values, shown):
    assert texts(lk.rows(pd.DataFrame({"x": values})), "td") == shown


def test_flow_marks_one_stage_or_several():
    assert texts(lk.flow("Fit", "Score", active="Score"), "[aria-current]") == ["Score"]
    assert texts(lk.flow("A", "B", "C", active=["B", "C"]), "[aria-current]") == ["B", "C"]


def test_text_stays_text_in_every_part():
    tag = "<img src=x>"
    frame = pd.DataFrame({tag: [tag]}, index=pd.Index([tag], name=tag))
    page = parsed(
        lk.scenes((tag, lk.columns(lk.rows(frame), tag, **{tag: lk.flow((tag, tag))})))
    )
    assert page.img is None
    assert page.text.count(tag) == 9


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lk.scenes(), "1 to 100 scenes"),
        (lambda: lk.scenes([("a", None), ("b", None)]), r"scenes\(\*steps\)"),
        (lambda: lk.columns(), "at least one view"),
        (lambda: lk.flow("Fit", active="fit"), "must name a stage"),
        (lambda: lk.flow(["a", "b", "c"]), "each stage is a text"),
        (lambda: lk.rows(WEEKS, unknown="lable"), "no column is named 'lable'"),
        (lambda: lk.rows(WEEKS, highlight=[True]), "mask of 3 booleans"),
        (lambda: lk.rows(WEEKS, highlight={"train": WEEKS, "test": WEEKS}), "one role"),
        (lambda: lk.rows(WEEKS, highlight=WEEKS.head(2).week > 6), "mask's index"),
        (lambda: lk.rows([1]), "shows a DataFrame"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


def test_a_frame_of_booleans_chooses_cells():
    frame = pd.DataFrame({"a": [1, None], "b": [3, 4]})
    assert lk.rows(frame, highlight=frame.isna()) == lk.rows(frame, highlight={"a": [1]})
