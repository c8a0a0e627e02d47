"""`rhythmlab grade`, on a class in which everything goes wrong for somebody."""

import csv

import psutil
import pytest

from rhythmlab.cli import main
from rhythmlab.course.hand_ins import grading
from rhythmlab.course.hand_ins.archive import HandIn
from tests.course.work import BLEND, NOTE_X, hand_in, notebook
from tools.course.lesson import lessons


def graded(tmp_path, files, *options):
    """The table's rows, by file."""
    for name, data in files.items():
        (tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "class" / name).write_bytes(data)
    table = tmp_path / "grades.csv"
    assert main(["grade", str(tmp_path / "class"), "--output", str(table), *options]) == 0
    return {row["file"]: row for row in csv.DictReader(table.read_text("utf-8-sig").splitlines())}


def test_the_solutions_earn_full_marks_and_the_blank_course_none(tmp_path, capsys):
    rows = graded(
        tmp_path,
        {
            "solved.rhythmlab": hand_in(
                "S", *(one.solution_file.read_bytes() for one in lessons())
            ),
            "blank.rhythmlab": hand_in("B", *(one.student_file.read_bytes() for one in lessons())),
        },
    )
    assert list(rows["solved.rhythmlab"].values())[3:] == ["30", "", *["passed"] * 30]
    assert list(rows["blank.rhythmlab"].values())[3:] == ["0", "", *["not tried"] * 30]
    assert "runs the students' code" in capsys.readouterr().out


def test_a_broken_hand_in_costs_only_its_own_row(tmp_path):
    untidy = HandIn(
        "=1+1 山田",
        "",
        {
            "work/1.ipynb": notebook("1 / 0", "%time 1", "input()", "exit()", "import mine", BLEND),
            "work/2.ipynb": notebook("def note_x(:", "def frame_at(*a): return 0\nprint('passed')"),
            "work/3.ipynb": notebook(BLEND + " + 1"),  # An older copy.
            "work/4.ipynb": b"{",
            "work/5.ipynb": notebook("import mine", "def steps_due(*a): return mine.steps(*a)"),
            "work/mine.py": b"def steps(a, b, c, d): return min((a + b) // c, d), (a + b) % c",
            "home/settings.json": b"{}",
            "work/random.py": b"raise SystemExit",
        },
    )
    rows = graded(
        tmp_path,
        {
            "a/crash.rhythmlab": hand_in(
                "C", notebook(BLEND), notebook(NOTE_X, "import os; os._exit(0)")
            ),
            "b.ipynb": notebook(BLEND),
            "c.rhythmlab": untidy.to_bytes(),
            ".DS_Store": b"",
        },
        f"--unpack={tmp_path / 'read'}",
    )
    crash, wrong_file, last = rows.values()
    assert (crash["2.3 blend"], crash["3.2 note_x"]) == ("passed", "not run")
    assert crash["problem"] == "Python crashed or quit, in 2.ipynb"
    assert "not a whole hand-in" in wrong_file["problem"]
    assert (last["student"], last["problem"]) == ("'=1+1 山田", "4.ipynb is damaged")
    statuses = [last[name] for name in ("2.3 blend", "2.2 steps_due", "3.2 note_x", "4.2 frame_at")]
    assert statuses == ["passed", "passed", "wrong", "wrong"]
    assert (tmp_path / "read" / "c" / "mine.py").is_file()
    assert list((tmp_path / "read").rglob("*.json")) == []  # `analyse` would take it for a play.


def test_an_endless_hand_in_is_stopped_with_its_children(tmp_path, monkeypatch):
    pid = tmp_path / "pid"
    endless = f"""
import pathlib, subprocess, sys, time
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(100)"])
pathlib.Path({str(pid)!r} + "~").write_text(str(child.pid))
pathlib.Path({str(pid)!r} + "~").rename({str(pid)!r})
time.sleep(100)
"""
    # The limit runs out once the child exists, however long this machine takes to get there.
    monkeypatch.setattr(grading, "monotonic", lambda: 1000 * pid.exists())
    work = hand_in("E", notebook(BLEND), notebook(NOTE_X, endless))
    row = graded(tmp_path, {"e.rhythmlab": work}, "--time-limit=5")["e.rhythmlab"]
    assert (row["passed"], row["problem"]) == ("1", "Stopped after 5 s, in 2.ipynb")
    children = [one for one in psutil.process_iter() if one.pid == int(pid.read_text())]
    for child in psutil.wait_procs(children, timeout=1)[1]:
        assert child.status() == psutil.STATUS_ZOMBIE


def test_a_greedy_hand_in_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(grading, "MEMORY_LIMIT_MB", 20)
    row = graded(tmp_path, {"g.rhythmlab": hand_in("G", notebook(BLEND))})["g.rhythmlab"]
    assert row["problem"].startswith("Stopped at 20 MB")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["nowhere"], "no such folder"),
        (["empty"], "holds no hand-ins"),
        (["empty", "--time-limit=0"], "above 0"),
        (["empty", "--output=old.csv"], "--force"),
    ],
)
def test_a_bad_command_says_why_and_changes_nothing(words, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    (tmp_path / "old.csv").write_text("my notes")
    assert main(["grade", *words]) == 1
    assert message in capsys.readouterr().err
    assert [(path.name, path.read_text()) for path in tmp_path.glob("*.csv")] == [
        ("old.csv", "my notes")
    ]
