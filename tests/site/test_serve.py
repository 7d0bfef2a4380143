"""`mkdocs serve`, as an author meets it."""

import socket
import subprocess
import time
from contextlib import suppress
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest

from tests.courses import CONFIG, Course, block, environment, eventually

WRITES = """
import os, time
open("docs/made.txt", "w").write(str(time.time()))
open("runs.txt", "a").write("x")
os.system("date +%N > stamp.txt");
"""


class Preview(Course):
    def start(self):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.address = f"127.0.0.1:{probe.getsockname()[1]}"
        self.log = self.root.parent / "serve.log"
        with self.log.open("w") as log:
            command = self.command("serve", "-a", self.address)
            self.server = subprocess.Popen(command, env=environment(), stderr=log)
        return self

    def fetch(self, path):
        with (
            suppress(OSError),
            build_opener(ProxyHandler({})).open(f"http://{self.address}/{path}") as reply,
        ):
            return reply.read().decode()
        return ""

    def shows(self, text, path="a/"):
        return eventually(lambda: text in self.fetch(path))

    @property
    def builds(self):
        return self.log.read_text().count("Building documentation...")


@pytest.fixture
def preview(tmp_path):
    preview = Preview(tmp_path / "course")
    yield preview
    family = psutil.Process(preview.server.pid).children(recursive=True)
    preview.server.terminate()
    preview.server.wait()
    eventually(lambda: not any(p.is_running() and p.status() != "zombie" for p in family))


def test_every_kind_of_save_reaches_the_page(preview):
    page = block('--8<-- "a.py"') + "Sum=`{python} total`"
    snippet = "import helper\ntotal = helper.x + int(open('data/a.csv').read()) + int(open('../b.csv').read())"
    files = {
        "snippets/a.py": snippet,
        "helper.py": "x = 1",
        "data/a.csv": "10",
        "../b.csv": "100",
    }
    preview.write({"docs/a.md": page, **files}).start().shows("Sum=111")
    preview.write({"helper.py": "x = 2"}).shows("Sum=112")
    preview.write({"data/a.csv": "20"}).shows("Sum=122")
    preview.write({"../b.csv": "200"}).shows("Sum=222")
    preview.write({"snippets/a.py": snippet + " + 1000"}).shows("Sum=1222")
    preview.write({"docs/a.md": page + " freshly"}).shows("Sum=1222 freshly")
    preview.shows("Sum=1222 freshly", "search/search_index.json")
    preview.write({"docs/b.md": "# Brand new"}).shows("Brand new")
    assert preview.log.read_text().count("docs/a.md ran") == 5


def test_a_failure_shows_in_the_page_and_the_next_save_recovers(preview):
    files = {"mkdocs.yml": CONFIG + "strict: true\n", "docs/a.md": block("import helper")}
    preview.write(files).start().shows("docs/a.md:2: ModuleNotFoundError")
    preview.write({"helper.py": "import os\nos._exit(1)"}).shows("exit status 1")
    preview.write({"docs/a.md": block('--8<-- "new.py"')}).shows("could not be found")
    preview.write({"snippets/new.py": "print('mend' + 'ed')"}).shows("mended")
    assert "lk-failure" not in preview.fetch("a/")


@pytest.mark.parametrize("ending", ["", "1 / 0"], ids=["passing", "failing"])
def test_a_block_that_writes_files_does_not_loop(preview, ending):
    preview.write({"docs/a.md": "Up\n\n" + block(WRITES + ending)}).start().shows("Up")
    time.sleep(1.5)
    assert preview.builds == 1


def test_listed_folders_are_watched_and_a_hooks_writes_are_not(preview):
    files = {
        "mkdocs.yml": CONFIG + "hooks: [hook.py]\n",
        "hook.py": "def on_post_build(config):\n    open(config.docs_dir + '/../pages.txt', 'w')",
        "docs/a.md": block("import glob") + "Files=`{python} len(glob.glob('../more/*'))`",
        "../more/a": "",
    }
    preview.write(files).start().shows("Files=1")
    preview.write({"../more/b": ""}).shows("Files=2")
    time.sleep(1)
    assert preview.builds == 2
