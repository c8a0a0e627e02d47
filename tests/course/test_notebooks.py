"""The notebooks are those that lessons/ makes, and they run, as given and as solved."""

import re
import sys
from itertools import pairwise
from pathlib import Path

import nbformat
import psutil
import pytest

from rhythmlab.course.hand_ins.notebooks import is_untouched
from tools.course.kernel import kernel
from tools.course.lesson import ROOT, lessons
from tools.course.outputs import with_outputs

REBUILD = "Out of date: run `python -m tools.course`."
each_lesson = pytest.mark.parametrize("lesson", lessons(), ids=lambda lesson: lesson.path.stem)


@pytest.fixture(scope="module")
def warm():
    with kernel() as one:
        yield one


def read(path):
    return nbformat.read(path, as_version=4)


def texts(notebook):
    """Each cell's id, source and printed text. Pixels vary with fonts, and are left out."""

    def gist(output):
        return output.get("text") or sorted(output.data)

    return [
        (cell.id, cell.source, [*map(gist, cell.get("outputs", []))]) for cell in notebook.cells
    ]


def run_within_limits(warm, notebook):
    """The outputs of a run, as one text. The limit is on CPU time, which load does not change."""
    process = psutil.Process(int(warm.execute("import os; print(os.getpid())")[0].text))
    before = sum(process.cpu_times()[:2])
    warm.run(notebook)
    assert sum(process.cpu_times()[:2]) - before < 30
    if sys.platform == "linux":  # The peak over every notebook so far, so over this one's too.
        peak_kb = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]
        assert int(peak_kb) < 500_000
    outputs = [out for cell in notebook.cells for out in cell.get("outputs", [])]
    assert [out.text for out in outputs if "Warning" in out.get("text", "")] == []
    return "\n".join(out.get("text") or out.data.get("text/plain", "") for out in outputs)


@each_lesson
def test_it_runs_as_the_student_gets_it_and_its_numbers_are_true(lesson, warm):
    notebook = lesson.notebook(solved=False, claims=True)
    assert run_within_limits(warm, notebook).count("not tried yet") == 3
    stored = read(lesson.student_file)
    assert texts(stored) == texts(with_outputs(lesson, notebook)), REBUILD


@each_lesson
def test_it_runs_as_solved(lesson, warm):
    assert read(lesson.solution_file) == lesson.notebook(solved=True), REBUILD
    said = run_within_limits(warm, lesson.notebook(solved=True, claims=True))
    assert len(re.findall(r"✓ Exercise \S+: passed", said)) == 3
    assert "Run this cell again when" not in said


@each_lesson
def test_it_is_valid_and_holds_nothing_that_it_should_not(lesson):
    nbformat.validate(read(lesson.student_file))
    text = lesson.student_file.read_text("utf-8")
    assert is_untouched(text.encode())
    assert not is_untouched(lesson.solution_file.read_bytes())
    for unwanted in (
        "begin solution",
        "jupyter.widget",
        ", from rhythmlab/",
        str(ROOT),
        "/tmp/",
        " at 0x",
    ):
        assert unwanted not in text


@each_lesson
def test_each_figure_is_stored_with_its_description(lesson):
    figures = 0
    for cell, following in pairwise(read(lesson.student_file).cells):
        pictures = [out for out in cell.get("outputs", []) if "image/png" in out.get("data", {})]
        assert len(pictures) == following.source.startswith("> **Figure.**")
        for picture in pictures:
            assert picture.metadata["image/png"]["alt"] in following.source
            figures += 1
    assert figures >= 1


@each_lesson
def test_its_links_lead_somewhere(lesson):
    for link in re.findall(r"\]\(([\w-]+\.ipynb)\)", lesson.path.read_text("utf-8")):
        assert (ROOT / "notebooks" / link).is_file()


def test_the_first_code_cell_is_the_game():
    title, first, *_ = read(lessons()[0].student_file).cells
    assert len(title.source) < 400
    assert first.source == 'import rhythmlab as rl\n\ngame = rl.play("first-steps")\ngame'


def test_together_they_are_small():
    assert sum(lesson.student_file.stat().st_size for lesson in lessons()) < 1_500_000
