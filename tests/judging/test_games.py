"""Each real game's windows, matching and holds, against the figures that the games publish."""

import pytest

from rhythmlab.chart import Chart, load_chart
from rhythmlab.judging import Judge, Replay, judge, rules_named
from rhythmlab.judging.totals import wife3
from tests.judging.plays import play, tap, verdicts

HOLD = [(1.0, 0, 2.0)]

# Errors in ms, in pairs on either side of an edge, and what each earns.
EDGES = {
    "osu!mania OD 8": {
        16: "perfect",
        16.4: "perfect",
        17: "great",
        40: "great",
        41: "good",
        73: "good",
        74: "ok",
        102: "ok",
        103: None,
        -103: "ok",
        -104: "meh",
        -127: "meh",
        -128: "miss",
        -164: "miss",
        -165: None,
    },
    "osu!mania lazer OD 5": {19.5: "perfect", 19.6: "great", 136.5: "meh", 137: None, -173: "miss"},
    "osu!mania V2 OD 10": {13: "perfect", 14: "great"},
    "osu!taiko OD 5": {34: "great", 35: "ok", 79: "ok", 80: "miss", -95: "miss", -96: None},
    "osu!taiko lazer OD 10": {19: "great", 20: "ok", 49: "ok", 50: None, -69: "miss", -70: None},
    "stepmania": {22.5: "W1", 22.501: "W2", -90: "W3", 135: "W4", -180: "W5", -180.001: None},
    "stepmania justice": {4.5: "W1", 4.6: "W2", 36: "W5", 37: None},
    "itg": {23: "W1", 23.1: "W2", 103.5: "W3", 103.6: "W4", 181.5: "W5", 181.6: None},
    "etterna J7": {11.25: "W1", 67.5: "W4", 68: "W5", 180: "W5", 181: None},
    "etterna J1": {22.5: "W1", 23: "W2"},
    "beatoraja rank 3": {
        20: "pgreat",
        60: "great",
        150: "good",
        280: "bad",
        -220: "bad",
        -221: None,
    },
    "beatoraja rank 1": {10: "pgreat", 11: "great", 140: "bad", 141: None},
    "quaver": {18: "marvelous", 19: "perfect", 127: "okay", 128: None, -164: "miss", -165: None},
    "bemuse": {19.999: "meticulous", 20: "precise", 100: "offbeat", -199: "offbeat", -200: None},
    "bemuse level 2": {23: "meticulous", 99: "precise", 179: "good", 180: "offbeat"},
    "bemuse level 4": {21: "meticulous", 22: "precise", 69: "precise", 139: "good", 140: "offbeat"},
}


@pytest.mark.parametrize("rules", EDGES)
def test_windows(rules):
    assert {ms: tap(ms, rules) for ms in EDGES[rules]} == EDGES[rules]


@pytest.mark.parametrize(
    ("rules", "press", "note"),
    [
        ("osu!mania", 1.09, 0),
        ("osu!mania lazer", 1.099, 0),
        ("osu!mania lazer", 1.1, 1),
        ("quaver", 1.11, 0),
        ("stepmania", 1.049, 0),
        ("stepmania", 1.05, 1),
        ("beatoraja rank 3", 1.15, 0),
        ("beatoraja rank 3", 1.151, 1),
        ("bemuse", 1.099, 0),
        ("bemuse", 1.1, 1),
    ],
)
def test_which_of_two_notes_a_press_takes(rules, press, note):
    assert play([1.0, 1.1], [press], rules).error_notes.tolist() == [note]


def test_stable_swallows_a_press_while_a_note_that_was_hit_lies_ahead():
    assert verdicts([1.0, 1.1], [0.97, 0.99, 1.1], "osu!mania") == ["great", "perfect"]
    assert verdicts([1.0, 1.1], [0.97, 0.99, 1.1], "osu!mania lazer") == ["great", "meh"]


@pytest.mark.parametrize(
    ("rules", "presses", "expected"),
    [
        ("osu!mania", [(1.019, 0, 2.019)], "perfect"),
        ("osu!mania", [(1.019, 0, 2.020)], "great"),
        ("osu!mania", [(1.020, 0, 2.0)], "great"),
        ("osu!mania", [(1.019, 0, 9.0)], "good"),
        ("osu!mania", [(1.020, 0, 9.0)], "ok"),
        ("osu!mania", [(1.0, 0, 1.5)], "miss"),
        ("osu!mania", [(1.0, 0, 1.5), (1.6, 0, 2.0)], "meh"),
        ("osu!mania", [(0.96, 0, 0.98), (1.0, 0, 2.0)], "good"),
        ("osu!mania", [(1.5, 0, 2.0)], "meh"),
        ("osu!mania", [(0.85, 0, 2.0)], "meh"),
        ("osu!mania", [(0.85, 0, 0.9), (1.0, 0, 2.0)], "miss"),
        ("osu!mania lazer", [(1.0, 0, 2.024)], "perfect perfect"),
        ("osu!mania lazer", [(1.0, 0, 2.025)], "perfect great"),
        ("osu!mania lazer", [(1.0, 0, 2.2)], "perfect miss"),
        ("osu!mania lazer", [(1.5, 0, 2.0)], "miss meh"),
        ("osu!mania lazer", [(1.0, 0, 1.2), (1.5, 0, 2.0)], "perfect meh"),
        ("osu!mania lazer", [(1.0, 0, 1.8), (1.9, 0, 2.0)], "perfect miss"),
        ("osu!mania V2", [(1.0, 0, 1.8), (1.9, 0, 2.0)], "perfect meh"),
        ("osu!mania V2", [(1.0, 0, 2.153)], "perfect ok"),
        ("osu!mania V2", [(1.0, 0, 2.154)], "perfect miss"),
        ("stepmania", [(1.0, 0, 1.75)], "W1 kept"),
        ("stepmania", [(1.0, 0, 1.749)], "W1 dropped"),
        ("stepmania", [(1.0, 0, 1.2), (1.44, 0, 2.0)], "W1 kept"),
        ("stepmania", [(1.0, 0, 1.2), (1.46, 0, 2.0)], "W1 dropped"),
        ("stepmania", [], "miss dropped"),
        ("beatoraja rank 3", [(1.05, 0, 9.0)], "great"),
        ("beatoraja rank 3", [(1.0, 0, 1.83)], "good"),
        ("beatoraja rank 3", [(1.0, 0, 1.5)], "bad"),
        ("beatoraja CN rank 3", [(1.05, 0, 2.12)], "great pgreat"),
        ("beatoraja CN rank 3", [], "miss miss"),
        ("beatoraja HCN rank 3", [(1.05, 0, 2.12)], "great pgreat"),
        ("quaver", [(1.0, 0, 2.027)], "marvelous marvelous"),
        ("quaver", [(1.0, 0, 1.81)], "marvelous good"),
        ("quaver", [(1.0, 0, 1.809)], "marvelous miss"),
        ("quaver", [(1.0, 0, 9.0)], "marvelous good"),
        ("quaver", [(0.85, 0, 2.0)], "miss miss"),
        ("bemuse", [(1.0, 0, 2.199)], "meticulous good"),
        ("bemuse", [(1.0, 0, 2.2)], "meticulous miss"),
        ("bemuse level 1", [(1.0, 0, 2.179)], "meticulous precise"),
        ("bemuse level 1", [(1.0, 0, 2.18)], "meticulous good"),
    ],
)
def test_holds(rules, presses, expected):
    assert verdicts(HOLD, presses, rules) == expected.split()


def test_a_dropped_osu_hold_gives_way_to_the_next_note():
    notes = [(1.0, 0, 1.5), (1.55, 0)]
    presses = [(1.0, 0, 1.1), (1.45, 0, 1.46), (1.56, 0, 1.57)]
    assert verdicts(notes, presses, "osu!mania") == ["miss", "ok"]


def test_a_roll_needs_tapping():
    roll = [(1.0, 0, 2.2, "roll")]
    assert verdicts(roll, [(1.0, 0, 2.2)], "stepmania") == ["W1", "dropped"]
    assert verdicts(roll, [(t, 0, t + 0.05) for t in (1, 1.4, 1.8)], "stepmania") == ["W1", "kept"]


@pytest.mark.parametrize(
    ("presses", "mines"),
    [
        ([(1.0, 0, 1.1)], 0),
        ([(1.0, 0)], 0),
        ([(1.0, 0, 1.6)], 1),
        ([(1.41, 0, 1.6), (1.55, 0, 1.56)], 1),
        ([(1.591, 0, 1.6)], 0),
        ([(1.5, 1, 1.6)], 0),
    ],
)
def test_a_mine_goes_off_once_under_a_press_or_a_key_held_down(presses, mines):
    assert play([1.0], presses, "stepmania", chart={"mines": ((1.5, 0),)}).counts["mine"] == mines


def test_stepmania_scores_a_chord_once_by_its_latest_press():
    chords = [(1.0, 0), (1.0, 1), (2.0, 0), (2.0, 1)]
    result = play(chords, [(0.9, 0), (1.03, 1), (2.0, 0)], "stepmania")
    assert {name: n for name, n in result.counts.items() if n} == {"W2": 1, "miss": 1}
    assert result.accuracy == pytest.approx(2 / 6)


def test_taiko_has_one_queue_and_the_wrong_colour_misses():
    assert verdicts([(1.0, 0), (1.06, 1)], [(1.05, 1), (1.06, 1)], "osu!taiko") == ["miss", "great"]


def test_a_big_notes_second_key_takes_no_note():
    presses = [1.0, 1.02, 1.1]
    assert verdicts([(1.0, 0, None, "big"), 1.1], presses, "osu!taiko") == ["great", "great"]
    assert verdicts([1.0, 1.1], presses, "osu!taiko") == ["great", "miss"]


@pytest.mark.parametrize(("rules", "last_ms"), [("osu!taiko", 29), ("osu!taiko lazer", 30)])
def test_how_long_a_big_note_waits_for_its_second_key(rules, last_ms):
    notes = [(1.0, 0, None, "big"), 1.05]
    assert verdicts(notes, [1.0, 1 + last_ms / 1000], rules) == ["great", "miss"]
    assert verdicts(notes, [1.0, 1.001 + last_ms / 1000], rules) == ["great", "great"]


def test_a_drum_roll_gives_no_grade():
    assert verdicts([(1.0, 0, 2.0, "roll"), 3.0], [1.0, 1.5, 3.0], "osu!taiko") == ["great"]


def test_an_empty_poor_leaves_the_note_and_breaks_the_combo_only_with_five_keys():
    for lanes, combo in ((7, 2), (5, 1)):
        result = play([1, 2], [1, 1.4, 1.6, 2, 2.1], "beatoraja", chart={"lanes": lanes})
        assert (result.counts["empty"], result.max_combo, result.accuracy) == (2, combo, 1)


def test_a_turntable_has_its_own_rules():
    scratch = {"lanes": 8, "meta": {"scratch": "0"}}
    assert tap(30, "beatoraja rank 3", chart=scratch) == "pgreat"
    assert tap(31, "beatoraja rank 3", chart=scratch) == "great"
    assert verdicts(HOLD, [(1.0, 0, 9.0)], "bemuse", chart=scratch) == ["meticulous"] * 2


@pytest.mark.parametrize(
    ("scale", "points"),
    [
        (1, [2, 1.9838, 1.5745, 0, -1.1957, -3.3478, -5.5]),
        (0.5, [1.9992, 1.8187, -0.6802, -2.8223, -5.5, -5.5, -5.5]),
    ],
)
def test_the_wife3_curve(scale, points):
    errors = [5, -22.5, 45, 65, 90, 135, 180]
    assert [wife3(ms, scale) for ms in errors] == pytest.approx(points, abs=1e-4)


@pytest.mark.parametrize(
    ("rules", "accuracy"),
    [
        ("osu!mania", (300 + 200 + 0) / 900),
        ("osu!mania lazer", (305 + 200 + 0 + 0) / 1220),
        ("itg", 0),
        ("etterna", (2 + 1.5745 - 5.5 - 4.5) / 6),
        ("beatoraja rank 3", (2 + 1 + 0) / 6),
        ("quaver", (100 + 65 - 50 - 50) / 400),
        ("bemuse", (100 + 80) / 400),
    ],
)
def test_accuracy(rules, accuracy):
    result = play([1.0, 2.0, (3.0, 0, 4.0)], [1.0, 2.045], rules)
    assert result.accuracy == pytest.approx(accuracy, abs=1e-4)


def test_osu_cuts_its_windows_down_after_the_rate():
    assert rules_named("osu!mania OD 6.5").grades[1].late_ms == 44.5
    assert [tap(ms, "osu!mania OD 6.5", rate=1.5) for ms in (66, 67)] == ["great", "good"]


@pytest.mark.parametrize(
    ("meta", "edges"),
    [
        ({"mode": "pms", "rank": 3}, {20: "pgreat", 50: "great", 117: "good", 183: "bad"}),
        ({"mode": "pms", "rank": 0}, {20: "pgreat", 21: "good", 38: "good", 39: "bad", 184: None}),
        ({"mode": "keyboard", "rank": 3}, {30: "pgreat", 90: "great", 320: "bad", -241: None}),
    ],
)
def test_pms_and_24_keys_have_windows_of_their_own(meta, edges):
    chart = {"lanes": 9, "meta": {"format": "bms", **meta}}
    assert {ms: tap(ms, None, chart=chart) for ms in edges} == edges


@pytest.mark.parametrize(
    ("name", "text", "pgreat_ms"),
    [
        ("a.bms", "#RANK 1", 10),
        ("a.bms", "#RANK 9", 15),
        ("a.bms", "#DEFEXRANK 200", 30),
        ("a.bmson", '"judge_rank": 100', 20),
        ("a.bmson", '"judge_rank": 1', 10),
        ("a.bmson", '"level": 1', 20),
    ],
)
def test_every_way_of_giving_a_rank(tmp_path, name, text, pgreat_ms):
    bmson = '{"version": "1.0.0", "info": {"init_bpm": 120, %s}, "sound_channels": [%s]}'
    note = '{"name": "", "notes": [{"x": 1, "y": 480}]}'
    whole = f"#BPM 120\n{text}\n#00111:01" if name == "a.bms" else bmson % (text, note)
    (tmp_path / name).write_text(whole)
    assert Judge(load_chart(tmp_path / name)).rules.grades[0].late_ms == pytest.approx(pgreat_ms)


@pytest.mark.parametrize(("mode", "expected"), [(1, "pgreat"), (2, "pgreat miss")])
def test_the_charts_lnmode_decides_how_a_hold_counts(tmp_path, mode, expected):
    (tmp_path / "a.bms").write_text(f"#BPM 120\n#LNMODE {mode}\n#00151:0101")
    replay = Replay.from_presses(load_chart(tmp_path / "a.bms"), [(2.0, 1, 3.5)])
    assert judge(replay).hits.verdict.tolist() == expected.split()


@pytest.mark.parametrize(
    ("rules", "press", "expected"),
    [
        ("quaver", (1.4, 0, 1.48), ""),
        ("quaver", (1.4, 0, 1.483), "miss"),
        ("quaver", (1.518, 0, 1.6), "miss"),
        ("quaver", (1.52, 0, 1.6), ""),
        ("beatoraja", (1.4, 0, 1.499), ""),
        ("beatoraja", (1.4, 0, 1.501), "mine"),
        ("beatoraja", (1.501, 0, 1.6), ""),
    ],
)
def test_a_key_that_is_down_near_a_mine(rules, press, expected):
    result = play([9.0], [press, 9.0], rules, chart={"mines": ((1.5, 0),), "lanes": 7})
    assert result.hits.verdict.tolist()[:-1] == expected.split()
    assert (result.accuracy < 1) == (expected == "miss")


def test_a_lift_is_hit_by_a_release():
    lift = [(1.0, 0, None, "lift")]
    assert verdicts(lift, [(0.5, 0, 1.0)], "stepmania") == ["W1"]
    assert verdicts(lift, [(1.0, 0, 1.5)], "stepmania") == ["miss"]
    assert verdicts(lift, [(1.0, 0, 1.5)], "runner") == ["success"]
    assert play(lift, [0.1, (0.5, 0, 1.0)], "stepmania").timed_hits().press.tolist() == [1]


def test_a_dropped_osu_hold_breaks_the_combo_at_once():
    notes = [(1.0, 0, 3.0), (1.2, 1), (2.0, 1), (2.2, 1)]
    presses = [(1.0, 0, 1.5), (1.2, 1), (2.0, 1), (2.2, 1), (2.5, 0, 3.0)]
    result = play(notes, presses, "osu!mania lazer")
    assert (result.max_combo, result.is_full_combo, result.counts["miss"]) == (3, False, 0)


def test_hits_on_a_drum_roll_add_to_the_score_alone():
    live = Judge(Chart.from_notes([1.0], end=2.0, kind="roll"), "osu!taiko")
    assert [live.press(time, 1) for time in (0.9, 1.0, 1.5, 2.1)] == [[]] * 4
    assert (live.totals.roll_hits[0], live.totals.score, live.combo) == (2, 20, 0)


def test_pms_forgives_a_short_gap_in_a_hold_and_repeated_empty_presses():
    pms = {"lanes": 9, "meta": {"format": "bms", "mode": "pms"}}
    assert verdicts(HOLD, [(1, 0, 1.2), (1.39, 0, 2)], None, chart=pms) == ["pgreat"]
    assert verdicts(HOLD, [(1, 0, 1.2), (1.41, 0, 2)], None, chart=pms) == ["bad"]
    assert verdicts([1.0], [0.6, 0.7, 1.0, 1.1], None, chart=pms) == ["empty", "pgreat"]


def test_a_pms_note_can_be_hit_again_after_an_early_bad():
    pms = {"lanes": 9, "meta": {"format": "bms", "mode": "pms"}}
    result = play([1.0, 1.25], [0.85, 1.0, 1.25], None, chart=pms)
    assert [one.verdict for one in result.judgments] == ["bad", "pgreat", "pgreat"]
    assert (result.accuracy, result.max_combo, result.is_full_combo) == (1, 2, False)
    assert verdicts([1.0], [0.85, 0.86, 1.15], None, chart=pms) == ["bad"]
    assert verdicts([1.0], [0.85, 1.0], "beatoraja") == ["empty", "bad"]


def test_lazer_taiko_takes_one_note_at_an_instant():
    for rules, second in (("osu!taiko", "ok"), ("osu!taiko lazer", "miss")):
        assert verdicts([1.0, 1.06], [1.0, 1.0], rules) == ["great", second]
    assert verdicts([1.0, 1.06], [1.0, 1.001], "osu!taiko lazer") == ["great", "ok"]


def test_a_drum_roll_of_no_length_is_not_missed():
    assert verdicts([(1.0, 0, 1.0, "balloon"), 2.0], [2.0], "osu!taiko") == ["great"]


def test_stable_also_swallows_a_press_after_a_very_short_hold():
    presses = [(0.96, 0, 0.98), (0.99, 0, 0.995), 1.1]
    assert verdicts([(1.0, 0, 1.02), 1.1], presses, "osu!mania")[1] == "perfect"


def test_under_score_v2_a_hold_whose_head_was_missed_takes_the_next_press():
    notes, presses = [(1.0, 0, 1.1), 1.2], [(1.19, 0, 1.22)]
    assert verdicts(notes, presses, "osu!mania V2 OD 7") == ["miss", "meh", "miss"]
