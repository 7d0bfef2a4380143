"""TeX to MathML at build time, for lessons and for the captions of widgets."""

import re
from functools import lru_cache
from html import unescape
from xml.etree.ElementTree import tostring

#: Arithmatex finds the dollars; with these settings it leaves the marks that `typeset` reads.
ARITHMATEX = {
    "generic": True,
    "inline_syntax": ["dollar"],
    "block_syntax": ["dollar", "begin"],
    "tex_inline_wrap": ["", ""],
    "tex_block_wrap": ["", ""],
}
MARKED = re.compile(r'<(span|div) class="arithmatex">([^<]*)</\1>')


def restore_prices(html: str, digits: str = "0-9") -> str:
    """A dollar sign that a digit follows ends no formula: $5-$10 is two prices."""
    return re.sub(rf'<span class="arithmatex">([^<]*)</span>(?=[{digits}])', r"$\1$", html)


def typeset(html: str) -> str:
    """Replace each formula that Arithmatex marked in `html` with MathML."""
    html = restore_prices(html)
    return MARKED.sub(lambda found: mathml(unescape(found[2]), block=found[1] == "div"), html)


@lru_cache(maxsize=4096)
def mathml(tex: str, *, block: bool = False) -> str:
    """Return MathML for `tex`, or raise ValueError where it cannot be typeset."""
    from latex2mathml.converter import convert_to_element

    tex = tex.strip()
    try:
        root = convert_to_element(tex, display="block" if block else "inline")
    except Exception as error:  # The converter's errors share no base class.
        raise ValueError(f"cannot typeset ${tex}$: {type(error).__name__}") from None
    for node in root.iter():
        if node.tag == "mi" and re.fullmatch(r"\\[A-Za-z]+", node.text or ""):
            raise ValueError(f"cannot typeset ${tex}$: unknown command {node.text}")
        # The converter's own serialiser unescapes everything, which lets \text{} carry tags.
        node.text = node.text and unescape(node.text)
        node.attrib.pop("href", None)
    root.attrib.pop("xmlns", None)
    root.set("alttext", tex)
    markup = tostring(root, encoding="unicode", short_empty_elements=False)
    return f'<div class="lk-maths" tabindex="0">{markup}</div>' if block else markup
