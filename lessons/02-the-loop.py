# %% [markdown]
r"""
# 2. The loop

Nothing on a screen ever moves. A game paints a still picture, throws it away and paints another,
and your eye supplies the rest. Each picture, with the work that leads up to it, is a **frame**.

So how far should a thing move between one frame and the next? It sounds like a small question. The
obvious answer is wrong, and so is the answer that replaces it.
"""

# %%
import matplotlib.pyplot as plt
import numpy as np

import rhythmlab as rl
from rhythmlab import course
from rhythmlab.course import inspectors

# %% [markdown]
"""
## Three phases, for ever

Most programs wait until you ask them for something. A game cannot wait: the world has to go on
whether you touch a key or not. So it runs a **game loop**, which reads the *input*, *updates* the
world a little, *draws* it, and starts again. Here is a whole game, with a line of text for a screen
and a script for a player.
"""

# %%
x, direction = 0, +1
script = {5: "turn"}

for number in range(8):
    if script.get(number) == "turn":  # Input
        direction = -direction
    x += 3 * direction  # Update
    print("frame", number, " " * x + "o")  # Draw

# %% [markdown]
"""
An engine writes that loop once, and lets you fill in those **phases**. You describe each thing in
the world as a class with an `update` and a `draw`, and put the objects in a `Scene`. Writing
`class Jumper(rl.GameObject)` makes a **subclass**: it has all the methods of a `GameObject`, except
those that it writes for itself. You never call the two methods. The loop does, and hands them two
things.

- `frame` describes this frame. `frame.pressed("Space")` says whether that key has just gone down.
  `frame.dt` is the time since the frame before, in seconds; we shall see in a moment why it is
  there.
- `canvas` is the picture: 800 pixels wide and 450 high, with *y* growing **downward**. Set its
  `fill_style` to a colour, and then call `fill_circle(x, y, radius)`,
  `fill_rect(left, top, width, height)` or `fill_text(text, x, y)`.

Run this, click the picture, press Enter, and jump with Space.
"""


# %%
class Jumper(rl.GameObject):
    def __init__(self):
        self.height = 0  # Pixels above the ground.
        self.speed = 0  # Pixels a second, upward.

    def update(self, frame):
        if frame.pressed("Space") and self.height == 0:
            self.speed = 600
        self.speed -= 1800 * frame.dt  # Gravity.
        self.height += self.speed * frame.dt
        if self.height < 0:
            self.height = self.speed = 0

    def draw(self, canvas, frame):
        canvas.fill_style = "darkorange"
        canvas.fill_rect(0, 350, 800, 4)
        canvas.fill_circle(400, 320 - self.height, 30)


def scene_of(*objects):
    scene = rl.Scene()
    for thing in objects:
        scene.add(thing)
    return scene


rl.play(scene_of(Jumper()))

# %% claims
from rhythmlab.engine.canvas import HEIGHT, WIDTH

assert (WIDTH, HEIGHT) == (800, 450)
loop = rl.Loop(scene_of(jumper := Jumper()))
loop.step(inputs=[rl.Input("Space", True, 0)]), loop.step()
assert jumper.height > 0

# %% [markdown]
"""
At full speed the phases blur together. The **stepper** runs the same scene by hand. Click *Frame
▶▶*, then *Press Space*, and then *Phase ▶* again and again. Watch `height` change in the *update*
phase, while the picture stays as it was until *draw*. The other phases belong to notebooks 6 and 7.
"""

# %%
inspectors.stepper(scene_of(Jumper()))

# %% [markdown]
"""
## The obvious answer: so much per frame

Our text game moved three places in each frame. Let us try that on three machines, each with its own
**frame rate**, in frames a second (fps). An `rl.Loop` runs a scene with no browser: each call of
`step` is one frame, at whatever time we claim that it is.
"""


# %%
class Walker(rl.GameObject):
    x = 0

    def update(self, frame):
        self.x += 3


for fps in (30, 60, 144):
    walker = Walker()
    loop = rl.Loop(scene_of(walker))
    for number in range(fps):
        loop.step(now=number / fps)
    print(f"At {fps:3} frames a second, it walks {walker.x} pixels in a second.")

# %% [markdown]
"""
Buy a better screen and the game gets harder. The cure is to give speeds in pixels a *second*, and
multiply by the time that the frame took: `self.x += 180 * frame.dt`. A slow machine then takes
fewer, longer strides, and arrives at the same moment. This is a **variable step**.

## The second answer breaks too

`Jumper` already uses `dt`, so it should jump the same on every machine. Let us make sure. We add a
fourth machine, which is quick but stalls once for 0.15 s, as any machine will when something else
wants its attention. Such a stall is a **lag spike**.
"""

# %%
at_60 = np.arange(0, 0.75, 1 / 60)  # The time of each frame.
machines = {
    "144 fps": np.arange(0, 0.75, 1 / 144),
    "60 fps": at_60,
    "30 fps": np.arange(0, 0.75, 1 / 30),
    "60 fps, one spike": [*at_60[:3], *at_60[11:]],
}


def plot_jumps(kind, title):
    ax = course.axes(title, "time (s)", "height (pixels)")
    peaks = []
    for name, times in machines.items():
        jumper = kind()
        jumper.speed = 600  # It is just leaving the ground.
        loop, heights = rl.Loop(scene_of(jumper)), []
        for now in times:
            loop.step(now)
            heights.append(jumper.height)
        peaks.append(max(heights))
        ax.plot(times, heights, label=f"{name}: reaches {max(heights):.0f}")
    ax.axhline(93, color="grey", linewidth=1)
    ax.text(0, 94, "a ledge")
    ax.legend(loc="lower center", bbox_to_anchor=(0.43, 0), fontsize="small")
    plt.show()
    return peaks


peaks = plot_jumps(Jumper, "One jump, with a variable step")

# %% [markdown] figure
"""
Four arcs of the same jump, and a ledge 93 pixels up. The jumps at 144 and 60 frames a second clear
the ledge. The one at 30 falls just short, and the one with a lag spike falls far short.
"""

# %% claims
assert [peak > 93 for peak in peaks] == [True, True, False, False]
assert peaks[3] < 80 < 88 < peaks[2]
assert round(max(np.diff(machines["60 fps, one spike"])), 3) == 0.15

# %% [markdown]
"""
The same key, pressed in the same place, reaches the ledge on one machine and not on another.

The line `height += speed * dt` pretends that the speed stays the same for the whole frame. It does
not: gravity is changing it all the while. The pretence costs a small error in each frame, and the
longer the frame, the larger the error. With a variable step, *the result depends on the machine*.

## A fixed step

We cannot make the error vanish, but we can make it the same for everyone. Let the world move only
in steps of one fixed length. Each frame pays the time that it took into a bank, called the
**accumulator**, and the world spends that time in whole steps. The change stays in the bank.
"""

# %%
STEP = 1 / 120


class FixedJumper(Jumper):
    saved = 0  # Seconds that have passed, and that the world has not yet lived through.

    def update(self, frame):
        self.saved += frame.dt
        while self.saved >= STEP:
            self.saved -= STEP
            self.speed -= 1800 * STEP
            self.height = max(self.height + self.speed * STEP, 0)


peaks = plot_jumps(FixedJumper, "One jump, with a fixed step")

# %% [markdown] figure
"""
The same four machines with a fixed step. Their arcs lie on top of each other, and all clear the
ledge. The machine with the spike shows no frames for a while, and then rejoins the same arc.
"""

# %% claims
assert min(peaks) > 93
assert np.ptp(peaks) < 0.5

# %% [markdown]
"""
Every machine now lives through the very same steps, and differs only in which of them it shows.
This has two costs, and you will pay both in the exercises.

The first is that a slow frame owes many steps, which make the next frame slower, which then owes
more. This is the *spiral of death*, and the way out is a **cap** on the steps of one frame. The
rest of the debt is forgiven.

The second is that frames and steps no longer line up. Some frames get one step more than others, so
steady motion looks uneven. With a long step it is easy to see:
"""

# %%
step, speed = 1 / 25, 300
times = np.arange(19) / 60
stepped = speed * step * np.floor(times / step + 1e-9)

ax = course.axes("25 steps a second, shown at 60 frames a second", "frame", "x (pixels)")
ax.plot(stepped, marker="o", label="the latest step")
ax.plot(speed * np.maximum(times - step, 0), marker=".", label="a blend of the last two steps")
ax.set_xticks(range(0, 19, 3))
ax.legend()
plt.show()

# %% [markdown] figure
"""
Position against frame number. Drawing the latest step gives an uneven staircase, whose treads are
two or three frames long. Blending the last two steps gives a straight line, a little behind it.
"""

# %% claims
assert set(np.unique(stepped, return_counts=True)[1][:-1]) == {2, 3}

# %% [markdown]
"""
The cure is **interpolation**: draw the object part of the way between its last two positions. The
picture runs one step behind the world, and is smooth.

## The real loop

This is the loop that ran your game in notebook 1, whole.
"""

# %% live
course.source(rl.Loop.step)

# %% [markdown]
"""
Its first line is the input phase: it packs the time and the keys into the `frame`. Then come update
and draw, among three more phases that can wait for notebooks 6 and 7, as `watermark` can for
notebook 3. The `trace` lines only keep a record, for the stepper. Three things are worth a second
look.

- **There is no `while`, and no `sleep`.** Whoever calls `step` sets the pace. In a game that is the
  browser; above, it was a `for` loop of ours. That is why we could try four machines on one.
- **The clock is read once.** `now` goes into the `frame`, and every object gets that same frame. If
  each read the clock for itself, the last would live a little later than the first.
- **Update and draw are kept apart.** Every object has moved before any is drawn, and drawing
  changes nothing. So a picture always shows one moment.

The engine hands out a variable `dt`, and an object that needs a fixed step keeps its own
accumulator, as `FixedJumper` did. The rhythm game needs neither, for a reason that is the subject
of the next notebook.

## Exercises

### 2.1 A moving object

Write `Puck.update`. The puck moves at `self.speed` pixels a second, at any frame rate. When it
passes one edge of the picture it comes back in at the other: an `x` of 810 becomes 10, and −10
becomes 790.
"""


# %% exercise
class Puck(rl.GameObject):
    def __init__(self, x, speed):
        self.x, self.speed = x, speed

    def update(self, frame):
        # begin solution
        self.x = (self.x + self.speed * frame.dt) % 800
        # end solution

    def draw(self, canvas, frame):
        canvas.fill_style = "dodgerblue"
        canvas.fill_circle(self.x, 120, 20)


course.check(Puck)

# %% live
if course.solved(Puck):
    display(rl.play(scene_of(Puck(0, 240), Puck(400, -90), Jumper())))

# %% [markdown]
"""
### 2.2 An accumulator that survives a stall

Write `steps_due(saved, dt, step, most)`. The bank holds `saved` seconds, and a frame has just taken
`dt` more. Return two things: how many steps of length `step` to run now, and what is then left in
the bank.

Never run more than `most` steps. If more are due, forget the extra whole steps, but keep the
fraction of a step. For example, `steps_due(0, 4.5, 1, 3)` is `(3, 0.5)`.
"""


# %% exercise
def steps_due(saved, dt, step, most):
    # begin solution
    steps, left = divmod(saved + dt, step)
    return min(int(steps), most), left
    # end solution


course.check(steps_due)

# %% claims
if course.solved(steps_due):
    assert steps_due(0, 4.5, 1, 3) == (3, 0.5)

# %% [markdown]
"""
### 2.3 Interpolation

Write `blend(previous, current, saved, step)`, which says where to draw an object. `previous` and
`current` are its positions after the last two steps, and `saved` is what is left in the bank. With
nothing saved, draw it at `previous`. With half a step saved, draw it halfway to `current`.
"""


# %% exercise
def blend(previous, current, saved, step):
    # begin solution
    return previous + (current - previous) * saved / step
    # end solution


course.check(blend)

# %% [markdown]
"""
Here are your last two answers at work, in a world that takes only eight steps a second. The upper
disc is drawn at the latest step. The lower one is the same object, blended.
"""


# %% live
class Glider(rl.GameObject):
    previous = current = saved = 0

    def update(self, frame):
        steps, self.saved = steps_due(self.saved, frame.dt, 1 / 8, most=5)
        for _ in range(steps):
            self.previous, self.current = self.current, self.current + 25

    def draw(self, canvas, frame):
        canvas.fill_style = "dodgerblue"
        canvas.fill_circle(self.current % 800, 170, 25)
        canvas.fill_circle(blend(self.previous, self.current, self.saved, 1 / 8) % 800, 280, 25)


if course.solved(steps_due) and course.solved(blend):
    display(rl.play(scene_of(Glider())))

# %% claims
if course.solved(blend):
    loop = rl.Loop(scene_of(glider := Glider()))
    loop.step(0), loop.step(0.5), loop.step(1)
    assert glider.current == 8 * 25

# %% [markdown]
"""
## What to remember

- A frame is input, update, draw. Read the clock once, and change nothing while drawing.
- Movement per frame ties the game's speed to the machine. Movement per second frees it.
- A variable step still ties the game's *results* to the machine. A fixed step does not, at the
  price of an accumulator, a cap and interpolation.

Next: [Clocks](03-clocks.ipynb), where the time that the cap forgave comes back to haunt us.
"""

# %% live
course.hand_in()  # Save the notebook, then download your work.
