"""One Markdown instance's passage through a page, from its text to a `Document`."""

import re
from collections.abc import Callable
from typing import Any
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.extensions.footnotes import FootnoteExtension
from markdown.extensions.toc import unique
from markdown.preprocessors import Preprocessor
from markdown.treeprocessors import Treeprocessor

from labkit.maths import typeset
from labkit.site import admonitions, solutions
from labkit.site.document import VALUE_MARK, Document, TocEntry, anchors
from labkit.site.fences import Fences
from labkit.site.formulas import typeset_with_values
from labkit.site.origins import Line, LocatingSnippets, Place
from labkit.site.values import STAMP, mark_values, unstamp

_BROKEN_FENCE = re.compile(r"^[ >]*(?:`{3,}|~{3,})[^`\n]*\bexec\b[^`\n]*$", re.MULTILINE)
_SHOWN_AS_TYPED = re.compile(r"<!--.*?-->|<(pre|code)\b.*?</\1>", re.DOTALL)


class _Before(Preprocessor):
    def __init__(self, step: Callable[[list[str]], list[str]]) -> None:
        self.step = step

    def run(self, lines: list[str]) -> list[str]:
        return self.step(lines)


class _OnTree(Treeprocessor):
    def __init__(self, step: Callable[[Element], None]) -> None:
        self.step = step

    def run(self, root: Element) -> None:
        self.step(root)


class Conversion:
    def __init__(self, md: Markdown, root: str, snippets: dict[str, Any]) -> None:
        self.md = md
        self.document = Document("")
        self.lines: list[Line] = []
        #: True while converting what a page printed, in which nothing runs or is included.
        self.is_inert = False
        self.snippets = LocatingSnippets(snippets, md, root)
        self._anchors: set[str] = set()
        self._prefix = ""

    def install(self, begin: Callable[[], Document], end: Callable[[Document], str]) -> None:
        """`begin` supplies the document to fill, and `end` turns it into the result."""
        self._begin, self._end = begin, end
        md = self.md
        includer = _Before(self._include)
        includer.download = self.snippets.download  # type: ignore[attr-defined]  # Snippets resets it.
        md.preprocessors.register(includer, "snippet", 32)
        md.preprocessors.register(Fences(md, self), "fenced_code_block", 25)
        # After footnotes are gathered, and before highlighting and inline patterns.
        md.treeprocessors.register(_OnTree(self._mark), "labkit", 35)
        md.treeprocessors.register(_OnTree(self._name_headings), "labkit-headings", 6)
        md.block_level_elements.append("lk-reveal")

    def _include(self, lines: list[str]) -> list[str]:
        if self.is_inert:
            return lines
        document = self.document = self._begin()
        try:
            self.lines = self.snippets.expand(lines, document.name, document.line_number)
        except ValueError as error:
            document.fail(self.snippets.current, str(error))
            self.lines = [Line("", self.snippets.current)]
        if not document.publishes_solutions:
            self.lines = solutions.screen(self.lines, document)
        return list(self.lines)

    def _place(self, index: int) -> Place:
        return self.lines[min(max(index, 0), len(self.lines) - 1)].place

    def _find(self, text: str) -> Place:
        pieces = VALUE_MARK.split(text.strip())[::2]
        wanted = max(
            (piece.strip().partition("\n")[0].strip(" >") for piece in pieces), key=len
        )
        return next((line.place for line in self.lines if wanted in line), self._place(0))

    def _mark(self, root: Element) -> None:
        if self.is_inert:
            return
        for element in root.iter():
            is_code = element.tag == "code"
            element.text = element.text and self._mark_text(element.text, is_code)
            element.tail = element.tail and self._mark_text(element.tail, False)
        admonitions.rework(root, self.document, self.md.postprocessors["raw_html"].run)

    def _mark_text(self, text: str, is_code: bool) -> str:
        if not is_code and "exec" in text and (fence := _BROKEN_FENCE.search(text)):
            self.document.fail(
                self._find(fence[0]),
                f"cannot read the fence {fence[0].strip()}. Quote each option's value, as in "
                'exec="on", indent its code as far as the fence, and close it.',
            )
        if "{python@" not in text:
            return text
        marked = unstamp(text) if is_code else mark_values(text, self.document, self._place)
        return type(text)(marked)

    def _name_headings(self, root: Element) -> None:
        """Give printed headings anchors that the page does not have yet."""
        if self.is_inert and "toc" in self.md.treeprocessors:
            toc: Any = self.md.treeprocessors["toc"]
            for heading in root.iter():
                if re.fullmatch("h[1-6]", str(heading.tag)) and "id" not in heading.attrib:
                    slug = toc.slugify("".join(heading.itertext()), toc.sep)
                    heading.set("id", unique(self._prefix + slug, self._anchors))

    def finish(self, source: str, html: str) -> str:
        if self.is_inert or not source.strip():
            return html
        document = self.document
        for stray in STAMP.finditer(
            _SHOWN_AS_TYPED.sub("", html) if "{python@" in html else ""
        ):
            document.fail(
                self._place(int(stray[1])),
                "this inline value cannot be evaluated here. Close its backticks, and keep it "
                'out of raw HTML, or give the element markdown="1".',
            )
        document.toc = _flatten(getattr(self.md, "toc_tokens", []))
        document.convert = self._convert_inert
        self._anchors = anchors(html)
        document.settle(typeset_with_values(unstamp(html), document, self._find), self._find)
        return self._end(document)

    def _convert_inert(self, text: str, prefix: str) -> tuple[str, list[TocEntry]]:
        md = self.md
        kept: dict[str, Any] = {
            name: vars(md)[name] for name in ("toc", "toc_tokens", "Meta") if name in vars(md)
        }
        for extension in md.registeredExtensions:
            if isinstance(extension, FootnoteExtension):
                extension.reset()
        self.is_inert, self._prefix = True, prefix
        try:
            html = typeset(md.convert(f"\n{text}"))
            return html, _flatten(getattr(md, "toc_tokens", []) if html else [])
        finally:
            self.is_inert = False
            vars(md).update(kept)


def _flatten(entries: list[TocEntry]) -> list[TocEntry]:
    return [flat for entry in entries for flat in (entry, *_flatten(entry["children"]))]
