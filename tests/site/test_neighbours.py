"""labkit beside Material's plugins, an author's hooks and a site's own settings."""

import re

from tests.courses import CONFIG, Course, block, notebook


def test_excerpts_tags_and_inherited_settings(tmp_path):
    post = (
        "---\ndate: 2020-01-01\nslug: p\nsolutions: false\n---\n# Post\n\n"
        + block("import random\nprint(random.random())")
        + "!!! solution\n    SECRET\n"
    )
    files = {
        "mkdocs.yml": CONFIG + "  - meta\n  - blog\n  - tags\ndraft_docs: drafts/\n",
        "docs/blog/index.md": "# Blog",
        "docs/blog/posts/p.md": post,
        "docs/tags.md": "# Tags\n\n<!-- material/tags -->",
        "docs/tagged.md": "---\ntags: [a]\n---\n# Worth `{python} 1 + 1`",
        "docs/work/.meta.yml": "solutions: false",
        "docs/work/nb.ipynb": notebook(("markdown", "SECRET", "Solution")),
        "docs/front.ipynb": notebook(
            ("raw", "---\nsolutions: false\n---"), ("code", "'SECRET'", "solution")
        ),
        "docs/drafts/keep.txt": "",
        "docs/draft.md": block("open('docs/drafts/d.csv', 'w').write('SECRET');"),
    }
    course = Course(tmp_path).write(files)
    course.build()
    assert course.printed("blog") == course.printed("blog/2020/01/01/p") != []
    assert "Worth 2" in course.text("tags")
    files = [path for path in course.site.rglob("*") if path.is_file()]
    assert [path for path in files if b"SECRET" in path.read_bytes()] == []


def test_a_sites_own_maths_delimiters_keep_working(tmp_path):
    config = CONFIG + "markdown_extensions:\n  - pymdownx.arithmatex: {generic: true}\n"
    course = Course(tmp_path).write(
        {"mkdocs.yml": config, "docs/a.md": "\\(x^2\\) $y$\n\n\\[z\\]"}
    )
    course.build()
    assert re.findall(r'alttext="([^"]*)"', course.html("a")) == ["x^2", "y", "z"]


def test_lines_are_the_files_own_when_a_hook_adds_some(tmp_path):
    files = {
        "mkdocs.yml": CONFIG + "hooks: [hook.py]\n",
        "hook.py": "def on_page_markdown(text, **_):\n    return text.replace('MACRO', 'a\\n' * 9)",
        "docs/a.md": "MACRO\n\n" + block("1 / 0"),
    }
    assert "docs/a.md:4: ZeroDivisionError" in Course(tmp_path).write(files).attempt().log
