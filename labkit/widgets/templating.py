"""Fill the templates that hold the longer markup of players and questions."""

import hashlib
import re
from importlib.resources import files

from jinja2 import Environment, FunctionLoader, StrictUndefined

from labkit.widgets.panel import COPY_BUTTON


def _source(name: str) -> str:
    text = (files("labkit.widgets") / "templates" / f"{name}.html").read_text(encoding="utf-8")
    return re.sub(r"\n\s*", "", text)  # Indentation is for whoever reads the template.


_TEMPLATES = Environment(
    loader=FunctionLoader(_source), autoescape=True, undefined=StrictUndefined
)


def render(name: str, /, **values: object) -> str:
    """Return a filled template. Values are escaped unless it marks them `safe`."""
    return _TEMPLATES.get_template(name).render(values, copy_button=COPY_BUTTON)


def storage_key(*content: object) -> str:
    """Name a question by its content, so that a saved answer is dropped when it changes."""
    return hashlib.sha256(repr(content).encode()).hexdigest()[:10]
