import io
import zipfile

import pytest

import rhythmlab as rl
from tests.widget.using import CLICKS, ask, control, message, open_panel, shown, upload, wav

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
    return sorted(path.relative_to(home).as_posix() for path in home.rglob("*") if path.is_file())


@pytest.fixture
def game():
    game = rl.play("first-steps")
    yield game
    game.close()


@pytest.fixture
def panel(game):
    return open_panel(game, "Songs")


def test_a_bundled_song_is_listed_with_level_and_length_and_played_as_chosen(game, panel):
    assert len(panel.songs.options) == len(rl.bundled_songs())
    assert panel.songs.label == "First Steps · level 1 · 0:33"
    panel.songs.index, panel.rules.value = 1, "itg"
    assert shown(game).song.chart.title == "First Steps"
    control(panel, "Play").click()
    assert (shown(game).song.chart.title, game.scene.song.rules) == ("Paper Lanterns", "itg")
    assert game.drawer.panel is None


def test_a_chart_and_rules_given_in_code_can_be_picked_again():
    rules = rl.Rules("mine", (rl.Grade("hit", 50, 50),))
    chart = rl.Chart.from_notes([1.0])
    game = rl.play(chart, rules=rules)
    control(open_panel(game, "Songs"), "Play").click()
    assert (shown(game).song.chart, game.scene.song.rules) == (chart, rules)


@pytest.mark.parametrize("files", [SONG, {"a.zip": zipped(SONG)}], ids=["loose", "zip"])
def test_an_uploaded_song_is_shown_and_is_there_for_the_next_game(game, panel, files):
    assert upload(panel.upload, files) == "Mine is ready to play."
    assert shown(game).song.music.data == SONG["a.wav"]
    assert open_panel(rl.play(), "Songs").songs.options[-1][0] == "a"


def test_an_upload_never_replaces_another_song_and_a_repeat_is_kept_once(home, panel):
    for notes in (NOTES, NOTES + b"3,jump\n", NOTES):
        upload(panel.upload, {"a.csv": notes})
    assert kept(home) == ["songs/a (2)/a.csv", "songs/a/a.csv"]


def test_a_files_difficulties_are_offered_and_its_music_may_come_later(game, panel):
    assert "without music" in upload(panel.upload, {"steps.sm": SM})
    assert upload(panel.upload, {"steps.wav": wav()}) == "Steps is ready to play."
    panel.difficulty.index, panel.stage.value = 1, "runner"
    assert "Hard" in panel.difficulty.label
    control(panel, "Play").click()
    song = shown(game).song
    assert (len(song.chart), song.chart.lanes, song.music.name) == (3, 3, "steps.wav")


def test_music_alone_becomes_a_song_and_joins_no_other(home, game, panel):
    upload(panel.upload, {"steps.sm": SM})
    assert "drafted" in upload(panel.upload, {"b.wav": CLICKS.data})
    assert kept(home) == [
        "songs/b/b.csv",
        "songs/b/b.toml",
        "songs/b/b.wav",
        "songs/steps/steps.sm",
    ]
    song = shown(game).song
    assert (song.chart.music_data.bpm, song.music.data) == (120, CLICKS.data)


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"a.csv": b"time,type\n1,hop\n"}, "a.csv, line 2: "),
        ({"a.osz": b"not a zip"}, "a.osz: is not a whole zip"),
        ({"a.osu": b""}, "a.osu: is empty"),
        ({"a.zip": zipped({"../a.csv": NOTES})}, "a.zip: names '../a.csv'"),
        ({"a.pdf": b"%PDF"}, "a.pdf: is no chart"),
        ({"a.toml": b""}, "a.toml: needs its .csv"),
        ({"a.wav": wav()}, "a.wav: has too few beats"),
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
    assert said.startswith("Mine is ready to play.\nPassed over a.zip")


def test_an_uploaded_replay_is_watched_with_its_uploaded_songs_music(home, game, panel, tmp_path):
    upload(panel.upload, SONG)
    replay = rl.simulate(shown(game).song.chart, rl.Bot()).save(tmp_path / "a.json")
    assert upload(panel.upload, {"a.json": replay.read_bytes()}) == "Mine is ready to watch."
    assert shown(game).song.watch.simulated
    assert game.scene.song.music.data == SONG["a.wav"]


def test_an_osr_asks_for_its_chart_and_then_finds_it_among_the_songs(corpus, panel):
    chart, replay = (
        {name: (corpus / "replays" / name).read_bytes()}
        for name in ("dear-you.osu", "dear-you-01.osr")
    )
    assert "dear-you-01.osr: needs its chart" in upload(panel.upload, replay)
    assert "ready to watch" in upload(panel.upload, replay | chart)


def test_a_damaged_song_in_the_folder_says_so_as_text_and_cannot_be_played(home, game):
    (home / "songs").mkdir(parents=True)
    (home / "songs" / "a.csv").write_text("time,type\n1,<b>$x$\n")
    panel = open_panel(game, "Songs")
    panel.songs.index = len(panel.songs.options) - 1
    assert "<b>$x$" in message(panel)
    assert "<b>" not in panel.message.value
    control(panel, "Play").click()
    assert "did not load" in message(panel)


def test_one_click_does_not_cancel_an_upload(game, panel, home):
    ask(panel.upload, NOTES, kind="piece", file="a", name="a.csv", size=len(NOTES), offset=0)
    assert open_panel(game, "Settings") is panel
    assert "close this again to cancel" in message(panel)
    assert open_panel(game, "") is None
    assert kept(home) == []
