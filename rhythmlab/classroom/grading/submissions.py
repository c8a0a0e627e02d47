"""Which files are one student's: by a platform's names for them, or else by folder."""

import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path, PurePosixPath
from typing import Literal

from rhythmlab.classroom.grading.class_files import NOTEBOOK_SUFFIX, File, files_in
from rhythmlab.classroom.hand_ins.archive import MAX_BYTES, MAX_FILES, HandIn
from rhythmlab.errors import RhythmLabError
from rhythmlab.files.notebooks import Notebook

Platform = Literal["Moodle", "Canvas"]

_MOODLE = re.compile(  # The "Default group" has no number.
    r"(?P<key>(?P<name>.*?)(?:_(?P<id>\d+))?)_assignsubmission_[a-z]+_?(?P<rest>.*)"
)
_BLACKBOARD = re.compile(r"(?P<key>.+_.+)_attempt_(?P<time>\d{4}(-\d\d){5})_?(?P<rest>.*)")
_CANVAS = re.compile(
    r"(?P<key>(?P<name>[^A-Z\s]*?)_(?:(?:LATE|late)_)?(?P<id>\d+)(?:_(?P<file>\d+))?)"
    r"_(?P<rest>(?(file).+|(?:text|link)\.html))"
)
_HOME_FOLDERS = {"my-rhythmlab", "answers", "plays"}
_USUAL_FOLDERS = {"rhythmlab-notebooks", "notebooks", "work", "my-rhythmlab"}


@dataclass
class Submission:
    """What one student sent."""

    label: str = ""
    """The file or folder, as the teacher sees it."""
    name: str = ""
    """By the platform, or else by the name of the file or folder."""
    files: dict[PurePosixPath, File] = field(default_factory=dict)
    """By the names that the student gave them."""
    platform: Platform | None = None
    id: str = ""
    """Moodle's or Canvas's number for the student, or Blackboard's or nbgrader's username."""
    sent_as: list[str] = field(default_factory=list)
    """The platform's names for the files. A file of such a name goes back to this student."""

    @property
    def parts(self) -> list[str]:
        """The folders that lead to it, and last its name. Any of them may tell whose it is."""
        *folders, last = self.label.split("/")
        return [*folders, *([] if self.name in last else [last]), self.name]

    def hand_ins(self, on_problem: Callable[[str], None]) -> Iterator[HandIn]:
        """Each hand-in file, and then all the other files together as one more."""
        for name, file in self.files.items():
            if file.is_hand_in:
                try:
                    yield HandIn.from_bytes(file.read())
                except RhythmLabError as error:
                    on_problem(f"{name} {error.message}")
        loose = {name: file for name, file in self.files.items() if not file.is_hand_in}
        if any(file.is_notebook or name.suffix == ".py" for name, file in loose.items()):
            yield HandIn("", "", dict(_read_loose(loose, on_problem)))
        elif len(loose) == len(self.files):
            on_problem(f"{next(iter(loose))} is not a whole hand-in, and not a notebook")


def submissions_in(source: Path, skipped: Collection[Path] = ()) -> list[Submission]:
    """A submission for each student. Every file is in one, so a wrong file does not vanish."""
    files = files_in(source, skipped)
    by_platform: dict[str, Submission] = {}
    platform: Platform = "Canvas" if _is_from_canvas(files, source) else "Moodle"
    others, blackboard = [], []
    for file in files:
        if found := _platform_name(file, _CANVAS if platform == "Canvas" else _MOODLE):
            match, label, name = found
            new = Submission(label, match["name"], {}, platform, match["id"] or "")
            sent = by_platform.setdefault(new.id if platform == "Canvas" else match["key"], new)
            if platform == "Canvas" and name.suffix == ".py":  # A second helper.py is helper-1.py.
                name = name.with_stem(re.sub(r"-\d+$", "", name.stem) or name.stem)
            if name in sent.files:
                name = name.with_stem(f"{name.stem} {len(sent.files)}")
            sent.files[name] = file
            sent.sent_as.append(match[0])
        elif found := _platform_name(file, _BLACKBOARD):
            blackboard.append((found[0], found[2], file))
        else:
            others.append(file)
    by_folder = _with_distinct_names(list(_by_folder(others, PurePosixPath())))
    everyone = [*by_platform.values(), *_from_blackboard(blackboard), *by_folder]
    return sorted(everyone, key=lambda one: one.label.casefold())


def _from_blackboard(found: list[tuple[re.Match[str], PurePosixPath, File]]) -> list[Submission]:
    """Its names are the assignment's title, a username, the attempt's time and the file's name.

    A title and a username may both have a `_`. So the username is read from Blackboard's own note
    on the attempt, which starts like "Name: Ana Lee (a_lee)".
    """
    start = os.path.commonprefix([match["key"] for match, _, _ in found])  # noqa: RUF071 (no path)
    title = start.rpartition("_")[0]
    students: dict[str, Submission] = {}
    for match, name, file in found:
        new = Submission(match["key"], match["key"].removeprefix(f"{title}_"))
        sent = students.setdefault(new.label, new)
        sent.files[match["time"] / name] = file
        note = re.match(rb".*\((.+)\)", file.read()) if match["rest"] == ".txt" else None
        if note and sent.label.endswith(username := note[1].decode(errors="replace")):
            sent.id = sent.name = username
    return list(students.values())


def _with_distinct_names(submissions: list[Submission]) -> list[Submission]:
    """With ana/hw.ipynb and bo/hw.ipynb, the names are ana and bo."""
    uses = Counter(part for one in submissions for part in set(one.parts))
    for one in submissions:
        own = [part for part in one.parts if uses[part] == 1 and part not in _USUAL_FOLDERS]
        one.name = own[-1] if own else one.name
    return submissions


def _platform_name(
    file: File, pattern: re.Pattern[str]
) -> tuple[re.Match[str], str, PurePosixPath] | None:
    """The part of the path that a platform wrote, the path up to it, and the student's own name."""
    parts = file.path.parts
    for index, part in enumerate(parts):
        if match := pattern.fullmatch(part):
            own = PurePosixPath(match["rest"].lstrip(". "), *parts[index + 1 :])
            return match, "/".join(parts[: index + 1]), own if own.name else PurePosixPath(part)
    return None


def _is_from_canvas(files: list[File], source: Path) -> bool:
    """Names such as lab_2_1001_ana.ipynb and lab_2_1002_bob.ipynb are not one Canvas student's."""
    found = {one[1]: one[0] for file in files if (one := _platform_name(file, _CANVAS))}.values()
    if any(_platform_name(file, _MOODLE) for file in files):
        return False
    students, names = {one["id"] for one in found}, {one["name"] for one in found}
    numbers = [one["file"] for one in found if one["file"]]
    is_plain = len(found) == 1 or source.name.lower().startswith("submissions")
    return len(set(numbers)) == len(numbers) and (is_plain or min(len(students), len(names)) > 1)


def _by_folder(files: list[File], folder: PurePosixPath) -> Iterator[Submission]:
    """A folder is one student's if it looks so. Otherwise each thing in it is another's."""
    children: dict[str, list[File]] = {}
    for file in files:
        children.setdefault(file.path.parts[len(folder.parts)], []).append(file)
    direct = [file for file in files if file.path.parent == folder]
    is_nbgraders = folder.parent.name == "submitted" and not direct  # submitted/ana/ps1/hw.ipynb
    is_only_python = folder.suffix == ".zip" and not any(file.is_work for file in files)
    is_plain = is_nbgraders or is_only_python or _HOME_FOLDERS & set(children)
    if folder.parts and (is_plain or _is_one_students(direct)):
        telling = [part for part in folder.parts if part not in _USUAL_FOLDERS] or [folder.name]
        own = {file.path.relative_to(folder): file for file in files}
        id = folder.name if is_nbgraders else ""
        yield Submission(str(folder), telling[-1].removesuffix(".zip"), own, id=id)
        return
    for name, inside in children.items():
        if inside[0].path == folder / name:
            own = {PurePosixPath(name): inside[0]}
            yield Submission(str(folder / name), PurePosixPath(name).stem, own)
        else:
            yield from _by_folder(inside, folder / name)


def _is_one_students(files: list[File]) -> bool:
    """Two notebooks with the same exercise are two students', unless one is named as a copy."""
    notebooks = [file for file in files if file.is_notebook]
    if not notebooks or any(file.is_hand_in for file in files):
        return False
    originals = {
        re.sub(r"(-Copy\d+| ?\((uploaded )?\d+\)| copy( \d+)?)+$", "", file.path.stem): file
        for file in notebooks
    }
    if len(originals) == 1 or all(re.match(r"\d\d-[a-z-]+$", stem) for stem in originals):
        return True
    answers = [_answers(file) for file in originals.values()]
    return not any(one & other for one, other in combinations(answers, 2))


def _answers(notebook: File) -> set[str]:
    with suppress(RhythmLabError):
        code = "\n".join(Notebook.from_bytes(notebook.read()).code)
        checked = re.findall(r"\bcheck\(\s*([\w.]+)", code)
        return set(checked or re.findall(r"(?m)^\s*(?:def|class) +(\w+)", code))
    return set()


def _read_loose(
    files: dict[PurePosixPath, File], on_problem: Callable[[str], None]
) -> Iterator[tuple[str, bytes]]:
    """As much as a hand-in holds: the notebooks first, and then the smallest files."""
    room = MAX_BYTES
    ordered = sorted(files.items(), key=lambda item: (not item[1].is_notebook, item[1].size))
    for name, file in ordered[:MAX_FILES]:
        try:
            room -= file.size
            if room < 0:
                raise RhythmLabError(f"was left out: the limit is {MAX_BYTES // 10**6} MB in all.")
            shown = NOTEBOOK_SUFFIX.sub(".ipynb", str(name))
            yield f"work/{shown}", file.read()
        except RhythmLabError as error:
            on_problem(f"{name} {error.message}")
            if room < 0:
                return
