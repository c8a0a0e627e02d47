"""What to try when an answer raises an error."""

import re

_HINTS = {
    r"RhythmLabError": "rhythmlab refused something in your code. Its message says why.",
    r"NameError": (
        "Check the spelling, and whether the name needs `self.` or `frame.` in front. "
        "If it comes from an earlier cell, run that cell."
    ),
    r"AttributeError": "Check the name after the dot. Is the object before it the right one?",
    r"IndexError": "Check the first item, the last item, and a list with nothing in it.",
    r"KeyError": "The dictionary does not have that key. Test with `if key in dictionary:` first.",
    r"RuntimeError.*changed size": (
        "The dictionary changed during the loop. Reading a new key of a `defaultdict` adds that "
        "key. Loop over a copy: `list(dictionary)`."
    ),
    r"ZeroDivisionError": "Something that you divide by is 0 in this case.",
    r"TypeError.* for \^": "In Python a power is written `x ** 2`.",
    r"TypeError.*'list' and": "A list cannot do arithmetic. `np.array(numbers)` can.",
    r"TypeError.*not callable": "Brackets make a call. To set a value use `=`; to multiply, `*`.",
    r"TypeError.*bitwise_": "Put brackets around each comparison: `(a > 1) & (b < 2)`.",
    r"TypeError.*'float' object cannot be": "That needs a whole number. Put `int(...)` around it.",
    r"TypeError.*'tuple' object does not": "A tuple cannot be changed. Replace the whole tuple.",
    r"ValueError.*truth value of an array": (
        "An array has many values, so `if`, `and` and `or` cannot test it. Join masks with `&` "
        "and `|`. To compare two whole arrays, put `list(...)` around each."
    ),
    r"ValueError.*truth value": "That compares item by item. Put `list(...)` around the column.",
}
"""By a pattern for the error's type and message."""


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
