"""Small charts, and simulated plays of them with known faults."""

import numpy as np

import rhythmlab as rl

STRICT = rl.Rules("strict", [rl.Grade("great", 30, 30), rl.Grade("okay", 120, 120, weight=0.5)])
AWKWARD = "=1+1 <script>alert(1)</script> $\\frac{$ 夜に駆ける 밤편지"


def song(notes=400, lanes=4, holds=0.0, **details):
    random = np.random.default_rng(notes)
    beats = 4 + np.cumsum(random.choice([0.5, 1.0], notes))
    length = 0.4 * (random.random(notes) < holds)
    return rl.Chart.from_beats(
        beats, random.integers(lanes, size=notes), length=length, bpm=100, **details
    )


def played(chart=None, rules=STRICT, seed=0, details=None, **faults):
    chart = song() if chart is None else chart
    return rl.judge(rl.simulate(chart, rl.Bot(**faults), seed, rules, **details or {}))


def pressed(chart, presses, **details):
    return rl.judge(rl.Replay.from_presses(chart, presses, **details))


def thin_plays():
    """Plays with too little in them for most questions."""
    chart, random = song(60), np.random.default_rng(0)
    mashing = zip(random.uniform(0, chart.duration, 300), random.integers(4, size=300), strict=True)
    return {
        "no notes": pressed(rl.Chart.from_notes([]), [(1.0, 0)]),
        "no presses": pressed(chart, []),
        "one hit": pressed(chart, [(chart.time[0] + 0.01, chart.lane[0])]),
        "two notes": played(song(2)),
        "one chord": played(rl.Chart.from_notes([1.0] * 24, range(24))),
        "autoplay": played(chart, sd_ms=0),
        "mashing": pressed(chart, mashing),
        "empty section": played(chart, details={"section": (0.0, 0.1)}),
    }
