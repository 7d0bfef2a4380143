"""Any object in, a MIME bundle or an HTML fragment out. Standard library only.

Fragments assume labkit's style sheet and custom elements. A site loads those once;
`labkit.standalone` wraps them around a fragment for Jupyter.
"""

import base64
import hashlib
import io
import json
import pprint
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from html import escape
from typing import Any

Bundle = dict[str, Any]

PLOTLY = "application/vnd.plotly.v1+json"
PAYLOAD = re.compile(r"<lk-data hidden>([^<]*)</lk-data>")
CHART_HEIGHT = 380

_REPR_METHODS = {
    "text/html": "_repr_html_",
    "text/markdown": "_repr_markdown_",
    "image/svg+xml": "_repr_svg_",
    "image/png": "_repr_png_",
    "image/jpeg": "_repr_jpeg_",
    "text/latex": "_repr_latex_",
}
_IMAGES = ("image/svg+xml", "image/png", "image/jpeg")
_STOCK_PLOTLY_BACKGROUND = "#E5ECF6"


class Displayable(ABC):
    """Something that draws itself, the same in a lesson and in Jupyter."""

    @abstractmethod
    def _fragment_(self) -> str:
        """Return HTML in which all of the user's text is escaped."""

    def _repr_html_(self) -> str:
        from labkit.standalone import standalone

        return standalone(self._fragment_())


@dataclass(frozen=True, repr=False)
class Html(Displayable):
    """A finished fragment, with the short text that stands for it in a terminal."""

    html: str
    text: str

    def _fragment_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return self.text


def bundle(value: object) -> Bundle:
    """Describe `value` by MIME type, as Jupyter would. The result is plain JSON data."""
    if isinstance(value, Displayable):
        return {"text/html": value._fragment_()}
    if _inherits(value, "plotly", "BaseFigure"):
        return {PLOTLY: json.loads(value.to_json())}  # type: ignore[attr-defined]
    if _inherits(value, "matplotlib", "Figure"):
        return _matplotlib_bundle(value)
    found = {} if isinstance(value, type) else _rich_reprs(value)
    if found:
        return found
    is_container = type(value) in (dict, list, tuple, set, frozenset)
    text = (
        pprint.pformat(value, sort_dicts=False, compact=True) if is_container else repr(value)
    )
    return {"text/plain": text}


def fragment(value: object) -> str:
    """Return the HTML that shows `value`."""
    return bundle_fragment(bundle(value))


def bundle_fragment(data: Bundle) -> str:
    """Return the HTML for the richest form in a bundle."""
    if PLOTLY in data:
        return chart(data[PLOTLY])
    if "text/html" in data:
        return _tidy_tables(data["text/html"])
    for mime in _IMAGES:
        if mime in data:
            is_text = mime == "image/svg+xml"
            encoded = _base64(data[mime].encode()) if is_text else data[mime]
            alt = escape(data.get("text/plain", "Figure"))
            return (
                f'<img class="lk-image" alt="{alt}" src="data:{mime};base64,{escape(encoded)}">'
            )
    return text_fragment(data.get("text/markdown") or data.get("text/plain", ""))


def text_fragment(text: str) -> str:
    """Return HTML that shows `text` as typed."""
    # Text that is set out in columns must scroll. Any other can wrap on a narrow screen.
    wraps = "" if re.search(r"\S  |\t", text) else " data-wraps"
    return f'<pre class="lk-text" tabindex="0"{wraps}>{escape(text, quote=False)}</pre>'


def payload(value: object) -> str:
    """Return an element that carries JSON. A site moves it to a file that loads when near."""
    text = json.dumps(value, separators=(",", ":"), ensure_ascii=False, allow_nan=False)
    return f"<lk-data hidden>{escape(text, quote=False)}</lk-data>"


def chart(figure: dict[str, Any]) -> str:
    """Return the element that draws a Plotly figure, given as JSON data.

    `layout.meta["alt"]` is its text alternative; the titles stand in where there is none.
    """
    layout = dict(figure.get("layout", {}))
    template = layout.get("template", {}).get("layout", {})
    if not template or template.get("plot_bgcolor") == _STOCK_PLOTLY_BACKGROUND:
        layout.pop("template", None)  # The page's theme takes its place.
    alt = escape(_chart_alt(layout))
    height = int(layout.get("height") or CHART_HEIGHT)
    return (
        f'<lk-chart role="figure" aria-label="{alt}" style="--lk-height:{height}px">'
        f'<p class="lk-chart-alt">{alt}</p>{payload({**figure, "layout": layout})}</lk-chart>'
    )


def _chart_alt(layout: dict[str, Any]) -> str:
    meta = layout.get("meta")
    if isinstance(meta, dict) and "alt" in meta:
        return str(meta["alt"])
    title, x, y = (_title(part) for part in (layout, layout.get("xaxis"), layout.get("yaxis")))
    return (title or "Chart") + (f": {y} against {x}" if x and y else "")


def _title(part: dict[str, Any] | None) -> str:
    title = (part or {}).get("title") or ""
    return str(title.get("text", "") if isinstance(title, dict) else title)


def _inherits(value: object, package: str, name: str) -> bool:
    return any(
        kind.__name__ == name and kind.__module__.startswith(f"{package}.")
        for kind in type(value).__mro__
    )


def _rich_reprs(value: Any) -> Bundle:
    # Looked up on the type, so that an object with a catch-all __getattr__ offers nothing.
    offered = dir(type(value))
    found: Bundle = {}
    if "_repr_mimebundle_" in offered and hasattr(value, "_repr_mimebundle_"):
        found.update(
            _without_metadata(value._repr_mimebundle_(include=None, exclude=None)) or {}
        )
    for mime, method in _REPR_METHODS.items():
        if mime not in found and method in offered and hasattr(value, method):
            found[mime] = _without_metadata(getattr(value, method)())
    shown = {
        mime: _base64(data) if isinstance(data, bytes) else data
        for mime, data in found.items()
        if data is not None and (mime in _REPR_METHODS or mime in (PLOTLY, "text/plain"))
    }
    for mime, data in shown.items():
        if not isinstance(data, dict if mime == PLOTLY else str):
            raise TypeError(f"{type(value).__name__} gave {type(data).__name__} as its {mime}")
    json.dumps(shown.get(PLOTLY))  # Fails here, where the author's line is still known.
    return shown


def _without_metadata(result: Any) -> Any:
    return result[0] if isinstance(result, tuple) else result


def _matplotlib_bundle(figure: Any) -> Bundle:
    image = io.BytesIO()
    figure.savefig(image, format="png", bbox_inches="tight", dpi=144)
    titles = [figure.get_suptitle(), *(axes.get_title() for axes in figure.axes)]
    alt = "; ".join(filter(None, titles)) or "Figure"
    return {"image/png": _base64(image.getvalue()), "text/plain": alt}


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode("ascii")


def _tidy_tables(html: str) -> str:
    """Make pandas' tables scroll by keyboard, follow the theme and repeat between builds."""
    if styled := re.search(r'<table id="(T_[0-9a-f]{5})"', html):
        digest = hashlib.sha256(html.replace(styled[1], "").encode()).hexdigest()
        html = html.replace(styled[1], f"T_{digest[:8]}")
    elif re.match(
        r'(<div>\s*<style scoped>[^<]*</style>\s*)?<table border="1" class="dataf', html
    ):
        html = re.sub(r"<style scoped>[^<]*</style>", "", html, count=1)
        html = re.sub(r">\n\s*<", "><", html).replace("<th></th>", "<td></td>")
        html = html.replace(' border="1"', "", 1)
    else:
        return html
    return f'<div class="lk-table" tabindex="0">{html}</div>'
