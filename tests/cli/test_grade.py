"""`rhythmlab grade`, from what a platform gives to what it takes back."""

import csv
import sys
import time
from contextlib import suppress
from pathlib import Path
from zipfile import ZipFile

import nbformat
import psutil
import pytest

from rhythmlab.belongings import why_private
from rhythmlab.classroom.grading import sandbox
from rhythmlab.classroom.grading.marking import Marker
from rhythmlab.classroom.hand_ins.archive import HandIn
from rhythmlab.cli import main
from tests.classroom.conftest import no_time_limit  # noqa: F401 (a fixture)
from tests.classroom.work import BLEND, CHECKS, SOLVED, hand_in, notebook, put, zip_of


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def no_trial(monkeypatch):
    """Saves the start of one worker."""
    monkeypatch.setattr(Marker, "try_out", lambda marker: None)


def table(name):
    return list(csv.reader(Path(name).read_text("utf-8-sig").splitlines()))


@pytest.mark.slow
def test_a_teachers_own_assignment_goes_from_moodle_and_back(tmp_path):
    own_checks = CHECKS.replace("expect_call(answer", "(answer").encode()
    fitted = {
        "work/hw.ipynb": notebook("def beat_ms(b): return 500"),
        "work/exercises.py": own_checks,
    }
    sent = {
        "Ana Lee_12_assignsubmission_file/hw.ipynb": notebook(SOLVED),
        "Bo_7_assignsubmission_file/b.rhythmlab": HandIn("Ana Lee", "", fitted).to_bytes(),
    }
    roster = '\ufeffIdentifier,"Full name",Grade,"Maximum Grade","Last modified (grade)"\n'
    for who in ("12,Ana Lee", "7,Bo", "9,<b>Cy"):
        roster += f"Participant {who},,100.00,-\n"
    put(tmp_path, {"hw/exercises.py": CHECKS, "all.zip": zip_of(sent), "roster.csv": roster})
    assert main(["grade", "all.zip", "--course=hw", "--roster=roster.csv"]) == 0
    assert [row[:2] + row[4:] for row in table("grades.csv")] == [
        ["id", "student", "passed", "points", "out_of", "problem", "A.1 beat_ms"],
        ["Participant 12", "Ana Lee", "1", "3", "3", "", "passed"],
        ["Participant 7", "Bo", "0", "0", "3", "", "wrong"],
        ["Participant 9", "<b>Cy", "0", "0", "3", "Nothing was handed in", "not tried"],
    ]
    assert table("grades-moodle.csv")[:3] == [
        ["Identifier", "Full name", "Grade", "Last modified (grade)"],
        ["Participant 12", "Ana Lee", "100", ""],
        ["Participant 7", "Bo", "0", ""],
    ]
    page = ZipFile("grades-feedback.zip").read("Bo_7_assignsubmission_file_feedback.html").decode()
    assert "Use the tempo that is given." in page and "77" not in page
    assert "<b>Cy" not in next(Path("grades-feedback").glob("*9*")).read_text()


@pytest.mark.slow
def test_chosen_exercises_go_from_canvas_and_back(tmp_path, no_trial):
    sent = {
        "leeana_12_901_a.ipynb": notebook(BLEND),
        "wubo_LATE_7_902_a.ipynb": notebook(BLEND.replace(" / step", "")),
    }
    roster = (
        "Student,ID,SIS User ID,SIS Login ID,Section,Loops (55),Current Score\n"
        ",,,,,Manual Posting,\n    Points Possible,,,,,10.00,(read only)\n"
        '"Lee, Ana",12,s1,al,A,,\n"Wu, Bo",7,s2,bw,A,,\n'
    )
    put(tmp_path, {"submissions.zip": zip_of(sent), "roster.csv": roster})
    options = ["--roster=roster.csv", "--title=Loops", "--exercises=2.1,2.3=3"]
    assert main(["grade", "submissions.zip", *options]) == 0
    assert table("grades-canvas.csv") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Loops (55)"],
        ["Points Possible", "", "", "", "", "10"],
        ["Lee, Ana", "12", "s1", "al", "A", "7.5"],
        ["Wu, Bo", "7", "s2", "bw", "A", "0"],
    ]
    page = nbformat.reads(ZipFile("grades-feedback.zip").read("wubo_LATE_7_902_a.ipynb"), 4)
    nbformat.validate(page)
    assert "<code>saved</code> is in seconds" in page.cells[0].outputs[0].data["text/html"]


@pytest.mark.slow
def test_every_file_in_a_folder_gets_a_row(tmp_path, no_trial):
    whole = hand_in("=1+1 山田", notebook(BLEND))
    put(tmp_path / "class", {"a/b.rhythmlab": whole, "c.rhythmlab": whole[:-9], "d.pdf": "x"})
    assert main(["grade", "class", "--unpack=read"]) == 0
    header, *rows = table("grades.csv")
    good, cut, other = (dict(zip(header, row, strict=True)) for row in rows)
    assert (good["student"], good["passed"], good["2.3 blend"]) == ("'=1+1 山田", "1", "passed")
    assert "not a whole hand-in" in cut["problem"] and "not a notebook" in other["problem"]
    assert Path("read/a_b/1.ipynb").is_file()
    written = [*Path("read").rglob("*.*"), *Path("grades-feedback").iterdir(), Path("grades.csv")]
    assert all(why_private(path, tmp_path) for path in written)


@pytest.fixture
def no_marking(monkeypatch):
    """Every submission earns nothing, with no worker."""
    monkeypatch.setattr(Marker, "run", lambda *_: None)
    monkeypatch.setattr(sandbox, "why_not", lambda kind: "")


def everything(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_with_no_roster_a_moodle_number_is_never_imported(tmp_path, no_marking, capsys):
    put(tmp_path, {"class/Team 1_7_assignsubmission_file/a.ipynb": notebook(BLEND)})
    assert main(["grade", "class"]) == 0
    assert sorted(path.name for path in tmp_path.glob("grades*")) == [
        "grades-feedback",
        "grades.csv",
    ]
    assert "may be a group's" in capsys.readouterr().out


def test_a_file_with_a_wide_space_can_be_copied_to_the_roster(tmp_path, no_marking):
    put(tmp_path, {"class/宿題\u3000一.ipynb": notebook(BLEND), "roster.csv": "id,name\n1,Ana Lee"})
    main(["grade", "class", "--roster=roster.csv"])
    put(tmp_path, {"roster.csv": f"id,name,file\n1,Ana Lee,{table('grades.csv')[2][2]}"})
    main(["grade", "class", "--roster=roster.csv", "--force"])
    assert [row[:3] for row in table("grades.csv")[1:]] == [["1", "Ana Lee", "宿題\u3000一.ipynb"]]


def test_a_second_run_replaces_all_of_the_first_or_none(tmp_path, no_marking, monkeypatch):
    put(tmp_path, {"class/Anna.ipynb": notebook(BLEND)})
    main(["grade", "class", "--unpack=read"])
    put(tmp_path, {"grades-feedback/my notes.txt": "mine"})
    Path("class/Anna.ipynb").rename("class/Ana.ipynb")
    before, rename, calls = everything(tmp_path), Path.rename, []

    def interrupted(*paths):
        calls.append(paths)
        if len(calls) == 4:
            raise KeyboardInterrupt
        rename(*paths)

    monkeypatch.setattr(Path, "rename", interrupted)
    assert main(["grade", "class", "--force", "--unpack=read"]) == 130
    assert everything(tmp_path) == before
    assert main(["grade", "class", "--force", "--unpack=read"]) == 0
    assert Path("read/Ana/Ana.ipynb").exists()
    assert {path.name for path in Path("grades-feedback").iterdir()} == {"Ana.html", "my notes.txt"}


def test_the_teacher_is_asked_whether_students_got_a_file(tmp_path, no_marking, capsys):
    put(tmp_path / "hw", {"exercises.py": CHECKS, "a.ipynb": notebook("open('answers.csv')")})
    put(tmp_path, {"hw/answers.csv": "1", "class/a.ipynb": notebook(BLEND)})
    assert main(["grade", "class", "--course=hw"]) == 1
    assert "Should students get these?" in capsys.readouterr().err
    put(tmp_path, {"hw/for-students.txt": "answers.csv"})
    assert main(["grade", "class", "--course=hw"]) == 0
    assert table("grades.csv")[1][-2] == "No notebook in it answers these exercises"


def test_a_folder_that_cannot_be_written_is_found_before_the_marking(tmp_path, no_marking, capsys):
    put(tmp_path, {"class/a.ipynb": notebook(BLEND), "file": ""})
    assert main(["grade", "class", "--unpack=file/read"]) == 1
    said = capsys.readouterr()
    assert "cannot be written" in said.err and "Marking" not in said.err


@pytest.mark.slow
def test_no_worker_outlives_a_grader_that_is_killed(tmp_path):
    waits = f"!touch {tmp_path}/began; sleep 999"
    put(tmp_path, {"a.ipynb": notebook(waits, BLEND)})
    grader = psutil.Popen([sys.executable, "-m", "rhythmlab", "grade", "a.ipynb", "--no-sandbox"])
    while not Path("began").exists() and grader.poll() is None:
        time.sleep(0.05)
    family = grader.children(recursive=True)
    grader.kill()
    deadline = time.monotonic() + 200
    while (alive := [one for one in family if is_alive(one)]) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert len(family) >= 2 and alive == []


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["nowhere"], "no such folder"),
        (["empty"], "holds no hand-ins"),
        (["class", "--time-limit=0"], "above 0"),
        (["class", "--output=old.csv"], "--force"),
        (["class", "--output=old.csv", "--roster=old.csv", "--force"], "is the roster"),
        (["class", "--exercises=99"], "'99' is not an exercise"),
        (["class", "--exercises=2.1=lots"], "'lots' is not a number"),
        (["class", "--course=empty"], "has no exercises.py"),
        (["class"], "--no-sandbox"),
    ],
)
def test_a_bad_command_says_why_and_changes_nothing(words, message, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sandbox, "why_not", lambda kind: "needs Linux")
    put(tmp_path, {"old.csv": "my notes", "class/a.ipynb": notebook(BLEND), "empty/.keep": ""})
    assert main(["grade", *words]) == 1
    assert message in capsys.readouterr().err
    assert {path.name: path.read_text() for path in tmp_path.glob("*.*")} == {"old.csv": "my notes"}


def test_an_exercise_file_among_the_hand_ins_is_never_run(tmp_path, capsys):
    put(tmp_path, {"exercises.py": CHECKS + "open('ran', 'w')", "a.ipynb": notebook(BLEND)})
    for words in (["."], ["a.ipynb"], [".", "--course=."]):
        assert main(["grade", *words]) == 1
    assert "If it is yours" in capsys.readouterr().err and not Path("ran").exists()
