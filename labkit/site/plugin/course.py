"""One build of a course: pages start as MkDocs converts them, and are filled in together."""

import posixpath
from fnmatch import fnmatchcase
from functools import partial
from html import escape
from pathlib import Path
from urllib.parse import urljoin

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page

from labkit.engine.runner import Build
from labkit.site import download, notebook
from labkit.site.document import Document
from labkit.site.glossary import Glossary
from labkit.site.memo import Memo
from labkit.site.origins import Place, line_numbers
from labkit.site.plugin.config import LabkitConfig
from labkit.site.plugin.pages import LivePage, NotebookFile
from labkit.site.solutions import publishes_solutions

_UNPUBLISHED = (InclusionLevel.EXCLUDED, InclusionLevel.DRAFT)


class Course:
    def __init__(self, build: Build, options: LabkitConfig, site: MkDocsConfig) -> None:
        self.build = build
        self.project = build.settings.project
        self.options = options
        self.site = site
        self.memo = Memo(build.cache, build.packages)
        self.pages: dict[str, LivePage] = {}

    def adopt_notebooks(self, files: Files) -> None:
        for file in [
            file for file in files if file.src_uri.endswith(".ipynb") and file.src_dir
        ]:
            page = NotebookFile(
                file.src_uri,
                file.src_dir,
                file.dest_dir,
                self.site.use_directory_urls,
                inclusion=file.inclusion,
            )
            files.remove(file)
            files.append(page)

    def open(self, page: Page, markdown: str, files: Files) -> LivePage:
        uri = page.file.src_uri
        document = Document(posixpath.join(self.project.docs, uri), memo=self.memo)
        is_lesson = any(fnmatchcase(uri, pattern) for pattern in self.options.lessons)
        live = self.pages[uri] = LivePage(page, document, files, is_lesson=is_lesson)
        top = Place(document.name, 1)
        try:
            document.publishes_solutions = publishes_solutions(page.meta)
        except ValueError as error:
            document.fail(top, str(error))
        if live.is_notebook:
            document.folder = posixpath.dirname(document.name)
            notebook.read(document, page.file.content_string, self.build.cache)
            if document.toc and document.toc[0]["level"] == 1:
                page.meta["title"] = document.toc[0]["name"]
            if document.description:
                page.meta["description"] = escape(document.description)
            return live
        if page.file.abs_src_path:
            document.line_number = line_numbers(page.file.content_string, markdown)
        if "`{python}" in str(page.meta):
            document.fail(top, "an inline value cannot be evaluated in the front matter.")
        if markdown.startswith("---") and "\nsolutions:" in markdown.partition("\n---")[0]:
            document.fail(
                top, "the front matter is not valid YAML, so `solutions` would be lost."
            )
        return live

    def submit(self, live: LivePage) -> None:
        if live.document.can_run:
            self.build.submit(live.document.job)
        _ = live.rendering  # Highlights its code while it runs.

    def fill(self, files: Files) -> None:
        results = self.build.wait()
        self._adopt_written_files(files)
        for live in self.pages.values():
            live.result = results.get(live.document.name, live.result)
            live.fill_prose()
        entries = self.pages.get(self.options.glossary)
        terms = entries.page.content or "" if entries else ""
        glossary = Glossary(terms)
        for live in self.pages.values():
            if live.is_lesson and live is not entries:
                html = live.page.content or ""
                live.page.content = self.memo.get(
                    (html, terms), partial(glossary.annotate, html)
                )
                if live.document.running and not live.failures:
                    self._offer_notebook(live, files)
        self.memo.save()
        self.build.finish(is_complete=not self.failures)

    @property
    def failures(self) -> list[str]:
        return [failure for live in self.pages.values() for failure in live.failures]

    @property
    def warnings(self) -> list[str]:
        found: list[str] = []
        for live in self.pages.values():
            found += map(live.document.explain, live.result.warnings)
            found += (
                f"{live.document.name}: links to {p}, which is not in docs/."
                for p in live.missing_links
            )
        return found

    @property
    def inputs(self) -> set[str]:
        return {key for result in self.build.results.values() for key in result.inputs}

    def _adopt_written_files(self, files: Files) -> None:
        """Publish the pictures and downloads that pages have just written into docs/."""
        for name in sorted(self.build.written):
            uri = name.removeprefix(f"{self.project.docs}/")
            is_file = Path(self.project.path(name)).is_file()
            if uri == name or self.project.is_prose(uri) or "/." in f"/{uri}":
                continue
            known = files.get_file_from_path(uri)
            rules = (self.site.exclude_docs, self.site.draft_docs)
            is_excluded = any(rule.match_file(uri) for rule in rules if rule)
            if is_file and not known and not is_excluded:
                site = self.site
                files.append(File(uri, site.docs_dir, site.site_dir, site.use_directory_urls))
            elif known and not is_file:
                files.remove(known)

    def _offer_notebook(self, live: LivePage, files: Files) -> None:
        def is_published(name: str) -> bool:
            uri = name.removeprefix(f"{self.project.docs}/")
            file = files.get_file_from_path(uri)
            if uri == name or file is None:
                return False
            return not file.is_documentation_page() and file.inclusion not in _UNPUBLISHED

        text = download.notebook(
            live.document,
            live.rendering.with_values(live.document.html),
            live.result,
            root=Path(self.project.root),
            is_published=is_published,
            install=self.options.install,
            url=urljoin(self.site.site_url or "", live.page.url),
        )
        live.write_download(Path(self.site.site_dir), text)
