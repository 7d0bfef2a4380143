"""What goes into a run and what comes out. All of it is stored as JSON."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from labkit.display import Bundle

#: Keys of the bundles that hold printed text.
STDOUT = "stream/stdout"
STDERR = "stream/stderr"
#: The key of the bundle that holds an error which the cell declared.
RAISED = "stream/raised"


def digest(data: object) -> str:
    """Hash bytes, or anything that JSON can hold."""
    raw = data if isinstance(data, bytes) else json.dumps(data, sort_keys=True).encode()
    return hashlib.sha256(raw).hexdigest()[:32]


def cell_filename(index: int) -> str:
    return f"<block {index + 1}>"


@dataclass(frozen=True)
class Cell:
    code: str
    #: The code is an f-string field, and its one output is the formatted text.
    inline: bool = False
    #: Standard output is markup, so it is kept whole and apart from standard error.
    markup: bool = False
    session: str = ""
    workdir: str = ""
    raises: str = ""


@dataclass(frozen=True)
class Job:
    name: str
    cells: tuple[Cell, ...]
    #: The working directory, from the project's root.
    folder: str = "."

    @property
    def key(self) -> str:
        return digest([self.folder, [vars(cell) for cell in self.cells]])

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(data["name"], tuple(Cell(**cell) for cell in data["cells"]), data["folder"])


@dataclass(frozen=True)
class Problem:
    """An error or a warning, with the author's frames that led to it, outermost first."""

    cell: int
    message: str
    #: Each is a file, a line number and that line's code.
    frames: list[tuple[str, int, str]] = field(default_factory=list)


@dataclass
class Result:
    #: One list of bundles for each cell that finished.
    outputs: list[list[Bundle]] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    error: Problem | None = None
    #: What the run depended on: `kind:name` to the hash of its state. See `Observer`.
    inputs: dict[str, str] = field(default_factory=dict)
    #: The files that it wrote, and the cell that first read each file that it read.
    written: list[str] = field(default_factory=list)
    first_reader: dict[str, int] = field(default_factory=dict)
    seconds: float = 0.0

    def to_json(self) -> dict[str, Any]:
        error = self.error and asdict(self.error)
        return {**vars(self), "warnings": list(map(asdict, self.warnings)), "error": error}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        warnings = [Problem(**warning) for warning in data["warnings"]]
        error = data["error"] and Problem(**data["error"])
        return cls(**{**data, "warnings": warnings, "error": error})
