"""Plays a scene headless, with keys that reach the loop late, as they do over a link."""

import numpy as np

import rhythmlab as rl
from rhythmlab.game import Screens

KEYS = ("Space", "ArrowDown", "ArrowRight")
SLOPPY = rl.Bot(sd_ms=70, miss_rate=0.15, stray_rate=1)


def inputs_of(replay, keys=KEYS):
    """A replay's strokes as key events, for a scene whose audio starts at loop time 0."""
    return [rl.Input(keys[one.lane], one.down, one.time) for one in replay.strokes()]


def run_until(loop, seconds, inputs=(), fps=60, delay=0.0):
    """Step to loop time `seconds`. Each input arrives `delay` after its stamp."""
    waiting = sorted(inputs, key=lambda event: event.time)
    now = loop.frame.now + 1 / fps if loop.frame else 0.0
    while now <= seconds:
        arrived = [event for event in waiting if event.time <= now - delay]
        del waiting[: len(arrived)]
        loop.step(now, arrived, watermark=now - delay)
        now += 1 / fps
    return loop


def attempt(song, **settings):
    """A play with its count-in, pause and results."""
    return Screens(song, lambda: rl.Settings(**settings)).attempt()


def press(loop, key):
    loop.step(inputs=[rl.Input(key, True, loop.frame.now if loop.frame else 0)])


def tap(key, time, length=0.05):
    return [rl.Input(key, True, time), rl.Input(key, False, time + length)]


def words(loop):
    """The text in the last picture."""
    return [args[0] for _, args, *_ in loop.canvas.picture if args[2:] and isinstance(args[0], str)]


def tags(loop):
    """The tags in the last picture."""
    return [one[3]["tag"] for one in loop.canvas.picture if one[3:] and "tag" in one[3]]


def quiet_song(chart, **options):
    """A song with a blip for its music, which takes no time to make."""
    song = rl.Song(chart, **options)
    vars(song)["music"] = rl.effect("click")
    return song


def mixed_chart(stage):
    """Six seconds with every sort of note that the stage has."""
    lanes = {"runner": 3, "lanes": 4, "drum": 2}[stage]
    rows = np.arange(24)
    time, is_long = 1 + rows * 0.22, rows % 5 == 2
    long_kinds = ("roll", "big roll", "balloon") if stage == "drum" else ("", "roll", "")
    kinds = [long_kinds[row % 3] if is_long[row] else "big" * (row % 7 == 3) for row in range(24)]
    end = np.where(is_long, time + (0.15 if stage == "drum" else 0.5), np.nan)
    mines = tuple((time[row] + 0.11, int(row + 2) % lanes) for row in (0, 4, 9, 15, 19))
    meta = {"format": "osu"}
    return rl.Chart.from_notes(
        time, rows % lanes, end, kind=kinds, lanes=lanes, stage=stage, mines=mines, meta=meta
    )
