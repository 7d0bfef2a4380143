"""One small course, under a sub-path and with instant navigation, for the browser tests."""

from pathlib import Path

import pytest

from tests.browsing import served
from tests.courses import Course
from tests.widgets.visiting import visitor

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
    return visitor(guided_site, new_page)
