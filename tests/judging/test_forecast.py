"""What the browser announces from the tables is what the judge then decides."""

from bisect import bisect_right
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rhythmlab.judging import RULE_NAMES, Bot, Judge, Rules, forecast, simulate
from rhythmlab.judging.rules.holds import HOLDS
from rhythmlab.judging.rules.matching import MATCHING
from tests.judging.plays import tangle

UNSURE = object()


class Browser:
    """All that the browser does: it knows the tables, and which notes are used."""

    def __init__(self, judge):
        ticks = np.arange(-1, judge.chart.duration + 2, 0.1).tolist()
        self.tables = [
            [span for start, end in pairwise(ticks) for span in forecast(judge, lane, start, end)]
            for lane in range(judge.chart.lanes)
        ]
        self.used = set()

    def press(self, time, lane):
        now, spans = round(time * 1e6), self.tables[lane]
        index = bisect_right(spans, now, key=lambda span: span.start_us) - 1
        for candidate in (
            spans[index].candidates if index >= 0 and now < spans[index].end_us else ()
        ):
            if candidate.note not in self.used:
                if candidate.verdict is None:
                    return UNSURE
                self.used.update(candidate.uses)
                return candidate.note, candidate.verdict
            if candidate.blocks:
                break
        return None


def decided(judge, time, lane):
    """What one press earned by itself, as (note, verdict)."""
    judge.advance(time)
    given_out = judge.press(time, lane)
    if judge.taken is None:
        return next(((-1, j.verdict) for j in given_out if j.part in ("empty", "mine")), None)
    own = [j.verdict for j in given_out if j.note == judge.taken and j.part in ("tap", "head")]
    return judge.taken, own[0] if own else "held"


def share_announced(judge, inputs, round_trip):
    """Play over a slow link, checking each announcement. Gives the share of sure presses."""
    browser, replies, silent_until, sure = Browser(judge), [], -np.inf, []
    for time, lane, down in inputs:
        if not down:
            judge.release(time, lane)
            continue
        while replies and replies[0][0] <= time:
            browser.used.update(judge.used[: replies.pop(0)[1]])
        announced = UNSURE if time < silent_until else browser.press(time, lane)
        verdict = decided(judge, time, lane)
        replies.append((time + round_trip, len(judge.used)))
        if announced is UNSURE:
            silent_until = time + round_trip
        else:
            assert announced == verdict, (time, lane)
        sure.append(announced is not UNSURE)
    return np.mean(sure)


def on_the_edges(judge, seed):
    """Presses on the first and last microsecond of spans, where a table would be wrong first."""
    random, tables = np.random.default_rng(seed), Browser(judge).tables
    edges = [
        (s[side] + step, lane)
        for lane, spans in enumerate(tables)
        for s in spans
        for side in (0, 1)
        for step in (-1, 0)
    ]
    picked = sorted(edges[index] for index in random.integers(len(edges), size=60))
    return [(us / 1e6, lane, down) for us, lane in picked for down in (True, False)]


def check(rules, seed, offset_ms, rate, round_trip):
    chart, timing = tangle(seed, count=25), {"offset_ms": offset_ms, "rate": rate}
    bot = Bot(bias_ms=offset_ms, sd_ms=70, miss_rate=0.1, stray_rate=1)
    wild = simulate(chart, bot, seed, rules, rate=rate).inputs()
    for inputs in (wild, on_the_edges(Judge(chart, rules, **timing), seed)):
        share_announced(Judge(chart, rules, **timing), inputs, round_trip)


LINKS = {
    "seed": st.integers(0, 10**6),
    "offset_ms": st.sampled_from([0, -37.3, 250]),
    "rate": st.sampled_from([1, 0.7, 1.5]),
    "round_trip": st.sampled_from([0, 0.05, 0.4]),
}


@pytest.mark.parametrize("rules", RULE_NAMES)
@settings(max_examples=20)
@given(**LINKS)
def test_what_is_announced_is_what_the_judge_decides(rules, seed, offset_ms, rate, round_trip):
    check(rules, seed, offset_ms, rate, round_trip)


@settings(max_examples=120)
@given(
    rules=st.builds(
        Rules,
        name=st.just("mine"),
        grades=st.sampled_from([[("a", 40, 70)], [("a", 20, 50), ("b", 130, 90, 0.5, False)]]),
        matching=st.sampled_from(list(MATCHING)),
        holds=st.sampled_from(list(HOLDS)),
        early_miss_ms=st.sampled_from([0, 170]),
        late_miss_ms=st.sampled_from([0, 150]),
        empty_ms=st.sampled_from([None, (300, 100)]),
        mine_ms=st.sampled_from([0, 60]),
    ),
    **LINKS,
)
def test_so_it_is_for_any_mix_of_policies(rules, seed, offset_ms, rate, round_trip):
    check(rules, seed, offset_ms, rate, round_trip)


@pytest.mark.parametrize("rules", RULE_NAMES)
def test_a_plausible_player_gets_99_percent_of_verdicts_at_once(rules):
    chart = tangle(1, count=1000, gaps=(0, 0.125, 0.125, 0.25, 0.5), lanes=4)
    replay = simulate(chart, Bot(sd_ms=25, miss_rate=0.02, stray_rate=0.02), rules=rules)
    assert share_announced(Judge(chart, rules), replay.inputs(), round_trip=0.15) >= 0.99


def test_tables_tile_and_do_not_depend_on_what_the_judge_has_seen():
    chart = tangle(2)
    fresh, finished = Judge(chart, "beatoraja"), Judge(chart, "beatoraja")
    finished.finish()
    tables = Browser(fresh).tables
    assert tables == Browser(finished).tables
    for spans in tables:
        assert all(a.start_us < a.end_us <= b.start_us for a, b in pairwise(spans))
        assert all(span.candidates for span in spans)
