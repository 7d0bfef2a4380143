"""Notebook lessons: the engine runs the cells, and mkdocs-jupyter lays the notebook out."""

import ast
import json
import re
from html import escape
from typing import Any

import yaml
from markdown import Markdown

from labkit.engine.cache import Cache
from labkit.maths import typeset
from labkit.site.document import Document, Part, TocEntry, marked
from labkit.site.extension import REQUIRED
from labkit.site.formulas import typeset_with_values
from labkit.site.jupyter import layout
from labkit.site.options import Options
from labkit.site.origins import Place
from labkit.site.solutions import publishes_solutions
from labkit.site.values import CODE_SPAN, mark_values, stamp, unstamp

_FORMULA = re.compile(
    rf"{CODE_SPAN.pattern}|\$\$(?P<block>.+?)\$\$"
    r"|(?P<environment>\\begin\{(?P<name>[a-z]+\*?)\}.+?\\end\{(?P=name)\})"
    r"|(?<!\\)\$(?!\s)(?P<inline>(?:\\.|[^\\$\n`])+)(?<!\s)\$(?![\d\ue000])",
    re.DOTALL,
)
_HIDDEN_INPUT = {"remove-input", "hide-input", "remove-cell"}
_WRAPPERS = {
    "solution": (
        '<details class="lk-solution" data-search-exclude><summary>Solution</summary>',
        "</details>",
    ),
    "reveal": ('<lk-reveal class="lk-reveal" data-search-exclude>', "</lk-reveal>"),
}
#: Lines that only set Jupyter up for what the engine does anyway.
_IDLE_MAGIC = re.compile(
    r"^%(matplotlib|config|load_ext autoreload|autoreload)\b.*", re.MULTILINE
)
_MAGIC = re.compile(r"\s*(%%?[A-Za-z]|![\w./])")


def read(document: Document, text: str, cache: Cache) -> None:
    """Fill the document from a notebook's JSON. Outputs that were saved in it are ignored."""
    try:
        notebook = json.loads(text)
        cells = [
            (
                cell["cell_type"],
                "".join(cell["source"]),
                cell.get("metadata", {}).get("tags", []),
                cell,
            )
            for cell in notebook["cells"]
        ]
        metadata = notebook.get("metadata", {})
        language = metadata.get("kernelspec", {}).get("language", "python")
        front = [
            source for kind, source, *_ in cells[:1] if kind == "raw" and source[:3] == "---"
        ]
        for settings in (metadata, *(next(yaml.safe_load_all(text)) or {} for text in front)):
            document.publishes_solutions &= publishes_solutions(settings)
        document.description = str(metadata.get("description", ""))
        if not language.startswith("python"):
            raise ValueError(f"its language is {language}, and labkit runs only Python")
    except (ValueError, KeyError, TypeError, AttributeError, yaml.YAMLError) as error:
        document.fail(Place(document.name, 1), f"cannot use this notebook: {error}")
        return
    copy = _Copy(document)
    for number, (kind, source, tags, cell) in enumerate(cells, 1):
        copy.add(
            number,
            kind,
            source.replace("\r\n", "\n"),
            {
                str(tag).lower().replace("_", "-").replace("solutions", "solution")
                for tag in tags
            },
            cell.get("attachments"),
        )
    copy.close()
    html, document.toc = layout(document.name, copy.cells, cache)
    html = re.sub("\ue002(\\d+)\ue003", lambda mark: copy.formulas[int(mark[1])], html)
    document.convert = _convert_output
    document.settle(html, copy.find)


def _convert_output(text: str, _prefix: str) -> tuple[str, list[TocEntry]]:
    if not text:
        return "", []
    return typeset(
        Markdown(extensions=list(REQUIRED), extension_configs=REQUIRED).convert(text)
    ), []


class _Copy:
    """The notebook that the converter is handed, with marks for outputs, values and maths."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.cells: list[dict[str, Any]] = []
        self.formulas: list[str] = []
        self._lines: list[Place] = []
        self._texts: list[str] = []
        self._open = ""

    def add(
        self, number: int, kind: str, source: str, tags: set[str], attachments: Any
    ) -> None:
        first = len(self._lines)
        lines = source.split("\n")
        name = self.document.name
        self._texts += lines
        self._lines += [Place(name, f"cell {number}, line {n + 1}") for n in range(len(lines))]
        if kind == "code" and source.strip():
            shown = mark = self._block(source, tags, first)
        elif kind == "markdown":
            stamped = "\n".join(stamp(line, index) for index, line in enumerate(lines, first))
            shown = unstamp(mark_values(stamped, self.document, self._lines.__getitem__))
        else:
            return
        is_private = "solution" in tags and not self.document.publishes_solutions
        if is_private or "remove-cell" in tags:
            for part in marked(shown):
                self.document.parts[part].is_withheld = True
            return
        self._wrap(next((tag for tag in _WRAPPERS if tag in tags), ""))
        if kind == "markdown":
            text = _FORMULA.sub(lambda found: self._formula(found, first), shown)
            self._append(
                "markdown", text, **({"attachments": attachments} if attachments else {})
            )
        else:
            if tags.isdisjoint(_HIDDEN_INPUT):
                self._append("code", source, outputs=[], execution_count=None)
            self._raw(mark)

    def find(self, text: str) -> Place:
        places = (
            place for place, line in zip(self._lines, self._texts, strict=True) if text in line
        )
        return next(places, Place(self.document.name, 1))

    def close(self) -> None:
        self._wrap("")

    def _block(self, source: str, tags: set[str], first: int) -> str:
        places = self._lines[first:]
        code = _IDLE_MAGIC.sub("", source)
        raises = "Exception" if "raises-exception" in tags else ""
        part = Part(code, places[0], Options(raises=raises), places, position=(first, 0))
        part.is_shown_cell = tags.isdisjoint(_HIDDEN_INPUT)
        try:
            compile(code, "", "exec", ast.PyCF_ONLY_AST)
        except SyntaxError as error:
            if _MAGIC.match(error.text or ""):
                part.place = places[(error.lineno or 1) - 1]
                part.fault = (
                    "labkit runs plain Python: remove this IPython magic or shell line."
                )
        return self.document.add(part)

    def _formula(self, found: re.Match[str], first: int) -> str:
        tex = found["block"] or found["environment"] or found["inline"]
        if not tex:
            return found[0]
        tag = "span" if found["inline"] else "div"
        place = self._lines[first + found.string.count("\n", 0, found.start())]
        html = f'<{tag} class="arithmatex">{escape(tex)}</{tag}>'
        html = typeset_with_values(html, self.document, lambda _: place)
        # The converter puts a displayed formula in a paragraph, which cannot hold a div.
        self.formulas.append(html.replace("<div ", "<span ").replace("</div>", "</span>"))
        return f"\ue002{len(self.formulas) - 1}\ue003"

    def _wrap(self, wrapper: str) -> None:
        """Neighbouring cells with the same tag share one solution or reveal."""
        if wrapper != self._open:
            self._raw(
                _WRAPPERS.get(self._open, ("", ""))[1] + _WRAPPERS.get(wrapper, ("", ""))[0]
            )
            self._open = wrapper

    def _raw(self, html: str) -> None:
        self._append("raw", html, metadata={"raw_mimetype": "text/html"})

    def _append(self, kind: str, source: str, **more: Any) -> None:
        self.cells.append({"cell_type": kind, "metadata": {}, "source": source, **more})
