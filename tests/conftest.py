import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from tests.browsing import unavailable, watch

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=50
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        names = ("chromium", "chromium-browser", "google-chrome")
        path = next(filter(None, map(shutil.which, names)), playwright.chromium.executable_path)
        if not Path(path).exists():
            unavailable("Chromium is missing: run `make test`")
        chromium = playwright.chromium.launch(executable_path=path, args=["--disable-quic"])
        yield chromium
        chromium.close()


@pytest.fixture
def new_page(browser):
    """Open pages with Playwright's context options. A console error or stray request fails."""
    opened = []

    def open_page(**options):
        page = browser.new_context(**options).new_page()
        page.problems = watch(page)
        opened.append(page)
        return page

    yield open_page
    problems = [problem for page in opened for problem in page.problems]
    for page in opened:
        page.context.close()
    assert problems == []
