import re

import numpy as np
import pytest

import rhythmlab as rl
from rhythmlab.judging.files.plays import save_play
from tests.app.using import ask, choose, control, download, message, open_panel, run, start, words
from tests.link.page import Page

CHART = rl.Chart.from_notes([1.0, 2.0, 3.0, 4.0], title="Four")


def save(hits, chart=CHART, **details):
    presses = list(zip(chart.time.tolist(), chart.lane.tolist(), strict=True))
    return save_play(rl.Replay.from_presses(chart, presses[:hits], **details))


def test_with_no_play_the_panels_say_so():
    game = rl.play(CHART)
    control(open_panel(game, "Plays"), "Watch").click()
    assert "no play yet" in message(game.panel)
    assert "no play" in message(open_panel(game, "Coach"))


def test_plays_are_listed_newest_first_and_a_best_is_never_practice_or_another_rate():
    for day, (hits, details) in enumerate(
        [(3, {}), (4, {"section": (0, 5)}), (1, {"rate": 0.5}), (2, {})], 1
    ):
        save(hits, played_at=f"2020-01-0{day}T12:00:00+00:00", **details)
    panel = open_panel(rl.play(CHART), "Plays")
    assert [row.badge for row in panel.plays.rows] == ["50.0%", "25.0%", "100.0%", "75.0%"]
    panel.which.value = "My bests"
    assert [(row.badge, "rate 0.5" in row.detail) for row in panel.plays.rows] == [
        ("25.0%", True),
        ("75.0%", False),
    ]


@pytest.mark.parametrize("in_a_new_game", [False, True])
def test_the_last_play_is_watched_and_downloaded_under_its_saved_name(in_a_new_game):
    game = rl.play(CHART)
    run(start(game), [(3.0, "Space")])
    presses, file = game.result.replay.time.tolist(), game.saved_as
    game = rl.play() if in_a_new_game else game
    panel = open_panel(game, "Plays")
    assert download(control(panel, "Download")) == (file.name, file.read_bytes())
    control(panel, "Watch").click()
    assert game.song.watch.time.tolist() == presses


def test_a_watched_play_has_its_music_adds_no_song_and_leaves_no_rules_behind():
    save(3, rl.load_chart("night-drive"), rules="itg")
    game = rl.play()
    control(open_panel(game, "Plays"), "Watch").click()
    assert game.song.music.name == "night-drive.ogg"
    control(open_panel(game, "Practice"), "Play normally").click()
    assert (game.song.watch, game.song.rules) == (None, None)
    panel = open_panel(game, "Songs")
    assert len(panel.songs.rows) == len(rl.bundled_songs())
    assert panel.songs.rows[panel.songs.value].title == "Night Drive"


def test_a_race_is_an_own_play_under_the_ghosts_conditions():
    save(3, rules="itg", rate=0.5)
    game = rl.play()
    panel = open_panel(game, "Plays")
    choose(panel.plays, "Four")
    control(panel, "Race its ghost").click()
    run(start(game))
    assert len(game.song.ghost.time) == 3
    assert (game.result.rules.name, game.result.replay.rate) == (rl.rules_named("itg").name, 0.5)


def test_the_results_screen_keeps_the_suggested_offset_and_opens_the_coach():
    times = 2 + np.cumsum(np.random.default_rng(0).choice([0.5, 0.75, 1.25], 30))
    game = rl.play(rl.Chart.from_notes(times))
    page = start(game)
    run(page, seconds=1)
    lead = -game.scene.now
    card = words(run(page, [(time + lead + 0.04, "Space") for time in times]))
    offset = round(rl.suggest_offset(game.result).suggested_ms)
    assert offset != 0
    assert f"offset {offset:+} ms" in card
    page = Page(game.screen, client="results")
    page.still(pause=True)
    assert "offset kept" in words(page.still("KeyO"))
    assert rl.Settings.load().offset_ms == offset
    page.still("KeyC")
    assert (game.tabs.opened, message(game.panel)) == ("Coach", "")


@pytest.mark.slow
def test_the_coach_starts_a_passage_in_the_same_game_with_its_music():
    chart = rl.load_chart("night-drive")
    notes = zip(chart.time.tolist(), chart.lane.tolist(), strict=True)
    save_play(rl.Replay.from_presses(chart, [note for note in notes if not 20 < note[0] < 28]))
    game = rl.play()
    open_panel(game, "Coach").coaching.practise[0].click()
    assert (game.panel, game.song.loop, game.song.music.name) == (None, True, "night-drive.ogg")
    assert game.song.section[0] < 28
    assert game.song.section[1] > 20


def test_no_play_is_used_while_a_search_hides_them_all():
    game = rl.play(rl.Chart.from_notes([1.0]))
    run(start(game))
    panel = open_panel(game, "Plays")
    ask(panel.plays, "choose", index=-1)
    assert ask(control(panel, "Download"), "prepare", click="c") == "No play fits that search."


def test_the_chosen_play_has_its_figures_and_a_bar_among_the_plays_of_its_kind():
    for day, (hits, rate) in enumerate([(1, 1), (4, 0.5), (4, 1), (0, 1)], 1):
        save(hits, played_at=f"2020-01-0{day}T12:00:00+00:00", rate=rate)
    panel = open_panel(rl.play(CHART), "Plays")
    assert re.findall("<b>(.*?)</b>", panel.figures.value) == ["D", "4", "–", "–"]
    ask(panel.plays, "choose", index=1)
    assert re.findall("<b>(.*?)</b>", panel.figures.value) == ["SS", "0", "+0", "0"]
    bars = re.findall(r'"(true|false)">(\d+)%', panel.figures.value)
    assert bars == [("false", "25"), ("true", "100"), ("false", "0")]
    ask(panel.plays, "choose", index=-1)  # A search hides every row.
    assert panel.heading.value == panel.figures.value == ""


def test_a_practice_section_has_a_grade_and_a_play_that_ended_early_has_none():
    save(2, section=(0, 2.5), played_at="2020-01-02T12:00:00+00:00")
    save(2, ended_at=2.5, played_at="2020-01-01T12:00:00+00:00")
    panel = open_panel(rl.play(CHART), "Plays")
    assert "<b>SS</b> grade" in panel.figures.value
    ask(panel.plays, "choose", index=1)
    assert "<b>–</b> grade" in panel.figures.value
