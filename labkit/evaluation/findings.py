"""Something worth knowing about a split or a table, in plain words."""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from labkit.evaluation.result import Array


@dataclass(frozen=True)
class Finding:
    """One problem. It prints as its message.

    Attributes:
        kind: A short, fixed name to test for, such as "shared groups".
        message: What was found, and what to do about it.
    """

    kind: str
    message: str

    def __str__(self) -> str:
        return self.message


def findings_frame(findings: Iterable[Finding]) -> pd.DataFrame:
    """Return a row for each finding."""
    return pd.DataFrame([vars(finding) for finding in findings], columns=["kind", "message"])


def fingerprints(frame: pd.DataFrame) -> Array:
    """Return a number for each row that equal rows share, whatever their index."""
    # Object cells may be lists or dicts, which only their text can stand for.
    as_text = {
        name: str for name, dtype in frame.dtypes.items() if pd.api.types.is_object_dtype(dtype)
    }
    plain = frame.astype(as_text) if as_text else frame
    return pd.util.hash_pandas_object(plain, index=False).to_numpy()
