import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.model_selection import train_test_split

import labkit as lk

keys = st.lists(st.integers(0, 11), min_size=12, max_size=60).filter(lambda v: len(set(v)) > 5)
shares = st.fixed_dictionaries(
    {"test": st.floats(0.05, 0.3), "validation": st.none() | st.floats(0.05, 0.3)}
)
PEOPLE = pd.DataFrame(
    {
        "who": np.repeat(range(10), 4),
        "label": list("A" * 24 + "B" * 16),
        "week": [1, 2, 3, 4] * 10,
    }
).assign(year=lambda frame: frame["who"] // 2)


def sides_of(values, **options):
    """Split a table whose index is all one value, and check what every split promises."""
    frame = pd.DataFrame({"key": values, "row": range(len(values))}, index=[7] * len(values))
    untouched = frame.copy()
    result = lk.split(frame, **options)
    sides = [
        side for side in (result.train, result.validation, result.test) if side is not None
    ]
    assert sorted(pd.concat(sides)["row"]) == list(range(len(values)))
    assert all(len(side) for side in sides)
    assert [side["row"].tolist() for side in sides] == [
        r.tolist() for r in result.rows.values()
    ]
    assert frame.equals(untouched)
    return [side["key"] for side in sides]


@given(keys, shares, st.booleans())
def test_no_group_is_on_two_sides(values, shares, shuffle):
    sides = sides_of(values, group="key", shuffle=shuffle, **shares)
    assert sum(side.nunique() for side in sides) == len(set(values))
    assert sides[-1].nunique() == np.ceil(round(shares["test"] * len(set(values)), 6))


@given(keys, shares)
def test_training_precedes_testing_and_no_time_is_on_two_sides(values, shares):
    sides = sides_of(values, time="key", **shares)
    assert all(sides[i].max() < sides[i + 1].min() for i in range(len(sides) - 1))
    assert all(side.is_monotonic_increasing for side in sides)


@given(st.lists(st.integers(0, 2), min_size=20, max_size=80), st.booleans())
def test_stratifying_is_as_even_as_whole_numbers_allow(values, shuffle):
    counts = pd.Series(values).value_counts()
    assume(counts.min() >= 2)
    test = sides_of(values, stratify="key", shuffle=shuffle)[-1]
    held = test.value_counts().reindex(counts.index, fill_value=0)
    assert ((held - counts * len(test) / len(values)).abs() < 1).all()


@pytest.mark.parametrize("stratify", [None, "label"])
def test_a_shuffle_matches_scikit_learn(stratify):
    expected = train_test_split(
        PEOPLE, test_size=0.2, random_state=3, stratify=PEOPLE.get(stratify)
    )
    assert lk.split(PEOPLE, stratify=stratify, seed=3).test.equals(expected[1])


def test_a_share_is_not_thrown_by_rounding_error():
    assert len(lk.split(range(100), test=1 - 0.7).test) == 30


def test_lists_and_arrays_keep_their_type():
    assert lk.split([1, 2, 3, 4, 5], shuffle=False, test=2).test == [4, 5]
    table = np.array([[3, 0], [1, 1], [2, 2]])
    assert lk.split(table, time=0).test.tolist() == [[3, 0]]


def test_groups_of_one_class_are_stratified():
    result = lk.split(PEOPLE, group="who", stratify="label", test=0.5)
    assert result.to_frame().loc["test"].to_dict() == {
        "rows": 20,
        "share": 0.5,
        "label=A": 12,
        "label=B": 8,
        "groups": 5,
    }


def test_a_group_and_a_time_are_both_honoured():
    result = lk.split(PEOPLE, group="who", time="year", validation=0.2)
    assert (set(result.validation["who"]), set(result.test["who"])) == ({6, 7}, {8, 9})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"group": "who", "time": "week"}, "only group or time"),
        ({"group": "year", "time": "mixed"}, "these span it"),
        ({"time": "week", "shuffle": True}, "mix the future"),
        ({"time": "week", "stratify": "label"}, "mix the future"),
        ({"group": "week", "stratify": "label"}, "one class in each"),
        ({"stratify": "mixed"}, "bin a quantity"),
        ({"stratify": "who"}, "room for all 10 classes"),
        ({"group": "WHOM"}, "Did you mean 'who'"),
        ({"group": "gappy"}, "missing or infinite in 1 of 40 rows, first at position 2"),
        ({"group": "blank"}, "missing or infinite in 1 of 40 rows"),
        ({"test": 0}, "between 0 and 1"),
        ({"test": 1.0}, "between 0 and 1"),
        ({"test": 0.5, "validation": 0.5}, "would hold out 40 of 40"),
    ],
)
def test_what_cannot_be_honoured_is_refused(options, message):
    frame = PEOPLE.assign(
        mixed=np.arange(40) + 9 * PEOPLE["week"],
        gappy=["a", "b", None, *"c" * 37],
        blank=[" ", *"ab" * 19, "c"],
    )
    with pytest.raises(ValueError, match=message):
        lk.split(frame, **options)
