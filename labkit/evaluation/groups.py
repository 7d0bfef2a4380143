"""Read a column of groups or of classes."""

import unicodedata
from typing import Any

import numpy as np
import pandas as pd

from labkit.evaluation.inputs import coded, refuse_gaps
from labkit.evaluation.result import Array


def group_codes(values: Any, what: str, n: int | None = None) -> tuple[Array, Array]:
    """Return each row's group as a number, and the groups' names.

    One group under two spellings would land on both sides unseen, so look-alikes are refused.
    """
    codes, names = coded(values, what, n)
    refuse_look_alikes(names, what, "group")
    return codes, names


def check_classes(y: Array, what: str) -> None:
    """Refuse text labels that would pass for a class of their own: blanks and misspellings."""
    if y.dtype.kind not in "OU":
        return
    names = pd.unique(y)
    is_text = np.array([isinstance(name, str) for name in names])
    if is_text.any() and not is_text.all():
        raise ValueError(
            f"{what} mixes text with other values, such as {names[~is_text][0]!r}. "
            "Convert it to one kind, with astype."
        )
    if blank := [name for name in names[is_text] if not name.strip()]:
        refuse_gaps(np.isin(y, blank), what)
    refuse_look_alikes(names, what, "class")


def refuse_look_alikes(names: Array, what: str, noun: str) -> None:
    """Refuse names that differ only in case, spacing, Unicode form or a final full stop."""
    spellings: dict[str, str] = {}
    for name in names.tolist() if names.dtype.kind in "OU" else ():
        text = unicodedata.normalize("NFKC", str(name))
        first = spellings.setdefault(" ".join(text.casefold().split()).rstrip("."), name)
        if first is not name:
            raise ValueError(
                f"{what} has both {first!a} and {name!a}, which may be one {noun} spelled two "
                "ways. Spell it one way; or, if they differ, number them with pd.factorize."
            )
