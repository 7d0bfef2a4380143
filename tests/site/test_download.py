"""A lesson as a notebook, and what `solutions: false` keeps back."""

import base64
import gzip
import json
from textwrap import indent

import pytest

from tests.courses import Course, block, configured, notebook, run_download

pytestmark = pytest.mark.xdist_group("download")

URL = "git+https://example.invalid/you/labkit@v1"
MODULE = """\
def double(x):
    return 2 * x
# --8<-- [start:answer]
answer = "SECRET in a shared file"
# --8<-- [end:answer]
# --8<-- [start:shown]
shown = "SECRET that a solution only shows"
# --8<-- [end:shown]
"""
SOLUTION = (
    "## SECRET heading\n\nSECRET prose[^1] `{python} 'SEC' + 'RET value'`\n\n"
    + '```python\n--8<-- "topic/tools.py:shown"\n```\n\n[^spare]: SECRET\n\n*[Homework]: SECRET\n\n'
    + block('--8<-- "topic/tools.py:answer"', 'source="above"')
    + block(
        "import topic.private\nprint('SEC' + 'RET output', file=open('ran.log', 'w'))\nanswer"
    )
    + block("import plotly.express as px\npx.bar(y=[1], title='SEC' + 'RET chart')")
)
LESSON = (
    "---\nsolutions: false\n---\n# Homework\n\nA holdout, $a_1 < b$, costs \\$5. [Home](../index.md)\n\n"
    + block(
        "from topic.tools import double\nx = double(int(open('docs/public.csv').read()))\nprint(x)"
    )
    + block("from pathlib import Path\n[p.is_file() for p in Path('snippets').rglob('*')];")
    + "It is `{python} x` and `{python} '<b>'`.\n\n"
    + block("x = 'other'", 'session="b"')
    + f"!!! note\n\n{indent(block('print(x + 1)'), '    ')}"
    + block("print(x)", 'session="b"')
    + block("int('x')", 'raises="ValueError"')
    + f"!!! solution\n\n{indent(SOLUTION, '    ')}"
    + '> ??? solution "SECRET title"\n>     SECRET quoted\n\nThe end.\n\n[^1]: SECRET footnote\n'
)
NOTEBOOK = notebook(
    ("markdown", "# Notebook"),
    ("code", "print(int(open('beside.csv').read()) + int(open('../public.csv').read()))"),
    ("markdown", "SECRET prose", "solution"),
    ("code", "print('SECRET')", "solution"),
    solutions=False,
)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("download"))
    extensions = "markdown_extensions: [abbr, footnotes, pymdownx.details]\n"
    files = {
        "mkdocs.yml": configured(install=URL)
        + extensions
        + "site_url: https://example.invalid/c/",
        "docs/lessons/homework.md": LESSON,
        "docs/lessons/book.ipynb": NOTEBOOK,
        "docs/lessons/beside.csv": "6",
        "docs/lessons/marks.md": block("import config\nprint(len(open('marks.csv').read()))"),
        "docs/glossary.md": "# Glossary\n\nHoldout\n:   Rows kept <em>away</em>.\n",
        "docs/public.csv": "21",
        "marks.csv": "SECRET marks",
        "config.py": "token = 'SECRET'",
        "snippets/topic/tools.py": MODULE,
        "snippets/topic/private.py": "SECRET = 1",
    }
    course.write(files).build()
    return course


def cells(course, name):
    path = course.site / "lessons" / name / f"{name}.ipynb"
    return [cell["source"] for cell in json.loads(path.read_text())["cells"]]


def test_nothing_withheld_is_anywhere_on_the_site(course):
    assert "SECRET output" in (course.root / "ran.log").read_text()
    for path in (path for path in course.site.rglob("*") if path.is_file()):
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        assert b"SECRET" not in data, path
        assert b"secret-heading" not in data, path
        assert base64.b64encode(b"SECRET") not in data, path


def test_the_notebook_has_the_prose_and_installs_labkit_by_url(course):
    first, *rest = cells(course, "homework")
    text = "\n".join(rest)
    assert first == f'%pip install --quiet "labkit @ {URL}"'
    assert "A holdout, $a_1 < b$, costs \\$5. [Home](https://example.invalid/c/)" in text
    assert "It is 42 and &lt;b&gt;." in text
    assert rest[-1] == "The end."


def test_unpublished_files_are_named_but_not_carried(course):
    assert "does not publish `config.py`, `marks.csv`" in cells(course, "marks")[1]


@pytest.mark.parametrize("name", ["homework", "book"])
def test_it_runs_in_an_empty_folder_and_gives_the_pages_numbers(course, name, tmp_path):
    printed = run_download(course.site / "lessons" / name / f"{name}.ipynb", tmp_path / "empty")
    assert printed.splitlines() == course.printed(f"lessons/{name}") != []


def test_a_lesson_has_its_link_reading_time_and_definitions(course):
    html = course.html("lessons/homework")
    assert '<span>About 1 minute</span><a href="homework.ipynb" download>' in html
    assert '<abbr class="lk-term" tabindex="0" title="Rows kept away.">holdout</abbr>' in html
