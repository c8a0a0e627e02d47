"""Work goes into one file and comes back whole, and an upload never costs any."""

import json
import os
import time
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import nbformat
import pytest

import rhythmlab as rl
from rhythmlab import course
from rhythmlab.course import feedback
from rhythmlab.course.hand_ins import archive
from rhythmlab.course.hand_ins.archive import HandIn
from rhythmlab.course.hand_ins.grading import grade
from rhythmlab.course.hand_ins.packing import pack, restore
from rhythmlab.folders import bundled
from tests.course.work import BLEND, hand_in, notebook

SAMPLE = Path(__file__).with_name("hand-in-v1.rhythmlab")
BLANK = (bundled("notebooks") / "02-the-loop.ipynb").read_bytes()
MANIFEST = {"format": "rhythmlab hand-in", "version": 1, "student": "A", "made_at": ""}


@pytest.fixture
def work(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work"


def put(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def contents(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*.*")}


def zipped(manifest=MANIFEST, **files):
    out = BytesIO()
    with ZipFile(out, "w", ZIP_DEFLATED) as file:
        for name, data in {"hand-in.json": json.dumps(manifest), **files}.items():
            file.writestr(name, data)
    return out.getvalue()


def test_work_and_plays_come_back_whole_and_clutter_stays_behind(work, home, tmp_path):
    mine = {"02.ipynb": notebook(BLEND), "夜.csv": b"beat\n4\n"}
    kept = {"plays/one.json": b"{}", "settings.json": b"{}"}
    put(work, mine | {"old.rhythmlab": b"x", ".secret.json": b"x", "elsewhere/a.ipynb": b"x"})
    put(home, kept | {"songs/pack/a.ogg": b"x", "plays/.ipynb_checkpoints/a.json": b"x"})
    read = HandIn.from_bytes(pack(" 山田 O'Neil ", work, home).to_bytes())
    restore(read, tmp_path / "new work", tmp_path / "new home")
    assert read.student == "山田 O'Neil"
    assert (contents(tmp_path / "new work"), contents(tmp_path / "new home")) == (mine, kept)


def test_the_stored_sample_opens_whole_and_is_graded(work, home):
    sample = HandIn.from_bytes(SAMPLE.read_bytes())
    restore(sample, work, home)
    assert (sample.student, sample.made_at) == ("Sample Student", "2027-01-03T12:00:00+00:00")
    assert rl.history().simulated.tolist() == [True]
    assert (grade(SAMPLE).statuses["blend"], list(contents(work))) == ("passed", ["1.ipynb"])


def test_an_upload_replaces_a_notebook_that_was_only_run(work, home):
    ran = nbformat.reads(BLANK.decode(), 4)
    ran.cells[1].execution_count = 1
    ran.cells.append(nbformat.v4.new_code_cell())  # Shift+Enter in the last cell adds one.
    put(work, {"1.ipynb": nbformat.writes(ran).encode()})
    mine = notebook(BLEND)
    restore(HandIn.from_bytes(hand_in("A", mine)), work, home)
    assert contents(work) == {"1.ipynb": mine}


@pytest.mark.parametrize("typed", [b"raise NotImplementedError", b"Nothing on a screen"])
def test_an_upload_never_replaces_code_or_prose_that_was_typed(work, home, typed):
    newer, older = BLANK.replace(typed, b"mine"), notebook(BLEND)
    put(work, {"1.ipynb": newer})
    panel = course.hand_in()
    assert "1 (uploaded 1).ipynb" in panel.upload("a.rhythmlab", hand_in("A", older))
    assert "already" in panel.upload("a.rhythmlab", hand_in("A", older))
    assert contents(work) == {"1.ipynb": newer, "1 (uploaded 1).ipynb": older}
    assert panel.student.value == "A"


def test_an_uploaded_blank_notebook_leaves_work_alone(work, home):
    put(work, mine := {"1.ipynb": notebook(BLEND)})
    restore(HandIn.from_bytes(hand_in("A", BLANK)), work, home)
    assert contents(work) == mine


def test_an_upload_never_replaces_other_files(work, home):
    put(home, {"settings.json": b"new"})
    restore(HandIn("A", "", {"home/settings.json": b"old"}), work, home)
    assert contents(home) == {"settings.json": b"new", "settings (uploaded 1).json": b"old"}


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "not a whole hand-in"),
        (notebook(BLEND), "not a whole hand-in"),
        (hand_in("A", BLANK)[:-200], "not a whole hand-in"),
        (zipped([]), "not a whole hand-in"),
        (zipped(MANIFEST | {"version": "one"}), "not a whole hand-in"),
        (zipped(MANIFEST | {"version": 2}), "Upgrade"),
        (zipped(**{"work/a.py": "", "work/../b.py": ""}), "unsafe name"),
        (zipped(**{"work/a.py": "", "work//b.py": ""}), "unsafe name"),
        (zipped(**{"work/a.py": "", "home/..\\b.py": ""}), "unsafe name"),
        (zipped(**{"work/big.py": " " * 2_000_000}), "'big.py'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_upload_is_refused_by_name_and_writes_nothing(data, words, work, monkeypatch):
    monkeypatch.setattr(archive, "MAX_BYTES", 10**6)
    with pytest.raises(rl.RhythmLabError, match=f"mine.rhythmlab: .*{words}"):
        course.hand_in().upload("mine.rhythmlab", data)
    assert contents(work.parent) == {}


def test_a_download_needs_a_name_and_carries_it(work):
    with pytest.raises(rl.RhythmLabError, match="your name"):
        course.hand_in(" ").download()
    name, data = course.hand_in("AC/DC").download()
    assert (name, HandIn.from_bytes(data).student) == ("AC DC.rhythmlab", "AC/DC")


def test_a_download_waits_for_an_answer_that_is_not_saved(work, monkeypatch):
    put(work, {"2.ipynb": BLANK})
    os.utime(work / "2.ipynb", (0, 0))
    put(work, {"another.ipynb": notebook("1 + 1")})
    monkeypatch.setitem(feedback.attempts, "blend", feedback.Attempt(BLEND, time.time() - 60))
    with pytest.raises(rl.RhythmLabError, match=r"Ctrl\+S"):
        course.hand_in("A").download()
    put(work, {"2.ipynb": notebook(BLEND + "  # Edited again, and then saved.")})
    assert b"Edited" in HandIn.from_bytes(course.hand_in("A").download()[1]).files["work/2.ipynb"]
