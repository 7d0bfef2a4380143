import pandas as pd
import pytest

import labkit as lk
from labkit.display import fragment

WORLDS = [lk.data.two_classes, lk.data.students, lk.data.assays, lk.data.hospital]


@pytest.mark.parametrize("make", WORLDS)
def test_a_seed_fixes_a_world_and_fresh_rows_are_new(make):
    world = make(20, seed=1)
    assert world.frame.equals(make(20, seed=1).frame)
    assert world.fresh(20).equals(make(20, seed=1).fresh(20))
    draws = [world.frame, make(20).frame, world.fresh(20), world.fresh(20, seed=1)]
    assert not pd.concat(draws)[world.features].duplicated().any()
    assert list(draws[2].columns) == list(world.frame.columns)
    assert not {"risk", world.target, world.group} & set(world.features)
    assert "Simulated" in fragment(world)
    if world.group:
        assert pd.concat([draws[0], *draws[2:]])[world.group].nunique() == 60


def test_a_change_alters_only_what_it_names():
    world = lk.data.hospital(50)
    for change, name in {"agreement": "ward", "noise": "vitals", "lab_offset": "lab"}.items():
        is_same = (world.fresh(50) == world.fresh(50, **{change: 0.5})).all()
        assert list(is_same.index[~is_same]) == [name]


def test_students_are_the_same_whichever_weeks_are_seen():
    whole, part = lk.data.students(9).frame, lk.data.students(9, weeks=[6, 9], leak=True)
    assert part.features[-1] == "final_mark"
    assert (
        whole.query("week in (6, 9)").reset_index(drop=True).equals(part.frame[whole.columns])
    )


def test_fresh_students_are_next_years_class():
    assert set(lk.data.students(5, years=3).fresh(5)["year"]) == {2024}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lk.data.students(0), "n is a whole number, 1 or more; got 0"),
        (lambda: lk.data.students(weeks=[0]), "from 1 to 52"),
        (lambda: lk.data.hospital(agreement=90), "from 0 to 1; got 90"),
        (lambda: lk.data.hospital(10).fresh(10, agreemnt=0.5), "It has agreement"),
        (lambda: lk.data.assays(10**9), "at most 50,000,000 cells"),
    ],
)
def test_bad_settings_are_refused(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
