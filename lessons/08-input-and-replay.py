# %% [markdown]
"""
# 8. Input and replay

A game sees the world in glimpses, one in each frame. Your finger comes down between two of them.
When, as far as the game is concerned, did you press?
"""

# %%
import math

import matplotlib.pyplot as plt
import numpy as np

import rhythmlab as rl
from rhythmlab import course
from rhythmlab.course import exhibits

# %% [markdown]
"""
## Late, through no fault of yours

The usual answer is "in the frame that noticed". This exhibit takes that view, on a pretend machine
that manages only 10 frames a second. Tap Space to the music. Then change `JudgedAtFrameTime` to
`TapGame`, and play again. It looks just as jerky. Does it judge you the same?
"""

# %%
rl.play(exhibits.JudgedAtFrameTime(fps=10))

# %% [markdown]
"""
The two differ in one method: the one that says when a press happened. `self.now` is the song time
of this frame. `TapGame` goes back from there by the age of the press, `frame.now - press.time`.
"""

# %% live
course.source(exhibits.JudgedAtFrameTime.stamp, exhibits.TapGame.stamp)

# %% [markdown]
"""
A frame can only notice what has already happened, so the error is always on the late side. Let us
measure it at some ordinary frame rates. A bot with perfect timing plays notes at random moments,
and `rl.what_if` judges its play as if each press had waited for the next frame.
"""

# %%
moments = np.arange(3000) + np.random.default_rng(0).uniform(0, 0.5, 3000)
perfect = rl.simulate(rl.Chart.from_notes(moments), rl.Bot(sd_ms=0))

ax = course.axes("A perfect player, judged at frame time", "error (ms)", "share of presses per ms")
added = {}
for fps, dashes in [(30, "-"), (60, "--"), (144, ":")]:
    added[fps] = rl.what_if(perfect, frame_rate=fps).errors_ms
    label = f"{fps} fps: mean {added[fps].mean():+.1f} ms, SD {added[fps].std():.1f} ms"
    bins = np.linspace(0, 1000 / fps, 7)
    ax.hist(added[fps], bins, density=True, histtype="step", lw=2, linestyle=dashes, label=label)
ax.legend()
plt.show()

# %% [markdown] figure
"""
Three flat-topped histograms, each starting at zero and as wide as one frame: about 33 ms at 30
frames a second, 17 ms at 60, and 7 ms at 144. The mean of each is in its middle.
"""

# %% claims
assert [round(errors.max()) for errors in added.values()] == [33, 17, 7]
assert all(abs(errors.mean() * fps / 500 - 1) < 0.03 for fps, errors in added.items())

# %% [markdown]
"""
A press is as likely to fall in one part of a frame as in another, so it waits **half a frame on
average**. In the terms of notebook 1, the frame rate adds both a bias and a spread. An offset could
take away the bias, until the frame rate changed. Nothing can take away the spread. Does so little
matter? That depends on the windows. Here is the share of a very good player's presses that earn the
best grade, given the right offset each time. That grade reaches 100 ms to each side in the runner,
and under 20 ms in osu!mania.
"""

# %%
steady = rl.Chart.from_notes(moments[:1000])
expert = rl.simulate(steady, rl.Bot(sd_ms=10), seed=0)

print("           runner  osu!mania V2")
kept = {}
for name, fps in [("stamped", None), ("144 fps", 144), ("60 fps", 60), ("30 fps", 30)]:
    offset = 500 / fps if fps else 0
    kept[name] = []
    for rules in ("runner", "osu!mania V2"):
        again = rl.what_if(expert, frame_rate=fps, offset_ms=offset, rules=rules)
        kept[name].append(again.counts[again.rules.verdicts[0]] / len(steady))
    print(f"{name:8} {kept[name][0]:8.0%} {kept[name][1]:13.0%}")

# %% claims
assert kept["30 fps"][0] == 1
assert kept["stamped"][1] - kept["30 fps"][1] > 0.1

# %% claims
assert rl.rules_named("osu!mania V2").grades[0].late_ms < 20

# %% [markdown]
"""
The runner's wide windows hide it. In a strict game, the better machine wins.

## Lost presses

There is a worse way to read a keyboard, and it is the one in most first games. **Polling** asks,
once a frame, "which keys are down right now?" A tap that begins and ends between two looks was
never there. And the usual `if … elif …` over the keys acts on only one of them, so half of a
**chord**, two notes at once, is lost at any frame rate.
"""

# %% live
course.source(exhibits.PolledKeys.presses)

# %%
chords = exhibits.PolledKeys.usual_chart
both_hands = rl.simulate(chords, rl.Bot(sd_ms=0))

seen = []
for kind, fps in [(exhibits.PolledKeys, 60), (exhibits.PolledKeys, 15), (exhibits.TapGame, 15)]:
    game = exhibits.run(kind(chords, fps=fps), both_hands)
    seen.append(len(game.errors_ms))
    print(f"{kind.__name__:10} at {fps} fps sees {seen[-1]} of {len(chords)} presses")

# %% claims
assert seen[1] < seen[0] == len(chords) / 2 and seen[2] == len(chords)

# %% claims
assert len(set(chords.time)) * 2 == len(chords)

# %% [markdown]
"""
This chart is all chords, so polling loses half of it. At the low frame rate it loses some quick
taps as well.

The cure for all of this is an **input buffer**. Whatever first hears of a key, which here is the
browser, writes down *which key*, *down or up*, and *when*, and adds that to a list. Each frame is
handed all that has arrived since the last one. It is the queue of notebook 6 again, at the other
end of the frame.
"""

# %% live
course.source(rl.Input, rl.Frame.pressed)

# %% [markdown]
"""
## The same play, every time

Now something remarkable follows. The verdicts depend on the chart, the rules and the stamps, and on
nothing else: not on the frame rate, nor on stalls. A system whose results follow from its inputs
alone is **deterministic**. Let us give one shaky play to four very different machines.
"""

# %%
short = rl.Chart.from_beats(range(4, 16), bpm=133)
shaky = rl.simulate(short, rl.Bot(sd_ms=70), seed=3)

outcomes = {}
for kind in (exhibits.JudgedAtFrameTime, exhibits.TapGame):
    print(kind.__name__)
    outcomes[kind] = set()
    for fps, spike_ms in [(144, 0), (60, 0), (12, 0), (30, 400)]:
        game = exhibits.run(kind(short, fps, spike_ms), shaky)
        letters = "".join(judgment.verdict[0] for judgment in sorted(game.judgments))
        outcomes[kind].add(letters)
        mean = game.errors_ms.mean()
        print(f"  {fps:3} fps, stalls of {spike_ms:3} ms: {letters}  {mean:+.2f} ms")

# %% claims
assert len(outcomes[exhibits.TapGame]) == 1 < len(outcomes[exhibits.JudgedAtFrameTime])

# %% claims
stalled = exhibits.run(exhibits.JudgedAtFrameTime(short, 30, 400), shaky)
assert stalled.errors_ms[-1] < game.errors_ms[-1] - 100
assert stalled.errors_ms[:-1].mean() > game.errors_ms.mean() > stalled.errors_ms.mean()

# %% [markdown]
"""
Each letter is a note's verdict (**s**uccess, **f**ailure or **m**iss), and the number is the mean
error. Judged at frame time, the play changes with the machine. (With stalls, the mean even looks
*earlier*: one press was held up for so long that it counted as early for the next note.) Judged by
stamps, the four machines agree on every one.

So to record a play we need no video, only the list of stamps. That list is the **replay** of
notebook 1, and it is why we could ask "what if" all through this course. It also turns any bug into
a test. When a player says "I hit that note!", you take their replay, cut it down to the presses
that matter, and keep it for ever. `assert` does nothing if what follows it is true, and raises an
error if not:
"""

# %%
chart = rl.Chart.from_notes([1.0, 1.0], lane=["jump", "slide"])
replay = rl.Replay.from_presses(chart, [(1.01, 0), (1.01, 1)])  # Each is (time, lane).

assert list(rl.judge(replay).hits.verdict) == ["success", "success"]
print("Both notes of a chord count.")

# %% [markdown]
"""
Determinism is easy to lose. One look at the wall clock will do it, or one random number with no
seed. That is why `rl.simulate` takes a `seed`.

## Exercises

### 8.1 An input buffer

`push(event)` keeps an `rl.Input`, which has a `key`, a `down` and a `time`. `take(until)` returns a
list of those whose time is `until` or earlier, oldest first, and forgets them. Later ones stay for
another frame. Inputs may be pushed out of order; those with equal times keep the order of pushing,
as they do in `sorted(events, key=lambda event: event.time)`.
"""


# %% exercise
class InputBuffer:
    def __init__(self):
        self.waiting = []

    def push(self, event):
        # begin solution
        self.waiting.append(event)
        # end solution

    def take(self, until):
        # begin solution
        due = [event for event in self.waiting if event.time <= until]
        self.waiting = [event for event in self.waiting if event.time > until]
        return sorted(due, key=lambda event: event.time)
        # end solution


course.check(InputBuffer)

# %% [markdown]
"""
### 8.2 A replay as a test

This time you write the check. `test_judge(judge)` is handed a function that works like `rl.judge`.
Make small replays, like the chord above, with times in seconds, and `assert` what they should earn
under the four rules of notebook 5. Your test must pass the real judge, and catch each of three
broken ones:

- one lets a single press take two notes;
- one takes the oldest note in reach, and not the nearest;
- one delays each press to the next frame, at 30 frames a second.
"""


# %% exercise
def test_judge(judge):
    # begin solution
    def earned(notes, press):
        replay = rl.Replay.from_presses(rl.Chart.from_notes(notes), [(press, 0)])
        return list(judge(replay).hits.verdict)

    assert earned([1.0, 1.05], 1.04) == ["miss", "success"]
    assert earned([1.01], 1.109) == ["success"]
    # end solution


course.check(test_judge)

# %% [markdown]
"""
### 8.3 Predict, then measure

Frames run at the times 0, `1 / fps`, `2 / fps` and so on. A press is noticed by the first frame at
or after it. Write `frame_bias_ms(presses, fps)`, where `presses` is a list of times in seconds.
Return two numbers, both in milliseconds: the mean wait that you *predict* from `fps` alone, and the
mean wait that you *measure* for these presses. `math.ceil` rounds up.
"""


# %% exercise
def frame_bias_ms(presses, fps):
    # begin solution
    waits = [math.ceil(press * fps) / fps - press for press in presses]
    return 1000 / fps / 2, 1000 * np.mean(waits)
    # end solution


course.check(frame_bias_ms)

# %% [markdown]
"""
A prediction is most interesting where it fails. Why does the second line below disagree? How many
frames long is a beat at 120 BPM?
"""

# %% live
if course.solved(frame_bias_ms):
    for name, presses in [("at random", moments), ("on the beat", np.arange(100) / 2 + 0.001)]:
        predicted, measured = frame_bias_ms(list(presses), 60)
        print(f"Presses {name}: predicted {predicted:.1f} ms, measured {measured:.1f} ms")

# %% [markdown]
"""
## What to remember

- Judging at frame time makes everyone late by half a frame on average, and less steady.
- Polling loses presses. Buffer every input, with its stamp.
- If results follow from inputs alone, a list of inputs is a recording, an experiment and a test.

Next: [Calibration and accuracy](09-calibration-and-accuracy.ipynb). The machine now adds no error
of its own, so we can turn to yours.
"""

# %% live
course.hand_in()  # Save the notebook, then download your work.
