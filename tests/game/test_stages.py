import numpy as np
import pytest

import rhythmlab as rl
from rhythmlab.chart.formats import READERS
from rhythmlab.game import Results, Screens, seek, stage_for
from rhythmlab.game.graphics import look
from rhythmlab.game.graphics.effects import Cross, Spark
from rhythmlab.game.graphics.look import SPRITES
from rhythmlab.game.stages.runner.stage import Runner
from tests.game.playing import (
    SLOPPY,
    attempt,
    inputs_of,
    mixed_chart,
    quiet_song,
    run_until,
    tags,
    tap,
    words,
)

STAGES = ("runner", "lanes", "drum")


def lanes_chart(time, lane=0, lanes=4, **details):
    return rl.Chart.from_notes(time, lane, lanes=lanes, stage="lanes", **details)


@pytest.mark.parametrize("scratch", ["", "0", "0,9"])
@pytest.mark.parametrize("lanes", range(1, 11))
def test_every_lane_has_a_key_and_a_touch_zone_of_its_own(lanes, scratch):
    chart = lanes_chart(1 + np.arange(lanes) / 4, range(lanes), lanes, meta={"scratch": scratch})
    game = rl.InGame(quiet_song(chart))
    keys = [key for own in game.stage.keys for key in own]
    assert len(set(keys)) == len(keys)
    assert len(game.stage.keys) == len(game.stage.lane_names) == lanes
    inputs = []
    for lane, time in enumerate(chart.time):
        spot = rl.Box(*game.player.place(lane, 1), 1, 1)
        (key,) = [key for key, box in game.controls.buttons if box.overlaps(spot)]
        inputs += tap(key, time)
    run_until(rl.Loop(game), 6, inputs, fps=2)
    assert game.result.accuracy == 1


def test_a_players_own_keys_play_and_are_shown():
    song = quiet_song(lanes_chart([1.0], lanes=2))
    settings = rl.Settings(keys={stage_for(song).layout: (("KeyZ",), ("KeyX",))})
    loop = run_until(rl.Loop(rl.InGame(song, settings)), 1.2, tap("KeyZ", 1), fps=5)
    assert {"Z", "X", "SUCCESS"} <= set(words(loop))


def test_the_drum_has_a_touch_zone_for_each_hand_and_sound():
    buttons = rl.InGame(mixed_chart("drum")).controls.buttons
    assert [key[-1] for key, _ in sorted(buttons, key=lambda one: one.box.x)] == list("DFJK")


def test_a_stage_with_too_few_keys_says_so():
    class OneButton(Runner):
        usual_keys = (("Space",),)

    with pytest.raises(rl.RhythmLabError, match="usual_keys for 1 lanes, and the chart has 3"):
        rl.InGame(rl.Song(mixed_chart("runner"), stage=OneButton))


@pytest.mark.parametrize("stage", STAGES)
@pytest.mark.parametrize("times", [[], [0.0], [-2.0, -2.0]])
def test_a_chart_with_next_to_nothing_in_it_plays_to_its_results(stage, times):
    song = rl.Song(rl.Chart.from_notes(times), stage=stage)
    assert "Enter: play" in words(run_until(rl.Loop(Screens(song).title()), 0))
    assert run_until(rl.Loop(attempt(song)), 9, fps=3).scene.status == "finished"


@pytest.mark.parametrize("stage", STAGES)
def test_no_picture_is_painted_or_sent_in_mid_song(stage):
    chart = mixed_chart(stage)
    rules = "osu!taiko" if stage == "drum" else "itg"
    song = quiet_song(chart, watch=rl.simulate(chart, SLOPPY, rules=rules))
    sent = {
        one.sheet.number for one in Screens(song).title().preload() if isinstance(one, rl.Texture)
    }
    loop = rl.Loop(rl.InGame(song))
    for frame in range(70):
        loop.step(frame / 10)
        assert set(loop.canvas.picture.sheets) <= sent


@pytest.mark.parametrize("lanes", [(), (0,), (1, 1), (0, 1), (0, 0)])
def test_the_results_show_however_few_presses_were_hits(lanes):
    chart = rl.Chart.from_notes([1.0, 2.0], lanes=2, stage="drum")
    replay = rl.Replay.from_presses(chart, list(enumerate(lanes, start=1)), rules="osu!taiko")
    shown = words(run_until(rl.Loop(Results(Screens(rl.Song(chart)), rl.judge(replay))), 0))
    assert any("mean on time" in word for word in shown) == (lanes == (0, 0))


def announced(game, event, used):
    """What the browser would show at once for a press, or None."""
    controls = game.controls
    for one in controls.predictions(event.time - 0.01, event.time + 0.01):
        is_now = one.trigger == "press" and one.start <= event.time < one.end
        if is_now and one.lane == controls.lanes[event.key]:
            for outcome in one.outcomes:
                if outcome.note not in used:
                    return controls.feedback(one, outcome)
    return None


@pytest.mark.parametrize("stage", STAGES)
@pytest.mark.parametrize("rules", rl.RULE_NAMES)
def test_states_and_sparks_follow_the_verdicts(rules, stage):
    chart = mixed_chart(stage)
    replay = rl.simulate(chart, SLOPPY, rules=rules)
    game = rl.InGame(quiet_song(chart, rules=rules))
    loop, judge, sparks_announced = rl.Loop(game), game.note_judge, 0
    loop.step(0)
    for event in inputs_of(replay, [keys[0] for keys in game.stage.keys]):
        feedback = announced(game, event, set(judge.used)) if event.down else None
        before = set(game.objects)
        loop.step(event.time, [event])
        made = {one.tag for one in set(game.objects) - before if isinstance(one, Spark | Cross)}
        if feedback:
            assert {tag for tag in feedback.hides if tag.startswith("effect")} <= made
            sparks_announced += bool(feedback.hides)
        for row, note in enumerate(game.notes):
            assert (note.state is rl.NoteState.HELD) == judge.is_held(row)
            assert note.is_active() == (judge.is_open(row) or row in judge.under_way)
    run_until(loop, 9, fps=2)
    assert sparks_announced
    last = {one.note: one.verdict for one in rl.judge(replay).judgments if one.note >= 0}
    failed = {row for row, verdict in last.items() if not judge.rules.is_hit(verdict)}
    assert failed == {row for row, note in enumerate(game.notes) if note.state.value == "failed"}
    assert not any(note.is_active() for note in game.notes)


def hold_under(rules, inputs, until, **details):
    chart = lanes_chart([1.0], end=3.0, **details)
    loop = run_until(rl.Loop(rl.InGame(quiet_song(chart, rules=rules))), until, inputs, fps=20)
    effects = {type(one) for one in loop.scene.group("effects")}
    return loop.scene.notes[0].state.value, words(loop), effects


def test_a_dropped_hold_fails_even_where_the_combo_survives_it():
    state, shown, effects = hold_under("stepmania", tap("KeyD", 1.0, 0.5), until=1.9)
    assert (state, effects) == ("failed", {Cross})
    assert "DROPPED" in shown


def test_a_missed_head_says_miss_and_not_dropped():
    assert {"MISS", "DROPPED"} & set(hold_under("stepmania", [], until=1.3)[1]) == {"MISS"}


@pytest.mark.parametrize("rules", ["osu!mania", "osu!mania lazer"])
def test_an_osu_hold_can_be_picked_up_after_its_head(rules):
    assert hold_under(rules, [], until=1.5)[0] == "waiting"
    assert hold_under(rules, tap("KeyD", 1.6, 1.4), until=2)[0] == "held"


def test_a_mine_shows_only_where_it_can_go_off_and_goes_when_it_does():
    chart = lanes_chart([5.0], mines=((1.0, 1),))

    def shown(rules, inputs=()):
        loop = run_until(rl.Loop(rl.InGame(quiet_song(chart, rules=rules))), 1.01, inputs, fps=20)
        mine = SPRITES["mine"].texture.sheet.number
        return mine in loop.canvas.picture.sheets, "MINE" in words(loop)

    assert shown("itg") == (True, False)
    assert shown("itg", tap("KeyF", 0.98)) == (False, True)
    assert shown("osu!mania", tap("KeyF", 0.98)) == (False, False)


def test_a_key_lights_its_lane_in_the_kernels_frames_as_in_its_reaction():
    loop = run_until(rl.Loop(rl.InGame(quiet_song(lanes_chart([9.0])))), 1, tap("KeyJ", 0.5, 2), 5)
    reaction, picture = loop.scene.controls.reactions["KeyJ"], loop.canvas.picture
    inside = picture.index(next(one for one in picture if one[3:] == [{"tag": "pad 2"}])) + 1
    assert reaction.replaces in tags(loop)
    loop.canvas.begin_picture()
    reaction.clip.draw(loop.canvas, reaction.clip.sustain)
    assert loop.canvas.picture == [picture[inside]]


def test_the_combo_is_gold_until_it_breaks_and_a_break_is_heard():
    chart = lanes_chart(1 + np.arange(9) * 0.5)
    presses = [event for time in np.delete(chart.time, 6) for event in tap("KeyD", time)]
    loop = run_until(rl.Loop(rl.InGame(quiet_song(chart))), 3.7, presses[:12], fps=10)
    assert look.GOLD in str(loop.canvas.picture)
    assert [cue.sound.name for cue in loop.step(4.3).speaker.cues] == ["stumble"]
    run_until(loop, 5.2, presses[12:], fps=10)
    assert "combo" in words(loop)
    assert look.GOLD not in str(loop.canvas.picture)


@pytest.mark.slow
def test_every_real_chart_plays_on_its_own_stage_and_folded(corpus):
    files = [one for one in (corpus / "charts").glob("*/*") if one.suffix in READERS]
    charts = [chart for file in files for chart in rl.load_charts(file) if len(chart)]
    assert {chart.stage for chart in charts} == {"circles", "drum", "lanes"}
    for chart in charts:
        for stage in {chart.stage, "runner"}:
            played = rl.Song(chart, stage=stage).chart
            middle = played.time[len(played) // 2]
            song = quiet_song(played, autoplay=True, section=(middle, middle + 2))
            game = seek(song, middle - 1)
            loop = rl.Loop(game)
            loop.step(0), loop.step(0.99999)
            assert f"note {song.rows.start}" in tags(loop), chart
            run_until(loop, 3.3, fps=5)
            assert game.hud.score > 0, chart
            assert game.note_judge.totals.counts["miss"] == 0, chart


def test_a_lift_has_its_own_look_and_plays_on_release():
    chart = lanes_chart([1.0, 3.0], kind=["lift", ""], meta={"format": "sm"})
    game = rl.InGame(quiet_song(chart, rules="stepmania"))
    loop = run_until(rl.Loop(game), 0.95, [rl.Input("KeyD", True, 0.5)], fps=20)
    assert type(game.notes[0]) is not type(game.notes[1])
    assert game.notes[0].is_active()
    run_until(loop, 1.1, [rl.Input("KeyD", False, 1.0)], fps=20)
    assert "W1" in words(loop)
    assert game.notes[0].state is rl.NoteState.AVOIDED


def test_a_drum_roll_counts_its_hits_and_they_score():
    chart = rl.Chart.from_notes([1.0], end=2.0, kind="roll", lanes=2, stage="drum")
    game = rl.InGame(quiet_song(chart, rules="osu!taiko"))
    loop = run_until(rl.Loop(game), 1.8, tap("KeyF", 1.2) + tap("KeyJ", 1.4), fps=10)
    assert "2 hits" in words(loop)
    run_until(loop, 5, fps=2)
    assert game.hud.score == game.result.score > 0
