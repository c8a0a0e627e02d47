"""`rhythmlab grade HAND-INS`: check each student's answers in a sandbox, and write the marks."""

import shutil
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import loky
import psutil
from tqdm import tqdm

from rhythmlab.belongings import GRADED
from rhythmlab.classroom.grading import pages
from rhythmlab.classroom.grading.assignment import load_assignment
from rhythmlab.classroom.grading.marking import TIME_LIMIT_S, Marker, Marks
from rhythmlab.classroom.grading.outputs import draft_folder, replacing
from rhythmlab.classroom.grading.owners import students_of
from rhythmlab.classroom.grading.roster import Roster, read_roster
from rhythmlab.classroom.grading.sandbox import choose_sandbox
from rhythmlab.classroom.grading.stripping import HIDDEN_CASES
from rhythmlab.classroom.grading.submissions import Submission, submissions_in
from rhythmlab.classroom.grading.tables import Gradebook, printable
from rhythmlab.classroom.hand_ins.restoring import restore
from rhythmlab.course.catalogue import exercise_files
from rhythmlab.errors import RhythmLabError
from rhythmlab.files.reading import as_path
from rhythmlab.files.saving import check_replaceable, safe_name
from rhythmlab.files.zips import zipped

Drafts = dict[Path, Path]

NO_SANDBOX = "With no sandbox, students' code can read and change your files and the marks."


def add_arguments(parser: ArgumentParser) -> None:
    """Declare what the command takes."""
    add = parser.add_argument
    add("hand_ins", type=as_path, help="a folder, Moodle's or Canvas's zip, or one student's file")
    add("--course", type=as_path, metavar="FOLDER", help="the folder with your exercises.py")
    add("--exercises", metavar="LIST", help="which ones, with their points: 2,3.1=2,A.1=5")
    add(
        "--roster",
        type=as_path,
        metavar="CSV",
        help="yours, Moodle's worksheet or Canvas's gradebook",
    )
    add("--encoding", metavar="NAME", help="of a roster that is not in Unicode, such as cp1252")
    add("--title", default="rhythmlab", help="the assignment's name, on the pages and in Canvas")
    add("-o", "--output", type=as_path, default="grades.csv", help="the table (%(default)s)")
    add("--force", action="store_true", help="replace the table, and the files named after it")
    add("--unpack", type=as_path, metavar="TO", help="also unpack each student's work, to read it")
    add("--jobs", type=int, metavar="N", help="students at a time (one for each core)")
    add(
        "--time-limit",
        type=float,
        default=TIME_LIMIT_S,
        metavar="SECONDS",
        help="for each notebook (%(default)g)",
    )
    add("--no-sandbox", action="store_true", help=f"grade without one. {NO_SANDBOX}")


def run(arguments: Namespace) -> int:
    """Mark every submission. The files are written together at the end, or not at all."""
    source, output = arguments.hand_ins, arguments.output
    written = _outputs(output, arguments.force)
    if not arguments.time_limit > 0 or (arguments.jobs is not None and arguments.jobs < 1):
        raise RhythmLabError("--time-limit and --jobs must be above 0.")
    if arguments.roster and arguments.roster.resolve() in [path.resolve() for path in written]:
        raise RhythmLabError("is the roster. Name another table with --output.", arguments.roster)
    roster = read_roster(arguments.roster, arguments.encoding) if arguments.roster else Roster()
    own = [*written, *filter(None, [arguments.roster, arguments.unpack])]
    course = _course_folder(arguments)
    inside = [source] if course and not course.resolve().is_relative_to(source.resolve()) else []
    assignment = load_assignment(course, arguments.exercises, private=[*inside, *own])
    if not (submissions := submissions_in(source, skipped=[*own, *filter(None, [course])])):
        raise RhythmLabError("holds no hand-ins. Put the students' files in it.", source)
    sandbox = None if arguments.no_sandbox else choose_sandbox([source, *own])
    for folder in filter(None, [output.parent, arguments.unpack]):
        with draft_folder(folder):
            pass  # To learn before the marking that it cannot be written.

    whose = f"from {', '.join(assignment.checks)}" if assignment.checks else "of the course"
    print(f"Exercises {whose}: {len(assignment.exercises)}, for {assignment.points:g} points.")
    if not assignment.checks:
        print("To mark exercises of your own, add --course and their folder.")
    print(f"Sandbox: {sandbox}." if sandbox else NO_SANDBOX, flush=True)
    if any(HIDDEN_CASES in text for text in assignment.checks.values()):
        print("This is the students' copy of the exercises, without your hidden cases.")
    marker = Marker(assignment, sandbox, arguments.time_limit)
    to_unpack = {_unpacked(one, arguments.unpack) for one in submissions if arguments.unpack}
    try:
        marks = _mark_all(marker, submissions, arguments.jobs or _cores())
        with replacing({*written, *to_unpack}) as drafts:
            for one in marks if arguments.unpack else ():
                _unpack(one, _unpacked(one.submission, arguments.unpack), drafts)
            usual_words = " ".join([arguments.title, *assignment.starter_files])
            students = students_of(marks, roster, usual_words)
            book = Gradebook(students, assignment, roster, arguments.title)
            said = list(_write_table(book, output, drafts))
            said += _write_imports(book, output, drafts)
            said += _write_pages(book, output, drafts)
    except KeyboardInterrupt:
        print("Stopped. No marks were written.")
        return 130
    print(*said, sep="\n")
    return 0 if all(one.is_whole for one in marks) else 1


def _outputs(table: Path, force: bool) -> list[Path]:
    """Everything that may be written. The teacher may have changed an earlier run's by hand."""
    files = [table, *(_beside(table, end) for end in ("moodle.csv", "canvas.csv", "feedback.zip"))]
    for path in (paths := [*files, _beside(table, "feedback")]):
        if path.exists() and not force:
            raise RhythmLabError("exists. Name another table with --output, or add --force.", path)
    for path in files:
        check_replaceable(path, overwrite=True)
    return paths


def _course_folder(arguments: Namespace) -> Path | None:
    """The teacher must name it: an exercise file is a program, and a student may have sent one."""
    if (named := arguments.course) is None:
        if arguments.exercises is None and exercise_files(Path.cwd()):
            raise RhythmLabError(
                "This folder has an exercise file. If it is yours, add `--course .` to mark it. "
                "To mark the course's exercises, add `--exercises all`."
            )
        return None
    folder: Path = named.parent if named.is_file() else named
    if not exercise_files(folder):
        raise RhythmLabError("has no exercises.py. Name the folder with your checks.", named)
    if folder.resolve() == arguments.hand_ins.resolve():
        raise RhythmLabError("has the hand-ins too. Move them to a folder of their own.", named)
    return folder


def _cores() -> int:
    """One job for each core that we may use, if there is half a gigabyte of memory for each."""
    return max(1, min(loky.cpu_count(), 16, psutil.virtual_memory().available // (500 * 10**6)))


def _mark_all(marker: Marker, submissions: list[Submission], jobs: int) -> list[Marks]:
    marker.try_out()
    with ThreadPoolExecutor(jobs) as pool:
        futures = [pool.submit(marker.mark, one) for one in submissions]
        try:
            for future in tqdm(as_completed(futures), "Marking", len(futures), unit=" students"):
                future.result()
        finally:
            marker.cancelled.set()
            pool.shutdown(cancel_futures=True)
    return [future.result() for future in futures]


def _write_table(book: Gradebook, table: Path, drafts: Drafts) -> Iterator[str]:
    """This and the next two give what to tell the teacher."""
    drafts[table].write_bytes(book.table())
    for student in book.students:
        if notes := "; ".join([*student.notes, *student.problems]):
            yield printable(f"{student.name or student.id}: {notes}")
    points = [student.points(book.assignment) for student in book.students]
    mean = fmean([one for one in points if one is not None] or [0])
    yield f"Wrote {table}. Rows: {len(points)}. Mean: {mean:.1f} of {book.assignment.points:g}."
    if any(student.work and not student.is_certain for student in book.students):
        yield (
            "Some work has no certain student. To say whose it is, copy its `file` from the table "
            "to a column `file` in the roster, and grade again."
        )


def _write_imports(book: Gradebook, table: Path, drafts: Drafts) -> Iterator[str]:
    sent_by = {marks.submission.platform for student in book.students for marks in student.work}
    for platform in filter(None, {*sent_by, book.roster.platform}):
        known = [book.id_on(platform, student) for student in book.students if student.work]
        if platform == "Moodle" and book.roster.platform != "Moodle" and not all(known):
            yield (
                "Wrote no file for Moodle to import, since a number in its zip may be a group's. "
                "Give Moodle's grading worksheet as --roster."
            )
            continue
        path, out_of = _beside(table, f"{platform.lower()}.csv"), book.out_of(platform)
        drafts[path].write_bytes(book.to_import(platform))
        most = out_of or book.assignment.points
        yield f"Wrote {path} for {platform}, with marks out of {most:g}."
        if not out_of:
            cure = " and its --title" if platform == "Canvas" else ""
            yield f"  To fit an assignment that {platform} has, give its --roster{cure}."


def _write_pages(book: Gradebook, table: Path, drafts: Drafts) -> Iterator[str]:
    folder = _beside(table, "feedback")
    draft = _start_draft(folder, drafts)  # What the teacher put among the old pages stays.
    for path in list(draft.glob("*.html")):
        if b'<p class="total">' in path.read_bytes():
            path.unlink()
    for name, student in zip(pages.file_names(book.students), book.students, strict=True):
        (draft / name).write_bytes(pages.feedback_page(student, book))
    yield f"Wrote a page for each student in {folder}."
    if returned := pages.pages_to_return(book):
        path = _beside(table, "feedback.zip")
        drafts[path].write_bytes(zipped(returned, comment=GRADED.encode()))
        yield f"Wrote {path}, which returns {len(returned)} pages. Upload it after the marks."


def _unpacked(sent: Submission, top: Path) -> Path:
    label = f"{sent.name}_{sent.id}" if sent.platform else "_".join(sent.parts)
    return top / safe_name(printable(label))


def _unpack(marks: Marks, folder: Path, drafts: Drafts) -> None:
    """Its settings are left out: they are not work to read."""
    draft = _start_draft(folder, drafts)
    (draft / GRADED).write_text("So `strip` and `publish` never give this folder out.\n")
    for hand_in in marks.submission.hand_ins(on_problem=lambda problem: None):
        files = {n: data for n, data in hand_in.files.items() if n != "home/settings.json"}
        restored = restore(replace(hand_in, files=files), draft, draft / "my-rhythmlab")
        marks.problems += [
            f"Not unpacked: {one}".replace(f"{draft}/", "") for one in restored.problems
        ]


def _start_draft(folder: Path, drafts: Drafts) -> Path:
    """The draft of a folder begins as a copy of it."""
    if folder.exists() and not drafts[folder].exists():
        shutil.copytree(folder, drafts[folder], symlinks=True)
    drafts[folder].mkdir(exist_ok=True)
    return drafts[folder]


def _beside(output: Path, ending: str) -> Path:
    return output.with_name(f"{output.stem}-{ending}")
