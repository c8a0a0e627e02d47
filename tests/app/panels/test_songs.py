import io
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

import rhythmlab as rl
from rhythmlab.app.selection import replays_folder, song_of
from rhythmlab.chart.model import Tone
from rhythmlab.chart.own_songs import songs_folder
from rhythmlab.judging.files.plays import save_play
from rhythmlab.music import draft
from tests.app.using import (
    CLICKS,
    ask,
    choose,
    control,
    message,
    open_panel,
    shown,
    titles,
    upload,
    wav,
)
from tests.link.page import Page

NOTES = b"time,type\n1,jump\n2,slide\n"
SONG = {"a.csv": NOTES, "a.toml": b'title = "Mine"\nmusic = "a.wav"', "a.wav": wav()}
SM = (
    b"#TITLE:Steps;#MUSIC:steps.wav;#BPMS:0=120;"
    b"#NOTES:dance-single::Easy:2::0000\n0000\n1000\n0000\n;"
    b"#NOTES:dance-single::Hard:9::0000\n0100\n1000\n0001\n;"
)


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return data.getvalue()


def kept(home):
    return sorted(
        path.relative_to(home).as_posix() for path in home.glob("[!.]*/**/*") if path.is_file()
    )


@pytest.fixture
def game():
    game = rl.play("first-steps")
    yield game
    game.close()


@pytest.fixture
def panel(game):
    return open_panel(game, "Songs")


def test_a_bundled_song_is_listed_and_played_as_chosen(game, panel):
    assert len(panel.songs.rows) == len(rl.bundled_songs())
    assert panel.songs.rows[panel.songs.value][:2] == ("First Steps", "100 BPM · 0:33")
    choose(panel.songs, "Paper Lanterns")
    panel.rules.value = "itg"
    assert shown(game).song.chart.title == "First Steps"
    control(panel, "Play").click()
    assert (shown(game).song.chart.title, game.scene.song.rules) == ("Paper Lanterns", "itg")
    assert game.panel is None


@pytest.mark.slow
@pytest.mark.parametrize("stage", ["runner", "lanes", "drum"])
@pytest.mark.parametrize("files", [{}, {"b.wav": CLICKS.data}], ids=["bundled", "uploaded"])
def test_a_song_has_three_levels_on_each_stage(game, files, stage):
    upload(open_panel(game, "Songs").upload, files)
    sizes = []
    for level in ("Easy", "Normal", "Hard"):
        panel = open_panel(game, "Songs")
        panel.stage.value = stage
        is_own = files and (level, stage) == ("Normal", "runner")
        row = choose(panel.charts, level if is_own else f"{level} (drafted)")
        control(panel, "Play").click()
        chart = game.song.chart
        assert (chart.layout, row.badge) == (stage, f"★ {rl.difficulty(chart).rating:.1f}")
        sizes.append(len(chart))
    assert 0 < sizes[0] < sizes[2]
    replay = rl.load_replay(rl.simulate(chart).save(replays_folder() / "a.json"))
    assert song_of(replay)[1].chart.music == chart.music


def test_the_draft_of_uploaded_music_is_listed_once(game):
    panel = open_panel(game, "Songs")
    upload(panel.upload, {"b.wav": CLICKS.data})
    once = ["Normal", "Easy (drafted)", "Hard (drafted)"]
    assert titles(panel.charts) == once
    panel.stage.value = "lanes"
    choose(panel.charts, "Normal (drafted)")
    panel.stage.value = "runner"
    assert titles(panel.charts) == once
    panel.play()
    assert (game.song.chart.name, game.song.chart.layout) == ("Normal", "runner")


def test_your_best_is_that_of_the_same_notes_and_rules(game):
    chart = game.song.chart
    presses = list(zip(chart.time.tolist(), chart.lane.tolist(), strict=True))
    plays = [rl.Replay.from_presses(chart, presses[:count]) for count in (5, 20, 10)]
    for replay in (*plays, rl.simulate(chart, rl.Bot(sd_ms=0))):
        save_play(replay)
    panel = open_panel(game, "Songs")
    assert f"your best {rl.judge(plays[1]).accuracy:.1%}" in panel.charts.rows[0].detail
    panel.rules.value = "itg"
    assert "best" not in panel.charts.rows[0].detail


def test_a_chart_and_rules_given_in_code_can_be_picked_again():
    rules = rl.Rules("mine", (rl.Grade("hit", 50, 50),))
    chart = rl.Chart.from_notes([1.0])
    game = rl.play(chart, rules=rules)
    control(open_panel(game, "Songs"), "Play").click()
    assert (shown(game).song.chart, game.scene.song.rules) == (chart, rules)


def test_a_chart_that_is_saved_beside_the_notebook_is_listed(game, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rl.Chart.from_notes([1.0], title="Saved").save("mine.csv")
    (tmp_path / "grades.csv").write_text("name,mark")
    panel = open_panel(game, "Songs")
    assert titles(panel.songs)[len(rl.bundled_songs()) :] == ["mine.csv"]
    choose(panel.songs, "mine.csv")
    control(panel, "Play").click()
    assert game.song.chart.title == "Saved"


@pytest.mark.parametrize("files", [SONG, {"a.zip": zipped(SONG)}], ids=["loose", "zip"])
def test_an_uploaded_song_is_shown_and_is_there_for_the_next_game(game, panel, files):
    assert upload(panel.upload, files).startswith("Mine is ready to play.")
    assert shown(game).song.music.data == SONG["a.wav"]
    assert titles(open_panel(rl.play(), "Songs").songs)[-1] == "Mine"


def test_an_upload_never_replaces_another_song_and_a_repeat_is_kept_once(home, panel):
    for notes in (NOTES, NOTES + b"3,jump\n", NOTES):
        upload(panel.upload, SONG | {"a.csv": notes})
    assert kept(home) == [f"songs/{song}/{name}" for song in ("Mine (2)", "Mine") for name in SONG]


def test_each_file_of_a_mixed_upload_is_kept_or_refused_by_itself_and_by_name(home, panel):
    files = SONG | {
        "one.osz": zipped({"x.csv": NOTES, "x.toml": b'title = "One"'}),
        "two.osz": zipped({"x.csv": NOTES, "x.toml": b'title = "One"\nartist = "Another"'}),
        "steps.sm": SM,
        "steps.wav": wav(),
        "other.wav": CLICKS.data,
        "broken.mp3": b"no sound",
        "broken.osz": b"no zip",
        "bad.csv": b"time\nsoon\n",
        "bad.wav": CLICKS.data,
        "cover.jpg": b"picture",
    }
    said = upload(panel.upload, files)
    assert [name for name in files if name not in said] == []
    assert kept(home) == [
        *(f"songs/Mine/{name}" for name in SONG),
        "songs/One (2)/two.osz",
        "songs/One/one.osz",
        *("songs/Steps/steps.sm", "songs/Steps/steps.wav"),
        *("songs/other/other.csv", "songs/other/other.toml", "songs/other/other.wav"),
    ]


def test_difficulties_that_share_their_music_are_one_song(game, panel):
    hard = {"b.csv": NOTES + b"3,jump\n", "b.toml": b'title = "Mine (hard)"\nmusic = "a.wav"'}
    upload(panel.upload, SONG | hard)
    assert [chart.music.name for chart in game.selection.charts] == ["a.wav"] * 2


@pytest.mark.parametrize(("button", "name"), [("upload", "Steps.WAV"), ("add_music", "any.wav")])
def test_a_files_difficulties_are_offered_and_its_music_may_come_later(game, panel, button, name):
    assert "until you add its music, steps.wav" in upload(panel.upload, {"pack.sm": SM})
    assert panel.add_music.layout.display is None
    upload(getattr(panel, button), {name: wav()})
    assert panel.add_music.layout.display == "none"
    ask(panel.charts, "choose", index=1)
    panel.stage.value = "runner"
    assert "Hard" in panel.charts.rows[1].title
    control(panel, "Play").click()
    song = shown(game).song
    assert (len(song.chart), song.chart.lanes, song.music.data) == (3, 3, wav())


def test_music_alone_becomes_a_song_and_joins_no_other(home, game, panel):
    upload(panel.upload, {"steps.sm": SM})
    assert "drafted" in upload(panel.upload, {"b.wav": CLICKS.data})
    assert kept(home) == [
        "songs/Steps/steps.sm",
        *(f"songs/b/b.{s}" for s in ("csv", "toml", "wav")),
    ]
    song = shown(game).song
    assert (round(song.chart.music_data.bpm), song.music.data) == (120, CLICKS.data)


@pytest.mark.slow
@pytest.mark.parametrize("is_edited", [False, True])
def test_a_drafts_other_reading_is_kept_unless_the_draft_was_edited(home, is_edited):
    folder = home / "songs" / "b"
    drafted = draft(CLICKS)
    chart = replace(drafted, meta=drafted.meta | {"other_reading": "2"})
    (chart.section(0, 8) if is_edited else chart).save(
        folder / f"{Path(chart.music.name).stem}.csv"
    )
    game = rl.play(folder)
    page = Page(game.screen)
    page.still(pause=True)
    page.still("KeyB")
    control(open_panel(game, "Songs"), "Play").click()
    assert round(game.song.chart.music_data.bpm) == 240
    assert round(rl.load_chart(folder).music_data.bpm) == (120 if is_edited else 240)


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"a.csv": b"time,type\n1,hop\n"}, "a.csv, line 2: "),
        ({"a.osz": b"not a zip"}, "a.osz: is not a whole zip"),
        ({"a.osu": b""}, "a.osu: is empty"),
        ({"a.zip": zipped({"../a.csv": NOTES})}, "a.zip: names '../a.csv'"),
        ({"a.pdf": b"%PDF"}, "a.pdf: is no chart"),
        ({"a.toml": b""}, "a.toml: needs its .csv"),
        ({"a.wav": wav()}, "a.wav: "),
        ({"a.mp3": b"no sound"}, "a.mp3: "),
        ({"a.json": b"{}"}, "a.json: is JSON, but not a replay"),
        ({"a.osr": b"\x03"}, "a.osr: "),
    ],
)
def test_a_bad_file_gets_its_message_and_changes_nothing(home, game, panel, files, said):
    assert upload(panel.upload, files).startswith(said)
    assert (kept(home), shown(game).song.chart.title) == ([], "First Steps")


def test_one_bad_chart_in_a_zip_costs_only_itself(panel):
    said = upload(panel.upload, {"a.zip": zipped(SONG | {"b.csv": b"time\nsoon\n"})})
    assert said.startswith("Mine is ready to play.\nSkipped a.zip")


def test_an_uploaded_replay_is_watched_with_its_uploaded_songs_music(home, game, panel, tmp_path):
    upload(panel.upload, SONG)
    replay = rl.simulate(shown(game).song.chart, rl.Bot()).save(tmp_path / "a.json")
    said = upload(panel.upload, dict.fromkeys(["a.json", "b.json"], replay.read_bytes()))
    assert said.startswith("Mine is ready to watch.")
    assert titles(panel.songs).count("Mine") == 1
    control(panel, "Watch").click()
    assert [name for name in kept(home) if "json" in name] == ["replays/a.json", "replays/b.json"]
    assert shown(game).song.watch.simulated
    assert game.scene.song.music.data == SONG["a.wav"]


def test_an_osr_asks_for_its_chart_and_then_finds_it_among_the_songs(corpus, panel):
    chart, replay = (
        {name: (corpus / "replays" / name).read_bytes()}
        for name in ("dear-you.osu", "dear-you-01.osr")
    )
    assert "dear-you-01.osr: needs its chart" in upload(panel.upload, replay)
    assert "ready to watch" in upload(panel.upload, replay | chart)


def test_a_damaged_song_in_the_folder_says_so_and_cannot_be_played(home, game):
    (home / "songs").mkdir(parents=True)
    (home / "songs" / "a.csv").write_text("time,type\n1,<b>$x$\n")
    panel = open_panel(game, "Songs")
    choose(panel.songs, "a.csv")
    assert "<b>$x$" in message(panel)
    control(panel, "Play").click()
    assert "did not load" in message(panel)


def test_one_click_does_not_cancel_an_upload(game, panel, home):
    ask(panel.upload, "piece", NOTES, file="a", name="a.csv", size=len(NOTES), offset=0)
    assert open_panel(game, "Settings") is panel
    assert "close this again to cancel" in message(panel)
    assert open_panel(game, "") is None
    assert kept(home) == []


def test_each_song_of_a_pack_has_drafts_from_its_own_music(game, panel):
    files = {"a/a.sm": SM, "a/steps.wav": wav()}
    files |= {"b/b.sm": SM.replace(b"Steps", b"Clicks"), "b/steps.ogg": CLICKS.data}
    upload(panel.upload, {"pack.zip": zipped(files)})
    assert sum("(drafted)" in title for title in titles(panel.charts)) == 6
    choose(panel.charts, "Clicks Hard (drafted)")
    panel.play()
    chart = game.song.chart
    assert (chart.title, chart.music.name, chart.meta["draft"]) == ("Clicks", "steps.ogg", "hard")


def test_own_songs_are_rated_before_they_are_chosen_and_again_once_changed(game):
    def row():
        return next(row for row in open_panel(game, "Songs").songs.rows if row.title == "mine")

    file = songs_folder() / "mine" / "a.csv"
    rl.Chart.from_notes(range(1, 20)).save(file)
    slow = row()
    rl.Chart.from_notes([tenths / 10 for tenths in range(10, 650)]).save(file)
    fast = row()
    assert (slow.detail, fast.detail) == ("120 BPM · 0:19", "120 BPM · 1:05")
    assert float(slow.badge[2:]) < float(fast.badge[2:])


@pytest.mark.parametrize("kind", ["sounds", "tones"])
def test_the_opening_of_a_song_with_no_music_file_is_previewed(kind):
    times, beep = range(3, 100), rl.AudioFile("a.wav", wav)
    audio = [(t, beep) if kind == "sounds" else Tone(t, t + 0.5, 60, 99, False) for t in times]
    game = rl.play(rl.Chart.from_notes(times, **{kind: tuple(audio)}))
    preview = open_panel(game, "Songs").preview
    sound = rl.Sound.from_bytes("preview", ask(preview, "sound"))
    assert preview.has_music
    assert (preview.start, sound.duration) == (3, pytest.approx(15, abs=1))
    game.close()


def test_a_table_with_no_toml_takes_the_music_of_its_name_or_any_added_later(game, panel):
    upload(panel.upload, {"a.csv": NOTES, "a.wav": wav()})
    assert (len(game.song.chart), game.song.chart.music.name) == (2, "a.wav")
    upload(panel.upload, {"b.csv": NOTES})
    upload(panel.add_music, {"take 2.wav": wav()})
    assert game.song.chart.music.name == "b.wav"


def test_a_zip_of_zips_is_told_to_be_unzipped(panel):
    pack = zipped({"a.osz": zipped({"a.sm": SM})})
    assert "pack.zip: holds other zips" in upload(panel.upload, {"pack.zip": pack})
