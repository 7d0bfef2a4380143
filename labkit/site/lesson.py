"""What surrounds a lesson's own text: its reading time, its download and its failures."""

import re
from html import escape

from labkit.site.glossary import plain_text

_WORDS_PER_MINUTE = 220
_MINUTES_PER_PANEL = 0.75


def reading_minutes(prose: str, page: str) -> int:
    """Allow for the words, code included, and for a try at each widget."""
    panels = len(re.findall(r'class="lk-panel[ "]', page))
    words = len(plain_text(prose).split())
    return max(1, round(words / _WORDS_PER_MINUTE + panels * _MINUTES_PER_PANEL))


def with_byline(html: str, minutes: int, download: str | None) -> str:
    items = [f"<span>About {minutes} minute{'s' * (minutes != 1)}</span>"]
    if download:
        items.append(f'<a href="{escape(download)}" download>Download as a notebook</a>')
    byline = f'<p class="lk-byline">{"".join(items)}</p>'
    before, end, after = html.partition("</h1>")
    return f"{before}{end}{byline}{after}" if end else byline + html


def failure_box(failures: list[str]) -> str:
    text = escape("\n\n".join(failures), quote=False)
    return (
        '<div class="lk-failure" role="alert"><strong>This page does not build</strong>'
        f'<pre class="lk-text" tabindex="0">{text}</pre></div>'
    )
