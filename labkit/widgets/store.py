"""Many HTML states, stored without repeating what they share.

Text is cut into tokens, tokens are gathered into runs, and runs into longer runs. Where a run
ends depends on its content and not its position, so a passage that two states share becomes
the same piece in both, wherever it stands. `js/store.js` reads the result.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import TypedDict

#: Text, or a list of texts and indexes of other pieces.
Piece = str | list[str | int]

# A token starts at a tag, at a line, or at a key of a chart's JSON.
_TOKEN_START = re.compile(r'(?=[<{\n]|,")')
_LONGEST_RUN = 16
_SHORTEST_SHARED = 24  # Below this, an index saves nothing that gzip would not.


class Packed(TypedDict):
    pieces: list[Piece]
    states: list[int]


def pack(fragments: Sequence[str]) -> Packed:
    """Return JSON data that holds every fragment. Time and memory are linear in their length.

    >>> unpack(pack(["<p>one</p>", "<p>two</p>"]), 1)
    '<p>two</p>'
    """
    ids: dict[str | tuple[int, ...], int] = {}
    roots = {text: _intern(text, ids) for text in dict.fromkeys(fragments)}
    nodes = list(ids)
    uses = Counter(child for node in nodes if isinstance(node, tuple) for child in node)
    tops = set(roots.values())

    pieces: list[Piece] = []
    spelled: list[list[str | int]] = []  # How a parent writes each node: in full, or by index.
    for index, node in enumerate(nodes):
        parts = _joined(
            [node] if isinstance(node, str) else [p for kid in node for p in spelled[kid]]
        )
        text = parts[0] if len(parts) == 1 and isinstance(parts[0], str) else None
        is_short = text is not None and len(text) < _SHORTEST_SHARED
        if index in tops or (uses[index] > 1 and not is_short):
            pieces.append(parts if text is None else text)
            parts = [len(pieces) - 1]
        spelled.append(parts)
    return {"pieces": pieces, "states": [int(spelled[roots[text]][0]) for text in fragments]}


def unpack(packed: Packed, index: int) -> str:
    """Return one of the fragments that `pack` was given."""

    def spell(part: Piece | int) -> str:
        if isinstance(part, int):
            return spell(packed["pieces"][part])
        return part if isinstance(part, str) else "".join(map(spell, part))

    return spell(packed["states"][index])


def _intern(text: str, ids: dict[str | tuple[int, ...], int]) -> int:
    level = [ids.setdefault(token, len(ids)) for token in _TOKEN_START.split(text)]
    while len(level) > 1:
        runs, start = [], 0
        for end, node in enumerate(level, 1):
            # A multiplicative hash picks one node in four to end a run.
            ends_run = not node * 0x9E3779B1 & 0xC0000000 and end - start > 1
            if ends_run or end - start == _LONGEST_RUN or end == len(level):
                runs.append(ids.setdefault(tuple(level[start:end]), len(ids)))
                start = end
        level = runs
    return level[0]


def _joined(parts: Sequence[str | int]) -> list[str | int]:
    joined: list[str | int] = []
    for is_text, group in groupby(parts, lambda part: isinstance(part, str)):
        run = list(group)
        joined.extend(["".join(map(str, run))] if is_text else run)
    return joined
