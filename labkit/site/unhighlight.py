"""Show search a page without its highlighting, which is most of what it would have to parse."""

import re

_CODE = re.compile(r"<code>([^<]*<span.*?)</code>", re.DOTALL)
_SPAN = re.compile(r"</?span[^>]*>")
_SET_ASIDE = re.compile(r'<code data-lk-code="(\d+)">.*?</code>', re.DOTALL)


class Unhighlighted:
    def __init__(self, html: str) -> None:
        self._originals: list[str] = []
        self.html = _CODE.sub(self._set_aside, html)

    def _set_aside(self, code: re.Match[str]) -> str:
        self._originals.append(code[0])
        return (
            f'<code data-lk-code="{len(self._originals) - 1}">{_SPAN.sub("", code[1])}</code>'
        )

    def restore(self, html: str) -> str:
        return _SET_ASIDE.sub(lambda code: self._originals[int(code[1])], html)
