"""Worked examples and published results, each first reproduced with plain scikit-learn."""

import numpy as np
import plotly.data
import pytest
from sklearn.datasets import load_iris
from sklearn.ensemble import RandomForestRegressor
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import Ridge
from sklearn.model_selection import GroupKFold, KFold, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import labkit as lk

STUMP = DecisionTreeClassifier(max_depth=1)


def test_forty_samples():
    world = lk.data.two_classes(seed=18)
    expected = np.random.default_rng(18).normal(size=40) + 3 * np.repeat([0, 1], [30, 10])
    assert world.X["x"].tolist() == expected.tolist()
    plain = lk.cross_validate(STUMP, world.X, world.y, cv=KFold(4))
    assert plain.scores.tolist() == [0.7, 1, 1, 0]
    assert (plain.mean, plain.std, plain.baseline) == pytest.approx(
        (0.675, 0.409, 0.75), abs=5e-4
    )
    assert repr(plain) == "Accuracy 0.68 ± 0.41 over 4 folds"
    for cv in (StratifiedKFold(4), 4):
        even = lk.cross_validate(STUMP, world.X, world.y, cv=cv)
        assert even.scores.tolist() == [0.9, 0.8, 1, 0.9]
        assert (even.mean, even.std) == pytest.approx((0.9, 0.071), abs=5e-4)


def test_the_forty_samples_effect_holds_on_200_seeds():
    for seed in range(200):
        world = lk.data.two_classes(seed=seed)
        X, y = world.X.to_numpy(), (world.y == "B").to_numpy()
        plain, even = (lk.cross_validate(STUMP, X, y, cv=cv) for cv in (KFold(4), 4))
        assert plain.scores[-1] == 0
        assert even.std < plain.std


def test_eight_students():
    result = lk.sweep([1, 0] * 4, [0.9, 0.75, 0.65, 0.55, 0.45, 0.35, 0.25, 0.1])
    counts = [(d.tp, d.fp, d.fn, d.tn) for d in (result.at(0.5), result.at(0.3))]
    assert counts == [(2, 2, 2, 2), (3, 3, 1, 1)]
    assert result.top(4).actions.tolist() == [True] * 4 + [False] * 4
    assert result.auc == 0.625
    assert result.at(0.35).fp == 3


def test_nested_cross_validation_of_iris():
    X, y = load_iris(return_X_y=True)
    grid, results = {"C": [1, 10, 100], "gamma": [0.01, 0.1]}, []
    for seed in range(30):
        folds = KFold(4, shuffle=True, random_state=seed)
        results.append(lk.nested_cv(SVC(), grid, X, y, outer=folds, inner=folds))
    assert (results[0].single_loop, results[0].mean) == pytest.approx(
        (0.9603485, 0.946835), abs=1e-7
    )
    assert np.mean([r.single_loop - r.mean for r in results]) == pytest.approx(
        0.007581, abs=1e-6
    )


def test_selection_before_the_split_finds_signal_in_noise():
    before, inside, y = [], [], np.repeat([0, 1], 25)
    for seed in range(50):
        X = np.random.default_rng(seed).normal(size=(50, 5000))
        select, model = SelectKBest(k=100), KNeighborsClassifier(1)
        before.append(1 - lk.cross_validate(model, select.fit_transform(X, y), y, cv=5).mean)
        inside.append(1 - lk.cross_validate(make_pipeline(select, model), X, y, cv=5).mean)
    assert np.mean(before) <= 0.05
    assert np.mean(inside) == pytest.approx(0.5, abs=0.04)


@pytest.mark.parametrize(
    ("hits", "n", "ends"), [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611))]
)
def test_wilson_intervals(hits, n, ends):
    result = lk.interval(hits, n)
    assert (result.low, result.high) == pytest.approx(ends, abs=5e-5)


def test_the_cheapest_threshold_of_calibrated_scores():
    rng = np.random.default_rng(0)
    scores = rng.random(200_000)
    result = lk.sweep(rng.random(200_000) < scores, scores)
    assert result.cheapest(fp=1, fn=5).threshold == pytest.approx(1 / 6, abs=0.02)


def test_random_rows_pick_the_wrong_model_for_gapminder():
    frame = plotly.data.gapminder()
    continents = frame["continent"].to_numpy()[:, None] == np.unique(frame["continent"])
    X = np.column_stack([np.log(frame[["pop", "gdpPercap"]]), continents])
    designs = [
        (KFold(5, shuffle=True, random_state=0), None),
        (GroupKFold(5), frame["country"]),
    ]
    errors = [
        -lk.cross_validate(
            model, X, frame["lifeExp"], cv=cv, groups=groups, scoring="neg_mean_absolute_error"
        ).mean
        for model in (RandomForestRegressor(50, random_state=0), Ridge())
        for cv, groups in designs
    ]
    assert errors == pytest.approx([4.7, 6.1, 5.3, 5.4], abs=0.15)
