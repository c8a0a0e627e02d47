import pytest

from rhythmlab.chart import load_chart
from rhythmlab.cli import main
from tests.chart.samples import notes, sm


@pytest.fixture(autouse=True)
def pack(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.sm").write_text(sm("1000 M001") + sm("0110").replace("Hard", "Easy"))


def test_it_says_what_was_dropped(capsys):
    assert main(["convert", "a.sm", "b.osu"]) == 0
    assert notes(load_chart("b.osu")) == [(0, 0), (2, 3)]
    output = capsys.readouterr().out
    assert "Dropped 1 mines" in output and "'dance-single Easy' (choose one with --chart)" in output


@pytest.mark.parametrize("which", ["easy", "1"])
def test_a_chart_is_chosen_and_folded(capsys, which):
    assert main(["convert", "a.sm", "b.csv", "--chart", which, "--fold", "3"]) == 0
    assert (notes(load_chart("b.csv")), load_chart("b.csv").stage) == ([(0, 1)], "runner")
    assert "Dropped 1 notes, by folding" in capsys.readouterr().out


def test_nothing_is_replaced_unasked(tmp_path, capsys):
    (tmp_path / "b.toml").write_text("mine")
    assert main(["convert", "a.sm", "b.csv"]) == 1
    assert "--force" in capsys.readouterr().err
    assert (tmp_path / "b.toml").read_text() == "mine"
    assert main(["convert", "a.sm", "b.csv", "--force"]) == 0
    assert len(load_chart("b.csv")) == 2


def test_converting_a_file_onto_itself_names_the_comments_and_keeps_the_columns(tmp_path, capsys):
    (tmp_path / "s.csv").write_text("My notes\nbeat,type,remark\n4,jump,loud\n")
    (tmp_path / "s.toml").write_text('title = "No. #1"\nbpm = 90  # By ear.\n')
    assert main(["convert", "s.csv", "s.csv", "--force"]) == 0
    output = capsys.readouterr().out
    assert "comments in s.csv" in output and "comments in s.toml" in output
    assert load_chart("s.csv").extra["remark"].tolist() == ["loud"]
    assert main(["convert", "s.csv", "s.csv"]) == 0
    assert "Nothing was dropped" in capsys.readouterr().out
