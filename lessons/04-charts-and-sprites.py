# %% [markdown]
"""
# 4. Charts and sprites

Somebody wrote a list of beats, and somebody drew a fox. Between those two files and the game that
you played there is some code. How should it be arranged, so that a new kind of obstacle takes ten
lines, and a long song costs no more than a short one?
"""

# %%
import math
from bisect import bisect_left, bisect_right

import matplotlib.pyplot as plt

import rhythmlab as rl
from rhythmlab import course
from rhythmlab.course import editor, exhibits, inspectors
from rhythmlab.folders import bundled

# %% [markdown]
"""
## One chart, three views

As a **file**, a chart is a table that any spreadsheet can open, with a row for each note. Only
`beat` and `type`, the move, have to be filled in. `length` makes a hold, `interval` is how many
beats ahead the note appears, and `kind` chooses its look. A second file, beside it, has the tempo
and names the music.
"""

# %%
rows = (bundled("charts") / "first-steps.csv").read_text().splitlines()
print(*rows[:3], "...", *rows[-4:], "", sep="\n")
print((bundled("charts") / "first-steps.toml").read_text())

# %% [markdown]
"""
People write beats, so that a chart survives a correction to its tempo. The game wants seconds.
Loading turns one into the other, once, and gives a **table** that never changes again. Each move
becomes a numbered **lane** (jump is 0, slide 1 and strike 2), and a note with a `length` becomes a
hold with an `end`. (`NaN` means that there is no value.)
"""

# %%
chart = rl.load_chart("first-steps")
chart.table.tail(4)

# %% [markdown]
"""
As a **picture**, it shows its rhythm. The viewer below it also plays the sound.
"""

# %%
inspectors.chart_picture(chart)
plt.show()

# %% [markdown] figure
"""
First Steps along a time axis: the outline of its sound, and a row for each move. It teaches one
move at a time: four jumps, four slides and four strikes. Then it mixes them, and ends with two
holds, drawn as bars.
"""

# %% claims
assert chart.lane[:12].tolist() == [0] * 4 + [1] * 4 + [2] * 4
assert chart.table.end.count() == 2

# %%
inspectors.chart_viewer(chart)

# %% [markdown]
"""
## One image, many frames

An animation is a handful of drawings. They are kept side by side in one image, a **sprite sheet**,
which is loaded once. To draw one of them, the game copies a rectangle out of the sheet. These
drawings are called frames too, though each may last for several frames of the loop.
"""

# %%
run = rl.Assets()["playerRun"]
inspectors.sprite_sheet(run)
plt.show()

# %% [markdown] figure
"""
The sheet of the running fox, with a grid over it that cuts it into twelve frames, numbered from 0.
"""

# %% claims
assert run.num_frames == 12

# %% [markdown]
"""
Which one should be on screen? You could go on to the next in each `update`, but you know by now
what that does on a faster machine. As with positions, we work it out from the time. Each drawing
lasts `switch_span` seconds, and after the last comes the first. Try some spans:
"""

# %%
inspectors.sprite_viewer(run)

# %% [markdown]
"""
## The class that owns everything

Now to put them together. The natural first design is one class, often called a manager, that does
it all. Read its `update` and its `draw`, and count the jobs.
"""

# %% live
course.source(exhibits.StageManager)

# %% [markdown]
"""
It works, and for a weekend's game it is the right design. Trouble comes when the game grows. Give
it a chart with a new kind of note:
"""

# %%
fancy = rl.Chart.from_beats([4, 5, 6], kind=["", "Ball", ""])
try:
    rl.Loop(exhibits.StageManager(fancy)).step()
except NotImplementedError as error:
    print(error)

# %% [markdown]
"""
To teach it, you would add a branch to `update` for the motion and another to `draw` for the look,
in the midst of code that already works. Every kind of note is spread over the whole class. And it
has a second fault, which shows when we give it longer songs and count the notes that it looks at in
a single frame. For the engine, we count with a kind of note that keeps a tally. Any subclass of
`rl.Note` is a new kind, which a chart asks for by its name: here, `kind="Counted"`.
"""


# %%
class Counted(rl.Note):
    looks = 0

    def is_out_of_range(self, now):
        Counted.looks += 1
        return super().is_out_of_range(now)

    def draw(self, canvas, now, player):
        pass


sizes, by_manager, by_engine = [10, 100, 1000, 10_000], [], []
for size in sizes:
    long = rl.Chart.from_beats(range(size), kind="Counted")
    manager = exhibits.StageManager(long)
    manager.update(rl.Loop(rl.Scene()).step())
    by_manager.append(manager.visits)

    Counted.looks = 0
    rl.InGame(long).notes.inside_screen(now=2.0)
    by_engine.append(Counted.looks)

ax = course.axes("The work of one frame", "notes in the chart", "notes looked at")
ax.loglog(sizes, by_manager, marker="o", label="StageManager")
ax.loglog(sizes, by_engine, marker="s", label=f"the engine's Notes: {by_engine[-1]}")
ax.legend()
plt.show()

# %% [markdown] figure
"""
Notes looked at in one frame, against the length of the chart, on logarithmic axes. The manager's
line climbs to ten thousand. The engine's is flat, at under ten.
"""

# %% claims
assert by_manager == sizes
assert len(set(by_engine)) == 1 and 0 < by_engine[0] < 10

# %% claims
assert 2**13 < sizes[-1] <= 2**14

# %% [markdown]
"""
## Three classes, three questions

The real game cuts the manager up along the lines where things change for different reasons.

| Class | The one question that it answers | You change it when |
|---|---|---|
| `InGame` | What happens in a frame, and in what order? | the game gains a part |
| `Notes` | Which notes are on screen now? | the search is too slow |
| `Note` | Where am I, and what do I look like? | never: you write a subclass |

`InGame` only conducts. `Notes` keeps the notes sorted by when they appear, so it finds the visible
ones by **bisection**: look at the middle, discard the half that cannot hold them, and repeat. (The
tally above leaves out those few glances at a list of times: 14 halvings are enough for 10,000
notes.) A `Note` knows nothing of any other note, or of the rules.
"""

# %% live
course.source(rl.InGame.update, rl.Note.progress, rl.Note.position)

# %% [markdown]
"""
`progress` is the rule of the last notebook at work: 0 when a note appears, 1 when it reaches the
player, and computed afresh from `now`. With that inherited, a new kind of note is only what is new
about it. Here is the whole of the ball that the manager could not draw, and the whole of the dart,
which overtakes other notes. Both build on `Obstacle`, a `Note` that draws itself from a sprite
sheet. The ball adds its height above the ground, `lift`. The dart crosses the screen in fewer
beats, `interval_beat`.
"""

# %% live
from rhythmlab.game.stages.runner.obstacles import Ball, Dart

course.source(Ball, Dart)

# %% [markdown]
"""
## Exercises

### 4.1 A new kind of note

A comet falls out of the sky, and lands in its lane just as it arrives. Write its `draw`.

`x, y = self.position(now, player)` is where an ordinary note would be. Draw a circle with
`canvas.fill_circle(x, y, radius)`, but `200 * (1 - self.progress(now))` pixels *above* that point.
Its size is yours to choose, and so is its colour: `canvas.fill_style = "gold"`. If you add a tail,
draw the head first.
"""


# %% exercise
class Comet(rl.Note):
    def draw(self, canvas, now, player):
        # begin solution
        x, y = self.position(now, player)
        canvas.fill_style = "gold"
        canvas.fill_circle(x, y - 200 * (1 - self.progress(now)), 16)
        # end solution


course.check(Comet)

# %% [markdown]
"""
A chart asks for it by name, and no line of the game has to change. Strike the comets with **→**.
"""

# %% live
if course.solved(Comet):
    beats = [4, 6, 8, 9, 10, 12, 13, 14]
    shower = rl.Chart.from_beats(beats, "strike", kind="Comet", bpm=100, title="Comets")
    display(rl.play(shower))

# %% claims
if course.solved(Comet):
    loop = rl.Loop(rl.InGame(shower))
    loop.step(0), loop.step(2)
    assert {type(note) for note in loop.scene.notes.inside_screen(2)} == {Comet}

# %% [markdown]
"""
### 4.2 Animate by time

Write `frame_at(t, switch_span, num_frames)`: the number of the drawing to show at time `t`. It is
the count of whole spans since time 0, wrapped round to lie from 0 to `num_frames - 1`.

There are two traps. Song time is negative before the music starts, and the animation must run on
smoothly through zero: just before it, the last drawing is up. And at an exact multiple of the span
the new drawing should be up, though in floating point `0.3 / 0.1` is `2.9999999999999996`. You will
want `math.floor`, which rounds down, and `%`.
"""


# %% exercise
def frame_at(t, switch_span, num_frames):
    # begin solution
    return math.floor(t / switch_span + 1e-9) % num_frames
    # end solution


course.check(frame_at)

# %% claims
assert repr(0.3 / 0.1) == "2.9999999999999996"

# %% [markdown]
"""
When yours passes, compare it with `course.source(rl.AnimationTexture.animate_by_time)`.

### 4.3 Only what is on screen

`times` is a sorted list of note times. Write `visible(times, now, behind, ahead)`, which returns a
list of those from `now - behind` to `now + ahead`, both ends included. The check counts how many
notes you look at, so a loop over all of them will not do.

Two functions from Python's `bisect` module are imported. `bisect_left(times, t)` is the index of
the first time that is `t` or more. `bisect_right(times, t)` is that of the first that is over `t`.
"""


# %% exercise
def visible(times, now, behind, ahead):
    # begin solution
    return times[bisect_left(times, now - behind) : bisect_right(times, now + ahead)]
    # end solution


course.check(visible)

# %% [markdown]
"""
## Edit a chart

You need not type charts. In the editor, click to place notes over the song's waveform, or tap along
to the music. Make First Steps harder, and click *Try it* to play your version. *Save* keeps it, and
`desk.chart` gives it to your code.
"""

# %%
desk = editor.edit("first-steps")
desk

# %% [markdown]
"""
## What to remember

- A chart is data that never changes. The notes on screen are views of it.
- Choose an animation's frame from the time, as you do a position.
- Split a class where its parts change for different reasons. A new kind of thing should be new
  code, and no edit to old code.
- A frame's work should grow with what is on screen, and not with the length of the song.

Next: [Judgment windows](05-judgment-windows.ipynb), the one job of the manager's that we left out.
"""

# %% live
course.hand_in()  # Save the notebook, then download your work.
