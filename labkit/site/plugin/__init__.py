"""The MkDocs plugin. Nothing outside this package imports MkDocs."""

from labkit.site.plugin.events import LabkitPlugin

__all__ = ["LabkitPlugin"]
