"""`rhythmlab grade FOLDER`: rerun the checks on each hand-in, and write a table of the marks."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from rhythmlab.chart.spreadsheet import write_table
from rhythmlab.course.catalogue import bundled_exercises
from rhythmlab.course.hand_ins.archive import SUFFIX
from rhythmlab.course.hand_ins.grading import TIME_LIMIT_S, grade, open_hand_in
from rhythmlab.course.hand_ins.restoring import restore
from rhythmlab.errors import RhythmLabError
from rhythmlab.reading import as_path
from rhythmlab.saving import write_atomically

WARNING = (
    "Grading runs the students' code with your rights: it can read and change your files. "
    "Use a spare account or a container for work that you do not trust."
)


def add_arguments(parser: ArgumentParser) -> None:
    """Declare what the command takes."""
    parser.epilog = WARNING
    parser.add_argument("folder", type=Path, help=f"a folder of {SUFFIX} files, at any depth")
    parser.add_argument(
        "-o", "--output", type=Path, default="grades.csv", help="the table (default: %(default)s)"
    )
    parser.add_argument("--force", action="store_true", help="replace the table if it exists")
    parser.add_argument(
        "--time-limit",
        type=float,
        default=TIME_LIMIT_S,
        metavar="SECONDS",
        help="for each hand-in (default: %(default)g)",
    )
    parser.add_argument(
        "--unpack", type=Path, metavar="TO", help="also unpack each hand-in, to read its notebooks"
    )


def run(arguments: Namespace) -> int:
    """Grade every file. The table is written after each, so that Ctrl+C loses nothing."""
    folder, output = as_path(arguments.folder), as_path(arguments.output)
    if output.exists() and not arguments.force:
        raise RhythmLabError("exists. Name another with --output, or add --force.", output)
    if not arguments.time_limit > 0:
        raise RhythmLabError("--time-limit must be a number of seconds above 0.")
    unpack = arguments.unpack and as_path(arguments.unpack)
    files = _files(folder, ours=[path.resolve() for path in (output, unpack) if path])
    print(WARNING, flush=True)
    titles = [f"{exercise.number} {name}" for name, exercise in bundled_exercises().items()]
    header, rows = ["student", "file", "downloaded", "passed", "problem", *titles], []
    for file in files:
        marks, name = grade(file, arguments.time_limit), file.relative_to(folder)
        if unpack and marks.student:
            marks.problems += _unpack(file, unpack / "_".join(name.with_suffix("").parts))
        problem = "; ".join(marks.problems)
        statuses = [marks.statuses.get(exercise, "not run") for exercise in bundled_exercises()]
        rows.append([marks.student, _shown(name), marks.made_at, marks.passed, problem, *statuses])
        write_atomically(output, write_table(header, rows))
        print(
            f"{_shown(name)}: {marks.passed} of {len(bundled_exercises())}. {_shown(problem)}",
            flush=True,
        )
    print(f"Wrote {output}")
    return 0


def _files(folder: Path, ours: list[Path]) -> list[Path]:
    """Every file, so that a student who sent the wrong one gets a row and does not vanish."""
    if not folder.is_dir():
        raise RhythmLabError("there is no such folder. Name the one with the hand-ins.", folder)
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
        and not any(path.resolve().is_relative_to(own) for own in ours)
    ]
    if not files:
        raise RhythmLabError(f"holds no hand-ins. Put the students' {SUFFIX} files in it.", folder)
    return files


def _unpack(file: Path, folder: Path) -> list[str]:
    """Unpack a hand-in, less the settings that would be taken for a play. Gives the problems."""
    try:
        hand_in = open_hand_in(file)
        files = {name: data for name, data in hand_in.files.items() if name != "home/settings.json"}
        restore(replace(hand_in, files=files), folder, folder / "my-rhythmlab")
    except (RhythmLabError, OSError) as error:
        return [f"Not unpacked: {error}"]
    return []


def _shown(text: object) -> str:
    return "".join(c if c.isprintable() else "?" for c in str(text))
