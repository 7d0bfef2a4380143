"""Where a course says that labkit lives."""

import re
from urllib.parse import urlsplit

_URL = re.compile(r"(git\+(https?|ssh|file)|https?|file)://[\w./:@%+=#~?,-]+")


def check_install_url(url: str) -> str:
    """Return the URL if it is safe to publish, and to hand to pip in a notebook's shell."""
    if not _URL.fullmatch(url):
        raise ValueError(
            f"{url!r} is not a git or wheel URL, such as git+https://host/you/labkit@v1 or "
            "https://host/labkit-0.1.0-py3-none-any.whl. A bare name would install another "
            "project's package."
        )
    parts = urlsplit(url)
    if parts.password or (parts.username and not parts.scheme.endswith("ssh")):
        raise ValueError(
            "the install URL is published, so it may not hold a password or token."
        )
    return url
