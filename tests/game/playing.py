"""Plays a scene headless, with keys that reach the loop late, as they do over a link."""

import rhythmlab as rl

KEYS = ("Space", "ArrowDown", "ArrowRight")


def inputs_of(replay, keys=KEYS):
    """A replay's strokes as key events, for a scene whose audio starts at loop time 0."""
    return [rl.Input(keys[lane], down, time) for time, lane, down in replay.inputs()]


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


def tap(key, time, length=0.05):
    return [rl.Input(key, True, time), rl.Input(key, False, time + length)]


def words(loop):
    """The text in the last picture."""
    return [args[0] for _, args, *_ in loop.canvas.picture if args[2:] and isinstance(args[0], str)]
