"""Find executed fences with SuperFences' own parser, and leave a mark in place of each."""

from functools import partial
from typing import TYPE_CHECKING, Any

from markdown import Markdown
from pymdownx.superfences import SuperFencesBlockPreprocessor

from labkit.site import options
from labkit.site.document import Part
from labkit.site.values import stamp

if TYPE_CHECKING:
    from labkit.site.conversion import Conversion


class Fences(SuperFencesBlockPreprocessor):  # type: ignore[misc]
    """Adds what a custom fence is never told: the lines that it stands on."""

    def __init__(self, md: Markdown, conversion: "Conversion") -> None:
        super().__init__(md)
        stock: Any = md.preprocessors["fenced_code_block"]
        self.config, self.extension = stock.config, stock.extension
        self.conversion = conversion
        kinds = self.extension.superfences
        if kinds[0]["name"] == "superfences":
            kinds[0]["formatter"] = self.highlight
        self._foreign = {kind["name"] for kind in kinds[1:]}.difference(options.LANGUAGES)
        ours = {"validator": self._claim, "formatter": self._format, "reset": None}
        kinds.append({"name": "labkit", "test": lambda language: True, **ours})

    def search_nested(self, lines: list[str]) -> Any:
        # Whitespace normalising adds two lines at the end, and metadata leaves from the top.
        self._shift = len(self.conversion.lines) + 2 - len(lines)
        return super().search_nested(lines)

    def process_nested_block(self, ws: str, content: str, start: int, end: int) -> None:
        self._span = (start + self._shift, end + self._shift)
        super().process_nested_block(ws, content, start, end)

    def reassemble(self, lines: list[str]) -> Any:
        if not self.conversion.is_inert:
            lines = [stamp(line, index) for index, line in enumerate(lines, self._shift)]
        return super().reassemble(lines)

    def highlight(self, src: str = "", language: str | None = "", **kwargs: Any) -> Any:
        compute = partial(super().highlight, src, language, **kwargs)
        settings = self.highlight_ext.get_pymdownx_highlight_settings()
        # These make the result depend on the rest of the page.
        is_placed = (
            settings["line_spans"] or settings["line_anchors"] or settings["anchor_linenums"]
        )
        if is_placed or settings["auto_title"] or "title" in kwargs["options"]:
            return compute()
        given = {name: value for name, value in kwargs.items() if name != "md"}
        key = (src, language, given, settings, self.css_class, self.line_count)
        return self.conversion.document.memo.get(key, compute)

    def _claim(self, language: str | None, given: dict[str, str], kept: Any, *_: Any) -> bool:
        is_foreign = language in self._foreign and not self.conversion.is_inert
        if is_foreign or not options.means_to_run(language or "", given):
            return False
        self.get_hl_settings()
        kept.update(given)
        return True

    def _format(self, src: str, language: str | None, **kwargs: Any) -> Any:
        given = kwargs["options"]
        if self.conversion.is_inert or options.is_switched_off(given):
            plain = {name: given[name] for name in options.HIGHLIGHT if name in given}
            return self.highlight(src, language, **{**kwargs, "options": plain})
        start, end = self._span
        opening, *body, _ = self.conversion.lines[start:end]
        # From the lines as written, because Markdown has by now turned tabs into spaces.
        code = "\n".join(self.parse_fence_line(line.rstrip("\r"))[1] for line in body)
        part = Part(code, opening.place, options.Options(), [line.place for line in body])
        part.position = (start, 0)
        if kwargs["id_value"]:
            given = {**given, "id": kwargs["id_value"]}
        try:
            part.options = options.parse(language or "", given)
        except ValueError as error:
            part.fault = str(error)
        if slip := next(
            (line for line in body if line.lstrip(" >\t").startswith("--8<-")), None
        ):
            part.place = slip.place
            part.fault = (
                'write a snippet as --8<-- "file.py:region", quoted and alone on its line.'
            )
        return self.conversion.document.add(part)
