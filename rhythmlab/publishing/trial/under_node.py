"""The last trial: on the page's own Python, which Node runs.

Two Pythons seldom play exactly alike: floats end in other digits, and sets have another order. So
a difference counts only where one of numpy's integers has overflowed.
"""

import pickle
import re
import sys
from collections.abc import Sequence

from rhythmlab.errors import RhythmLabError
from rhythmlab.publishing import downloads
from rhythmlab.publishing.bytecode import in_place_of_source, made_on_pyodide
from rhythmlab.publishing.packages import python_packages
from rhythmlab.publishing.page_python import compiled_python
from rhythmlab.publishing.trial.afresh import Trial, TrialResult
from rhythmlab.publishing.trial.bot import ERROR
from rhythmlab.publishing.trial.cells import Statement
from rhythmlab.publishing.trial.integers import run_with_integers
from rhythmlab.publishing.trial.scratch import apart

TIME_LIMIT_S = 300


def try_on_pyodide(trial: Trial | None, code: Sequence[Statement]) -> None:
    """Refuse code that fails there, or makes another game. A browser has tried it there already."""
    if trial is None or not code or sys.platform == "emscripten":
        return
    there = _run_on_pyodide(trial, code)
    faults = _overflows(apart(run_with_integers, trial, code), there) if there.narrow else []
    errors = [f"{one} fails: {cause}" for one, cause in there.failed.items()]
    if ERROR in there.facts:
        errors.append(f"A bot that played it met an error.\n{there.facts[ERROR].strip()}")
    if errors and not re.search(r"has no (js|pyodide)\b", errors[0]):  # Node is no browser.
        faults.append(errors[0])
    if faults:
        raise RhythmLabError(
            "The game is not published, since it goes wrong on a page's Python.\n"
            + "\n".join(faults)
            + f"\nA page has Python {downloads.PYTHON_VERSION} in a browser: use only what that "
            "has. Its numpy's usual integer has 32 bits: for numbers over two thousand million, "
            "write dtype=np.int64 where they are made."
        )


def _overflows(here: TrialResult, there: TrialResult) -> list[str]:
    """The first, if the games differ. Their bytecode always does."""
    unlike = here.facts.items() - there.facts.items()
    if all(text.startswith("the code ") or way.endswith(".code") for (_, way), text in unlike):
        return []
    # Code that asks how large an integer may be keeps within that.
    places = [p for p in here.large if p in there.narrow and not re.search("maxsize|iinfo", p)]
    return [f"{one} gives {here.large[one]} here, but overflows on the page." for one in places[:1]]


def _run_on_pyodide(trial: Trial, code: Sequence[Statement]) -> TrialResult:
    """A page's files, and what the trial itself needs, which it hides from the game."""
    library, packages, bytecode = compiled_python()
    whole = downloads.standard_library()
    library = library | {path: whole[path] for path in whole if path.startswith("unittest/")}
    ours = python_packages()["rhythmlab"]
    packages = packages | {path: ours[path] for path in ours if "/publishing/trial/" in path}
    packages |= {f"rhythmlab/{p}": data for p, data in trial.files.items() if p[:8] == "bundled/"}
    packages["job"] = pickle.dumps((run_with_integers, (trial, code)))
    library, packages = (in_place_of_source(one, bytecode) for one in (library, packages))
    made = made_on_pyodide("trial.mjs", library, packages, TIME_LIMIT_S)
    result: TrialResult = pickle.loads(made)
    return result
