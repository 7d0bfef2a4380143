"""The extension with no MkDocs around it."""

import subprocess
import sys

import markdown
import pytest

from labkit.site.extension import LessonError
from tests.courses import Course, block


def convert(text, root):
    return markdown.markdown(
        text,
        extensions=["labkit", "pymdownx.superfences", "pymdownx.arithmatex"],
        extension_configs={"labkit": {"root": str(root)}},
    )


def test_it_runs_a_page_on_its_own(tmp_path):
    html = convert(
        block("x = 6 * 7\nprint(x)", 'source="above"') + "$x$ is `{python} x`", tmp_path
    )
    assert ">42</pre>" in html
    assert "</math> is 42" in html


def test_it_raises_on_a_failure(tmp_path):
    with pytest.raises(LessonError, match="page:2: ZeroDivisionError"):
        convert(block("1 / 0"), tmp_path)


def test_a_build_with_nothing_to_run_imports_nothing_heavy(tmp_path):
    course = Course(tmp_path).write(
        {"docs/a.md": block("import pandas\nprint(1)", 'source="above"')}
    )
    course.build()
    command = [sys.executable, "-X", "importtime", *course.command("build")[1:]]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "labkit.engine.runner" in imported
    assert imported.isdisjoint(
        {"numpy", "pandas", "sklearn", "plotly", "mkdocs_jupyter", "nbconvert"}
    )
