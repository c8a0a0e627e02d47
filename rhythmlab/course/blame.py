"""An error that an answer raised: which of the student's lines it came from, and what to try."""

import re
import sys
import traceback
from types import FrameType

_HINTS = {
    r"RhythmLabError": "rhythmlab refused what this line gave it. Its message says why.",
    r"NameError": (
        "Check the spelling, and whether the name needs `self.` or `frame.` in front. "
        "If it comes from an earlier cell, run that cell."
    ),
    r"AttributeError": "Check the name after the dot. Is the object before it the right one?",
    r"IndexError": "Check the first item, the last item, and a list with nothing in it.",
    r"ZeroDivisionError": "Something that you divide by is 0 in this case.",
    r"TypeError.* for \^": "In Python a power is written `x ** 2`.",
    r"TypeError.*'list' and": "A list cannot do arithmetic. `np.array(numbers)` can.",
    r"TypeError.*not callable": "Brackets make a call. To set a value use `=`; to multiply, `*`.",
    r"ValueError.*truth value": "That compares item by item. Put `list(...)` around the column.",
}
"""By a pattern for the error's type and message."""


def is_students(frame: FrameType) -> bool:
    """Whether a call runs the student's code, and not this package, Python or a library."""
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    is_ours = package == "rhythmlab" or package in sys.stdlib_module_names
    return not is_ours and "site-packages" not in frame.f_code.co_filename


def own_lines(error: BaseException) -> traceback.StackSummary:
    """The calls in the student's code that led to `error`."""
    calls = traceback.walk_tb(error.__traceback__)
    return traceback.StackSummary.extract(call for call in calls if is_students(call[0]))


def hint_for(error: BaseException) -> str:
    """What a beginner should try first.

    >>> hint_for(NameError(name="math"))
    'Write `import math` at the top of the cell.'
    """
    if isinstance(error, NameError) and error.name in ("math", "random", "statistics", "bisect"):
        return f"Write `import {error.name}` at the top of the cell."
    said = f"{type(error).__name__}: {error}"[:400]
    otherwise = "Just before that line, `print` the values that it uses. Are they what you expect?"
    return next((hint for pattern, hint in _HINTS.items() if re.match(pattern, said)), otherwise)
