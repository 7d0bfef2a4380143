"""Maths on a page, where a formula may hold inline values."""

import re
from collections.abc import Callable
from html import unescape

from labkit.maths import MARKED, restore_prices, typeset
from labkit.site.document import VALUE_MARK, Document
from labkit.site.origins import Place

#: Stands for an inline value inside TeX, where the converter keeps it as one number.
_STAND_IN = 9_081_726_354_000
_OPEN_TEXT = re.compile(r"\\(text\w*|[hmf]box)\s*\{[^{}]*$")


def typeset_with_values(html: str, document: Document, find: Callable[[str], Place]) -> str:
    """Turn marked formulas into MathML, keeping the marks of inline values inside them."""

    def replace(formula: re.Match[str]) -> str:
        marks = [mark[0] for mark in VALUE_MARK.finditer(formula[0])]
        text = formula[0]
        for number, mark in enumerate(marks, _STAND_IN):
            is_in_words = _OPEN_TEXT.search(text.partition(mark)[0])
            text = text.replace(mark, str(number) if is_in_words else f"{{{number}}}")
        try:
            text = typeset(text)
        except ValueError as error:
            message = re.sub(rf"\{{?{_STAND_IN // 1000}\d{{3}}\}}?", "…", str(error))
            dollar = "$" if formula[1] == "span" else ""
            document.fail(find(dollar + unescape(formula[2])), message)
        for number, mark in enumerate(marks, _STAND_IN):
            text = text.replace(f"{{{number}}}", mark).replace(str(number), mark)
        return text

    return MARKED.sub(replace, restore_prices(html, "0-9\ue000"))
