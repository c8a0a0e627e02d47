# %% [markdown]
"""
# 3. Clocks

What time is it? A rhythm game has to answer that in every frame, to within a few milliseconds, and
go on being right for the length of a song. It has three clocks that it could ask, and they do not
agree.
"""

# %%
import matplotlib.pyplot as plt
import numpy as np

import rhythmlab as rl
from rhythmlab import course
from rhythmlab.course import exhibits, inspectors

# %% [markdown]
"""
## A game that loses the beat

An **exhibit** is a small game with one deliberate fault. This one runs on a pretend machine that
stalls for 150 ms every few seconds. Tap Space in time with the *music*, and trust your ears over
your eyes. You will start well and end badly.
"""

# %%
rl.play(exhibits.SummedDt(spike_ms=150))

# %% [markdown]
"""
It was not you. To prove that, here is a bot with perfect timing. It plays the exhibit, and then
`TapGame`, which is the same game on the same stalling machine, without the fault.
"""

# %%
perfect = rl.simulate(exhibits.TapGame.usual_chart, rl.Bot(sd_ms=0))

wrong = exhibits.run(exhibits.SummedDt(spike_ms=150), perfect)
right = exhibits.run(exhibits.TapGame(spike_ms=150), perfect)
print("SummedDt:", wrong.counts)
print("TapGame: ", right.counts)

# %% claims
assert right.counts["success"] == len(perfect.chart) > 2 * wrong.counts["success"] > 0

# %% [markdown]
"""
The two differ in one method, the one that says how far into the song we are.
"""

# %% live
course.source(exhibits.SummedDt.song_time, exhibits.TapGame.song_time)

# %% claims
assert exhibits.timing.LONGEST_DT == 0.1

# %% [markdown]
"""
## Three clocks

**Summed `dt`** is what the last notebook would suggest: start at zero, and add the length of each
frame. But the last notebook also taught us to forgive the debt of a slow frame, and many engines
cap `dt` for that reason. The exhibit's `LONGEST_DT` is 0.1 s, so a frame that took 0.15 s counts as
0.1. In a platform game nobody misses the lost time. Here, the music played on through the stall. A
sum has no way to notice that it is wrong, so each loss is for ever.

The **wall clock** is the computer's own, as in `time.perf_counter()`. It does not stop for a stall,
which is a great improvement. But the music is paced by the sound hardware, which counts time with a
crystal of its own, and no two crystals tick quite alike. The gap between two such clocks grows
steadily, and that is **drift**. Nor does the wall clock know when the music really began.

The **audio clock** is the count of sound that has been played. It may be a little fast or slow as
well, and that does not matter at all, because it is the clock that the player is listening to.
"""

# %%
inspectors.clock_drift("first-steps", spike_ms=150, drift_ms_per_min=120)
plt.show()

# %% [markdown] figure
"""
Each clock's distance from the music, over one song on a pretend machine. The audio clock stays at
zero. The wall clock, whose drift is exaggerated here, creeps ahead in a straight line. Summed dt
drops behind in a staircase, one stair for each stall, and never climbs back.
"""

# %% [markdown]
"""
Real drift is gentler than that, but songs are long. Crystals are rated in parts per million (ppm).
One that is 20 ppm fast gains 20 seconds in a million:
"""

# %%
for parts_per_million in (20, 100):
    gap_ms = 4 * 60 * 1000 * parts_per_million / 1e6
    print(f"Clocks {parts_per_million} ppm apart end a four-minute song {gap_ms:.0f} ms apart.")

# %% [markdown]
"""
So a rhythm game has one rule about time: **ask the music, in every frame, and work out everything
else from the answer.** Do not move a note a little in each frame. Compute where it must be *now*.
Then a stall costs a few pictures, and the first frame after it is exactly right.

That is why our game needs no fixed step. Steps add up their errors, and it takes no steps.

## What a network does to a press

In a notebook there is one more difficulty. The music and the keyboard are in your browser, while
the game is Python, in a **kernel** that may be on another continent. A press takes time to get
there, and not the same time twice.

If Python looks at the clock when the press *arrives*, the journey counts as your error. The cure is
a postmark. The browser writes the audio clock's reading on each press as it happens, and that
**stamp** travels with it. Here are the same presses, over a slow link, timed in four ways:

| Way | The time of a press is |
|---|---|
| stamped | the audio clock, as the key goes down |
| wall clock | the wall clock, as the key goes down |
| frame time | the audio clock, in the frame in which the press arrives |
| summed dt | the sum of `dt`, in that same frame |
"""

# %%
inspectors.clock_errors("first-steps", delay_ms=100, spike_ms=120, drift_ms_per_min=120)
plt.show()

# %% [markdown] figure
"""
The error that each way of timing adds to each press. Stamped presses lie on zero. Presses timed by
the frame in which they arrive are scattered around the late edge of the success window. The wall
clock's error climbs slowly. That of summed dt starts late, and sinks with every stall.
"""

# %% [markdown]
"""
Now work the machine yourself. Before you move each slider, predict which of the four will suffer.
Can you find any setting that moves the stamped presses?
"""

# %%
inspectors.clock_lab("first-steps")

# %% claims
timed = inspectors.clock_results("first-steps", delay_ms=300, spike_ms=400, frame_rate=10)
assert timed["stamped"].accuracy == 1 > timed["frame time"].accuracy

# %% [markdown]
"""
Stamps settle when a press happened. They leave one puzzle: when may the game say that a note was
*missed*? No press has arrived, but one may still be on its way. So the browser also sends, again
and again, a promise: "you now have every press up to this time". That time is the **watermark**,
and a note is missed only once the watermark has passed its window.

## The real source

The loop's clock, `frame.now`, is the browser's audio clock. This **loop time** only goes forward,
and it was running before the song began. A `Timeline` turns it into **song time**, the seconds
since the start of the music. To retry a song, the game simply makes a new one. (Its `rate` is 1,
unless you slow a song down to practise.)

Below it is the place where the game judges. A *stroke* is a key going down or coming up, with its
stamp. The last line hands the watermark to the judge, here called `referee`.
"""

# %% live
from rhythmlab.game.play.timeline import Timeline

course.source(Timeline, rl.InGame.judge)

# %% [markdown]
"""
Musicians count in beats, and the tempo may change in mid-song. So there is one more conversion,
from beats to song time, and a chart's `music_data` does it. It holds the **tempo map**: the first
tempo, and each change.
"""

# %%
music = rl.load_chart("overclock").music_data
print(f"It starts at {music.bpm:g} BPM. Its changes, as (beat, BPM): {music.tempo}")

beats = np.arange(56, 105)
ax = course.axes("Beats to seconds in Overclock", "beat", "song time (s)")
ax.plot(beats, music.times_at(beats), label="by the tempo map")
ax.plot(beats, music.first_beat + beats * 60 / music.bpm, label="if the tempo never changed")
for beat, bpm in music.tempo:
    ax.axvline(beat, color="grey", linewidth=1, linestyle=":")
    ax.text(beat + 0.5, 25, f"{bpm:g} BPM")
ax.legend()
plt.show()

# %% [markdown] figure
"""
Song time against beat: a line that bends at each change of tempo, and never jumps. It gets steeper
where the music slows down, and flatter where it speeds up. A dashed straight line, which ignores
the changes, parts from it at the first bend.
"""

# %% [markdown]
"""
## Exercises

### 3.1 Beats to seconds

Write `seconds_at(beat, bpm, changes)`. Beat 0 is at 0 seconds, and the song starts at `bpm` beats a
minute. `changes` is a list of `(beat, new_bpm)`, in order, and may be empty.

For example, `seconds_at(5, 120, [(4, 60)])` is 3.0: four beats of half a second, and then one beat
of a whole second.
"""


# %% exercise
def seconds_at(beat, bpm, changes):
    # begin solution
    seconds, start = 0, 0
    for change, new_bpm in changes:
        if change >= beat:
            break
        seconds += (change - start) * 60 / bpm
        start, bpm = change, new_bpm
    return seconds + (beat - start) * 60 / bpm
    # end solution


course.check(seconds_at)

# %% claims
if course.solved(seconds_at):
    assert seconds_at(5, 120, [(4, 60)]) == 3.0

# %% [markdown]
"""
### 3.2 Position from time

A note comes in at `x = 800`, and travels left at a steady speed. It takes `approach` seconds to
reach the target at `x = 200`, arrives exactly at `note_time`, and flies on. Write
`note_x(note_time, now, approach)`, its position at song time `now`. You need no `dt`, and nothing
from the frame before.
"""


# %% exercise
def note_x(note_time, now, approach):
    # begin solution
    return 200 + 600 * (note_time - now) / approach
    # end solution


course.check(note_x)

# %% [markdown]
"""
### 3.3 Measure the drift

You have read two clocks together many times, and kept the readings, in seconds, in the lists
`audio` and `wall`. The clocks did not start together, and each reading is a little noisy. Write
`drift_ms_per_min(audio, wall)`: the milliseconds that the wall clock gains in each minute of audio.

Plot the gap between them in your head: it is a noisy straight line, and you want its slope.
`slope, intercept = np.polyfit(xs, ys, 1)` fits a line through all the points, and `np.array(wall)`
makes a list into something that you can subtract from.
"""


# %% exercise
def drift_ms_per_min(audio, wall):
    # begin solution
    gap = np.array(wall) - np.array(audio)
    return np.polyfit(audio, gap, 1)[0] * 60 * 1000
    # end solution


course.check(drift_ms_per_min)

# %% [markdown]
"""
## What to remember

- The audio clock is the only *now*, because it is the one that the player hears.
- Compute positions from the time. A sum keeps every error that it ever made.
- Stamp an input where and when it happens, and call a miss only from the watermark.

Next: [Charts and sprites](04-charts-and-sprites.ipynb), or what to draw once you know the time.
"""

# %% live
course.hand_in()  # Save the notebook, then download your work.
