"""Build every lesson, or those whose numbers are given."""

import sys
from pathlib import Path
from typing import Any

import nbformat

from rhythmlab.saving import save_file
from tools.course.kernel import kernel
from tools.course.lesson import lessons
from tools.course.outputs import with_outputs


def save(notebook: Any, path: Path) -> None:
    """Write a notebook as Jupyter would."""
    text = nbformat.writes(notebook)  # type: ignore[no-untyped-call]
    save_file(path, f"{text}\n".encode(), overwrite=True)


if __name__ == "__main__":
    wanted = [int(word) for word in sys.argv[1:]]
    for lesson in lessons():
        if lesson.number in wanted or not wanted:
            with kernel() as fresh:
                ran = fresh.run(lesson.notebook(solved=False, claims=True))
            save(with_outputs(lesson, ran), lesson.student_file)
            save(lesson.notebook(solved=True), lesson.solution_file)
            print(f"{lesson.student_file.name}: {lesson.student_file.stat().st_size // 1000} kB")
