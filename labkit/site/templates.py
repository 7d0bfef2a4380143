"""Spare each build the theme's two fixed costs: listing its icons and compiling its templates."""

import os
from contextlib import suppress

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader


class _VisibleFiles(FileSystemLoader):
    def list_templates(self) -> list[str]:
        """Skip hidden folders, which are never copied. Material keeps 14,000 icons in one."""
        names: set[str] = set()
        for top in self.searchpath:
            for parent, folders, files in os.walk(top, followlinks=self.followlinks):
                folders[:] = [folder for folder in folders if not folder.startswith(".")]
                paths = (os.path.join(parent, file)[len(top) :] for file in files)
                names.update(path.replace(os.sep, "/").lstrip("/") for path in paths)
        return sorted(names)


def quicken(env: Environment) -> Environment:
    if type(env.loader) is FileSystemLoader:
        env.loader = _VisibleFiles(env.loader.searchpath)
    # Jinja checks each entry against its source, and keeps them in a folder of the user's own.
    with suppress(OSError, RuntimeError):
        env.bytecode_cache = FileSystemBytecodeCache(pattern="labkit-%s.cache")
    return env
