"""The plugin's options, and what it changes in the site's configuration."""

import os
from pathlib import Path
from typing import Any

from mkdocs.config import config_options as option
from mkdocs.config.base import Config, ValidationError
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError

from labkit.engine.project import Project
from labkit.engine.runner import Settings
from labkit.site import assets
from labkit.site.extension import REQUIRED, LabkitExtension
from labkit.site.install import check_install_url

_MATERIAL_FONTS = {"text": "Roboto", "code": "Roboto Mono"}


class _Positive(option.Type[float]):
    def run_validation(self, value: object) -> float:
        number = super().run_validation(value)
        if isinstance(number, bool) or not 0 < number < 1e6:
            raise ValidationError(f"Expected a number above 0 but received: {value!r}")
        return number


class _InstallUrl(option.Type[str]):
    def run_validation(self, value: object) -> str:
        try:
            return check_install_url(super().run_validation(value))
        except ValueError as error:
            raise ValidationError(str(error)) from None


class LabkitConfig(Config):  # type: ignore[no-untyped-call]
    timeout = _Positive((int, float), default=300)
    jobs = option.Optional(_Positive(int))
    cache_dir = option.Type(str, default=".cache/labkit")
    start_method = option.Optional(option.Choice(("fork", "spawn")))
    lessons = option.ListOfItems(option.Type(str), default=["lessons/*"])
    glossary = option.Type(str, default="glossary.md")
    install = option.Optional(_InstallUrl(str))


def settings_for(options: LabkitConfig, site: MkDocsConfig) -> Settings:
    root = os.path.realpath(os.path.dirname(site.config_file_path or "") or ".")
    cache = Path(root, options.cache_dir).resolve()
    docs = Project(root).name(os.path.realpath(site.docs_dir))
    project = Project(root, docs, (os.path.realpath(site.site_dir), str(cache)))
    if cache.is_relative_to(project.path(docs)) or cache.is_relative_to(project.output[0]):
        raise PluginError(
            "labkit's cache_dir holds solutions: keep it out of docs_dir and site_dir."
        )
    jobs = int(options.jobs) if options.jobs else None
    return Settings(project, cache, options.timeout, jobs, options.start_method)


def prepare(site: MkDocsConfig, extension: LabkitExtension) -> None:
    if any(name.startswith("mkdocs-jupyter") for name in site.plugins):
        raise PluginError(
            "Remove `mkdocs-jupyter` from the plugins. labkit runs notebooks and converts them "
            "with it already, and on its own it would publish stale results."
        )
    for name, required in REQUIRED.items():
        if name not in site.markdown_extensions:
            site.markdown_extensions.append(name)
        else:  # A site that has maths already keeps its own delimiters.
            required = {key: value for key, value in required.items() if "_syntax" not in key}
        site.mdx_configs[name] = {**site.mdx_configs.get(name, {}), **required}
    listed: list[Any] = site.markdown_extensions
    listed[:] = [e for e in listed if e != "labkit" and not isinstance(e, LabkitExtension)]
    listed.append(extension)
    if assets.STYLES not in site.extra_css:
        site.extra_css.insert(0, assets.STYLES)
        script = option.ExtraScriptValue(assets.SCRIPT)
        script.type = "module"
        site.extra_javascript.append(script)
    if site.theme.name == "material":
        if site.theme.get("font") == _MATERIAL_FONTS:  # They would come from Google.
            site.theme["font"] = False
        features = site.theme.get("features") or []
        site.theme["features"] = list(dict.fromkeys([*features, "content.tooltips"]))
