# %% [markdown]
"""
# 10. Make your own

You have seen every part of a rhythm game, and broken most of them. How little does it take to build
one from nothing? And once it runs, how do you find out whether it is any good, when the only person
who has played it is its maker?
"""

# %%
import matplotlib.pyplot as plt
import numpy as np

import rhythmlab as rl
from rhythmlab import course
from rhythmlab.course import editor

# %% [markdown]
"""
## Rings

Our game has one key. A ring shrinks toward a target, and you press Space as it lands. We start with
the data: a chart, and some rules. We are good at our own game, so we pick a window that feels right
to us. A press outside it, but within 150 ms, is *off*, and worth nothing.
"""

# %%
beats = [*range(4, 20, 2), *range(20, 28), 28, 29, 29.5, 30, 32, 33, 33.5, 34]
chart = rl.Chart.from_beats(beats, bpm=110, lanes=1, title="Rings")


def rules_of(width_ms):
    hit, off = rl.Grade("hit", width_ms, width_ms), rl.Grade("off", 150, 150, weight=0)
    return rl.Rules("rings", [hit, off])


# %% [markdown]
"""
Next, something to see when a note is hit. It is born through the queue, works out its look from the
time, and asks for its own deletion.
"""


# %%
class Ripple(rl.GameObject):
    def __init__(self, born):
        self.born = born

    def update(self, frame):
        if frame.now - self.born > 0.4:
            frame.events.delete(self)

    def draw(self, canvas, frame):
        age = min((frame.now - self.born) / 0.4, 1)
        canvas.fill_style, canvas.global_alpha = "#6ff2c0", 0.6 * (1 - age)
        canvas.fill_circle(400, 225, 40 + 50 * age)
        canvas.global_alpha = 1


# %% [markdown]
"""
And now the game. The numbers in its comments are the notebooks that each line comes from. An
`rl.Judge` is the judge of notebook 5, fed as the song goes: `press` and `advance` each return a
list of the judgments that they gave. A few other things are new:

| Code | What it does |
|---|---|
| `rl.Song(chart).music` | The chart's music, or a backing track made to fit it |
| `rl.Settings.load().offset_ms` | The offset that you calibrated in the game's settings |
| `preload` | Names the sounds that the browser must have before the first frame |
| `frame.speaker.play(sound)` | Starts a sound, as this frame is shown |
| `frame.inputs` | This frame's share of the input buffer |
| `super().update(frame)` | Updates the scene's objects, which here are the ripples |
| `self.status = "finished"` | Tells the browser to stop asking for frames |
| `chart.time.searchsorted([a, b])` | `bisect_left` in the notes' times, for `a` and for `b` |
"""


# %%
class Rings(rl.Scene):
    def __init__(self, chart, rules):
        super().__init__()
        self.chart, self.music = chart, rl.Song(chart).music
        self.judge = rl.Judge(chart, rules, offset_ms=rl.Settings.load().offset_ms)  # 9
        self.start, self.now, self.presses, self.result = None, 0, [], None
        # The browser plays this by itself, so the sound does not wait for Python.
        self.controls.reactions["Space"] = rl.Reaction(rl.effect("count"))

    def preload(self):
        return [self.music]

    def update(self, frame):
        if self.start is None:
            self.start = frame.now
            frame.speaker.play(self.music)
        self.now = frame.now - self.start  # 3: ask the audio clock.

        for event in frame.inputs:  # 8: every input, each by its own stamp.
            if event.down and event.key == "Space":
                stamp = event.time - self.start
                self.presses.append((stamp, 0))
                for judgment in self.judge.press(stamp, lane=0):  # 5: one press, one note.
                    if judgment.verdict == "hit":
                        frame.events.create(Ripple(frame.now))  # 6: through the queue.
        self.judge.advance(frame.watermark - self.start)  # 3: misses, from the watermark.
        super().update(frame)

        if frame.watermark - self.start > self.chart.duration + 1:
            replay = rl.Replay.from_presses(self.chart, self.presses)  # 1: a play is data.
            self.result = rl.judge(replay, self.judge.rules, self.judge.offset_ms)
            self.status = "finished"

    def draw(self, canvas, frame):  # 2: drawing changes nothing.
        canvas.fill_style = "#14122b"
        canvas.fill_rect(0, 0, 800, 450)
        super().draw(canvas, frame)
        canvas.stroke_style, canvas.line_width = "white", 6
        canvas.stroke_circle(400, 225, 40)
        canvas.stroke_style, canvas.line_width = "#56c8ff", 3
        first, last = self.chart.time.searchsorted([self.now, self.now + 1.2])  # 4: bisection.
        for time in self.chart.time[first:last]:
            canvas.stroke_circle(400, 225, 40 + 150 * (time - self.now))  # 3: from the time.
        canvas.fill_style, canvas.font = "white", "24px sans-serif"
        caption = "Finished" if self.result else "Press Space as each ring lands"
        canvas.fill_text(f"{caption}: {self.judge.accuracy:.0%}", 20, 40)


rings = Rings(chart, rules_of(25))
rl.play(rings)

# %% claims
loop = rl.Loop(tried := Rings(chart, rules_of(25)))
for time in [0, *chart.time, chart.duration + 2]:
    loop.step(9 + time, [rl.Input("Space", True, 9 + time - 0.01)] if time in chart.time else [])
assert tried.result.accuracy == 1

# %% [markdown]
"""
That is a whole rhythm game. Play it to the end, and look at the result. (To play again, run the
cell again.)
"""

# %%
newcomer = rl.Bot(bias_ms=-10, sd_ms=45)
result = rl.judge(course.play_or_simulated(rings, chart, newcomer).replay, rules_of(25))

# %%
rl.plots.report(result)

# %% [markdown] figure
"""
The errors of a play of Rings. In the simulated newcomer's play the heap is much wider than the
narrow *hit* window, and over half of the presses fall outside it.
"""

# %% claims
assert result.accuracy < 0.5

# %% [markdown]
"""
## It works, and it is no fun

There is no bug here. The newcomer kept the beat, pressed for every note, and was told that half of
it was wrong. They will not play twice.

The maker is the worst judge of a game's difficulty, having practised it more than anyone ever will.
So hire some testers. Bots are poor company, but they will play a thousand times without
complaining. Let us try three of them, on a range of windows.
"""

# %%
testers = {"expert": rl.Bot(sd_ms=12), "regular": rl.Bot(sd_ms=25), "newcomer": newcomer}
widths = range(10, 121, 10)

ax = course.axes("Rings, played by bots", "hit window (± ms)", "mean accuracy (%)")
curves = {}
for name, bot in testers.items():
    replays = [rl.simulate(chart, bot, seed) for seed in range(20)]
    curves[name] = [
        100 * np.mean([rl.judge(replay, rules).accuracy for replay in replays])
        for rules in map(rules_of, widths)
    ]
    ax.plot(widths, curves[name], label=name)
ax.legend()
plt.show()

# %% [markdown] figure
"""
Accuracy against the width of the window, for three simulated players. All three curves rise toward
100%. The expert is nearly there at 30 ms, where the newcomer scores about half. By 90 ms the
newcomer is over 90%, and the other two cannot be told apart.
"""

# %% claims
assert curves["expert"][2] > 97 and 42 < curves["newcomer"][2] < 58
assert curves["newcomer"][8] > 90 and curves["regular"][8] > 99.5

# %% [markdown]
"""
No single window will do. A narrow one drives the newcomer away, and a wide one leaves the regular
with nothing to get better at. Now you know why the real games of notebook 5 have windows inside
windows: a wide one to be kind, and a narrow one to aim for.
"""

# %%
graded = rl.Rules("graded", [rl.Grade("hit", 25, 25), rl.Grade("near", 100, 100, weight=0.6)])

means = {}
for name, bot in testers.items():
    scores = rl.bot_scores(chart, bot, count=50, rules=graded).accuracy
    means[name] = scores.mean()
    print(f"{name:8} scores {scores.mean():.0%}, from {scores.min():.0%} to {scores.max():.0%}")

# %% claims
assert means["newcomer"] > 0.7 and (np.diff(list(means.values())) < -0.08).all()

# %% [markdown]
"""
Everyone does tolerably, and everyone has somewhere to go. Try it: `rl.play(Rings(chart, graded))`.

There is no magic in `rl.bot_scores`. It simulates, and judges, and does so again:
"""

# %% live
course.source(rl.bot_scores)

# %% [markdown]
"""
Know what your testers cannot tell you, though. A bot never misreads a pattern or runs out of
fingers, so it finds a dense passage about as easy as a sparse one. A person does not.
"""

# %%
rl.plots.density(chart)
plt.show()

# %% [markdown] figure
"""
Notes a second along the chart of Rings. It starts at about one, and rises to about two in the
second half.
"""

# %% claims
density = rl.density(chart).set_index("time").notes_per_s
assert (density.loc[3:9].median(), density.loc[13:18].median()) == (1, 2)

# %% [markdown]
"""
Bots can tune your windows. For the chart, look at its density, and then watch a friend play.

## Exercises

### 10.1 Your game

Make a game for two hands: **F** plays lane 0, and **J** plays lane 1. How it looks is up to you;
the `draw` below is only a start. Write `update`, so that it:

- sets `self.start` and plays the music in its first frame, and keeps `self.now` at the song time;
- gives `self.judge` every press of the two keys, by its stamp, and ignores other keys;
- adds 1 to `self.score` for each `"success"`;
- lets the judge call its misses.

The check plays your game on a slow machine and over a slow network. Try it from memory before you
look back at `Rings`.
"""


# %% exercise
class MyGame(rl.Scene):
    def __init__(self, chart):
        super().__init__()
        self.chart, self.music = chart, rl.Song(chart).music
        self.judge = rl.Judge(chart, "runner", offset_ms=rl.Settings.load().offset_ms)
        self.lanes = {"KeyF": 0, "KeyJ": 1}
        self.start, self.now, self.score = None, 0, 0

    def preload(self):
        return [self.music]

    def update(self, frame):
        # begin solution
        if self.start is None:
            self.start = frame.now
            frame.speaker.play(self.music)
        self.now = frame.now - self.start
        for event in frame.inputs:
            if event.down and event.key in self.lanes:
                for judgment in self.judge.press(event.time - self.start, self.lanes[event.key]):
                    if judgment.verdict == "success":
                        self.score += 1
        self.judge.advance(frame.watermark - self.start)
        super().update(frame)
        # end solution

    def draw(self, canvas, frame):
        canvas.fill_style, canvas.font = "navy", "24px sans-serif"
        canvas.fill_text(f"Score {self.score}", 20, 40)
        canvas.fill_rect(280, 378, 240, 4)
        canvas.fill_text("F", 333, 425)
        canvas.fill_text("J", 453, 425)
        first, last = self.chart.time.searchsorted([self.now - 0.2, self.now + 1.5])
        for note in range(first, last):
            if self.judge.is_open(note):
                y = 380 - 280 * (self.chart.time[note] - self.now)
                canvas.fill_circle(340 + 120 * self.chart.lane[note], y, 20)


course.check(MyGame)

# %% [markdown]
"""
### 10.2 Its chart

A good chart teaches first, and tests afterwards. Write `rising_chart(bpm)`, which returns a chart
in three parts, each with more notes than the one before. The parts begin at beats 4, 20 and 36, and
the last ends before beat 52. The first has at least four notes.

Use lanes 0 and 1, with one lane for each beat, as in
`rl.Chart.from_beats([4, 6], [0, 1], bpm=bpm)`. And be kind to fingers: at any tempo up to 170 BPM,
leave at least 200 ms between two notes of the same lane.
"""


# %% exercise
def rising_chart(bpm):
    # begin solution
    beats = [*np.arange(4, 20, 2), *np.arange(20, 36, 1), *np.arange(36, 52, 0.5)]
    lanes = [number % 2 for number in range(len(beats))]
    return rl.Chart.from_beats(beats, lanes, bpm=bpm, title="Rising")
    # end solution


course.check(rising_chart)

# %% live
if course.solved(MyGame) and course.solved(rising_chart):
    display(rl.play(MyGame(rising_chart(100))))

# %% [markdown]
"""
### 10.3 Its balance report

Write `balance(chart, rules, spreads)`. For each spread in the list, let `rl.Bot(sd_ms=spread)` play
the chart twenty times, with the seeds 0 to 19, and judge each play under `rules`. Return a
dictionary from each spread to its mean accuracy, such as `{20: 0.97, 60: 0.55}`.
"""


# %% exercise
def balance(chart, rules, spreads):
    # begin solution
    report = {}
    for spread in spreads:
        replays = [rl.simulate(chart, rl.Bot(sd_ms=spread), seed) for seed in range(20)]
        report[spread] = np.mean([rl.judge(replay, rules).accuracy for replay in replays])
    return report
    # end solution


course.check(balance)

# %% live
if course.solved(rising_chart) and course.solved(balance):
    for rules in (rl.rules_named("runner"), graded):
        report = balance(rising_chart(100), rules, [12, 25, 45])
        print(f"{rules.name:7}", *(f"  SD {sd} ms: {score:4.0%}" for sd, score in report.items()))

# %% [markdown]
"""
Who is your game for, and which rules would you ship? Add a cell, and say why in a few sentences,
with your report as the evidence.

## With your own music

Here is the editor again, with an empty chart. Its *Open your own audio* button takes a song of
yours and finds its tempo, and *Draft from the sound* makes a first chart from what it hears. Then
`rl.play(desk.chart)` plays that in the runner, and `rl.play(MyGame(desk.chart.folded(2)))` folds
its three lanes into two, and plays it in your game.
"""

# %%
desk = editor.edit()
desk

# %% [markdown]
"""
## What to remember

The whole course comes down to four habits, and none of them is only about games.

- **Have one clock,** read it once, and compute from it.
- **Record events, with their times,** where you might have sampled states.
- **Make changes at one known point,** so that everything else can trust what it sees.
- **Keep the rules apart from the picture.** What runs with no screen can be replayed, simulated and
  tested.

The engine is a few short files, and you have now read the heart of it. `course.source` will show
you the rest. Go and make something.
"""

# %% live
course.hand_in()  # Save the notebook, then download your work.
