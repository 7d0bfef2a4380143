"""Read a column of groups."""

import unicodedata
from typing import Any

from labkit.evaluation.inputs import coded
from labkit.evaluation.result import Array


def group_codes(values: Any, what: str, n: int | None = None) -> tuple[Array, Array]:
    """Return each row's group as a number, and the groups' names.

    One group under two spellings would land on both sides unseen, so look-alikes are refused.
    """
    codes, names = coded(values, what, n)
    spellings: dict[str, str] = {}
    for name in names.tolist() if names.dtype.kind in "OU" else ():
        text = unicodedata.normalize("NFKC", str(name))
        first = spellings.setdefault(" ".join(text.casefold().split()).rstrip("."), name)
        if first is not name:
            raise ValueError(
                f"{what} has both {first!a} and {name!a}, which may be one group spelled two "
                "ways. Spell it one way; or, if they differ, number the groups with "
                "pd.factorize."
            )
    return codes, names
