"""Interactive panels for a static site. Python computes every state; the browser picks one."""

import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from labkit.widgets.checklist import checklist
    from labkit.widgets.controls import control
    from labkit.widgets.explore import Unavailable, explore
    from labkit.widgets.layout import columns, flow
    from labkit.widgets.quiz import quiz
    from labkit.widgets.rows import rows
    from labkit.widgets.scenes import scenes
    from labkit.widgets.trace import trace

__all__ = [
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
]

_HOMES = {
    "Unavailable": "explore",
    "columns": "layout",
    "control": "controls",
    "flow": "layout",
}


class _Widgets(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}", name=name)
        return getattr(import_module(f"{__name__}.{_HOMES.get(name, name)}"), name)

    def __setattr__(self, name: str, value: object) -> None:
        # Importing the module `quiz` would otherwise hide the function `quiz`.
        if not (name in __all__ and isinstance(value, ModuleType)):
            super().__setattr__(name, value)


sys.modules[__name__].__class__ = _Widgets
