"""Where each line of a page was written. Snippets pastes files in and keeps no such record."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any, Self

from markdown import Markdown
from pymdownx.snippets import SnippetMissingError, SnippetPreprocessor


@dataclass(frozen=True)
class Place:
    page: str
    line: int | str
    #: The included file and the line in it.
    snippet: tuple[str, int] | None = None

    def __str__(self) -> str:
        inner = " ({}:{})".format(*self.snippet) if self.snippet else ""
        return f"{self.page}:{self.line}{inner}"


def line_numbers(source: str, text: str) -> Callable[[int], int]:
    """Trace `text` back to the file that it came from, past front matter and other plugins."""
    if source.endswith(text):
        skipped = source.count("\n") - text.count("\n")
        return lambda index: index + skipped + 1
    changes = SequenceMatcher(None, text.split("\n"), source.split("\n")).get_opcodes()
    numbers = {
        index: min(first + index - start, max(first, last - 1)) + 1
        for _, start, end, first, last in changes
        for index in range(start, end)
    }
    return lambda index: numbers.get(index, source.count("\n") + 1)


class Line(str):
    place: Place

    def __new__(cls, text: str, place: Place) -> Self:
        line = super().__new__(cls, text)
        line.place = place
        return line

    def __radd__(self, indent: str) -> "Line":
        return Line(f"{indent}{self}", self.place)


class LocatingSnippets(SnippetPreprocessor):  # type: ignore[misc]
    """Includes snippets as usual, but strictly, and returns lines that know their place."""

    def __init__(self, config: dict[str, Any], md: Markdown, root: str) -> None:
        strict = {"check_paths": True, "dedent_subsections": True}
        folders = config["base_path"]
        folders = [folders] if isinstance(folders, str | os.PathLike) else folders
        folders = [os.path.join(root, folder) for folder in ("snippets", *folders)]
        encoding = config["encoding"].replace("utf-8", "utf-8-sig").replace("-sig-sig", "-sig")
        super().__init__({**config, **strict, "base_path": folders, "encoding": encoding}, md)
        self.root = root
        #: The line of the page that is being expanded.
        self.current = Place("", 0)

    def expand(self, lines: list[str], page: str, number: Callable[[int], int]) -> list[Line]:
        """Return the page's lines with snippets included, or raise ValueError."""
        self._page, self._number = page, number
        try:
            expanded = super().run(lines)
        except SnippetMissingError as error:
            raise ValueError(f"{error}. Paths start at snippets/.") from None
        located: list[Line] = []
        for line in expanded:
            # Unescaping a marker makes a plain string, which sits beside the line before it.
            near = located[-1].place if located else Place(page, number(0))
            located.append(line if isinstance(line, Line) else Line(line, near))
        return located

    def parse_snippets(self, lines: Any, file_id: object = None, **kwargs: Any) -> Any:
        return super().parse_snippets(
            lines if file_id else self._follow(lines), file_id, **kwargs
        )

    def _follow(self, lines: list[str]) -> Iterator[Line]:
        for index, text in enumerate(lines):
            self.current = Place(self._page, self._number(index))
            yield Line(text, self.current)

    def read_lines(self, path: str) -> list[Line]:
        name = os.path.relpath(path, self.root).replace(os.sep, "/")
        try:
            texts = super().read_lines(path)
        except (OSError, UnicodeError) as error:
            raise ValueError(f"cannot read {name} as UTF-8 text: {error}") from None
        page, line = self.current.page, self.current.line
        return [Line(text, Place(page, line, (name, n))) for n, text in enumerate(texts, 1)]

    def select_snippet_lines(self, lines: list[str], target: dict[str, Any]) -> Any:
        try:
            selected = super().select_snippet_lines(lines, target)
        except SnippetMissingError:
            raise ValueError(f"{target['path']} has no region `{target['section']}`.") from None
        if (target["section"] or target["start"]) and not "".join(selected).strip():
            raise ValueError(f"the part of {target['path']} that is included here is empty.")
        return selected

    def dedent(self, lines: list[str]) -> list[str]:
        return [
            Line(text, old.place) if isinstance(old, Line) else text
            for text, old in zip(super().dedent(lines), lines, strict=False)
        ]
