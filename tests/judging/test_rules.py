"""Rule sets as data: names, a chart's own, and a student's."""

import pytest

from rhythmlab.chart import Chart
from rhythmlab.errors import RhythmLabError
from rhythmlab.judging import RULE_NAMES, Grade, Rules, rules_for, rules_named
from tests.judging.plays import tap, verdicts


def test_a_students_rules_may_be_lopsided():
    mine = Rules("mine", [Grade("great", 20, 40), Grade("okay", 50, 120, weight=0.5)])
    assert [tap(ms, mine) for ms in (-50, -30, 30, 119)] == [None, "okay", "great", "okay"]
    assert verdicts([(1.0, 0, 2.0)], [(1.0, 0, 1.5)], mine) == ["great", "miss"]


@pytest.mark.parametrize("name", RULE_NAMES)
def test_a_rule_set_is_found_again_by_its_full_name(name):
    rules = rules_named(name)
    assert rules_named(rules.name.upper()) == rules
    assert rules.verdicts[-1] == "miss" and not rules.keeps_combo("miss")


@pytest.mark.parametrize("name", RULE_NAMES)
def test_scaling_widens_every_grade(name):
    rules = rules_named(name)
    wide = rules.scaled(2)
    assert [tap(-1.9 * grade.early_ms, wide) for grade in rules.grades] == [
        grade.name for grade in rules.grades
    ]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Wife3", "etterna J4"),
        ("osu mania stable", "osu!mania OD 8"),
        ("osu-mania-scorev2 od9.5", "osu!mania V2 OD 9.5"),
        ("taiko", "osu!taiko OD 5"),
        ("StepMania judge 7", "stepmania J7"),
    ],
)
def test_names_as_people_type_them(typed, name):
    assert rules_named(typed).name == name


@pytest.mark.parametrize(
    ("stage", "meta", "name"),
    [
        ("lanes", {"format": "osu", "od": 7.2}, "osu!mania OD 7.2"),
        ("lanes", {"format": "osu", "od": 99}, "osu!mania OD 10"),
        ("drum", {"format": "osu", "od": 6}, "osu!taiko OD 6"),
        ("drum", {"format": "tja"}, "osu!taiko OD 5"),
        ("lanes", {"format": "ssc"}, "stepmania J4"),
        ("lanes", {"format": "bms", "rank": 0}, "beatoraja rank 0"),
        ("lanes", {"format": "bms", "rank": "?"}, "beatoraja rank 2"),
        ("lanes", {"format": "qua"}, "quaver"),
        ("lanes", {"format": "rhythmlab"}, "runner"),
        ("runner", {"format": "osu"}, "runner"),
    ],
)
def test_a_chart_picks_its_own_games_rules(stage, meta, name):
    assert rules_for(Chart.from_notes([1.0], lanes=2, stage=stage, meta=meta)).name == name


def test_bemuse_eases_only_for_a_bms_level():
    for made_for, name in (("bms", "bemuse level 3"), ("sm", "bemuse")):
        chart = Chart.from_notes([1.0], meta={"format": made_for, "level": 3})
        assert rules_named("bemuse", chart).name == name


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: rules_named("guitar"), "Choose from runner"),
        (lambda: rules_named("stepmania J12"), "from 1 to 9"),
        (lambda: Rules("x", []), "grades"),
        (lambda: Rules("x", [("great", 30)]), "Write them as"),
        (lambda: Rules("x", [Grade("great", -30, 30)]), "minus sign"),
        (lambda: Rules("x", [Grade("great", float("nan"), 30)]), "windows from 0"),
        (lambda: Rules("x", [Grade("okay", 80, 80), Grade("great", 30, 30)]), "narrowest"),
        (lambda: Rules("x", [Grade("miss", 30, 30)]), "taken"),
        (lambda: Rules("x", [Grade("great", 30, 30)], matching="best"), "one of"),
    ],
)
def test_wrong_rules_name_the_cure(make, words):
    with pytest.raises(RhythmLabError, match=words):
        make()
