"""Fill the diagrams' templates."""

import re

from jinja2 import Environment, PackageLoader, StrictUndefined

from labkit.display import Html
from labkit.draw.text import number


class _Loader(PackageLoader):
    def get_source(self, environment: Environment, template: str) -> tuple[str, str, None]:
        # Templates are indented for people. An explorer would pay for that in every state.
        source, path, _ = super().get_source(environment, template)
        return re.sub(r"\n\s*", "", source), path, None


_TEMPLATES = Environment(
    loader=_Loader("labkit.draw"), autoescape=True, undefined=StrictUndefined
)
_TEMPLATES.filters.update(number=number, commas="{:,}".format)


def render(template: str, text: str, /, **values: object) -> Html:
    """Return the diagram that `template` draws, with `text` as its form in a terminal."""
    return Html(_TEMPLATES.get_template(f"{template}.html").render(values), text)
