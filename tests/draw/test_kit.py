import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from labkit import draw
from labkit.draw import palette
from labkit.draw.points import listed

WORDS = {"title": "Title", "xlabel": "Across", "ylabel": "Up", "alt": "What it shows."}
XY = ([1, 2], [0.5, 0.25])


def every_kind(name, **words):
    return [
        draw.lines({name: XY}, **words).ribbons({name: (*XY, [1, 1])}).rule(y=1, label=name),
        draw.dots({name: ([name, "b"], [1, 2])}, **words).band(y=(1, 2), label=name),
        draw.bars({name: -1, "Test": 2}, horizontal=True, **words),
        draw.bars({name: {name: 1}, "b": {name: 2}}, **words),
        draw.histogram({name: [1, 2, 2]}, **words),
        draw.intervals({name: (2, 1, 3)}, kinds=[name], **words),
    ]


def test_every_kind_is_valid_plotly():
    for chart in every_kind("Train", **WORDS, xrange=(1, 10), yformat=".0%"):
        figure = chart.figure()
        assert (figure.layout.title.text, figure.layout.meta["alt"]) == ("Title", WORDS["alt"])


def test_users_text_is_not_plotly_markup():
    words = {**dict.fromkeys(WORDS, "<b>x</b>"), "alt": "Plain."}
    for chart in every_kind("<b>x</b>", **words):
        assert "<b>" not in json.dumps(chart.to_dict())


def test_series_take_their_roles_colour_and_never_rely_on_it():
    names = ["Training error", "Holdout", "Test, small", "Contest", "By student"]
    chart = draw.lines(dict.fromkeys(names, XY), roles={"By student": "truth"}, **WORDS)
    traces = chart.to_dict()["data"]
    expected = [
        palette.TRAIN,
        palette.TEST,
        palette.TEST,
        palette.SERIES[0].colour,
        palette.TRUTH,
    ]
    assert [trace["line"]["color"] for trace in traces] == expected
    assert (
        len({t["line"]["dash"] for t in traces})
        == len({t["marker"]["symbol"] for t in traces})
        == 5
    )


def test_bars_keep_their_order_whatever_their_roles():
    chart = draw.bars({"One": 1, "Test": 2, "Two": 3}, **WORDS)
    assert [trace["x"] for trace in chart.to_dict()["data"]] == [["One"], ["Test"], ["Two"]]


def test_a_frame_is_drawn_against_its_index():
    frame = pd.DataFrame(
        {"a": [0.5, np.nan]}, index=pd.to_datetime(["2024-01-01", "2024-01-02"])
    )
    trace = draw.lines(frame, **WORDS).to_dict()["data"][0]
    assert (trace["x"], trace["y"]) == (["2024-01-01", "2024-01-02"], [0.5, None])


def test_a_layer_leaves_the_first_chart_alone():
    chart = draw.dots({"a": XY}, xlog=True, xrange=(1, 100), **WORDS)
    before = json.dumps(chart.to_dict())
    chart.lines({"b": XY}).rule(x=1, label="c")
    assert json.dumps(chart.to_dict()) == before
    assert chart.to_dict()["layout"]["xaxis"]["range"] == [0, 2]


def test_a_histogram_counts_every_value():
    chart = draw.histogram({"a": [-5, 0.1, 0.6, 0.7, 9]}, bins=2, xrange=(0, 1), **WORDS)
    assert chart.to_dict()["data"][0]["y"] == [2, 3]


@given(st.lists(st.floats(-1e9, 1e9, allow_subnormal=False), min_size=2, max_size=9))
def test_rounding_moves_no_point_by_a_visible_amount(values):
    spread = np.ptp(values) or abs(values[0])
    assert np.abs(np.subtract(listed(values), values)).max() <= spread / 1000


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: draw.lines({"a": XY}, title="T", xlabel="x", ylabel=""), "add alt, ylabel"),
        (lambda: draw.lines({"a": XY}, colour="red", **WORDS), "no option 'colour'"),
        (lambda: draw.lines({"a": [1, 2]}, **WORDS), r"as \(x, y\)"),
        (lambda: draw.lines({"a": ([1], [1, 2])}, **WORDS), "1 x, 2 y"),
        (lambda: draw.lines([1, 2], **WORDS), "takes a dict"),
        (lambda: draw.lines({"a": XY}, roles={"a": "red"}, **WORDS), "A role is one of"),
        (lambda: draw.lines({"a": XY}, **WORDS).rule(label="r"), "either x or y"),
        (lambda: draw.histogram({"a": [np.nan]}, **WORDS), "1 are not"),
        (lambda: draw.intervals({"a": (1, 2, 3)}, **WORDS), "estimate, low, high"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


def test_a_bars_value_reads_as_the_prose_would_print_it():
    scores = {"Half": 0.785, "Just under": 0.674996}
    chart = draw.bars(scores, title="T", xlabel="x", ylabel="y", alt="A", yformat=".0%")
    written = [text for trace in chart.figure().data for text in trace.text]
    assert written == [f"{score:.0%}" for score in scores.values()] == ["78%", "67%"]
