"""Which of a student's files are course work, and why each of the others is not."""

import os
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from rhythmlab.belongings import MEDIA, belongings, may_hold_a_key
from rhythmlab.chart.formats import READERS
from rhythmlab.chart.loading import ARCHIVES
from rhythmlab.classroom.hand_ins import archive
from rhythmlab.errors import RhythmLabError
from rhythmlab.files.names import folded
from rhythmlab.files.notebooks import FIRST_NOTEBOOK, MAX_BYTES, notebook_in
from rhythmlab.files.reading import read_bytes

WRITING = (".ipynb", ".py", ".md")
CHARTS = {*READERS, *ARCHIVES, ".osr"} - {".csv", ".tsv", ".zip"}

_UNUSED = "no notebook names it"
_ROUTINE = {".ipynb_checkpoints", "__pycache__", ".DS_Store", ".virtual_documents", "Thumbs.db"}
_MARKS_OF_A_PROJECT = (".git", "pyvenv.cfg", "conda-meta", "package.json", "jupyter-lite.json")
_PERSONAL = {"Desktop", "Documents", "Downloads", "Library", "Music", "Pictures", "Videos"}
_OURS = re.compile(
    rb"""\A.{0,30}"rhythmlab |(^|[,;\t"])(beat|time|onset|tap)\b""", re.I | re.M | re.S
)


@dataclass
class Contents:
    """What a hand-in would hold."""

    included: dict[str, Path] = field(default_factory=dict)
    """By their names in the archive."""
    left_out: dict[str, str] = field(default_factory=dict)
    """The reason, by the name that the student sees."""
    lacking: dict[str, str] = field(default_factory=dict)
    """Files that the work uses, and that cannot go as things are. The student must decide."""


def course_folder(start: Path) -> Path:
    """The folder with the course's first notebook, if `start` is inside it. Otherwise `start`."""
    folders = (start, *start.parents[:3])
    return next((one for one in folders if os.path.isfile(one / FIRST_NOTEBOOK)), start)  # noqa: PTH113 (this never raises)


def contents_of(
    work: Path, home: Path, add: Collection[str] = (), leave_out: Collection[str] = ()
) -> Contents:
    """Sort the files of `work` and `home`. `add` and `leave_out` name files or folders."""
    contents = Contents()
    walked = [
        path for top in (work, home) for path in _walk(top, work, home, add, contents.left_out)
    ]
    wanted = [path for path in walked if not _is_listed(shown_name(path, work, home), leave_out)]
    reasons = {path: _why_out(path, shown_name(path, work, home), home, add) for path in wanted}
    text = "\n".join(
        _text_of(path) for path in wanted if path.suffix in WRITING and not reasons[path]
    )
    for path in (path for path in wanted if reasons[path] == _UNUSED and "." in path.name):
        if re.search(rf"(?<![\w.-]){re.escape(folded(path.name))}(?![\w-]|\.\w)", text):
            reasons[path] = ""  # As in "My essay is in essay.pdf", or in a shell command.
    work_files = [path for path in wanted if not reasons[path] and not path.is_relative_to(home)]
    used = belongings(
        [p for p in work_files if p.suffix in WRITING], folder=work, takes=reasons.__contains__
    )
    needed = used | belongings(set(work_files) - used, folder=work)
    for path in sorted({*walked, *needed}):
        shown = shown_name(path, work, home)
        if _is_listed(shown, leave_out):
            contents.left_out[shown] = "you chose to leave it out"
        elif path.suffix == archive.SUFFIX or (path not in needed and reasons[path]):
            contents.left_out[shown] = reasons.get(path, "an earlier hand-in")
        elif _ROUTINE & set(path.parts):
            continue
        elif path in used and (obstacle := _obstacle(path, shown, add)):
            contents.lacking[shown] = obstacle
        elif path.is_relative_to(home) or path.is_relative_to(work):
            root, top = ("home", home) if path.is_relative_to(home) else ("work", work)
            contents.included[f"{root}/{path.relative_to(top).as_posix()}"] = path
        else:
            contents.left_out[shown] = "a chart uses it, but it is in another folder"
    _make_room(contents, used, work, home)
    return contents


def shown_name(path: Path, work: Path, home: Path) -> str:
    """A file's name as the student sees it from the notebooks' folder."""
    folder = home.parent if path.is_relative_to(home) and not path.is_relative_to(work) else work
    return Path(os.path.relpath(path, folder)).as_posix().encode(errors="replace").decode()


def _walk(
    top: Path, work: Path, home: Path, add: Collection[str], left_out: dict[str, str]
) -> Iterator[Path]:
    """The files under `top`. A folder that cannot be course work is not entered."""
    count = 0
    for folder, folders, files in os.walk(top):
        entered = []
        for name in sorted({*folders, *files} - _ROUTINE):
            path = Path(folder, name)
            shown, is_folder = shown_name(path, work, home), name in folders
            if path == home or (name.startswith(".") and top == home):  # Caches and locks.
                continue
            is_added = any(Path(one).is_relative_to(shown) for one in add)
            if reason := _why_not_read(path, is_folder, is_added):
                left_out[f"{shown}/" if is_folder else shown] = reason
            elif is_folder:
                entered.append(name)
            else:
                yield path
        folders[:] = entered
        count += len(files)
        if count > 5 * archive.MAX_FILES:
            message = f"holds over {count:,} files. Move your notebooks to a folder of their own."
            raise RhythmLabError(message, top)


def _why_not_read(path: Path, is_folder: bool, is_added: bool) -> str:
    if path.name.startswith("."):
        return "hidden"
    if not archive.is_safe(path.name):
        return "other computers cannot use this name: rename it"
    if not os.access(path, os.R_OK) or not (is_folder or path.is_file()):
        return "it cannot be read"
    if is_folder and path.is_symlink():
        return "a link to another folder: copy the files that you need"
    if is_folder and not is_added:
        is_personal = path.name in _PERSONAL and path.parent == Path.home()
        is_project = any(os.path.lexists(path / mark) for mark in _MARKS_OF_A_PROJECT)
        if is_personal or is_project or path.name in ("node_modules", "site-packages"):
            return "not course work"
    return ""


def _why_out(path: Path, shown: str, home: Path, add: Collection[str]) -> str:
    """Why a file stays out if nothing uses it, or "" if it is course work in any case."""
    suffix = path.suffix.lower()
    if suffix == archive.SUFFIX:
        return "an earlier hand-in"
    if shown in add or suffix in (*MEDIA, *CHARTS, ".ipynb", ".md"):
        return ""
    start = _start_of(path)
    if suffix in (".json", ".csv", ".tsv") and _OURS.search(start):
        return ""
    if may_hold_a_key(start, path.name):
        return "it may hold a password or a key"
    is_in_home = path.is_relative_to(home) or "my-rhythmlab" in shown.split("/")
    return "" if suffix == ".py" or is_in_home or _is_listed(shown, add) else _UNUSED


def _obstacle(path: Path, shown: str, add: Collection[str]) -> str:
    """Why a file that the work uses cannot simply go, or ""."""
    if shown.startswith("../"):
        return "it is in another folder: copy it here"
    if not all(archive.is_safe(part) and part[0] != "." for part in shown.split("/")):
        return "a hand-in cannot hold a file of this name: rename it"
    if path.suffix != ".ipynb" and shown not in add and may_hold_a_key(_start_of(path)):
        return f'it may hold a password or a key: to send it, write course.hand_in(add=["{shown}"])'
    return ""


def _make_room(contents: Contents, used: set[Path], work: Path, home: Path) -> None:
    """If there is too much, leave out the largest uploaded songs and unused sounds or pictures."""
    total, spare = 0, dict[Path, dict[str, int]]()
    for name, path in contents.included.items():
        size = path.stat().st_size
        total += size
        parts = name.split("/")
        if path in used:
            continue
        if parts[:2] == ["home", "songs"]:
            spare.setdefault(home.joinpath(*parts[1:3]), {})[name] = size
        elif path.suffix.lower() in MEDIA:
            spare[path] = {name: size}
    for path in sorted(spare, key=lambda path: -sum(spare[path].values())):
        if total > archive.MAX_BYTES:
            limit = f"a hand-in holds {archive.MAX_BYTES // 10**6} MB"
            contents.left_out[shown_name(path, work, home)] = f"too large: {limit}"
            for name, size in spare[path].items():
                total -= size
                del contents.included[name]


def _is_listed(shown: str, names: Collection[str]) -> bool:
    return any(Path(shown).is_relative_to(name) for name in names)


def _text_of(path: Path) -> str:
    """What is written in a file, without a notebook's outputs."""
    notebook = notebook_in(data := read_bytes(path, MAX_BYTES))
    cells = [cell.text for cell in notebook.cells] if notebook else [data.decode(errors="replace")]
    return folded("\n".join(cells))


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4000)
