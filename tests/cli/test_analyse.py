import csv
import io
import json
import re
from dataclasses import replace

import pytest

import rhythmlab as rl
from rhythmlab.cli import main
from rhythmlab.judging.files.plays import save_play
from tests.analysis.plays import AWKWARD, played, song, thin_plays


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def result(tmp_path):
    result = played(song(120, holds=0.2, title=AWKWARD), bias_ms=25, details={"player": "@me<i>"})
    result.replay.save(tmp_path / "play.json")
    return result


@pytest.mark.slow
def test_the_html_report_stands_alone_and_text_stays_text(result, tmp_path):
    assert main(["analyse", "play.json"]) == 0
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert f"{result.accuracy:.2%}" in page
    assert "夜に駆ける" in page
    assert not re.search(r"<script|<i>|<link|https?:", re.sub(r'base64,[^")]*', "", page))
    assert len(re.findall('src="data:image/png', page)) == page.count("<img") >= 8


def test_csv_has_a_row_per_play_or_per_judgment_and_no_formula(result, capsysbinary):
    for options, count in [([], 1), (["--full"], len(result.judgments))]:
        assert main(["analyse", "play.json", "-o", "-", *options]) == 0
        rows = list(csv.DictReader(io.StringIO(capsysbinary.readouterr().out.decode("utf-8-sig"))))
        assert len(rows) == count
        assert (rows[0]["title"], rows[0]["player"]) == (f"'{AWKWARD}", "'@me<i>")


def test_json_has_every_answer(result, tmp_path):
    assert main(["analyse", "play.json", "--format", "JSON"]) == 0
    (play,) = json.loads((tmp_path / "report.json").read_bytes())["plays"]
    assert (play["title"], play["counts"]) == (AWKWARD, result.counts)
    assert play["offset"]["suggested_ms"] == rl.suggest_offset(result).suggested_ms
    assert len(play["advice"]) == 3


def test_a_report_never_replaces_a_play_and_is_not_taken_for_one(result, tmp_path, capsys):
    before = (tmp_path / "play.json").read_bytes()
    assert main(["analyse", "play.json", "-o", "play.json"]) == 1
    assert "--force" in capsys.readouterr().err
    assert (tmp_path / "play.json").read_bytes() == before
    assert [main(["analyse", ".", "-f", "json"]) for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("name", ["grades.csv", "page.html", "data.json"])
def test_only_an_earlier_report_of_that_kind_is_replaced(result, tmp_path, name):
    (tmp_path / name).write_text("name,grade")
    assert main(["analyse", "play.json", "-o", name]) == 1
    with pytest.raises(rl.RhythmLabError, match="overwrite=True"):
        rl.save_report(result, name)
    assert (tmp_path / name).read_text() == "name,grade"
    plays = [played(song(5), seed=n, details={"player": str(n)}) for n in range(5)]
    for some, options in ((plays, {"overwrite": True}), (plays[1:], {})):
        rl.save_report(some, name, **options)
    other = "json" if name.endswith("csv") else "csv"
    assert main(["analyse", "play.json", "-f", other, "-o", name]) == 1
    assert main(["analyse", "play.json", "-f", other, "-o", name, "--force"]) == 0


@pytest.mark.slow
def test_save_report_names_what_it_cannot_read_and_refuses_if_that_is_all(result, tmp_path):
    (tmp_path / "cut.json").write_text('{"format": "rhythm')
    with pytest.warns(UserWarning, match="cut"):
        assert "cut.json" in rl.save_report(".", "out/report.html").read_text("utf-8")
    with pytest.raises(rl.RhythmLabError, match="cut"):
        rl.save_report(["cut.json"], "none.html")
    assert not (tmp_path / "none.html").exists()


def test_in_a_clone_it_finds_the_plays_beside_the_notebooks(result, monkeypatch, capsys):
    monkeypatch.delenv("RHYTHMLAB_HOME")
    replace(result.replay, player=None).save("rhythmlab-notebooks/my-rhythmlab/plays/1.json")
    assert main(["analyse", "-o", "-"]) == 0
    assert ",you," in capsys.readouterr().out


def test_a_damaged_file_is_named_and_the_rest_are_reported(result, tmp_path, capsys):
    (tmp_path / "cut.json").write_text('{"format": "rhythm')
    assert main(["analyse", "cut.json", "gone.json", "play.json", "-o", "out.csv"]) == 1
    assert re.search(r"(?s)cut\.json.*gone\.json", capsys.readouterr().err)
    assert len((tmp_path / "out.csv").read_bytes().splitlines()) == 2


@pytest.mark.parametrize(
    ("words", "message"),
    [([], "No replay"), (["gone.json"], "no such file"), (["x", "-o", "a.pdf"], "End it in .html")],
)
def test_mistakes_write_nothing(words, message, tmp_path, capsys):
    assert main(["analyse", *words]) == 1
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_with_no_files_it_reports_on_your_own_plays(tmp_path):
    for n in range(6):
        save_play(played(song(100), seed=n, sd_ms=40 - 5 * n).replay)
    assert main(["analyse"]) == 0
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "is more than noise." in page
    assert "the group" not in page


def test_a_class_gets_a_plot_per_student(tmp_path):
    plays = [played(song(50), seed=n, details={"player": f"<p{n}>"}) for n in range(5)]
    page = rl.save_report(plays, "class.html").read_text(encoding="utf-8")
    assert page.count("<svg") == 5
    assert "&lt;p4&gt;" in page


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["html", "json", "csv"])
def test_thin_plays_make_no_nan_soup(suffix):
    text = rl.save_report(thin_plays().values(), f"thin.{suffix}", full=True).read_text("utf-8")
    shown = re.sub(r'base64,[^"]*|fill="none"|Ratio="none"|display: none', "", text)
    assert not re.search(r"\b(nan|nat|inf|none)\b", shown, re.IGNORECASE)


def test_a_real_replay_finds_its_chart(corpus, capsys):
    assert main(["analyse", str(corpus / "replays" / "dear-you-01.osr"), "-o", "-"]) == 0
    assert "Dear You" in capsys.readouterr().out


def test_a_users_own_folder_holds_more_than_plays(result, home, capsysbinary):
    save_play(result.replay)
    rl.Settings.change(volume=0.5)
    (home / "settings-damaged-0a1b2c3d.json").write_text("{")
    (home / "playerJump.json").write_text('{"widthPerFrame": 10, "heightPerFrame": 20}')
    assert main(["analyse", str(home), "-o", "-"]) == 0
    assert len(capsysbinary.readouterr().out.splitlines()) == 2
    assert main(["analyse", "play.json", str(home / "playerJump.json"), "-o", "-"]) == 1
    (home / "plays" / "cut.json").write_text('{"format": "rhythm')
    assert main(["analyse", str(home), "-o", "-"]) == 1


def test_a_copied_folder_of_plays_goes_under_its_own_name():
    played(song(20)).replay.save("ana/plays/1.json")
    assert rl.history("ana").player.tolist() == ["ana"]


def test_json_for_many_plays_has_every_answer_only_if_asked(result):
    plays = [rl.judge(replace(result.replay, player=name)) for name in "abcd"]
    for full in (False, True):
        report = json.loads(rl.save_report(plays, "many.json", full=full).read_bytes())
        assert report["full"] == full
        assert [play["counts"] for play in report["plays"]] == [result.counts] * 4
        assert ["advice" in play for play in report["plays"]] == [full] * 4
