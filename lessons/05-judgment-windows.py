# %% [markdown]
"""
# 5. Judgment windows

No press is exactly on time, so every rhythm game has to decide how close is close enough. That is
one number, and choosing it is the easy half of the problem. The hard half is a question that you
may not have thought to ask: close to *which note*?
"""

# %%
from statistics import NormalDist

import matplotlib.pyplot as plt

import rhythmlab as rl
from rhythmlab import course
from rhythmlab.course import exhibits, inspectors

# %% [markdown]
"""
## How close is close enough?

Here is a simulated play by a fair player who is a little early. (To use your own, put
`game = rl.play("night-drive")` in a new cell, with `game` on a line below it, and finish the song.
Then change the second line below to `result = game.result`.)
"""

# %%
chart = rl.load_chart("pixel-chase")
result = rl.judge(rl.simulate(chart, rl.Bot(bias_ms=-15, sd_ms=35), seed=4))

inspectors.windows(result, scale=0.5)
plt.show()

# %% [markdown] figure
"""
A bell-shaped histogram of errors, a little left of zero, under windows half as wide as the usual
ones. Most of the bell is inside the success window, and more spills out early than late.
"""

# %% claims
assert (result.errors_ms <= -50).sum() > (result.errors_ms >= 50).sum()

# %% [markdown]
"""
Accuracy is the share of the heap that lies between the edges. Drag the windows over the same
presses. How narrow can you make them before this player drops under 90%? How much of that does the
offset win back?
"""

# %%
inspectors.window_explorer(result)

# %% [markdown]
"""
Real games disagree widely, and most have several windows, one inside another. Each window earns a
**grade**, and each grade has a **weight**: the share of a full point that it is worth. Accuracy is
then the share of all the points that you won. Our own game is called the **runner**. Its grades are
*success*, worth 1, and *failure*, worth 0. Here it is above five well-known games.
"""

# %%
names = ["runner", "osu!mania", "quaver", "stepmania", "itg", "beatoraja"]

ax = course.axes("One simulated play in six games", "← early   error (ms)   late →", "")
for row, name in enumerate(names):
    rules = rl.rules_named(name)
    for grade in rules.grades:
        width = grade.early_ms + grade.late_ms
        ax.barh(row, width, left=-grade.early_ms, color="#0072b233", edgecolor="#0072b2")
scores = [rl.judge(result.replay, name).accuracy for name in names]
ax.set_yticks(range(6), [f"{name}: {score:.0%}" for name, score in zip(names, scores, strict=True)])
ax.invert_yaxis()
plt.show()

# %% [markdown] figure
"""
The windows of six games as nested bars, each labelled with the accuracy that the same presses earn
there. The runner has two wide windows. The others have more, and their best is several times
narrower. The scores differ by over twenty points.
"""

# %% claims
assert max(scores) - min(scores) > 0.2
assert all(len(rl.rules_named(name).grades) > 2 for name in names[1:])
assert all(rl.rules_named(name).grades[0].late_ms < 100 / 3 for name in names[1:])

# %% [markdown]
"""
The player did not change. A score means nothing until you know its rules.

## The judge that everyone writes first

With the windows chosen, the code seems to write itself: in each frame, if a key is down, see how
far away the notes are.
"""

# %% live
course.source(exhibits.NaiveJudge.frame)

# %% [markdown]
"""
Play it, with Space, and watch the counts. Then try leaving the keyboard alone.
"""

# %%
rl.play(exhibits.NaiveJudging())

# %% [markdown]
"""
Something is badly wrong, but a game in motion is a poor place to find out what. Let us slow down to
two notes (`from_notes` takes their times in seconds, not in beats) and one press, which is 60 ms
late for the first note and held for 60 ms. We call the judge for each frame, and mark every verdict
that it gives.
"""

# %%
two_notes = rl.Chart.from_notes([1.0, 2.5])
naive = exhibits.NaiveJudge(two_notes)

ax = course.axes("One press, as the naive judge sees it", "song time (s)", "")
ax.axvspan(1.06, 1.12, color="grey", alpha=0.2)
ax.text(1.09, -0.5, "the key is down", ha="center")
given = []
for number in range(60, 71):
    now = number / 60
    ax.axvline(now, color="grey", linewidth=0.5, linestyle=":")
    for judgment in naive.frame(now, keys_down=[0] if 1.06 <= now < 1.12 else []):
        given.append((judgment.note, judgment.verdict))
        ax.plot(now, judgment.note, "o" if judgment.verdict == "success" else "x", color="black")
        ax.text(now, judgment.note + 0.2, judgment.verdict, ha="center", size="x-small")
ax.set_yticks([0, 1], ["the note at 1.0 s", "the note at 2.5 s"])
ax.set_ylim(1.5, -0.7)
plt.show()

# %% [markdown] figure
"""
The key is down for four frames, which are dotted lines. The first note gets a verdict in each: two
successes, and then two failures. The second note, still over a second away, fails four times.
"""

# %% claims
assert [verdict for note, verdict in given if note == 0] == ["success"] * 2 + ["failure"] * 2
assert [verdict for note, verdict in given if note == 1] == ["failure"] * 4

# %% [markdown]
"""
One good press earned eight verdicts. There are four separate faults here, and each has a case small
enough to check by eye:
"""

# %%
exhibits.compare_judges()

# %% [markdown]
"""
All four come from one mistake. The naive judge thinks about *states*: the key is down, the note is
near. But a press is an *event*, which happens once, and a note is a thing that gets used up.
Judging is **matching** presses to notes, and these four rules do it:

1. A press looks only at the notes of its lane that are **not yet judged**.
2. Of those less than 200 ms away, it takes the **nearest**, and only that one. On a tie it takes
   the earlier. If there is none, the press does nothing.
3. The note taken is a `success` if the press was less than 100 ms away, and otherwise a `failure`.
4. A note that no press took is a `miss`.

Rule 2 is a choice. Some games take the *oldest* note in reach, and you can feel the difference.
Suppose that you skip the first of five quick notes, and play the other four perfectly. We can write
that replay by hand, with a `(time, lane)` for each press:
"""

# %%
stream = rl.Chart.from_notes([1.00, 1.15, 1.30, 1.45, 1.60])
replay = rl.Replay.from_presses(stream, [(1.15, 0), (1.30, 0), (1.45, 0), (1.60, 0)])
grades = rl.rules_named("runner").grades

for matching in ("nearest", "oldest"):
    rules = rl.Rules(matching, grades, matching=matching)
    print(f"{matching:8}", list(rl.judge(replay, rules).hits.verdict))

# %% claims
assert rl.judge(replay, rules).counts["success"] == 0
assert rl.judge(replay).counts["success"] == 4

# %% [markdown]
"""
Under *oldest*, each press is spent on the note before its own, and one slip ruins the whole run.
*Nearest* has its own flaw: a press that is very late for one note is counted as early for the next.
There is no perfect rule, so it should be one that you can swap.

## The real judge

A rule set is only data, as you have just seen, and one judge serves them all. This is its heart.
Look for the four rules: `within_reach` gives the notes in order of preference, `_open` says which
are still unjudged, `_close` gives one its verdict, and `return` stops there. (The lines about
mines, blocking and second keys are for other games' rules.) Misses come from `advance`, which takes
the watermark of notebook 3.
"""

# %% live
course.source(rl.Judge._take, rl.Judge.advance)

# %% [markdown]
"""
Inside, it counts in whole microseconds. Seconds in floating point would put a press that is exactly
on an edge on either side of it, depending on where in the song it fell:
"""

# %%
print(1.2 - 1.1 < 0.1, 2.2 - 2.1 < 0.1)

# %% claims
assert (1.2 - 1.1 < 0.1) != (2.2 - 2.1 < 0.1)

# %% [markdown]
"""
## Exercises

### 5.1 A judge that survives

Write `verdicts(notes, presses)` by the four rules. Both lists are sorted, in whole milliseconds,
and all in one lane. Return a list with one verdict for each *note*. For example,
`verdicts([1000, 2000], [1150])` is `["failure", "miss"]`.

One way is to begin with every note a `"miss"`, and go through the presses in order.
"""


# %% exercise
def verdicts(notes, presses):
    # begin solution
    given = ["miss"] * len(notes)
    for press in presses:
        unjudged = [(abs(press - note), i) for i, note in enumerate(notes) if given[i] == "miss"]
        distance, nearest = min(unjudged, default=(200, None))
        if distance < 200:
            given[nearest] = "success" if distance < 100 else "failure"
    return given
    # end solution


course.check(verdicts)

# %% claims
if course.solved(verdicts):
    assert verdicts([1000, 2000], [1150]) == ["failure", "miss"]

# %% [markdown]
"""
### 5.2 A rule set

A rule set is a name and a list of grades, the best first. This one has a single grade, which
reaches 40 ms early and 60 ms late:

```python
rl.Rules("simple", [rl.Grade("hit", 40, 60, weight=1)])
```

Write `make_rules(width_ms)`, which returns rules with two grades. `"perfect"` reaches `width_ms` to
each side, and is worth 1. `"good"` is kinder to the late: it reaches twice that width early and
three times that width late, and is worth 0.5.
"""


# %% exercise
def make_rules(width_ms):
    # begin solution
    perfect = rl.Grade("perfect", width_ms, width_ms, weight=1)
    good = rl.Grade("good", 2 * width_ms, 3 * width_ms, weight=0.5)
    return rl.Rules("mine", [perfect, good])
    # end solution


course.check(make_rules)

# %% live
if course.solved(make_rules):
    display(rl.play("first-steps", rules=make_rules(40)))

# %% [markdown]
"""
### 5.3 A window to fit the player

A designer works backward: "I want this player to score 95%. How wide is the window?" Take the
errors to be a bell curve, `bell = NormalDist(bias_ms, sd_ms)`. Then `bell.cdf(x)` is the share of
errors below `x`, and `bell.cdf(w) - bell.cdf(-w)` is the share within `w` of the note.

Write `window_for(bias_ms, sd_ms, share)`, which returns the `w` that holds that share, to within 1
ms. A plain search will do: start at 0, and widen `w` a little at a time until it holds at least
that share.
"""


# %% exercise
def window_for(bias_ms, sd_ms, share):
    # begin solution
    bell, w = NormalDist(bias_ms, sd_ms), 0
    while bell.cdf(w) - bell.cdf(-w) < share:
        w += 0.1
    return w
    # end solution


course.check(window_for)

# %% [markdown]
"""
Does the theory hold? Let the real judge try your window on the play from the top of this notebook.
"""

# %% live
if course.solved(window_for):
    w = window_for(result.errors_ms.mean(), result.errors_ms.std(), 0.95)
    fitted = rl.judge(result.replay, rl.Rules("fitted", [rl.Grade("hit", w, w)]))
    print(f"With a window of ±{w:.0f} ms, this play scores {fitted.accuracy:.1%}.")

# %% [markdown]
"""
## What to remember

- Judging is matching: one press takes at most one note, and each note is judged exactly once.
- A miss is the absence of a press, so only the passing of time can give one.
- Keep rules as data, and compare in whole numbers.
- When a game misbehaves, shrink the case until you can check it by eye.

Next: [Deferred events](06-deferred-events.ipynb). A note that is hit should vanish, and making
things vanish is harder than it looks.
"""

# %% live
course.hand_in()  # Save the notebook, then download your work.
