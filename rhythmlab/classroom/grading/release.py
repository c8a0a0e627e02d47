"""The one way from a teacher's folder to students: built, and then checked by grading it."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path
from textwrap import dedent

from rhythmlab.classroom.grading.assignment import importing_from, load_assignment
from rhythmlab.classroom.grading.handout import LIST, Handout, ask_about, build_handout, lesson_in
from rhythmlab.classroom.grading.marking import Marker, Marks
from rhythmlab.classroom.grading.rerun import Task
from rhythmlab.classroom.grading.sandbox import working_sandbox
from rhythmlab.classroom.grading.stripping import TEXT_FILES
from rhythmlab.classroom.hand_ins.archive import HandIn
from rhythmlab.course.catalogue import is_exercise_file, own_exercises, python_text
from rhythmlab.errors import RhythmLabError
from rhythmlab.files.notebooks import MAX_BYTES, Notebook, digest
from rhythmlab.files.reading import read_bytes

_DEFINITION = re.compile(
    r"^(?=( *)((?:@.*\n\1)*(?:(?:def|class) +(\w+)|(\w+) *= *lambda\b).*(?:\n(?:\1[ \t)].*|$))*))",
    re.MULTILINE,
)
"""A function or a class, also one inside another. Its groups are the indent, the text and name."""
_BLANK = re.compile(r'NotImplementedError|(\.\.\.|\bpass|:|""")$')
_LABEL = re.compile(
    r"[\W_]*(summary>)?((the|my|model|sample|reference) )?(solution|answer)( [\w.]+)?[*_]*"
    r"(}|</|:(?!.*\b(your|here|todo)\b).*\w)",
    re.IGNORECASE,
)
"""Such as "Solution: 42" or MyST's "{solution}". Not "Answer: write it here"."""
_STYLE = re.compile(r"</?(?!summary)\w+( [^<>]*)?>")
"""An HTML tag, other than that which hides its text until a click."""
_HEADING = re.compile(r"(?im)^[#* ]*(solution)[*: ]*\n\s*(?=[^#\s])")


def students_copy(source: Path) -> Handout:
    """What students get of a folder or of one notebook. Refuses if it would give anything away."""
    source = source.resolve()
    handout = build_handout(source)
    folder = source if source.is_dir() else source.parent
    ask_about(handout.doubts | dict(_answers_in_words(handout, folder)))
    with_checks = {Path(name).parent for name in handout.files if is_exercise_file(Path(name).name)}
    for inner in sorted({Path(), *with_checks}):
        files = {
            Path(name).relative_to(inner).as_posix(): data
            for name, data in handout.files.items()
            if Path(name).is_relative_to(inner)
        }
        listed = {name for name in files if (inner / name).as_posix() in handout.listed}
        _check(files, folder / inner, listed)
    notebooks = {name: handout.files[name] for name in handout.files if name.endswith(".ipynb")}
    others = {name: digest(handout.files[name]) for name in handout.files.keys() - notebooks}
    for name, data in notebooks.items():
        if not lesson_in(data):
            notebook = Notebook.from_bytes(data)
            # By this we know later whether anybody has typed in it, and what `strip` may replace.
            copy = {"of": source.name, "files": dict(sorted(others.items()))}
            stamp = {"untouched": notebook.fingerprint, "copy": copy}
            notebook.document["metadata"]["rhythmlab"] = stamp
            handout.files[name] = notebook.to_bytes()
    return handout


def _answers_in_words(handout: Handout, folder: Path) -> Iterator[tuple[str, str]]:
    """Each file with a line that calls itself an answer, or a comment that repeats a solution."""
    for name, data in handout.files.items():
        if name in handout.listed or lesson_in(data):
            continue
        lines = list(_lines(name, data))
        gone = {_squeezed(line) for line, _ in _lines(name, read_bytes(folder / name, MAX_BYTES))}
        gone -= {_squeezed(line) for line, _ in lines}
        for line, is_code in lines:
            first, *comments = re.split("#|<!--", line[:500])
            first = _STYLE.sub("", first)
            is_repeated = any(len(one) > 8 and one in gone for one in map(_squeezed, comments))
            if is_repeated or any(map(_LABEL.match, comments if is_code else [first, *comments])):
                yield name, f"the line {line.strip()[:60]!r} may give an answer away"


def _check(files: dict[str, bytes], folder: Path, listed: set[str]) -> None:
    """Check the students' copy of one folder, by running it."""
    checks = {name: data for name, data in files.items() if is_exercise_file(name)}
    with importing_from(folder):  # The students' copy of the checks must run too.
        exercises = own_exercises({name: python_text(data, name) for name, data in checks.items()})
    # This is the teacher's own code, so it may run with no sandbox.
    marker = Marker(load_assignment(folder, "all", starter=files), working_sandbox())
    own = {name: data for name, data in files.items() if not lesson_in(data)}
    solved = {name: read_bytes(folder / name, MAX_BYTES) for name in own}
    _refuse_if_solved(marker, own, exercises, listed)
    doubts = {}
    for name in own.keys() - listed:
        for called in _whole_definitions(name, own[name], solved[name]) & exercises.keys():
            doubts[name] = f"nothing is taken out of {called}, which may be an answer"
    whole = {name for name in own.keys() - listed - checks.keys() if own[name] == solved[name]}
    if whole:  # What the solutions save, such as a chart or a plot, is an answer too.
        written = whole & _written_by(marker, solved)
        doubts |= dict.fromkeys(written, "your solved notebook writes it")
    ask_about(dict(sorted(doubts.items())))


def _refuse_if_solved(
    marker: Marker, files: dict[str, bytes], exercises: Collection[str], listed: set[str]
) -> None:
    """Grade the copy as if a student had sent it back, and try every definition that it holds.

    Unless its file is `listed`, a definition of any name is tried on the teacher's `exercises`.
    """
    hand_in = _as_hand_in(files)
    answers = {task.name: task.answers for task in marker.tasks(hand_in, Marks())}
    for name, data in files.items():
        suspects = [
            text
            for called, text in _definitions(name, data)
            if called in exercises or (exercises and name not in listed)
        ]
        if not suspects and name not in answers:
            continue
        wanted, marks = [*{*answers.get(name, ()), *exercises}], Marks()
        marker.run(hand_in, [Task(name, _code(name, data), wanted, [], suspects)], marks)
        for answer, outcome in marks.outcomes.items():
            if outcome.status == "passed":
                is_renamed = outcome.case not in ("", answer)
                allow = f" To give it out, list {name} there." if is_renamed else ""
                raise RhythmLabError(
                    f"gives away exercise {marker.assignment.exercises[answer].number}: "
                    f"{outcome.case or answer} passes in the students' copy. Put `# begin "
                    "solution` and `# end solution` around the answer, or keep the file back "
                    f"with the line `!{name}` in {LIST}.{allow}",
                    name,
                )
            if outcome.status == "not run":
                raise RhythmLabError(f"cannot be checked. {marks.problems[-1]}.", name)


def _written_by(marker: Marker, files: dict[str, bytes]) -> set[str]:
    """Which of the files their notebooks write again."""
    notebooks, marks = [name for name in files if name.endswith(".ipynb")], Marks()
    tasks = [Task(name, _code(name, files[name]), [], [], always_writes=True) for name in notebooks]
    marker.run(_as_hand_in(files), tasks, marks)
    return marks.written


def _as_hand_in(files: dict[str, bytes]) -> HandIn:
    return HandIn("", "", {f"work/{name}": data for name, data in files.items()})


def _whole_definitions(name: str, data: bytes, solved: bytes) -> set[str]:
    """The names that have a definition with no blank in it, and of which nothing was taken out.

    Such an answer fails its check in the students' copy if it uses another that was taken out.
    """
    kept = _definitions(name, data)
    gone = _definitions(name, solved) - kept
    whole = {called for called, text in kept if not _BLANK.search(text)}
    return whole - {called for called, _ in gone}


def _definitions(name: str, data: bytes) -> set[tuple[str, str]]:
    """The name and text of each function and class: in code, a string, a comment or prose."""
    texts = [text for text, _ in _cells(name, data)]
    texts += ["\n".join(re.findall(r"(?m)^ *[#>] ?(.*)", text)) for text in texts]
    found = (one for text in texts for one in _DEFINITION.finditer(text))
    return {(one[3] or one[4], dedent(one[1] + one[2]).strip()) for one in found}


def _code(name: str, data: bytes) -> list[str]:
    """A file's cells. A Python file is imported, so that its definitions find what they use."""
    if name.endswith(".py"):
        return [f"%run -n {Path(name).name!r}"]
    return [text for text, is_code in _cells(name, data) if is_code]


def _cells(name: str, data: bytes) -> list[tuple[str, bool]]:
    """The text of each cell of a notebook, or of a whole file, and whether it is code."""
    if name.endswith(".ipynb"):
        return [(cell.text, cell.kind == "code") for cell in Notebook.from_bytes(data).cells]
    if name.endswith((".py", *TEXT_FILES)):
        text = data.replace(b"\0", b"").decode(errors="replace")  # UTF-16 has the zeros.
        return [(text.replace("\r\n", "\n"), name.endswith(".py"))]
    return []


def _lines(name: str, data: bytes) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it is code. A heading "Solution" joins the line that follows it."""
    for text, is_code in _cells(name, data):
        for line in (text if is_code else _HEADING.sub(r"\1: ", text)).split("\n"):
            yield line, is_code


def _squeezed(line: str) -> str:
    return "".join(line.split())
