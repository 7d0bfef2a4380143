"""The Python-Markdown extension. It needs no MkDocs, so another builder can load it."""

import logging
import os
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from markdown import Markdown
from markdown.extensions import Extension
from pymdownx.snippets import SnippetExtension
from pymdownx.superfences import SuperFencesBlockPreprocessor

from labkit.engine.model import Result
from labkit.engine.project import Project
from labkit.engine.runner import Build, Engine, Settings
from labkit.maths import ARITHMATEX
from labkit.site.conversion import Conversion
from labkit.site.document import Document
from labkit.site.rendering import Rendering

#: The extensions that lessons rely on, with the settings that they must have.
REQUIRED: dict[str, dict[str, Any]] = {
    "admonition": {},
    "attr_list": {},
    "def_list": {},
    "md_in_html": {},
    "tables": {},
    "pymdownx.arithmatex": ARITHMATEX,
    "pymdownx.superfences": {},
    "pymdownx.tabbed": {"alternate_style": True},
}

log = logging.getLogger("labkit")


class LessonError(Exception):
    """A page cannot be published. The message names the place and the cause."""


def _raise(failures: list[str]) -> str:
    raise LessonError("\n".join(failures))


class LabkitExtension(Extension):
    """On its own it runs each page as that page is converted."""

    def __init__(self, **options: Any) -> None:
        self.config = {
            "root": [".", "The course's folder, which holds snippets/"],
            "cache_dir": [".cache/labkit", "Where results are kept, from the root"],
            "timeout": [300, "Seconds that a page may run"],
        }
        super().__init__(**options)
        self._expected: Document | None = None
        self._deferred: Document | None = None
        #: A host's results by job key. Text that it converts again, such as an excerpt, reuses them.
        self.results: dict[str, Result] | None = None
        self.on_failure: Callable[[list[str]], str] = _raise

    @property
    def _root(self) -> str:
        return os.path.realpath(str(self.getConfig("root")))

    def expect(self, document: Document | None) -> None:
        """Have the next conversion fill this document, and leave running it to the caller."""
        self._expected = document

    def extendMarkdown(self, md: Markdown) -> None:
        # Set up at first use, when the extensions that it builds on are all in place. It wraps
        # the call because postprocessors also get run on fragments, such as each heading.
        conversion, convert = cache(lambda: self._install(md)), md.convert
        md.convert = lambda source: conversion().finish(source, convert(source))  # type: ignore[method-assign]

    def _install(self, md: Markdown) -> Conversion:
        if self.results is None:  # With no host, nothing else has loaded these.
            names = list(REQUIRED)
            if any(isinstance(step, SuperFencesBlockPreprocessor) for step in md.preprocessors):
                # Loading it again would drop custom fences.
                names.remove("pymdownx.superfences")
            md.registerExtensions(names, REQUIRED)
        listed = (e for e in md.registeredExtensions if isinstance(e, SnippetExtension))
        snippets = next(listed, SnippetExtension(base_path=[])).getConfigs()
        conversion = Conversion(md, self._root, snippets)
        conversion.install(self._begin, self._end)
        return conversion

    def _begin(self) -> Document:
        document, self._expected = self._expected, None
        self._deferred = document or self._deferred
        return document or Document("page", publishes_solutions=self.results is None)

    def _end(self, document: Document) -> str:
        if document is self._deferred:
            return document.html
        rendering = Rendering(document)
        result = Result()
        if document.can_run:
            result = (self.results or {}).get(document.job.key) or self._run(document)
        html = rendering.with_outputs(rendering.prose(result))
        if failures := document.failures(result) + rendering.errors:
            return self.on_failure(failures)
        for warning in result.warnings:
            log.warning(document.explain(warning))
        return html

    def _run(self, document: Document) -> Result:
        folder = Path(self._root, self.getConfig("cache_dir"))
        settings = Settings(
            Project(self._root, output=(str(folder),)), folder, self.getConfig("timeout")
        )
        # Markdown does not say which page this is, so its code names its place in the cache.
        job = replace(document.job, name=document.job.key)
        with closing(Engine(log)) as engine:
            build = Build(engine, settings)
            build.submit(job)
            return build.wait()[job.name]
