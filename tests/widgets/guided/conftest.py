"""One small course, under a sub-path and with instant navigation, for the browser tests."""

from pathlib import Path

import pytest

from tests.browsing import served
from tests.courses import Course

CONFIG = """
site_name: Guided
site_url: {url}
theme:
  name: material
  features: [navigation.instant]
  palette:
    - {{media: "(prefers-color-scheme: light)", scheme: default}}
    - {{media: "(prefers-color-scheme: dark)", scheme: slate}}
plugins: [search, labkit]
"""


@pytest.fixture(scope="session")
def guided_site(tmp_path_factory):
    root, sources = tmp_path_factory.mktemp("guided"), Path(__file__).parent / "course"
    files = [path for path in sources.rglob("*") if path.suffix in (".md", ".txt")]
    course = Course(root).write(
        {
            str(path.relative_to(sources)).removesuffix(".txt"): path.read_bytes()
            for path in files
        }
    )
    with served(root) as host:
        url = f"{host}site/"
        course.write({"mkdocs.yml": CONFIG.format(url=url)}).build()
        yield url


@pytest.fixture
def visit(guided_site, new_page):
    def open_page(path, *, before="", **options):
        page = new_page(**options)
        page.set_default_timeout(15_000)
        if before:
            page.add_init_script(before)
        page.goto(guided_site + path)
        return page

    return open_page
