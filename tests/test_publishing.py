"""From a built wheel to a published course, outside the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest
import yaml
from playwright.sync_api import expect

from tests.browsing import ROOT, served
from tests.courses import environment

pytestmark = pytest.mark.xdist_group("publishing")

IDENTITY = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "Test"), ("EMAIL", "test@example.invalid"))
}


def run(*command, cwd, **variables):
    done = subprocess.run(
        command,
        cwd=cwd,
        env=environment(**IDENTITY, **variables),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def commit_all(folder):
    for arguments in (["init", "-qb", "main"], ["add", "-A"], ["commit", "-qm", "Start"]):
        run("git", *arguments, cwd=folder)


def install(folder, requirement):
    """Return a Python that has its own labkit, and borrows the tests' other packages."""
    venv.create(folder, symlinks=os.name != "nt")
    packages = sysconfig.get_path("purelib", vars={"base": str(folder)})
    python = folder / "bin" / "python"
    with open(f"{packages}/borrowed.pth", "w") as file:
        file.write(sysconfig.get_path("purelib"))
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]
    run(python, "-m", "pip", "install", *offline, requirement, cwd=folder)
    assert str(folder) in run(python, "-c", "import labkit; print(labkit.__file__)", cwd=folder)
    return python


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    shutil.copytree(ROOT / "labkit", folder / "labkit")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    commit_all(folder)
    return folder


def test_a_course_from_a_wheel_deploys_and_works_under_a_sub_path(source, tmp_path, new_page):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, cwd=source)
    wheel = next(tmp_path.glob("*.whl"))
    python = install(tmp_path / "env", wheel)
    run(python.with_name("labkit"), "new", "course", cwd=tmp_path)
    course, host = tmp_path / "course", tmp_path / "host"
    assert f"labkit @ {wheel.as_uri()}" in (course / "requirements.txt").read_text()

    commit_all(course)
    run("git", "clone", "-q", "--bare", course, "remote.git", cwd=tmp_path)
    run("git", "remote", "add", "origin", tmp_path / "remote.git", cwd=course)
    with served(host) as url:
        run(
            python, "-m", "mkdocs", "gh-deploy", "--strict", cwd=course, SITE_URL=f"{url}course"
        )
        run("git", "clone", "-qb", "gh-pages", "remote.git", host / "course", cwd=tmp_path)
        page = new_page()
        page.goto(f"{url}course/")
        page.get_by_role("link", name="the first lesson").click()
        page.get_by_label("On the holdout").check()
        page.get_by_role("button", name="Check").click()
        page.get_by_text("on the rows that it saw, and 8").wait_for()
        scores = page.get_by_text("Training rows:")
        before = scores.inner_text()
        page.get_by_role("slider", name="depth").press("End")
        expect(scores).not_to_have_text(before)

    run("git", "clone", "-qb", "main", "remote.git", "elsewhere/clone", cwd=tmp_path)
    shutil.copytree(course / ".cache", tmp_path / "elsewhere/clone/.cache")
    log = run(python, "-m", "mkdocs", "build", "--strict", cwd=tmp_path / "elsewhere/clone")
    assert "pages run: 0, already current: 1" in log


def test_a_course_from_a_git_url_builds_and_pins_that_commit(source, tmp_path):
    python = install(tmp_path / "env", f"git+{source.as_uri()}")
    run(python.with_name("labkit"), "new", "course", cwd=tmp_path)
    commit = run("git", "rev-parse", "HEAD", cwd=source).strip()
    assert f"git+{source.as_uri()}@{commit}" in (tmp_path / "course/mkdocs.yml").read_text()
    run(python, "-m", "mkdocs", "build", "--strict", cwd=tmp_path / "course")


def test_the_workflow_keeps_write_access_away_from_the_courses_code():
    ours = (ROOT / ".github/workflows/pages.yml").read_text()
    starter = (ROOT / "labkit/starter/dot-github/workflows/pages.yml").read_text()
    assert starter.splitlines() == [x for x in ours.splitlines() if "COURSE_GIT_URL" not in x]
    workflow = yaml.safe_load(ours)
    build, deploy = workflow["jobs"]["build"], workflow["jobs"]["deploy"]
    assert workflow["permissions"] == {}
    assert set(build["permissions"].values()) == {"read"}
    assert not any("run" in step for step in deploy["steps"])
    restore = next(step for step in build["steps"] if "cache/restore" in step.get("uses", ""))
    assert restore["if"] == "github.event_name == 'pull_request'"
