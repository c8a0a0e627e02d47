# %% [markdown]
"""
# 9. Calibration and accuracy

Yesterday you were 20 ms early on average. Today you were 12 ms early. Have you improved? Should you
change your offset? Or would two plays in a row have differed by that much anyway?
"""

# %%
import math
import textwrap
from statistics import NormalDist

import matplotlib.pyplot as plt
import numpy as np

import rhythmlab as rl
from rhythmlab import course

# %% [markdown]
"""
## Measure yourself

Here is the plainest chart there is: sixty jumps on a steady beat. Listen more than you look.
"""

# %%
steady = rl.Chart.from_beats(range(4, 64), bpm=100, title="Steady")
game = rl.play(steady)
game

# %%
result = course.play_or_simulated(game, steady, rl.Bot(bias_ms=35, sd_ms=25, lag1=0.5))
print(textwrap.fill(rl.suggest_offset(result).sentence, 90))

# %%
rl.plots.report(result)

# %% [markdown] figure
"""
The play's errors, as a histogram and along the song. In the simulated play the heap stands to the
late side of zero, and the errors wander in slow waves: neighbours tend to be alike.
"""

# %% [markdown]
"""
On the right, the wavy line is the mean of the nearest few errors. The dashed one is their straight
trend, marked *noise* if luck could explain it. On the left, the bar through the diamond is the
*interval* that the sentence above gave. We shall come to that.

Your **bias** is partly you and partly your equipment. Sound takes time to get from the browser to
your ears, above all over wireless headphones, and a key takes time to report. Taps alone cannot
tell these apart, and for playing they need not: one offset cancels their sum. Finding that offset
is **calibration**. (The game's settings have a short routine for it, and keep the answer.)

Your **spread** is what no offset can touch. This plot shows what each of the two costs.
"""

# %%
ax = course.axes("What a window of ±50 ms gives", "bias (ms)", "accuracy (%)")
biases = np.arange(-100, 101)
for sd in (10, 25, 50):
    bells = [NormalDist(bias, sd) for bias in biases]
    ax.plot(biases, [100 * (bell.cdf(50) - bell.cdf(-50)) for bell in bells], label=f"SD {sd} ms")
ax.legend()
plt.show()

# %% [markdown] figure
"""
Accuracy against bias, for three spreads. Each curve is a hill with its top at zero bias. The
smallest spread gives a flat top at 100%, with cliffs at the window's edges. The largest gives a
low, gentle hill that stays under 70%.
"""

# %% claims
assert 0.65 < NormalDist(0, 50).cdf(50) - NormalDist(0, 50).cdf(-50) < 0.7

# %% [markdown]
r"""
An offset moves you along your hill. Only practice moves you to a higher one.

## How sure is a mean?

The mean of one play is not your bias. It is your bias plus that play's luck. So we give an
**interval** around it, made by a recipe that catches the true value in 95% of plays. For $n$ errors
with mean $m$ and SD $s$, the recipe in every textbook is

$$m \pm 2\,\frac{s}{\sqrt{n}}$$

With a person we could never check it, but a bot's true bias is known. This bot has none. Like a
person, though, it wanders: `lag1=0.6` makes each error keep 0.6 of the one before.
"""

# %%
wanderer = rl.Bot(bias_ms=0, sd_ms=25, lag1=0.6)
plays = [rl.judge(rl.simulate(steady, wanderer, seed)) for seed in range(400)]


def textbook(errors):
    reach = 2 * np.std(errors, ddof=1) / math.sqrt(len(errors))
    return np.mean(errors) - reach, np.mean(errors) + reach


def caught(intervals):
    return np.mean([low <= 0 <= high for low, high in intervals])


intervals = [textbook(play.errors_ms) for play in plays]
title = f"Textbook intervals catch the truth in {caught(intervals):.0%} of {len(plays)} plays"
ax = course.axes(title, "simulated play", "mean error (ms)")
for number, (low, high) in enumerate(intervals[:40]):
    colour, marker = ("#0072b2", "o") if low <= 0 <= high else ("#d55e00", "x")
    ax.vlines(number, low, high, color=colour)
    ax.plot(number, (low + high) / 2, marker, color=colour)
ax.axhline(0, color="black", linewidth=1)
plt.show()

# %% [markdown] figure
"""
The intervals of the first forty plays, as vertical bars around the true bias of zero. About one in
twenty should miss zero. Roughly a third do, and are marked with crosses.
"""

# %% claims
assert 0.6 < caught(intervals) < 0.74
assert 0.55 < caught(intervals[:40]) < 0.78

# %% [markdown]
"""
The recipe promised 95%, and is nowhere near. It assumes that each error is fresh evidence. But if
you are late now, you will probably be late on the next note too, so sixty errors hold much less
than sixty errors' worth of news. A game that trusted this recipe would have you chasing your offset
up and down for ever.

The way out is to measure the wandering itself. Cut the play into six long runs, or **batches**, and
take the mean of each. Neighbouring errors are alike, but whole batches hardly are, so the recipe
works on those six means. You will write that in exercise 9.1. The package does a smoother version
of the same thing. You need only its outline:

- `influence` is each error, less the mean.
- Each of the `swings` is a mean of those, weighted by one slow wave: it says how far the play
  wandered at that pace. They stand in for the batches. (`@` multiplies two lists, item by item, and
  adds up.)
- The typical size of a swing sets the width of the interval.
"""

# %% live
from rhythmlab.analysis.stats.estimate import from_influence, mean_interval

course.source(mean_interval, from_influence)

# %%
honest = [play.summary()["mean_ci_ms"] for play in plays]
for name, found in [("textbook", intervals), ("rhythmlab", honest)]:
    width = np.mean([high - low for low, high in found])
    print(f"{name:9}: catches the truth in {caught(found):.0%} of plays, {width:.0f} ms wide")

# %% claims
assert caught(honest) > 0.9
assert np.mean(np.diff(honest)) > 2 * np.mean(np.diff(intervals))

# %% [markdown]
"""
That is close to the promise, at over twice the width. An honest interval is a wide one. Now we can
answer our opening question, about a change of 8 ms. This bot never changes at all. How often do two
of its plays differ by that much?
"""

# %%
means = np.array([play.errors_ms.mean() for play in plays])
by_luck = np.mean(abs(means[::2] - means[1::2]) >= 8)
print(f"{by_luck:.0%} of pairs of plays differ by 8 ms or more.")

# %% claims
assert by_luck > 0.25

# %% [markdown]
"""
For a player like this one, such a change is no news. Play some more before you touch your offset.

## When the bias will not hold still

All this supposes that you have *one* bias. If you rush more as the song goes on, or if two clocks
drift apart as in notebook 3, the mean describes only the middle of the song. A histogram cannot
show that, so always look at the errors in order too.
"""

# %%
rusher = rl.Bot(bias_ms=40, sd_ms=15, drift_ms_per_min=-135)
rushed = rl.judge(rl.simulate(steady, rusher, seed=1))
rl.plots.report(rushed)

# %% [markdown] figure
"""
A simulated player who speeds up. The histogram is wide and centred near zero, like that of an
unsteady player with no bias. Along the song, the errors form a narrow band that slopes from late to
early.
"""

# %% claims
assert abs(rushed.errors_ms.mean()) < 5 and rushed.errors_ms.std() > 1.5 * rusher.sd_ms

# %% [markdown]
r"""
## Why errors wander

Why should one error resemble the last? Because you time each tap from the one before. If that one
was late, the next starts out late too. You hear that you are off, and take back some share $\alpha$
(alpha) of the error; and then you add a fresh slip of your own.

$$\text{error}_{k} = (1 - \alpha) \times \text{error}_{k-1} + \text{slip}_{k}$$

This is **phase correction**. With $\alpha = 0$ you are not listening, and drift away from the beat.
With $\alpha = 1$ you mend each error in full. To see it, plot each error against the one before:
the slope of the cloud is the share that was kept, $1 - \alpha$.
"""

# %%
long = rl.Chart.from_beats(range(400), bpm=100)
errors = rl.judge(rl.simulate(long, wanderer, seed=0)).errors_ms
slope, intercept = np.polyfit(errors[:-1], errors[1:], 1)

ax = course.axes("Each error against the one before (simulated)", "error (ms)", "next error (ms)")
ax.plot(errors[:-1], errors[1:], ".", alpha=0.6)
label = f"slope {slope:.2f}, so α ≈ {1 - slope:.2f}"
ax.axline((0, intercept), slope=slope, color="black", label=label)
ax.legend()
plt.show()

# %% [markdown] figure
"""
A cloud of points that leans upward: a late tap tends to be followed by a late one. The line through
it has a slope near 0.6, the share that this bot was told to keep.
"""

# %% claims
assert abs(slope - 0.6) < 0.07

# %% [markdown]
"""
For people, the slope makes α look somewhat larger than it is, because a finger adds a noise of its
own that is not carried over. `rl.keep_time(result)` fits a model that allows for that.

## Exercises

### 9.1 An offset, with its interval

Write `offset_interval(errors)`, which returns `(mean, low, high)`. The number of errors is a
multiple of six.

1. Cut the errors into six equal runs, in order, and take the mean of each. The runs are
   `np.array_split(errors, 6)`.
2. Find the SD of those six means, as in notebook 1: `np.std(means, ddof=1)`.
3. The interval reaches `2.571 * sd / math.sqrt(6)` to each side of the mean.

The 2.571 stands where the textbook had 2. It is larger because an SD from only six values is itself
unsure. (It is Student's *t*, for five degrees of freedom.)
"""


# %% exercise
def offset_interval(errors):
    # begin solution
    means = [np.mean(batch) for batch in np.array_split(errors, 6)]
    mean, reach = np.mean(means), 2.571 * np.std(means, ddof=1) / math.sqrt(6)
    return mean, mean - reach, mean + reach
    # end solution


course.check(offset_interval)

# %% claims
from scipy.special import stdtrit

assert round(stdtrit(5, 0.975), 3) == 2.571

# %% live
if course.solved(offset_interval):
    yours = [offset_interval(play.errors_ms)[1:] for play in plays]
    print(f"Your intervals catch the truth in {caught(yours):.0%} of {len(plays)} plays.")

# %% [markdown]
"""
### 9.2 Did anything change?

Write `bias_change(first, second)` for two lists of errors. Return two things: the second mean minus
the first, and `True` if that change is too large to put down to luck.

Each play's mean has a *reach*, which is `high - mean` from your last answer. Independent luck adds
as the sides of a right triangle do, so the reach of the change is `math.hypot(reach_1, reach_2)`. A
change is real if it goes beyond that, in either direction.
"""


# %% exercise
def bias_change(first, second):
    # begin solution
    before, _, high_before = offset_interval(first)
    after, _, high_after = offset_interval(second)
    reach = math.hypot(high_before - before, high_after - after)
    return after - before, abs(after - before) > reach
    # end solution


course.check(bias_change)

# %% [markdown]
"""
Our wandering bot never changes, so each "real" change is a false alarm. A 95% recipe should raise
about one in twenty. For two plays of your own, `rl.compare(first_result, second_result)` asks the
same of accuracy and spread as well.
"""

# %% live
if course.solved(bias_change):
    pairs = zip(plays[::2], plays[1::2], strict=True)
    changes = [bias_change(one.errors_ms, two.errors_ms) for one, two in pairs]
    print(f"Changes that you call real: {np.mean([real for _, real in changes]):.0%}")

# %% [markdown]
"""
### 9.3 A model of a player

Write `tap_errors(slips, alpha)`, which follows the formula for phase correction, and returns a list
with one error for each slip. Before the first tap, the error is 0.
"""


# %% exercise
def tap_errors(slips, alpha):
    # begin solution
    errors, error = [], 0
    for slip in slips:
        error = (1 - alpha) * error + slip
        errors.append(error)
    return errors
    # end solution


course.check(tap_errors)

# %% [markdown]
"""
Give the same slips to players who correct by different amounts. An α over 1 takes back more than
the whole error, so that a late tap is followed by an early one. Is trying harder always better?
"""

# %% live
if course.solved(tap_errors):
    slips = list(np.random.default_rng(0).normal(0, 15, 2000))
    for alpha in (0.05, 0.4, 1.0, 1.6, 1.95):
        print(f"α = {alpha:4}: a spread of {np.std(tap_errors(slips, alpha)):.0f} ms")

# %% [markdown]
"""
## What to remember

- Calibration cancels bias, whether it is yours or your equipment's. It leaves the spread.
- A mean needs an interval. Errors come in waves, so the textbook interval is too narrow.
- Look at errors in order, as well as in a heap.
- Try a method on a simulated player, whose truth you know, before you trust it on a person.

Next: [Make your own](10-make-your-own.ipynb).
"""

# %% live
course.hand_in()  # Save the notebook, then download your work.
