"""Simulated players, whose faults are known, to test the judge and the statistics against."""

import math
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from itertools import accumulate
from numbers import Real
from typing import Any, cast

import numpy as np

from rhythmlab.chart import Chart
from rhythmlab.chart.model import require_chart
from rhythmlab.errors import RhythmLabError
from rhythmlab.estimate import Flags, Floats
from rhythmlab.judging.aiming.bot import cursor_path, presses_in_turn
from rhythmlab.judging.replay import TAP_S, Replay
from rhythmlab.judging.result import judge
from rhythmlab.judging.rules.holds import HOLDS
from rhythmlab.judging.rules.presets import resolve
from rhythmlab.judging.rules.rules import MINES, Rules
from rhythmlab.judging.stroke import lane_number
from rhythmlab.judging.targets import check_timing

KEY_UP_S = 0.001
"""A key comes up at least this long before it goes down again."""
ROLL_S = 0.1
"""The time between the taps that keep a roll alive."""
_NEEDS: dict[str, tuple[Callable[[float], bool], str]] = {
    "bias_ms": (math.isfinite, "a number"),
    "sd_ms": (lambda ms: 0 <= ms < math.inf, "a number, 0 or more"),
    "lag1": (lambda r: -1 < r < 1, "above -1 and below 1"),
    "drift_ms_per_min": (math.isfinite, "a number"),
    "miss_rate": (lambda share: 0 <= share <= 1, "a share from 0 to 1"),
    "miss_run": (lambda misses: 1 <= misses < math.inf, "a number, 1 or more"),
    "miss_gap": (lambda notes: 1 <= notes < math.inf, "a number, 1 or more"),
    "frame_rate": (lambda rate: 0 < rate < math.inf, "above 0"),
    "aim_sd": (lambda radii: 0 <= radii <= 100, "from 0 to 100"),
    "stray_rate": (lambda per_note: 0 <= per_note <= 100, "from 0 to 100"),
}


@dataclass(frozen=True)
class Bot:
    """A simulated player. `Bot(sd_ms=0)` is autoplay. All milliseconds are real ones."""

    bias_ms: float = 0.0
    """The mean error. Negative is early."""
    sd_ms: float = 20.0
    lag1: float = 0.0
    """The correlation of each error with the one before, above -1 and below 1."""
    drift_ms_per_min: float = 0.0
    """How fast the bias grows, from the first note on."""
    miss_rate: float = 0.0
    """The share of notes that it does not press at all."""
    lane_bias_ms: Sequence[float] | Mapping[int, float] = ()
    """Extra bias for each lane."""
    frame_rate: float | None = None
    """If given, each stamp waits for the next frame, as in a game that polls its keys."""
    stray_rate: float = 0.0
    """Extra presses at random times, per note of the chart."""
    aim_sd: float | None = None
    """Where it aims: its spread along each axis, in radii of a circle. None is `sd_ms` / 100."""
    miss_run: float = 1.0
    """How many misses come in one run, on average. At 1, each miss is independent."""
    miss_gap: float = 1.0
    """The mean number of notes from one miss of a run to the next."""

    def __post_init__(self) -> None:
        for name, (is_met, need) in _NEEDS.items():
            value = getattr(self, name)
            if name in ("frame_rate", "aim_sd") and value is None:
                continue
            if not (isinstance(value, Real) and is_met(float(value))):
                raise RhythmLabError(f"A bot's {name} must be {need}, not {value!r:.40}.")


def simulate(
    chart: Chart,
    bot: Bot = Bot(),
    seed: int | None = 0,
    rules: Rules | str | None = None,
    **details: Any,
) -> Replay:
    """A bot's play of a chart. The same seed gives the same play.

    `details` such as `sd_ms` change the bot, and the others, such as `rate`, go to the Replay.
    A `mode`, on a `stage`, is run with the bot's keys. It may end the play, and so may a `life`.

    >>> simulate(Chart.from_notes([1.0, 2.0]), Bot(bias_ms=-20, sd_ms=0)).time.tolist()
    [0.98, 1.98]
    """
    require_chart(chart)
    if not isinstance(bot, Bot):
        raise RhythmLabError(f"simulate needs a Bot, such as Bot(sd_ms=20), not {bot!r:.40}.")
    bot = replace(bot, **{f.name: details.pop(f.name) for f in fields(Bot) if f.name in details})
    try:
        random = np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise RhythmLabError(f"A seed is a whole number, 0 or more, not {seed!r:.40}.") from None
    rules, rate = resolve(rules, chart), details.get("rate", 1)
    check_timing(0, rate)
    if rate > 10:
        raise RhythmLabError(f"The usual rate is 1. For {rate:g}%, write rate={rate / 100:g}.")
    bias_ms = _bias_ms(chart, bot, rate)
    time = chart.time + (bias_ms + _noise_ms(bot, len(chart), random)) * rate / 1000
    let_go = chart.end + (bias_ms + random.normal(0, bot.sd_ms, len(chart))) * rate / 1000
    release = np.where(np.isnan(chart.end), time + TAP_S * rate, np.fmax(let_go, time + KEY_UP_S))
    pressed = _pressed(bot, len(chart), random)
    presses = np.column_stack([time, chart.lane, release])
    if rules.aims:
        presses = presses_in_turn(chart, time, rate)
        spread = bot.sd_ms / 100 if bot.aim_sd is None else bot.aim_sd
        off = random.normal(0, spread, (len(chart), 2)) @ np.array([1, 1j])
        details["cursor"] = cursor_path(chart, time, off, rate)
    strays = _strays(chart, bot, presses[pressed], random)
    rolls = _roll_taps(chart, presses, pressed, rules, rate)
    if not HOLDS[rules.holds].is_graded:
        pressed &= np.isnan(chart.end)
    if rules.lifts and "lift" in chart.kind:
        _release_on_lifts(chart, presses, pressed, rules.reach_ms / 1000 * rate)
    if rules.second_key_ms:
        second_keys = _second_keys(chart, presses, pressed, rules.second_key_ms / 1000 * rate)
        rolls = np.concatenate([rolls, second_keys])
    presses = np.concatenate([presses[pressed], strays, rolls])
    presses = presses[np.argsort(presses[:, 0], kind="stable")]
    if rules.one_note_per_instant:
        _spread_instants(presses)
    _release_in_time(presses, _mines_to_avoid(chart, rules, rate))
    if bot.frame_rate:
        frame = rate / bot.frame_rate
        presses[:, ::2] = np.ceil(presses[:, ::2] / frame - 1e-9) * frame
    details |= {"rules": rules, "simulated": True}
    if isinstance(details.get("mode"), str | None):
        return _until_it_fails(Replay.from_presses(chart, presses, **details))
    mode, stage = details.pop("mode"), details.pop("stage", None)
    if not (isinstance(mode, type) and hasattr(mode, "simulated")):
        raise RhythmLabError(f"{mode!r:.40} is not a mode. Give a subclass of rl.InGame.")
    return cast(Replay, mode.simulated(Replay.from_presses(chart, presses, **details), stage))


def _until_it_fails(replay: Replay) -> Replay:
    """The play up to the verdict that empties its life bar, if it has one."""
    if replay.life is None:
        return replay
    judgments = judge(replay).judgments
    levels = replay.life.levels(judgments, replay.rules)
    if not levels or levels[-1] > 0:
        return replay

    def verdicts_until(ms: int) -> int:
        return len(judge(replace(replay, ended_at=ms / 1000)).judgments)

    every_ms = range(-1000, round(1000 * replay.chart.duration) + 10_000)
    ms = every_ms[bisect_left(every_ms, len(levels), key=verdicts_until)]
    return replace(replay, ended_at=ms / 1000, failed=True)


def _bias_ms(chart: Chart, bot: Bot, rate: float) -> Floats:
    """The error that the bot makes on average, at each note."""
    extra = bot.lane_bias_ms
    try:
        pairs = extra.items() if isinstance(extra, Mapping) else enumerate(extra)
        by_lane = {lane_number(lane): float(ms) for lane, ms in pairs}
    except (TypeError, ValueError):
        raise RhythmLabError(
            f"A bot's lane_bias_ms is a list or {{lane: ms}}, not {extra!r:.40}."
        ) from None
    lanes = np.array([by_lane.get(lane, 0.0) for lane in range(chart.lanes)])
    minutes = (chart.time - chart.time[:1]) / rate / 60
    return np.asarray(bot.bias_ms + lanes[chart.lane] + bot.drift_ms_per_min * minutes)


def _noise_ms(bot: Bot, count: int, random: np.random.Generator) -> Floats:
    """Errors with the bot's spread, each keeping `lag1` of the one before."""
    noise = random.normal(0, bot.sd_ms, count)
    if not bot.lag1:
        return noise
    fresh = math.sqrt(1 - bot.lag1**2)
    return np.array(list(accumulate(noise.tolist(), lambda old, new: bot.lag1 * old + fresh * new)))


def _pressed(bot: Bot, count: int, random: np.random.Generator) -> Flags:
    """Which notes the bot plays. After a miss, the run goes on, or else a long gap follows."""
    if bot.miss_run == 1 or not 0 < bot.miss_rate < 1:
        return random.random(count) >= bot.miss_rate
    short = min(bot.miss_gap, 1 / bot.miss_rate)
    long = bot.miss_run / bot.miss_rate - (bot.miss_run - 1) * short
    goes_on = random.random(count) >= 1 / bot.miss_run
    goes_on[:1] = False
    missed = np.cumsum(random.geometric(1 / np.where(goes_on, short, long))) - 1
    return ~np.isin(np.arange(count), missed)


def fit_runs(missed: Flags) -> dict[str, float]:
    """The `miss_run` and `miss_gap` that fit some misses best. Empty if chance explains them."""
    gaps = np.diff(np.flatnonzero(missed))
    if len(gaps) < 3 or missed.mean() > 0.5:
        return {}

    def chance(mean_gap: float) -> Floats:
        return np.asarray((1 - 1 / mean_gap) ** (gaps - 1) / mean_gap + 1e-300)

    goes_on, short, long = 0.5, 2.0, 2 / missed.mean()
    for _ in range(50):  # Expectation-maximisation: each gap is in a run, or between two.
        mixed = goes_on * chance(short) + (1 - goes_on) * chance(long)
        in_a_run = goes_on * chance(short) / mixed
        goes_on = in_a_run.sum() / missed.sum()
        short = max(in_a_run @ gaps / in_a_run.sum(), 1.001)
        long = max((len(missed) - in_a_run @ gaps) / (missed.sum() - in_a_run.sum()), 1.001)
    if np.log(mixed / chance(1 / missed.mean())).sum() < 3:
        return {}
    return {"miss_run": round(float(1 / (1 - goes_on)), 2), "miss_gap": round(float(short), 2)}


def _strays(chart: Chart, bot: Bot, meant: Floats, random: np.random.Generator) -> Floats:
    """Presses that aim at nothing. A key that is already down cannot make one."""
    count = random.poisson(bot.stray_rate * len(chart))
    if not count:
        return np.empty((0, 3))
    time = random.uniform(chart.time[0], chart.duration, count)
    lane = random.integers(chart.lanes, size=count)
    free = np.ones(count, dtype=bool)
    for key in range(chart.lanes):
        downs, ups = np.sort(meant[meant[:, 1] == key][:, ::2], axis=0).T
        at = time[lane == key]
        free[lane == key] = np.searchsorted(downs, at, "right") == np.searchsorted(ups, at)
    return np.column_stack([time, lane, time + TAP_S])[free]


def _roll_taps(chart: Chart, presses: Floats, pressed: Flags, rules: Rules, rate: float) -> Floats:
    """The taps that follow each roll's head, where the rules have rolls."""
    drumming, holds = not HOLDS[rules.holds].is_graded, chart.end > chart.time
    if not rules.is_roll("roll"):
        return np.empty((0, 3))
    gap = min(ROLL_S, max(rules.let_go_ms[1] / 2000, KEY_UP_S)) * rate
    reach = rules.reach_ms / 1000 * rate + KEY_UP_S  # No tap may take a note instead.
    taps = np.array(
        [
            (time, presses[note, 1], time + TAP_S)
            for note in np.flatnonzero(pressed & holds)
            if rules.is_roll(chart.kind[note])
            for time in np.arange(presses[note, 0] + gap, presses[note, 2] - reach, gap)
        ]
    ).reshape(-1, 3)
    if not drumming:
        return taps
    first, last = np.searchsorted(chart.time[~holds], [taps[:, 0] - reach, taps[:, 0] + reach])
    return np.compress(first == last, taps, axis=0)


def _release_on_lifts(chart: Chart, presses: Floats, pressed: Flags, reach: float) -> None:
    """Make each lift a release. A key that is down just before it stays down until then."""
    latest: dict[int, int] = {}
    by_lane = sorted((lane, time) for time, lane in chart.mines)
    for note in np.flatnonzero(pressed).tolist():
        lane, time = int(chart.lane[note]), presses[note, 0]
        before, latest[lane] = latest.get(lane), note
        if chart.kind[note] != "lift":
            continue
        up = -math.inf if before is None else presses[before, 2]
        down = -math.inf if before is None else presses[before, 0]
        since = max(down, time - 2 * reach)
        mines = bisect_left(by_lane, (lane, time)) - bisect_left(by_lane, (lane, since))
        lead = KEY_UP_S / 2 if mines else min(TAP_S, max(time - up, 0) / 3)
        presses[note] = time - lead, lane, time
        if before is not None and time - up <= reach and chart.kind[before] != "lift" and not mines:
            presses[before, 2], pressed[note] = max(time, down), False


def _second_keys(chart: Chart, presses: Floats, pressed: Flags, wait: float) -> Floats:
    """A second press for each big note that would otherwise use up the next note's press."""
    is_big = pressed & (np.array(chart.kind, dtype=object) == "big")
    is_followed = np.zeros_like(is_big)
    for lane in range(chart.lanes):
        rows = np.flatnonzero(chart.lane == lane)
        is_followed[rows] = np.diff(chart.time[rows], append=np.inf) <= wait + KEY_UP_S
    return np.asarray(presses[is_big & is_followed])


def _spread_instants(presses: Floats) -> None:
    """Delay each press until two microseconds after the one before it, if it comes sooner."""
    steps = np.arange(len(presses)) * 2e-6
    delay = np.maximum.accumulate(presses[:, 0] - steps) - (presses[:, 0] - steps)
    presses[:, ::2] += delay[:, None]


def _mines_to_avoid(chart: Chart, rules: Rules, rate: float) -> list[tuple[float, int]]:
    """For each mine, the moment by which its key must be up."""
    margin = (rules.mine_ms + 1) / 1000 * rate if MINES[rules.mines].by_key_down else 0
    return [(time - margin, lane) for time, lane in chart.mines if rules.has_mines]


def _release_in_time(presses: Floats, mines: Sequence[tuple[float, int]]) -> None:
    """Bring each release forward, so that a key is up before its next press and the next mine."""
    stops = np.concatenate([presses[:, :2], np.reshape(mines, (-1, 2))])
    order = np.lexsort((stops[:, 0], stops[:, 1]))
    this, following = order[:-1], order[1:]
    same_key = (this < len(presses)) & (stops[this, 1] == stops[following, 1])
    this, following = this[same_key], following[same_key]
    lifted = np.minimum(presses[this, 2], stops[following, 0] - KEY_UP_S)
    presses[this, 2] = np.maximum(lifted, presses[this, 0])
