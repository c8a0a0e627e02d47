# %% [markdown]
"""
# 1. Play

Click the code below and run it with **Shift+Enter**. Then click the game, and press **Enter**. As
each obstacle reaches the white line, jump with **Space**, slide with **↓** or strike with **→**.
Hold the key down along a beam. **Esc** pauses.
"""

# %%
import rhythmlab as rl

game = rl.play("first-steps")
game

# %% [markdown]
"""
## How close were you?

You pressed a key when the music told you to, and it felt exact. It was not. Nobody's press is, and
the way in which yours missed is as personal as handwriting.

The game wrote down the moment of every press. For each one we can work out an **error**: the time
of the press minus the time of its note, in milliseconds (ms). A negative error is early, and a
positive one is late. Play the song to its end, then run the next two cells to see yours.
"""

# %%
import matplotlib.pyplot as plt
import numpy as np

from rhythmlab import course

result = course.play_or_simulated(game, "first-steps")

# %%
rl.plots.report(result)

# %% [markdown] figure
"""
Left: a histogram, whose bars count the presses that had each size of error. They heap up inside the
darker band, and a diamond marks their mean. Right: the same errors in the order of the song, as
dots. Any note that was missed is a cross along the bottom.
"""

# %% [markdown]
"""
For now, look at the heap and the dots. The thin lines through them are for notebook 9.

The shaded bands are the game's **windows**. A press less than 100 ms from its note is a *success*.
One that is further off, but under 200 ms, is a *failure*. A note that no press takes is a *miss*.
Each of these is a **verdict**, and a held note earns a second one when you let go. Behind the plot
is a plain table of them. Its `time` is when the note was due, in seconds, and its `lane` is the
move: 0 for jump, 1 for slide and 2 for strike.
"""

# %% claims
assert [grade[:3] for grade in result.rules.grades] == [
    ("success", 100, 100),
    ("failure", 200, 200),
]

# %%
result.hits.head().round(2)

# %% [markdown]
"""
## A score hides the story

The simple way to describe a play is with one number: its **accuracy**, the share of verdicts that
are successes. Let us see what that leaves out. A `Bot` is a simulated player whose faults we choose
ourselves. Here are two of them on a longer song. One is always about 85 ms early, and the other is
all over the place. (Their slips are random. The same `seed` gives the same slips each time.)
"""

# %%
song = rl.load_chart("pixel-chase")
hasty = rl.judge(rl.simulate(song, rl.Bot(bias_ms=-85, sd_ms=15), seed=2))
shaky = rl.judge(rl.simulate(song, rl.Bot(bias_ms=0, sd_ms=70), seed=2))

print(f"hasty scores {hasty.accuracy:.0%}, and shaky scores {shaky.accuracy:.0%}")

# %% [markdown]
"""
By their scores they are much the same player, and you would give them the same advice. Now look at
their errors.
"""

# %% claims
assert abs(hasty.accuracy - shaky.accuracy) < 0.05

# %%
ax = course.axes("Much the same score", "← early   error (ms)   late →", "presses")
ax.axvspan(-100, 100, alpha=0.1, label="success")
bins = range(-200, 201, 10)
ax.hist(hasty.errors_ms, bins, histtype="step", linewidth=2, label="hasty")
ax.hist(shaky.errors_ms, bins, histtype="step", linewidth=2, linestyle="--", label="shaky")
ax.legend()
plt.show()

# %% [markdown] figure
"""
Two histograms. Hasty's is a tall, narrow spike that leans on the early edge of the success window.
Shaky's is low and wide, centred on zero, and spills over both edges.
"""

# %% claims
near = abs(shaky.errors_ms - shaky.errors_ms.mean()) < shaky.errors_ms.std()
assert abs(near.mean() - 2 / 3) < 0.07 and abs(shaky.errors_ms.mean()) < 10

# %% [markdown]
"""
They have nothing in common. It takes two numbers to say why:

- The **bias** is where the heap stands: the mean of the errors.
- The **spread** is how wide it is: their standard deviation, or SD. In a heap shaped like a bell,
  about two errors in three lie within one SD of the mean.

Those are the `bias_ms` and `sd_ms` that we gave the bots. Hasty is an excellent player with a large
bias. Shaky has no bias and a large spread. The difference matters because a bias can be subtracted.
An **offset** is an amount that the game takes off the time of every press, so let us judge the same
presses again, each bot with its own bias taken off.
"""

# %%
for name, play in [("hasty", hasty), ("shaky", shaky)]:
    mended = rl.judge(play.replay, offset_ms=play.errors_ms.mean())
    print(f"{name}: {play.accuracy:.0%} becomes {mended.accuracy:.0%}")

# %% [markdown]
"""
One setting cures Hasty. Shaky had next to no bias to take off, so the offset only nudges a few
presses over an edge, one way or the other. Shaky will have to practise.

## A play is data

Notice what we just did: we judged a play a second time, with nobody playing. That works because the
game keeps three things apart.

| Thing | What it holds | In code |
|---|---|---|
| A **chart** | when each note is due, and its move | `rl.load_chart(name)` |
| A **replay** | a chart, and when each key went down and came up | `result.replay` |
| A **result** | the verdicts that a replay earns under some rules | `rl.judge(replay)` |

Your play and a bot's are the same kind of thing, and one judge serves both. Here is the code that
does it. `course.source` reads the package's own files, so what you see in these notebooks is always
what really runs. You need not follow every line. It makes a `Judge`, feeds it the replay's presses,
and returns the verdicts: no screen, key or clock appears in it.

Two things in such listings may be new. Labels like `: Replay` and `-> Result` say what type a value
has, and change nothing. Lines that begin with `>>>` are examples, each followed by its answer.
"""

# %% live
course.source(rl.judge)

# %% [markdown]
"""
## Exercises

In each exercise, replace the line `raise NotImplementedError` with your code, and run the cell.
`course.check` tries your answer on cases of its own. If one fails, it shows you the case, what it
expected, and a hint. You can try as often as you like.

### 1.1 A chart of your own

Charts are written in beats, which count from 0, with one move for each. This one has three notes.
Its **tempo** is 120 beats a minute (BPM):

```python
rl.Chart.from_beats([4, 6, 6.5], ["jump", "slide", "strike"], bpm=120)
```

Write `make_chart(bpm)`. It should return a chart at that tempo, with at least eight notes and all
three moves. Put each note on a whole or half beat of its own, and none before beat 4.
"""


# %% exercise
def make_chart(bpm):
    # begin solution
    beats = [4, 6, 8, 9, 10, 12, 13, 13.5, 14, 16]
    moves = ["jump", "jump", "slide", "slide", "strike"] * 2
    return rl.Chart.from_beats(beats, moves, bpm=bpm, title="My first chart")
    # end solution


course.check(make_chart)

# %% [markdown]
"""
A chart with no music gets a backing track made to fit it, so you can play yours at once.
"""

# %% live
if course.solved(make_chart):
    display(rl.play(make_chart(100)))

# %% [markdown]
r"""
### 1.2 Bias and spread

Write `bias_and_spread(errors_ms)`, which returns two numbers: the mean $m$ of the $n$ errors, and
their standard deviation $s$.

$$m = \frac{e_1 + \dots + e_n}{n} \qquad
s = \sqrt{\frac{(e_1 - m)^2 + \dots + (e_n - m)^2}{n - 1}}$$

Plain Python will do: `x ** 2` is a square, and `x ** 0.5` a square root. Or use NumPy, which is
imported as `np`: it has `np.mean(xs)` and `np.std(xs, ddof=1)`, where `ddof=1` takes 1 off the
divisor.

The divisor is $n - 1$ because the errors lie a little closer to their own mean than to your true
bias, and the smaller divisor makes up for that.
"""


# %% exercise
def bias_and_spread(errors_ms):
    # begin solution
    return np.mean(errors_ms), np.std(errors_ms, ddof=1)
    # end solution


course.check(bias_and_spread)

# %% [markdown]
"""
### 1.3 A bot that plays like you

Write `bot_like(result)`, which returns an `rl.Bot(bias_ms=..., sd_ms=..., miss_rate=...)` with the
habits of that play. Use your `bias_and_spread`. `result.errors_ms` has one error for each note that
was pressed, and `len(result.replay.chart)` is the number of notes. The miss rate is the share of
the notes, from 0 to 1, that were not pressed at all.
"""


# %% exercise
def bot_like(result):
    # begin solution
    bias, spread = bias_and_spread(result.errors_ms)
    pressed = len(result.errors_ms) / len(result.replay.chart)
    return rl.Bot(bias_ms=bias, sd_ms=spread, miss_rate=1 - pressed)
    # end solution


course.check(bot_like)

# %% [markdown]
"""
Now send your double to play a song that you have never seen. Then try `rl.play("night-drive")` in a
new cell. If you do worse than the bot, what does the bot not know about being a person?
"""

# %% live
if course.solved(bot_like):
    double = rl.simulate(rl.load_chart("night-drive"), bot_like(result), seed=0)
    display(rl.plots.report(double))

# %% [markdown]
"""
## What to remember

- An error is the press minus the note. Negative is early.
- A score hides two separate things. Bias can be subtracted, and spread cannot.
- A play is data: a chart and the times of some presses. Anything that is data can be judged again,
  plotted, simulated and tested.

The rest of the course takes this game apart, and puts it together again as yours. It starts with
the part that every game has: [the loop](02-the-loop.ipynb).
"""

# %% [markdown]
"""
## Keep your work

If you are on Binder, the free online Jupyter, it forgets everything when you leave. Save this
notebook (**Ctrl+S**), then download your work: one file holds all your notebooks and plays. Upload
it here next time to carry on, or give it to your teacher. Every notebook ends with these buttons.
"""

# %% live
course.hand_in()
