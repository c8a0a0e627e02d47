"""Where students' code runs: under bubblewrap, or under Landlock with a seccomp filter.

Either way it can change only its scratch folder, and can read only Python and its libraries.
"""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import rhythmlab
from rhythmlab.errors import RhythmLabError
from rhythmlab.files.folders import bundled

Sandbox = Literal["bubblewrap", "Landlock"]
SANDBOXES: tuple[Sandbox, ...] = ("bubblewrap", "Landlock")

_PACKAGE = Path(rhythmlab.__file__).parent
_SYSTEM = (
    *("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache"),
    *("/usr/share/fonts", "/usr/share/zoneinfo"),
)


def working_sandbox() -> Sandbox | None:
    """The first that works on this computer."""
    return next((one for one in SANDBOXES if not why_not(one)), None)


def choose_sandbox(private: Iterable[Path]) -> Sandbox:
    """A sandbox for students' code, in which it cannot read `private`."""
    for path in private:
        if seen := [one for one in readable() if path.resolve().is_relative_to(one.resolve())]:
            message = f"is inside {seen[0]}, which students' code can read. Move it elsewhere."
            raise RhythmLabError(message, path)
    if sandbox := working_sandbox():
        return sandbox
    raise RhythmLabError(
        "Grading runs students' code, and no sandbox works on this computer.\n  "
        + "\n  ".join(f"{sandbox}: {why_not(sandbox)}" for sandbox in SANDBOXES)
        + "\nOn Linux, install the package bubblewrap. On Windows, grade in WSL 2. On a Mac, grade "
        "on your hub or in a Linux virtual machine.\nOr add --no-sandbox: then each hand-in can "
        "read and change your files, the other hand-ins and the marks."
    )


@cache
def why_not(sandbox: Sandbox) -> str:
    """Why a worker cannot start in this sandbox, or "" if it can."""
    if sys.platform != "linux":
        return "needs Linux"
    if sandbox == "bubblewrap" and not shutil.which("bwrap"):
        return "is not installed"
    with (
        TemporaryDirectory() as folder,
        start_worker(sandbox, Path(folder), {}, subprocess.PIPE) as process,
    ):
        assert process.stdout is not None
        said = process.stdout.read().decode(errors="replace").strip().rpartition("\n")[2]
        return (said or "did not start") if process.wait() else ""


def start_worker(
    sandbox: Sandbox | None, scratch: Path, job: dict[str, object], output: int
) -> "subprocess.Popen[bytes]":
    """Start a worker in `scratch`, and give it its job. It prints to the descriptor `output`."""
    # With -P, a student's own random.py cannot take the place of the one that we import.
    command = [sys.executable, "-P", "-m", "rhythmlab.classroom.grading.worker"]
    if sandbox == "bubblewrap":
        command = [*_bubblewrap(scratch), *command]
    if sandbox == "Landlock":
        job = job | {"confine_to": list(map(str, readable()))}
    (scratch / "job").write_text(json.dumps(job), encoding="utf-8")
    return subprocess.Popen(
        command,
        cwd=scratch,
        env=_environment(scratch),
        stdin=subprocess.PIPE,
        stdout=output,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    )


@cache
def readable() -> list[Path]:
    """Python, its libraries and this package. Not the folders around them, which may hold more."""
    paths = [*map(Path, _SYSTEM), Path(sysconfig.get_path("stdlib")), *_libraries()]
    for prefix in {sys.prefix, sys.base_prefix}:
        paths += [Path(prefix, name) for name in ("lib", "lib64", "pyvenv.cfg")]
    python = Path(sys.executable)
    while python.is_symlink():
        paths.append(python.parent)
        python = Path(os.path.normpath(python.parent / python.readlink()))
    paths += [python.parent, python.parent.with_name("lib")]
    paths += [_PACKAGE, bundled("assets"), bundled("charts")]
    found = sorted({path for path in paths if path.exists()})
    return [path for path in found if not set(path.parents) & set(found)]


def _libraries() -> list[Path]:
    return [Path(entry) for entry in sys.path if entry.endswith(("site-packages", "dist-packages"))]


def _bubblewrap(scratch: Path) -> list[str]:
    command = [str(shutil.which("bwrap")), "--unshare-all", "--die-with-parent", "--new-session"]
    # Its own /tmp, and a place for the locks of `multiprocessing`.
    (scratch / "tmp").mkdir()
    command += ["--bind", str(scratch / "tmp"), "/tmp"]
    for path in map(str, readable()):
        command += ["--ro-bind", path, path]
    command += ["--bind", str(scratch), str(scratch), "--chdir", str(scratch)]
    command += ["--proc", "/proc", "--dev", "/dev", "--cap-drop", "ALL"]
    command += ["--bind", str(scratch / "tmp"), "/dev/shm"]
    for path in ("/proc", "/dev", "/"):
        command += ["--remount-ro", path]
    return command


def _environment(scratch: Path) -> dict[str, str]:
    """None of the teacher's variables, except the two without which Python may not start."""
    kept = {
        name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ
    }
    imports = dict.fromkeys([*_libraries(), _PACKAGE.parent])
    return (
        kept
        | dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "MPLCONFIGDIR"), str(scratch))
        | dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "PYTHONUTF8"), "1")
        | {"PATH": os.defpath, "MPLBACKEND": "Agg", "PYTHONHASHSEED": "0", "PIP_NO_INDEX": "1"}
        | {"USER": "student", "RHYTHMLAB_HOME": str(scratch / "work" / "my-rhythmlab")}
        | {"PYTHONPATH": os.pathsep.join(map(str, imports))}
    )
