import gc
import io
import json
import subprocess
import sys
import weakref
import zipfile

import numpy as np
import pytest
from ipywidgets.widgets.widget import _instances

import rhythmlab as rl
from rhythmlab.game.stages.choosing import stage_named
from tests.app.using import (
    CLICKS,
    choose,
    control,
    download,
    open_panel,
    run,
    shown,
    start,
    words,
)

CHART = rl.Chart.from_notes([1.0, 2.0], title="Two")


def saved(home):
    return list(home.glob("plays/*.json"))


def test_options_reach_the_song():
    song = shown(rl.play(CHART, rules="itg", rate=0.8, section=(0, 1.5), loop=True)).song
    assert (song.rules, song.rate, song.section, song.loop) == ("itg", 0.8, (0, 1.5), True)


def test_options_for_a_scene_are_refused_not_ignored():
    with pytest.raises(rl.RhythmLabError, match="go with a chart"):
        rl.play(rl.Scene(), rate=0.5)


@pytest.mark.parametrize("what", [None, [CHART]])
def test_no_result_yet_or_a_list_of_charts_is_told_what_to_give(what):
    with pytest.raises(rl.RhythmLabError, match="Cannot play"):
        rl.play(what)


def test_only_a_song_gets_the_buttons():
    assert "Songs" in rl.play(CHART).tabs.names
    assert not any(hasattr(rl.play(scene), "tabs") for scene in (rl.Scene(), rl.InGame(CHART)))


def test_a_rate_in_percent_is_told_what_to_write():
    with pytest.raises(rl.RhythmLabError, match=r"0\.75"):
        rl.play(CHART, rate=75)


def test_a_modes_own_value_is_saved_beside_the_play_and_not_again_when_it_is_watched(home):
    class Reporting(rl.InGame):
        def on_finish(self, result, frame):
            self.report({"lives": 2})

    game = rl.play(CHART, mode=Reporting)
    run(start(game))
    assert (game.result.counts["miss"], [game.saved_as]) == (2, saved(home))
    run(start(rl.play(game.saved_as)))
    assert [json.loads(file.read_text()) for file in home.glob("results/*")] == [{"lives": 2}]


def test_a_value_with_no_number_or_with_pairs_as_keys_is_saved_whole_as_valid_json(home):
    class Reporting(rl.InGame):
        def on_finish(self, result, frame):
            self.report({"mean": float("nan"), (0, 1): "a chord"})

    run(start(rl.play(CHART, mode=Reporting)))
    (file,) = home.glob("results/*")
    assert json.loads(file.read_text()) == {"mean": None, "(0, 1)": "a chord"}


class Counting(rl.InGame):
    judged = 0

    def on_judgment(self, judgment, frame):
        super().on_judgment(judgment, frame)
        self.judged += 1


class MyStage(stage_named("lanes")):
    pass


def test_a_learners_mode_and_stage_are_saved_watched_again_and_kept_by_the_panels(home):
    game = rl.play(CHART, mode=Counting, stage=MyStage)
    run(start(game), [(2.0, "KeyF")])
    assert saved(home) == [game.saved_as]
    control(open_panel(game, "Plays"), "Watch").click()
    for watching in (game, rl.play(game.saved_as)):
        run(start(watching), seconds=1)
        assert (type(watching.scene), type(watching.scene.stage)) == (Counting, MyStage)
    panel = open_panel(game, "Songs")
    choose(panel.songs, "First Steps")
    control(panel, "Play").click()
    assert (game.song.mode, game.song.stage, game.song.watch) == (Counting, MyStage, None)


@pytest.mark.parametrize(
    ("result", "stored"), [(0, 0), ({"hits": np.int64(3), "who": "Ana"}, {"hits": 3, "who": "Ana"})]
)
def test_any_scene_finishes_with_a_result_that_is_saved(result, stored):
    class Quiz(rl.Scene):
        def update(self, frame):
            self.finish(result)

    game = rl.play(Quiz())
    run(start(game))
    assert game.result == result
    assert json.loads(game.saved_as.read_text()) == stored


@pytest.mark.parametrize("how", ["autoplay", "replay", "result", "file"])
def test_what_is_only_watched_is_no_result_and_is_not_saved(how, home, tmp_path):
    replay = rl.simulate(CHART, rl.Bot())
    what = {"replay": replay, "result": rl.judge(replay), "file": replay.save(tmp_path / "a.json")}
    game = rl.play(what.get(how, CHART), autoplay=how == "autoplay")
    assert run(start(game))["status"] == "finished"
    assert game.scene.result.counts["success"] == 2
    assert (game.result, saved(home)) == (None, [])


def test_a_replay_file_is_watched_with_its_songs_music(tmp_path):
    file = rl.simulate(rl.load_chart("night-drive"), rl.Bot()).save(tmp_path / "a.json")
    assert shown(rl.play(file)).song.music.name == "night-drive.ogg"


def test_a_bare_in_game_gives_its_result_once(home):
    game = rl.play(rl.InGame(CHART))
    run(start(game), [(1.0, "Space")], seconds=6)
    assert game.result.counts == {"success": 1, "failure": 0, "miss": 1}
    assert saved(home) == [game.saved_as]


def test_an_in_game_that_moves_on_as_it_ends_gives_its_result():
    class Mine(rl.InGame):
        def on_finish(self, result, frame):
            frame.events.change_scene(rl.Scene())

    game = rl.play(Mine(CHART))
    run(start(game), seconds=6)
    assert game.result.counts["miss"] == 2


def test_a_loop_saves_the_laps_that_were_played_and_not_those_left_running(home):
    game = rl.play(CHART, section=(0, 1.5), loop=True)
    run(start(game), [(2.0, "Space")], seconds=20)
    assert len(game.result.replay.time) == 1
    assert saved(home) == [game.saved_as]


def test_plays_that_cannot_be_saved_can_all_be_downloaded(home, tmp_path):
    home.write_text("a file in the folder's place")
    game = rl.play(CHART)
    run(start(game), [(2.0, "Space")])
    button = control(game, "Download unsaved plays")
    name, data = download(button)
    (tmp_path / name).write_bytes(data)
    assert rl.load_replay(tmp_path / name).time.tolist() == game.result.replay.time.tolist()
    run(start(game))
    with zipfile.ZipFile(io.BytesIO(download(button)[1])) as both:
        assert [len(json.loads(both.read(name))["presses"]) for name in both.namelist()] == [1, 0]


def test_music_alone_plays_with_notes_on_its_beat(tmp_path):
    (tmp_path / "mine.wav").write_bytes(CLICKS.data)
    song = shown(rl.play(tmp_path / "mine.wav")).song
    assert song.music.data == CLICKS.data
    assert len(song.chart) > 10
    assert song.chart.time % 0.5 == pytest.approx(0.3, abs=0.005)


def test_damaged_settings_are_reported_under_the_picture(home):
    home.mkdir()
    rl.Settings.path().write_text("{")
    game = rl.play(CHART)
    shown(game)
    assert "settings.json: is damaged" in game.screen.notice


@pytest.mark.parametrize("last", ["Songs", "Practice", "Plays", "Coach", "Settings"])
def test_closing_closes_every_widget_and_lets_go_of_the_song(last):
    before = set(_instances)
    game = rl.play("first-steps")
    run(start(game), seconds=1)
    for name in ("Songs", "Practice", "Settings", last):
        open_panel(game, name)
    song = game.song
    held = [weakref.ref(thing) for thing in (song.chart, song.music, game.scene)]
    del song
    game.close()
    gc.collect()
    assert set(_instances) <= before
    assert [thing() for thing in held] == [None] * 3


def test_a_game_that_stands_alone_offers_only_its_own_songs_and_each_replay_as_a_file():
    game = rl.play(CHART)
    game.stand_alone([rl.load_chart("night-drive"), CHART])
    assert game.tabs.names == ["Songs", "Practice", "Plays", "Settings"]
    panel = open_panel(game, "Songs")
    assert ([row.title for row in panel.songs.rows], panel.songs.value) == (
        ["Night Drive", "Two"],
        1,
    )
    choose(panel.songs, "Night Drive")
    assert (len(panel.charts.rows), control(panel, "Upload a song or replay")) == (1, None)
    assert "save replay" in words(run(start(game), [(2.0, "Space")]))
    assert len(json.loads(download(control(game, "Download this play"))[1])["presses"]) == 1


@pytest.mark.slow
def test_a_bundled_song_imports_no_analysis_and_no_other_format_or_stage():
    code = "import sys, rhythmlab as rl; rl.play('first-steps'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert "stages.runner" in loaded
    unwanted = ("rhythmlab.analysis", "formats.osu", "stages.drum", "music.drafting", "pandas")
    assert [name for name in unwanted if name in loaded] == []
