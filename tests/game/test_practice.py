import numpy as np
import pytest

import rhythmlab as rl
from rhythmlab.game import Results
from tests.game.playing import attempt, quiet_song, run_until, tags, tap, words

CHART = rl.Chart.from_notes(np.arange(1, 61) * 1.0)


def test_a_section_shows_and_judges_only_its_own_notes_and_its_replay_says_so():
    start = attempt(quiet_song(CHART, section=(30, 32), rate=0.5))
    loop, seen = rl.Loop(start), set()
    assert 27 < loop.step().speaker.cues[1].offset < 29.5
    at = start.clock.loop_time
    for i in range(1, 100):
        loop.step(i / 10, tap("Space", at(30)) if i == int(at(30) * 10) + 2 else ())
        seen |= {tag for tag in tags(loop) if tag.startswith("note")}
    assert seen == {"note 29", "note 30"}
    assert isinstance(loop.scene, Results)
    assert "Rules: runner  ·  Practice 0:30–0:32 · 0.5×" in words(loop)
    result = loop.scene.result
    assert result.counts == {"success": 1, "failure": 0, "miss": 1}
    assert (result.replay.section, result.replay.rate) == ((30, 32), 0.5)
    assert start.reported == [result]


def test_a_loop_starts_again_and_shows_the_last_lap():
    first = attempt(quiet_song(CHART, section=(30, 32), loop=True))
    loop = rl.Loop(first)
    loop.step()
    run_until(loop, 5.5, tap("Space", first.clock.loop_time(31)), fps=10)
    assert loop.scene is not first
    assert [lap.counts["success"] for lap in first.reported] == [1]
    assert any(word.startswith("Last lap 50.0%") for word in words(loop))
    assert loop.scene.now < 29
    assert loop.scene.hud.score == 0


def test_enter_skips_a_long_intro_and_it_is_still_a_full_play():
    chart = rl.Chart.from_notes([40.0, 60.0])
    loop = run_until(rl.Loop(attempt(quiet_song(chart))), 3, fps=10)
    assert {"First note in 39 s", "Enter: skip"} <= set(words(loop))
    run_until(loop, 5.5, tap("Enter", 3.1), fps=10)
    assert 37 < loop.scene.now < 39
    game = loop.scene
    run_until(loop, 12, tap("Enter", 11), fps=5)
    assert loop.scene is game
    assert any(word.startswith("Next note in") for word in words(loop))
    assert "Enter: skip" not in words(loop)
    run_until(loop, 30, fps=2)
    assert loop.scene.result.replay.section is None


@pytest.mark.parametrize("lanes", [1, 2])
def test_the_runner_may_strike_in_a_chart_with_fewer_lanes(lanes):
    game = rl.InGame(quiet_song(rl.Chart.from_notes([1.0], lanes=lanes)))
    run_until(rl.Loop(game), 3, tap("ArrowRight", 0.5) + tap("Space", 1), fps=5)
    assert game.result.accuracy == 1


def test_a_lap_with_no_press_is_not_saved():
    first = attempt(quiet_song(CHART, section=(30, 32), loop=True))
    run_until(rl.Loop(first), 5.5, fps=10)
    assert (first.result.counts["miss"], first.reported) == (2, [])
