"""Stopping code that never ends, with no threads: Python in a browser has none."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from time import monotonic
from types import FrameType
from typing import Any

from rhythmlab.link.tracebacks import is_own


def interrupted_after(seconds: float) -> AbstractContextManager[None]:
    """Raise KeyboardInterrupt, as Jupyter's stop button does, if the block takes this long."""
    has_alarm = hasattr(signal, "setitimer") and sys.platform != "emscripten"
    is_main = threading.current_thread() is threading.main_thread()
    return _by_alarm(seconds) if has_alarm and is_main else _by_tracing(seconds)


@contextmanager
def _by_alarm(seconds: float) -> Iterator[None]:
    """The alarm repeats, since a bare `except:` may catch the first one."""
    started = monotonic()
    outer_handler = signal.signal(signal.SIGALRM, signal.default_int_handler)
    outer_s, outer_interval = signal.setitimer(signal.ITIMER_REAL, seconds, 0.5)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, outer_handler or signal.SIG_DFL)
        if outer_s:
            left_s = max(outer_s - (monotonic() - started), 0.01)
            signal.setitimer(signal.ITIMER_REAL, left_s, outer_interval)


def _by_tracing(seconds: float) -> AbstractContextManager[None]:
    deadline = monotonic() + seconds

    def look_at_the_clock() -> None:
        if monotonic() > deadline:
            raise KeyboardInterrupt

    return before_each_line(look_at_the_clock)


@contextmanager
def before_each_line(action: Callable[[], None]) -> Iterator[None]:
    """Call `action` before each line that the student's own code runs in the block."""

    def on_line(frame: FrameType, event: str, argument: object) -> Any:
        action()
        return on_line

    outer = sys.gettrace()
    sys.settrace(lambda frame, event, argument: on_line if is_own(frame) else None)
    try:
        yield
    finally:
        sys.settrace(outer)
