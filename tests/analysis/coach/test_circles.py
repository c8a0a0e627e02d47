"""osu!standard in the card, the dashboard and the coach."""

from dataclasses import replace

import numpy as np
import pytest

import rhythmlab as rl
from rhythmlab.analysis.notes import is_break
from rhythmlab.chart.playfield import playfield_of
from tests.analysis.coach.test_recomputed import check
from tests.analysis.plays import played
from tests.judging.test_circles import chart_of


@pytest.fixture
def chart(tmp_path):
    """Runs of wide jumps, between runs of notes that lie close together."""
    places = [(60 + 380 * (n % 2) if n // 10 % 2 else 200 + n % 10 * 8) for n in range(200)]
    return chart_of(tmp_path, *(f"{x},192,{1000 + 300 * n},1,0" for n, x in enumerate(places)))


@pytest.mark.parametrize(
    ("faults", "worse"), [({"aim_sd": 0.6, "sd_ms": 5}, "aim"), ({"sd_ms": 50}, "tapping")]
)
def test_it_says_whether_aim_or_tapping_costs_more(chart, faults, worse):
    play = rl.analyse(rl.simulate(chart, rl.Bot(**faults)))
    assert play.advice[0].endswith(f"so your {worse} costs more.")
    assert (play.losses.lost.idxmax() == "aim") == (worse == "aim")
    assert "Aim error" in play._repr_html_()
    assert "wide_jump" in play.by("pattern").index
    assert check(rl.coach(play))


def test_games_are_kept_apart_and_circles_get_no_difficulty(chart):
    plays = [played(), *(rl.simulate(chart, rl.Bot(sd_ms=50), seed) for seed in range(2))]
    coach = rl.coach(plays)
    assert (coach.game, len(coach.recent)) == ("circles", 2)
    assert "chord" not in coach.skills.index and "finger" not in set(coach.skills.kind)
    assert len(rl.coach(plays, game="4 keys").recent) == 1
    assert rl.judge(rl.simulate(coach.drills[0], rl.Bot(sd_ms=0))).accuracy == 1
    assert np.isnan(rl.history(plays).relative_error).tolist() == [False, True, True]
    with pytest.raises(rl.RhythmLabError, match="aiming"):
        rl.difficulty(chart)
    with pytest.raises(rl.RhythmLabError, match="circles, 4 keys"):
        rl.coach(plays, game="drum")


def test_stables_rules_are_usual_and_a_flipped_chart_is_named(chart):
    flipped = [replace(chart, meta={**chart.meta, "flip": axis}) for axis in "xy"]
    plays = [played(one, "osu!standard", seed) for seed, one in enumerate([chart, *flipped])]
    assert rl.history(plays).conditions.tolist() == ["", "Mirror", "flipped as in Hard Rock"]
    assert "Hard Rock" in plays[2]._repr_html_()


def test_the_dashboard_judges_circles_again(chart):
    board = rl.explore(rl.simulate(chart, rl.Bot(sd_ms=50)))
    board.rules.value, board.frame_rate.value = board.rules.options[-1][1], 30
    for board.tabs.selected_index in range(4):
        assert not board.message.is_problem, board.message.text
    assert board.result.accuracy != board.analysis.result.accuracy


def test_the_dashboard_shows_and_watches_each_miss(chart, caplog):
    board = rl.explore(rl.simulate(chart, rl.Bot(aim_sd=0.5)))
    board.tabs.selected_index = 4
    first, board.miss.index = board.picture.value, len(board.miss.options) - 1
    assert board.picture.value != first and not board.message.is_problem
    board.tabs.selected_index, board.offset.value, board.tabs.selected_index = 0, 100, 4
    assert len(board.miss.options) == is_break(board.result).sum()
    board.watch.click()
    assert board.area.game.song.watch is not None and not caplog.records


def test_the_first_miss_is_drawn_once_as_played_and_once_after_a_what_if(chart, monkeypatch):
    drawn = []
    monkeypatch.setattr(rl.plots, "miss", lambda play, note, ax: drawn.append(note))
    board = rl.explore(rl.simulate(chart, rl.Bot(aim_sd=0.5)))
    board.tabs.selected_index = 4
    assert len(drawn) == 1
    board.tabs.selected_index, board.offset.value, board.tabs.selected_index = 0, 100, 4
    assert len(drawn) == 2


def test_a_drill_is_as_hard_as_the_mods_made_the_play_and_is_saved_so(tmp_path):
    sliders = (f"{100 + n % 2 * 200},100,{1000 + 600 * n},2,0,L|250:40,1,60" for n in range(60))
    chart = chart_of(tmp_path, *sliders)
    chart = replace(chart, meta={**chart.meta, "flip": "y", "ar": 5})
    rules = rl.rules_named("osu!standard lazer OD 4").scaled(1 / 1.5)
    drill = rl.coach(rl.simulate(chart, rl.Bot(sd_ms=40), rules=rules, rate=1.5)).drills[0]
    replace(drill, music=None).save(tmp_path / "drill.osu")
    saved = rl.load_chart(tmp_path / "drill.osu")
    for one in (drill, saved):
        assert rl.rules_for(one).grades[0].late_ms == pytest.approx(56 / 1.5, abs=1)
        assert playfield_of(one).approach_ms == pytest.approx(1200 / 1.5, abs=1)
        assert playfield_of(one).heads.imag.round().tolist() == [284] * len(one)
    assert playfield_of(saved).tails == pytest.approx(playfield_of(drill).tails, abs=0.5)
