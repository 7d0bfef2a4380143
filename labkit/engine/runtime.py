"""The interpreter, the packages and the environment that pages run in."""

import os
import site
import sys
import sysconfig
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from labkit.engine.model import digest
from labkit.engine.observer import Observer

PACKAGE = Path(__file__).parent.parent
#: No output comes from these parts of labkit. A page that reads them is tracked as usual.
_INERT = ("assets", "site", "starter", "cli.py", "new.py", "__pycache__")
_THREAD_LIMITS = ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMEXPR")
_PINNED = {
    **{f"{library}_NUM_THREADS": "1" for library in _THREAD_LIMITS},
    "VECLIB_MAXIMUM_THREADS": "1",
    "COLUMNS": "88",
    "LINES": "24",
    "MPLBACKEND": "agg",
    "NO_COLOR": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONIOENCODING": "utf-8",
    "PYTHONOPTIMIZE": "",  # An assert stands behind each claim, so it must run.
}
#: The interpreter and the C library read these where Python cannot see it.
UNSEEN_VARIABLES = (
    "LANG",
    "LC_ALL",
    "PYTHONHASHSEED",
    "PYTHONPATH",
    "PYTHONUTF8",
    "PYTHONWARNINGS",
    "TZ",
)


def worker_environment(overrides: Mapping[str, str]) -> dict[str, str]:
    return {**os.environ, **_PINNED, **overrides}


def package_folders() -> list[str]:
    return [*site.getsitepackages(), site.getusersitepackages()]


def _own_parts() -> list[Path]:
    return sorted(part for part in PACKAGE.iterdir() if part.name not in _INERT)


@cache
def library_roots() -> tuple[str, ...]:
    """Prefixes of the paths that `identity` answers for, so that runs need not."""
    folders = [
        sysconfig.get_path("stdlib"),
        sysconfig.get_path("platstdlib"),
        *package_folders(),
    ]
    parts = [*folders, *map(str, _own_parts()), str(PACKAGE / "__pycache__")]
    both = {spelling for part in parts for spelling in (part, os.path.realpath(part))}
    return (*(part + os.sep for part in both), os.path.dirname(os.__file__) + ".zip" + os.sep)


def is_library(path: str) -> bool:
    return (path + os.sep).startswith(library_roots())


def identity(observer: Observer) -> dict[str, str]:
    """Map Python and each installed package to something that changes whenever it does."""
    found = {"Python": f"{sys.version} {sys.platform}"}
    extra = observer.environ.get("PYTHONPATH", "").split(os.pathsep)
    for folder in filter(os.path.isdir, [*extra, *package_folders()]):
        for entry in sorted(os.listdir(folder)):
            if entry.endswith((".dist-info", ".egg-info")):
                name = entry.partition("-")[0]
                found.setdefault(name, entry + _direct_install(os.path.join(folder, entry)))
    own = [
        path
        for part in _own_parts()
        for path in (observer.project.files(str(part)) if part.is_dir() else [str(part)])
    ]
    start = len(str(PACKAGE))
    found["labkit"] = digest({path[start:]: observer.content(path) for path in own})
    return found


def _direct_install(info: str) -> str:
    """Tell apart installs from a URL or a folder, which can differ under one version."""
    record = Path(info, "RECORD")
    if not (os.path.exists(os.path.join(info, "direct_url.json")) and record.exists()):
        return ""
    # Scripts, path files and installers' notes spell out where the environment is.
    lines = record.read_bytes().splitlines()
    local = (b"../", b".pyc,", b".pth,", b".dist-info/", b"__editable__")
    return digest(b"".join(sorted(x for x in lines if not any(mark in x for mark in local))))
