"""Turn the events of `sys.settrace` into steps, one for each statement that ran."""

import inspect
import io
from collections.abc import Callable
from dataclasses import replace
from types import FrameType
from typing import Any

from labkit.widgets.tracing.call import Call
from labkit.widgets.tracing.source import Source
from labkit.widgets.tracing.steps import Step, caption

MAX_STEPS = 1000
MAX_LINES = 200_000  # Counting those that get no step, as in a comprehension.
MAX_OUTPUT = 100_000


class Runaway(BaseException):
    """Stops a script that is past a limit. `except Exception` does not catch it."""


class Recorder:
    """The global trace function. `find` gives a file's source, or None for a library's."""

    def __init__(self, find: Callable[[str], Source | None]) -> None:
        self.find = find
        self.steps: list[Step] = []
        self.stack: list[Call] = []
        self.output = io.StringIO()
        self.refusal = ""
        self._lines = self._printed = 0

    def __call__(self, frame: FrameType, event: str, arg: Any) -> Any:
        source = self.find(frame.f_code.co_filename)
        if source is None or frame.f_code.co_name == "__annotate__":  # Written by Python 3.14.
            return None
        if self.stack and self._is_inside_import(frame):
            return self.count
        name, flags = frame.f_code.co_name, frame.f_code.co_flags
        if self.stack and (name.startswith("<") or not flags & inspect.CO_OPTIMIZED):
            tracer: Any = self._within_statement  # A lambda, comprehension or class body.
        else:
            is_resumed = isinstance(frame.f_trace, Call)
            tracer = frame.f_trace if is_resumed else Call(self, source, frame)
            tracer.enter()
        frame.f_trace, frame.f_trace_opcodes = tracer, True
        return tracer

    def _is_inside_import(self, frame: FrameType | None) -> bool:
        while frame is not None and frame is not self.stack[-1].frame:
            if frame.f_code.co_name == "<module>":
                return True
            frame = frame.f_back
        return False

    def count(self, frame: FrameType, event: str, arg: Any) -> Any:
        self._lines += event == "line"
        if self._lines > MAX_LINES:
            self._refuse(f"runs more than {MAX_LINES:,} lines, counting comprehensions")
        return frame.f_trace

    def _within_statement(self, frame: FrameType, event: str, arg: Any) -> Any:
        if event == "opcode" and (source := self.find(frame.f_code.co_filename)):
            own = (*frame.f_code.co_varnames, *frame.f_code.co_cellvars)
            loads = source.operations(frame.f_code)[frame.f_lasti].loads
            self.stack[-1].note_reads(frame, [name for name in loads if name not in own])
        return self.count(frame, event, arg)

    def add(
        self, step: Step, next_line: int | None = None, *, is_resumed: bool = False
    ) -> None:
        if self.output.tell() > MAX_OUTPUT:
            self._refuse(f"prints more than {MAX_OUTPUT:,} characters")
        self.output.seek(self._printed)
        step.printed = self.output.read()
        self._printed = self.output.tell()
        step.caption = caption(step, next_line, is_resumed=is_resumed)
        if not step.caption:
            return
        if self.steps and _continues_imports(self.steps[-1], step):
            last = self.steps.pop()
            step.statement = replace(step.statement, first=last.statement.first)
            step.caption = f"{last.caption},{step.caption.removeprefix('Import')}"
            step.written, step.printed = (
                last.written | step.written,
                last.printed + step.printed,
            )
        self.steps.append(step)
        if len(self.steps) > MAX_STEPS:
            self._refuse(f"takes more than {MAX_STEPS:,} steps")

    def _refuse(self, reason: str) -> None:
        self.refusal = reason
        raise Runaway


def _continues_imports(last: Step, step: Step) -> bool:
    is_below = last.source is step.source and last.statement.last < step.statement.first
    return is_below and all(one.is_import and not one.event for one in (last, step))
