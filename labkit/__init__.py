"""Honest model evaluation, and courses that compute every number they show.

Names load on first use, so a build with nothing to run imports no numerical library.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from labkit import data as data
    from labkit import draw as draw
    from labkit.evaluation import *  # noqa: F403
    from labkit.widgets import *  # noqa: F403

_SUBPACKAGES = ("data", "draw")
_HOMES = {
    "evaluation": (
        "audit",
        "check_split",
        "compare",
        "cross_validate",
        "interval",
        "intervene",
        "nested_cv",
        "seal",
        "split",
        "stress",
        "sweep",
    ),
    "widgets": (
        "Unavailable",
        "checklist",
        "columns",
        "control",
        "explore",
        "flow",
        "quiz",
        "rows",
        "scenes",
        "trace",
    ),
}

__all__ = [*_SUBPACKAGES, *(name for names in _HOMES.values() for name in names)]


def __getattr__(name: str) -> Any:
    if name in _SUBPACKAGES:
        return import_module(f"labkit.{name}")
    for home, names in _HOMES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"labkit.{home}"), name)
            return globals()[name]
    raise AttributeError(f"module 'labkit' has no attribute {name!r}", name=name)


def __dir__() -> list[str]:
    return sorted(__all__)
