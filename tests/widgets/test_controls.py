import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import labkit as lk


@pytest.mark.parametrize(
    ("values", "kind", "texts"),
    [
        (range(2, 4), "slider", ("2", "3")),
        (np.logspace(-5, 1, 3), "slider", ("1e-05", "0.01", "10")),
        ([1 / 3, 12345.5], "slider", ("0.3333", "12345.5")),
        (np.float32([0.1, 0.2]), "slider", ("0.1", "0.2")),
        (True, "switch", ("off", "on")),
        ([False, True], "switch", ("off", "on")),
        ([0, 1], "slider", ("0", "1")),
        ([1, None], "choice", ("1", "None")),
        ({"Tree": object(), "Forest": object()}, "choice", ("Tree", "Forest")),
    ],
)
def test_the_values_decide_the_kind_and_the_texts(values, kind, texts):
    assert (lk.control(values).kind, lk.control(values).texts) == (kind, texts)


def test_the_function_gets_the_number_that_the_reader_sees():
    assert lk.control(np.arange(0, 1, 0.05)).values[7] == 0.35
    assert lk.control(np.arange(-1, 1, 0.1)).values == tuple(n / 10 for n in range(-10, 10))
    assert lk.control([1e-20, 1 / 3]).values == (1e-20, 1 / 3)


@given(st.lists(st.integers(-(10**9), 10**9), min_size=1, unique=True), st.integers(1, 10**6))
def test_different_numbers_read_differently(tops, bottom):
    assert len(set(lk.control([top / bottom for top in tops]).texts)) == len(tops)


@pytest.mark.parametrize(
    ("values", "options", "message"),
    [
        ([], {}, "1 to 5,000 values, got 0"),
        (range(10**12), {}, "1 to 5,000 values"),
        ("abc", {}, "got a str"),
        ({"a", "b"}, {}, "in order, got a set"),
        (4, {}, "got a int"),
        ([1, 1], {}, "'1' 2 times"),
        ([0.101, 0.102], {"format": ".0%"}, "'10%' 2 times"),
        ([object()], {}, "name each value with a dict"),
        ([1], {"kind": "dial"}, "got 'dial'"),
    ],
)
def test_bad_values_are_refused(values, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        lk.control(values, **options)
