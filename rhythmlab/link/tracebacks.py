"""A scene's exception, as its author needs to see it."""

import os
import site
import traceback
from pathlib import Path
from types import FrameType

from IPython.core.getipython import get_ipython

_FOLDERS = (
    Path(__file__).parents[1],
    Path(traceback.__file__).parent,  # Python's own library, which on Pyodide is a zip.
    site.getusersitepackages(),  # None on Pyodide.
    *site.getsitepackages(),
)
_LIBRARIES = tuple(f"{folder}{os.sep}" for folder in _FOLDERS if folder)


def is_library(path: str | Path) -> bool:
    """Whether a file or folder is part of rhythmlab, of Python or of an installed package."""
    return f"{path}{os.sep}".startswith((*_LIBRARIES, "<frozen "))


def is_own(frame: FrameType) -> bool:
    """Whether a call runs code that the user wrote, and not this package, Python or a library."""
    file, function = frame.f_code.co_filename, frame.f_code.co_name
    is_generated = file == "<string>" and function.startswith("__")  # As by a dataclass.
    # A teacher's checks have our name, but not our files.
    is_ours = str(frame.f_globals.get("__name__")).startswith("rhythmlab.")
    return not (is_generated or is_ours or is_library(file))


def own_lines(error: BaseException) -> traceback.StackSummary:
    """The calls in the user's own code that led to `error`."""
    calls = traceback.walk_tb(error.__traceback__)
    return traceback.StackSummary.extract(call for call in calls if is_own(call[0]))


def describe(error: BaseException) -> str:
    """The traceback, with cells called by their numbers. Lines of libraries are left out."""
    stack = own_lines(error) or traceback.extract_tb(error.__traceback__)
    lines = [
        f"{_place(entry.filename)}, line {entry.lineno}, in {entry.name}\n"
        + (f"    {entry.line}\n" if entry.line else "")  # A page has only our bytecode.
        for entry in stack[-20:]
    ]
    message = "".join(traceback.format_exception_only(error))
    return "".join(lines) + message.removeprefix("rhythmlab.errors.")


def _place(filename: str) -> str:
    shell = get_ipython()
    return " ".join((shell and shell.compile.format_code_name(filename)) or ("File", filename))
