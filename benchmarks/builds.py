"""Whole builds of the workload: cold, unchanged and after a prose edit."""

import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from statistics import median

import psutil

from benchmarks.tools import (
    LABKIT,
    MARKDOWN_EXEC,
    PEERS,
    PLAIN,
    ZENSICAL,
    Figure,
    Tool,
    edit_lesson,
)

LESSONS = 12
#: A build this quick is repeated, because start-up noise is a large share of it.
_QUICK_SECONDS = 3
_QUICK_REPEATS = 5


def against_peers(rounds: int, seed: int) -> Iterator[Figure]:
    tools = [LABKIT, PLAIN, *PEERS]
    times: dict[tuple[str, Tool], list[float]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        for tool in tools:
            tool.install()
            tool.time_build(tool.write(Path(scratch, "warm-up", tool.name), 1, seed))
        # Taking turns spreads any drift in the machine's speed over all the tools.
        for turn in range(rounds):
            scores = {}
            for tool in tools:
                course = tool.write(Path(scratch, str(turn), tool.name), LESSONS, seed + turn)
                times["cold", tool].append(tool.time_build(course))
                scores[tool] = tool.scores(course)
                for work in ("unchanged", "prose edit"):
                    times[work, tool] += _rebuilds(tool, course, edit=work == "prose edit")
            _check_scores(scores)
    seconds = {key: median(values) for key, values in times.items()}
    for work in ("cold", "unchanged", "prose edit"):
        yield from ((f"{work}: {tool.name}, s", seconds[work, tool], "") for tool in tools)
        for peer in PEERS:
            ratio = seconds[work, peer] / seconds[work, LABKIT]
            yield f"{work}: times faster than {peer.name}", ratio, _target(work, peer)
        if work != "cold":
            ratio = seconds[work, LABKIT] / seconds[work, PLAIN]
            yield f"{work}: time over the plain site's", ratio, "at most 1.15"


def _rebuilds(tool: Tool, course: Path, *, edit: bool) -> list[float]:
    times: list[float] = []
    while not times or (times[0] < _QUICK_SECONDS and len(times) < _QUICK_REPEATS):
        if edit:
            edit_lesson(course, "This concludes", "Again. This concludes")
        times.append(tool.time_build(course))
    return times


def _check_scores(scores: dict[Tool, dict[str, str]]) -> None:
    for tool, found in scores.items():
        if tool is not PLAIN and (len(found) != LESSONS or found != scores[LABKIT]):
            raise RuntimeError(f"{tool.name} printed {found}, and labkit {scores[LABKIT]}")


def _target(work: str, peer: Tool) -> str:
    if work == "cold":
        return "at least 1.6" if peer in (MARKDOWN_EXEC, ZENSICAL) else "at least 5"
    return "at least 15" if peer is MARKDOWN_EXEC else ""


def at_scale(rounds: int, seed: int) -> Iterator[Figure]:
    measured = []
    with tempfile.TemporaryDirectory() as scratch:
        for pages in (LESSONS, 10 * LESSONS):
            course = LABKIT.write(Path(scratch, str(pages)), pages, seed)
            cold, memory = _watched_build(course)
            unchanged = median(LABKIT.time_build(course) for _ in range(rounds + 2))
            measured.append((cold, unchanged, memory))
    names = ("cold time", "unchanged time", "largest worker's memory")
    targets = ("at most 11", "at most 11", "at most 1.05")
    for name, small, large, target in zip(names, *measured, targets, strict=True):
        yield f"120 lessons over 12: {name}", large / small, target


def _watched_build(course: Path) -> tuple[float, int]:
    started, peak = time.perf_counter(), 0
    with subprocess.Popen(LABKIT.build, cwd=course, env=LABKIT.environment) as build:
        while build.returncode is None:
            with suppress(psutil.Error):
                workers = psutil.Process(build.pid).children(recursive=True)
                peak = max([peak, *(worker.memory_info().rss for worker in workers)])
            with suppress(subprocess.TimeoutExpired):
                build.wait(0.25)
    if build.returncode:
        raise RuntimeError("the build failed")
    return time.perf_counter() - started, peak


def notebooks(rounds: int, seed: int) -> Iterator[Figure]:
    """The workload's notebooks through labkit, to set beside mkdocs-jupyter's times."""
    tool = replace(LABKIT, format="ipynb")
    times: dict[str, list[float]] = defaultdict(list)
    for turn in range(rounds):
        with tempfile.TemporaryDirectory() as scratch:
            course = tool.write(Path(scratch), LESSONS, seed + turn)
            config = course / "mkdocs.yml"
            config.write_text(config.read_text().partition("mkdocs-jupyter")[0] + "labkit\n")
            times["cold"].append(tool.time_build(course))
            times["unchanged"] += _rebuilds(tool, course, edit=False)
            times["prose edit"] += _rebuilds(tool, course, edit=True)
            _check_scores({LABKIT: tool.scores(course)})
    yield from ((f"notebooks, {work}: labkit, s", median(x), "") for work, x in times.items())
