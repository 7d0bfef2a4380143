import json

from hypothesis import given
from hypothesis import strategies as st

from labkit.widgets.store import pack, unpack

PARTS = [
    "<td>",
    "</td>",
    '{"x":1',
    ',"y":2}',
    "\n",
    "é",
    "<p>a long passage that is worth sharing",
]
FRAGMENTS = st.lists(st.sampled_from(PARTS), max_size=200).map("".join) | st.text()


@given(st.lists(FRAGMENTS, max_size=8))
def test_every_fragment_comes_back(fragments):
    packed = json.loads(json.dumps(pack(fragments)))
    assert [unpack(packed, index) for index in range(len(fragments))] == fragments


def test_a_shared_passage_is_stored_once_wherever_it_stands():
    rows = [f"<tr><td>Row number {n}</td></tr>" for n in range(2000)]
    states = ["".join([*rows[:n], f"<b>{n}</b>", *rows[n:]]) for n in range(0, 2000, 20)]
    assert len(json.dumps(pack(states))) < 3 * len(states[0])
