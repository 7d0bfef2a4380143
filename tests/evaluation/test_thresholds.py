import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics
from sklearn.calibration import calibration_curve

import labkit as lk

tied_rows = st.lists(st.tuples(st.booleans(), st.integers(0, 6)), min_size=2, max_size=30)
cases = tied_rows.filter(lambda rows: len({y for y, _ in rows}) == 2).map(
    lambda rows: (np.array([y for y, _ in rows]), np.array([s / 10 for _, s in rows]))
)


def counts(decision):
    return [decision.tn, decision.fp, decision.fn, decision.tp]


@settings(max_examples=30)
@given(cases, st.sampled_from([np.float64, np.float32]))
def test_the_sweep_agrees_with_scikit_learn_at_every_threshold(case, precision):
    y, scores = case[0], case[1].astype(precision)
    result = lk.sweep(y, scores)
    curve = metrics.roc_curve(y, scores, drop_intermediate=False)
    assert np.array_equal((result.fpr, result.tpr, result.thresholds), curve)
    assert result.auc == pytest.approx(metrics.roc_auc_score(y, scores))
    assert result.average_precision == pytest.approx(metrics.average_precision_score(y, scores))
    for t in [-np.inf, 0.25, np.inf, *(step / 10 for step in range(7))]:
        assert counts(result.at(t)) == metrics.confusion_matrix(y, scores >= t).ravel().tolist()
        assert result.at(t).actions.tolist() == (scores >= t).tolist()


@given(cases, st.integers(0, 32))
def test_a_capacity_takes_the_highest_scores_and_then_the_earliest_rows(case, k):
    y, scores = case
    decision, order = lk.sweep(y, scores).top(k), np.argsort(-scores, kind="stable")
    assert np.flatnonzero(decision.actions).tolist() == sorted(order[:k])
    assert counts(decision) == np.bincount(2 * y + decision.actions, minlength=4).tolist()
    is_tied = 0 < k < len(y) and scores[order[k - 1]] == scores[order[k]]
    assert ("tie at" in repr(decision)) == (decision.tie is not None) == is_tied


@given(cases, st.integers(0, 5), st.integers(1, 5))
def test_no_threshold_is_cheaper_than_the_cheapest(case, fp, fn):
    y, scores = case
    costs = {
        t: fp * sum(~y & (scores >= t)) + fn * sum(y & (scores < t)) for t in [*scores, np.inf]
    }
    best = lk.sweep(y, scores).cheapest(fp=fp, fn=fn)
    assert best.cost(fp=fp, fn=fn) == min(costs.values())
    assert best.threshold == max(t for t, cost in costs.items() if cost == min(costs.values()))


def test_a_rate_with_no_denominator_is_undefined():
    result = lk.sweep([1, 0, 0], [0.9, 0.6, 0.1])
    assert np.isnan(result.at(1).precision)
    assert "precision undefined" in repr(result.at(1))
    subgroups = result.at(0.5).by(["a", "b", "b"])
    np.testing.assert_equal(subgroups[["tpr", "fpr"]].to_numpy(), [[1, np.nan], [np.nan, 0.5]])


@pytest.mark.parametrize(
    ("y", "positive"),
    [
        ([1, -1], None),
        (pd.array([True, False]), None),
        ([0, 1], 0),
        (pd.Categorical(["ill", "well"]), "ill"),
    ],
)
def test_labels_of_any_type(y, positive):
    assert lk.sweep(y, pd.Series([2, 1], index=[9, 9]), positive=positive).auc == 1


def test_a_later_edit_to_the_scores_changes_nothing():
    scores = np.array([0.9, 0.1])
    result = lk.sweep([1, 0], scores)
    scores[0] = 0
    assert result.at(0.5).actions.tolist() == [True, False]


def test_calibration_matches_scikit_learn():
    frame = lk.data.hospital(500).frame
    y, scores = frame["deteriorated"], frame["risk"].round(1) / 2
    result = lk.sweep(y, scores).calibration()
    np.testing.assert_allclose(
        (result.observed, result.predicted), calibration_curve(y, scores, n_bins=10)
    )
    assert result.brier == pytest.approx(metrics.brier_score_loss(y, scores))


@given(st.integers(0, 50), st.integers(1, 50), st.floats(0.5, 0.999))
def test_the_interval_matches_scipy(hits, more, level):
    for n in {max(hits, 1), hits + more}:
        result = lk.interval(hits, n, level=level)
        expected = stats.binomtest(hits, n).proportion_ci(level, "wilson")
        assert (result.low, result.high) == pytest.approx(tuple(expected))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lk.sweep([1, 0], [0.5, np.nan]), "scores is missing or infinite.*position 1"),
        (lambda: lk.sweep([1, 0], [np.inf, 0]), "missing or infinite"),
        (lambda: lk.sweep([1, 0], [0.5, None]), "missing or infinite"),
        (lambda: lk.sweep([1, 1], [0.5, 0.2]), "one class"),
        (lambda: lk.sweep([], []), "no rows"),
        (lambda: lk.sweep([1, 0], [0.5]), "2 rows; got 1"),
        (lambda: lk.sweep([1, 0], np.eye(2)), "predict_proba"),
        (lambda: lk.sweep([1, 0], ["a", "b"]), "must be numbers"),
        (lambda: lk.sweep([1, 2], [0.5, 0.2]), "which class is positive"),
        (lambda: lk.sweep(["a", "b"], [0.5, 0.2], positive="c"), "Pick from 'a', 'b'"),
        (lambda: lk.sweep([1, 0], [0.5, 0.2], ids=["x", "x"]).top(1), "repeat: 'x'"),
        (lambda: lk.sweep([1, 0], [0.5, 0.2]).top(0.5), "whole number"),
        (lambda: lk.sweep([1, 0], [0.5, 0.2]).at(np.nan), "NaN"),
        (lambda: lk.sweep([1, 0], [0.5, 0.2]).cheapest(fp=-1, fn=2), "at least 0"),
        (lambda: lk.sweep([1, 0], [5, 2]).calibration(), "from 0 to 1"),
        (lambda: lk.interval(0.8, 100), "counts"),
        (lambda: lk.interval(0, 0), "n at least 1"),
        (lambda: lk.interval(8, 10, level=95), "such as 0.95"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
