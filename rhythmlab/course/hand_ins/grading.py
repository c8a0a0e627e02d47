"""Grading one hand-in, in a process of its own. It limits accidents, and is no sandbox."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic, sleep

import psutil

from rhythmlab.course.catalogue import bundled_exercises
from rhythmlab.course.hand_ins.archive import MAX_BYTES, HandIn
from rhythmlab.course.hand_ins.restoring import restore
from rhythmlab.errors import RhythmLabError
from rhythmlab.reading import read_bytes

TIME_LIMIT_S = 180.0
MEMORY_LIMIT_MB = 2000
_WORST_FIRST = ("not tried", "wrong", "passed")


@dataclass
class Marks:
    """One row of the teacher's table."""

    student: str = ""
    made_at: str = ""
    statuses: dict[str, str] = field(default_factory=dict)
    """By the name of the exercise's answer. One that was never reached is absent."""
    problems: list[str] = field(default_factory=list)

    @property
    def passed(self) -> int:
        return list(self.statuses.values()).count("passed")


def open_hand_in(file: Path) -> HandIn:
    """The hand-in in a file."""
    return HandIn.from_bytes(read_bytes(file, 2 * MAX_BYTES), file)


def grade(file: Path, time_limit_s: float = TIME_LIMIT_S) -> Marks:
    """Run a hand-in's notebooks and check their answers. Whatever goes wrong is in the marks."""
    marks = Marks()
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        work, log = Path(scratch, "work"), Path(scratch, "log")
        work.mkdir()
        log.touch()
        try:
            hand_in = open_hand_in(file)
            marks.student, marks.made_at = hand_in.student, hand_in.made_at
            restore(hand_in, work, work / "my-rhythmlab")
        except (RhythmLabError, OSError) as error:
            marks.problems.append(f"The file {getattr(error, 'message', error)}")
            return marks
        ending = _rerun(work, log, time_limit_s)
        _read_log(log, ending, marks)
    return marks


def _rerun(work: Path, log: Path, time_limit_s: float) -> str:
    """Run the notebooks, leave no process behind, and say how it ended if that was too soon."""
    own = {"RHYTHMLAB_HOME": work / "my-rhythmlab", "IPYTHONDIR": work.with_name("ipython")}
    process = psutil.Popen(
        # With -P, a student's own random.py cannot stand in for the one that we import.
        [sys.executable, "-P", "-m", "rhythmlab.course.hand_ins.rerun", log],
        cwd=work,
        env=os.environ | {name: str(path) for name, path in own.items()} | {"MPLBACKEND": "Agg"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    deadline = monotonic() + time_limit_s
    family: set[psutil.Process] = {process}
    try:
        while process.poll() is None:
            with suppress(psutil.Error):
                living = [process, *process.children(recursive=True)]
                family.update(living)
                if sum(one.memory_info().rss for one in living) > MEMORY_LIMIT_MB * 10**6:
                    return f"Stopped at {MEMORY_LIMIT_MB} MB of memory"
            if monotonic() > deadline:
                return f"Stopped after {time_limit_s:g} s"
            sleep(0.05)
        return "Python crashed or quit"
    finally:
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
        for one in family:
            with suppress(psutil.Error):
                one.kill()
        process.wait()


def _read_log(log: Path, ending: str, marks: Marks) -> None:
    """Of two copies of a notebook, the better answer counts."""
    running = "start-up"
    for line in log.read_text(encoding="utf-8", errors="replace").splitlines():
        with suppress(ValueError):  # A process that is killed may leave half a line.
            match json.loads(line):
                case {"exercise": name, "status": status}:
                    before = marks.statuses.get(name, status)
                    marks.statuses[name] = max(before, status, key=_WORST_FIRST.index)
                case {"problem": problem}:
                    marks.problems.append(problem)
                case {"running": notebook}:
                    running = notebook
                case {"finished": _}:
                    marks.statuses = (
                        dict.fromkeys(bundled_exercises(), "not tried") | marks.statuses
                    )
                    return
    marks.problems.append(f"{ending}, in {running}")
