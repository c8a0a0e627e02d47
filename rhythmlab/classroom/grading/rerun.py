"""Running a notebook's cells in order, as a kernel does, and reporting each `course.check`."""

import ast
import dis
import errno
import re
import sys
from bdb import BdbQuit
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from types import CodeType
from typing import Any, NamedTuple

from IPython.core.async_helpers import get_asyncio_loop
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from rhythmlab.classroom.grading.stripping import CODE, stripped
from rhythmlab.course import feedback
from rhythmlab.course.catalogue import bundled_exercises, exercise_for, own_exercises
from rhythmlab.course.exercise import NO_ERROR, TIME_LIMIT_S, CheckOutcome
from rhythmlab.course.hints import hint_for
from rhythmlab.course.time_limit import interrupted_after
from rhythmlab.files import saving
from rhythmlab.files.notebooks import defines, parse_cell

HIDDEN_CASE = "A case that only the grader has"
SUSPECT_LIMIT_S = 2
_REFUSALS = (errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOSYS)
_NEVER_SKIPPED = re.compile(r"\bcheck\(|import\s*\*|^\s*%(%writefile|run|cd|env)\b", re.MULTILINE)
"""A check, and whatever changes more than the names that the cell shows."""


class Task(NamedTuple):
    """One notebook to run."""

    name: str
    cells: list[str]
    answers: list[str]
    """The names of the exercises that it may answer."""
    roles: list[str]
    """For each cell: "shows" or "given" if it is as it was handed out, or else "own"."""
    suspects: Sequence[str] = ()
    """Definitions to try afterwards, on each of the teacher's exercises, whatever their names."""
    always_writes: bool = False
    """Our own saving leaves a file alone that holds the same bytes, and so would go unnoticed."""


class Runner:
    """An IPython shell, and the checks. `checks` is the text of the teacher's own files."""

    def __init__(self, checks: Mapping[str, str], cell_limit_s: float, slowdown: float) -> None:
        self.own = own_exercises(checks)
        self.shown = own_exercises({name: stripped(checks[name], name) for name in checks})
        self.cell_limit_s, self.slowdown = cell_limit_s, slowdown
        shell: Any = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
        shell.keepkernel_on_exit = True
        shell.system = shell.system_raw  # A sandbox has no terminal for `!command`.
        shell.display_formatter.active_types = ["text/plain"]  # Nobody looks at the pictures.
        for method in ("ask_exit", "showtraceback", "showsyntaxerror", "enable_gui"):
            setattr(shell, method, lambda *arguments, **options: None)
        shell.extension_manager.load_extension("storemagic")
        self.shell = shell

    def run(self, task: Task, report: Callable[..., None]) -> None:
        """Report `answer` and `outcome` for each check, and a `problem` for each stopped cell."""
        names = self.shell.user_ns
        checked: dict[str, object] = {}
        unchecked: dict[str, object] = {}
        errors: dict[str, BaseException] = {}
        passed, lacking = set[str](), list[str]()

        def judge(name: str, answer: object) -> CheckOutcome:
            outcome = self._outcome(name, answer)
            report(answer=name, outcome=vars(outcome))
            if outcome.status == "passed":
                passed.add(name)
            return outcome

        def check(answer: object) -> feedback.CheckResult:
            exercise = exercise_for(answer, self.own, names)
            checked[exercise.name] = names.get(exercise.name)
            unchecked.pop(exercise.name, None)
            return feedback.CheckResult(exercise, judge(exercise.name, answer))

        feedback.check = check
        if task.always_writes:
            saving.holds = lambda path, data: False
        for index, cell in enumerate(cells_to_run(task)):
            error = self._run_cell(cell)
            if isinstance(error, KeyboardInterrupt):
                report(problem=f"Code cell {index + 1} was stopped after {self.cell_limit_s:g} s")
            elif isinstance(error, OSError) and error.errno in _REFUSALS:
                report(problem=f"The sandbox may have stopped code cell {index + 1}: {error}")
            elif isinstance(error, FileNotFoundError | ModuleNotFoundError):
                lacking.append(f"Code cell {index + 1} lacks something: {error}")
            elif isinstance(error, EOFError | BdbQuit):
                lacking.append(f"Code cell {index + 1} waits for somebody to type")
            # A new answer whose check is gone is checked where it is defined.
            later = task.cells[index + 1 :]
            for name in task.answers:
                if error and (defines(cell, name) or _may_check(name, cell)):
                    errors.setdefault(name, error)
                answer = names.get(name)
                is_new = answer is not checked.get(name) and answer is not unchecked.get(name)
                if callable(answer) and is_new:
                    unchecked[name] = answer
                    if later and not any(_may_check(name, one) for one in later):
                        judge(name, answer)
        for name, answer in unchecked.items():  # Again, since it may use what stands below it.
            judge(name, answer)
        for suspect in task.suspects:
            self._try(suspect, report)
        if lacking and not passed.issuperset(task.answers):
            report(problem=lacking[0])
        has_blank = CODE["solution"] in "\n".join(task.cells).split("\n")
        for name in errors.keys() - checked.keys() - unchecked.keys():
            # A solution that was taken out whole leaves no definition, and is simply not tried.
            is_gone = has_blank and not any(defines(cell, name) for cell in task.cells)
            if not is_gone and not isinstance(errors[name], NotImplementedError):
                report(answer=name, outcome=vars(_undefined(name, errors[name])))

    def _try(self, suspect: str, report: Callable[..., None]) -> None:
        """Report each exercise that a definition passes. The case of the outcome is its name."""
        before = dict(self.shell.user_ns)
        names = dict(before)
        with suppress(Exception):
            exec(suspect, names)
        for (name, exercise), (other, answer) in product(self.own.items(), list(names.items())):
            if callable(answer) and answer is not before.get(other):
                outcome = exercise.run(answer, SUSPECT_LIMIT_S * self.slowdown)
                if outcome.status == "passed":
                    report(answer=name, outcome=vars(CheckOutcome("passed", case=other)))

    def _run_cell(self, cell: str) -> BaseException | None:
        try:
            with interrupted_after(self.cell_limit_s * self.slowdown):
                loop = get_asyncio_loop()  # type: ignore[no-untyped-call]
                result = loop.run_until_complete(self._as_a_kernel_does(cell))
        except KeyboardInterrupt as stop:
            return stop
        error: BaseException | None = result.error_before_exec or result.error_in_exec
        return error

    async def _as_a_kernel_does(self, cell: str) -> Any:
        """There, every cell runs inside the event loop, so it may start a task."""
        code = cell
        with suppress(Exception):  # `run_cell` then gives the error.
            code = self.shell.transform_cell(cell)
        if self.shell.should_run_async(cell, transformed_cell=code):
            return await self.shell.run_cell_async(cell, store_history=True, transformed_cell=code)
        return self.shell.run_cell(cell, store_history=True)

    def _outcome(self, name: str, answer: object) -> CheckOutcome:
        """Of a hidden case, the student learns only the hint, and the type of any error."""
        limit_s = TIME_LIMIT_S * self.slowdown
        outcome = (self.own.get(name) or bundled_exercises()[name]).run(answer, limit_s)
        if outcome.status != "wrong" or self.own.get(name) is self.shown.get(name):
            return outcome
        shown = self.shown[name].run(answer, limit_s) if name in self.shown else None
        if shown and shown.status != "passed":
            return shown
        error = (NO_ERROR, outcome.got.partition(":")[0]) if outcome.raised else ("", "")
        return CheckOutcome("wrong", HIDDEN_CASE, *error, outcome.hint)


def cells_to_run(task: Task) -> list[str]:
    """Every cell. One that only shows is `pass`, unless the student uses a name that it sets."""
    if "shows" not in task.roles:
        return task.cells
    cells = list(zip(task.cells, task.roles, strict=True))
    imported = {name for cell, role in cells if role == "given" for name in _imported(cell)}
    skipped = {
        index: {"_", "__", "___", "Out", f"_{index + 1}", *_globals(cell, "STORE")} - imported
        for index, (cell, role) in enumerate(cells)
        if role == "shows" and not _NEVER_SKIPPED.search(cell)
    }
    waiting = [cell for cell, role in cells if role == "own"]
    while waiting:
        used = set(_globals(waiting.pop(), "LOAD"))
        for index in [index for index in skipped if skipped[index] & used]:
            del skipped[index]
            waiting.append(task.cells[index])
    return ["pass" if index in skipped else cell for index, cell in enumerate(task.cells)]


def search_the_notebooks_folder() -> None:
    """As in a kernel: after Python's own library, and before the installed packages."""
    own = [entry for entry in sys.path if entry.startswith(sys.base_prefix)]
    own = [entry for entry in own if not entry.endswith("-packages")]
    sys.path[:] = dict.fromkeys([*own, "", *sys.path])


def _globals(cell: str, action: str) -> Iterator[str]:
    """The global names that a cell may "LOAD" or "STORE". Under a magic, any of its words."""
    tree, waiting = parse_cell(cell), []
    with suppress(SyntaxError, ValueError, RecursionError):
        waiting = [compile(tree, "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)] if tree else []
    while waiting:
        code = waiting.pop()
        waiting += [one for one in code.co_consts if isinstance(one, CodeType)]
        if "get_ipython" in code.co_names:
            yield from re.findall(r"\w+", cell)
        for step in dis.get_instructions(code):
            if step.opname in (f"{action}_NAME", f"{action}_GLOBAL"):
                yield step.argval


def _imported(cell: str) -> Iterator[str]:
    for statement in getattr(parse_cell(cell), "body", ()):
        if isinstance(statement, ast.Import | ast.ImportFrom):
            yield from (alias.asname or alias.name for alias in statement.names)


def _may_check(name: str, cell: str) -> bool:
    """Whether a cell uses the answer, without calling it, as `course.check(name)` does."""
    code = re.sub(r"#.*", "", cell)
    return re.search(rf"[(\[,.]\s*{name}\s*[)\],]", code) is not None


def _undefined(name: str, error: BaseException) -> CheckOutcome:
    got = f"{type(error).__name__}: {error}"[:400]
    hint = "Restart the kernel, run the notebook from the top, and fix the first error."
    if isinstance(error, NameError) and error.name != name:
        hint = hint_for(error)
    return CheckOutcome("wrong", f"Running the cell that defines {name}", NO_ERROR, got, hint)
