"""Markup that every panel shares. `css/panel.css` styles it, and `js/copy.js` works it."""

COPY_BUTTON = '<button type="button" class="lk-button lk-quiet" data-copy>Copy as text</button>'
