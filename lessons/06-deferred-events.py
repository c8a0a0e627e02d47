# %% [markdown]
"""
# 6. Deferred events

A bubble pops. A bullet hits. A spark burns out. Each time, an object has to leave the world, and it
finds that out in the middle of a frame, while the loop is still working through the list that it is
on. When is it safe to take it away?
"""

# %%
import matplotlib.pyplot as plt

import rhythmlab as rl
from rhythmlab import course
from rhythmlab.course import exhibits, inspectors

# %% [markdown]
"""
## Sawing off the branch

Each of these six bubbles pops when Space is pressed. Press it once. (R brings new bubbles.)
"""

# %%
rl.play(exhibits.DeleteAtOnce())

# %% [markdown]
"""
Half of them are still there, and there was no error message. The fault needs no game at all:
"""

# %%
bubbles = [1, 2, 3, 4, 5, 6]
for bubble in bubbles:
    bubbles.remove(bubble)
    print(f"popped {bubble}, leaving {bubbles}")

# %% claims
assert bubbles == [2, 4, 6]

# %% [markdown]
"""
A `for` loop keeps its place by counting. When the item at place 0 goes, the rest slide down, and
the loop moves on to place 1. The item that has just slid into place 0 is never seen.

The engine can record everything that it does. Here is that record as a timeline, with Space pressed
in frame 2.
"""

# %%
inspectors.lifecycle(exhibits.DeleteAtOnce(), frames=6, inputs={2: "Space"})
plt.show()

# %% [markdown] figure
"""
A row for each of six bubbles, across six frames. Bubbles 1, 3 and 5 are freed, or taken out of the
world, in frame 2. Bubbles 2, 4 and 6 have no update in that frame, so they never hear of the key,
and they live on.
"""

# %% [markdown]
"""
You could loop over a copy of the list, and the bubbles would pop. But now an object that was
deleted early in the frame is still updated later in it, and whether a dying enemy gets its last
shot depends on where it stood in the list. *Adding* has the same trouble: is a new bullet moved in
the frame of its birth, or not? The real fault is that the world changes shape while we are looking
at it.

## Ask now, act later

So let us forbid that. **For the length of a frame, the set of objects is frozen.** An object that
wants a change writes a request, called an **event**, and puts it in a **queue**. When the frame has
been drawn and nobody is looping over anything, the engine **flushes** the queue: it carries out the
requests, in order.

| You write | It asks to |
|---|---|
| `frame.events.create(obj)` | add an object |
| `frame.events.delete(obj)` | take one away |
| `frame.events.change_scene(scene)` | run another scene |

Here is a rocket that bursts in frame 2, and reports the calls that it gets. One is new to us:
`final_update` is called on every object once all of them have had their `update`.
"""


# %%
class Burst(rl.GameObject):
    def update(self, frame):
        print(f"frame {frame.number}: burst  update")

    def draw(self, canvas, frame):
        print(f"frame {frame.number}: burst  draw")


class Rocket(rl.GameObject):
    def update(self, frame):
        print(f"frame {frame.number}: rocket update")
        if frame.number == 2:
            frame.events.delete(self)
            frame.events.create(Burst())
            print("         (asks to be deleted, and for a burst)")

    def final_update(self, frame):
        if self.is_dead:
            print(f"frame {frame.number}: rocket final_update, dead")

    def draw(self, canvas, frame):
        print(f"frame {frame.number}: rocket draw")


sky = rl.Scene()
sky.add(Rocket())
loop = rl.Loop(sky)
for _ in range(5):
    loop.step()

# %% [markdown]
"""
The rocket is still drawn in frame 2, after it asked to go, and the burst begins in frame 3. So no
picture has both, and no picture has neither. But the rocket is heard from once more, in frame 3.
Deletion takes three frames:

| Frame | An object whose deletion is requested in frame N |
|---|---|
| N | It is **doomed**, but alive: updated, collided with and drawn. |
| N + 1 | It is **dead**. It gets no `update` and no `draw`, only a last `final_update`. |
| N + 2 | It has been **freed**. The engine no longer holds it. |

Why keep a corpse for a frame? Because other objects may still point at it: a missile that was
chasing it, or a switch that it stood on. The dead frame gives each of them one whole frame in which
to see `is_dead`, and let go. Here are the bubbles again, done properly.
"""

# %%
inspectors.lifecycle(exhibits.Bubbles(), frames=6, inputs={2: "Space"})
plt.show()

# %% [markdown] figure
"""
The six bubbles with deferred deletion. All six rows are alike: deletion is requested in frame 2,
the bubble is dead through frame 3, and it is freed at that frame's end.
"""

# %% [markdown]
"""
The flush is the last phase of a frame, called *events*. It marks each doomed object dead, and puts
it on the **dead list**, to be freed a frame later. Step through it yourself. Click *Press Space*,
then *Phase ▶* again and again. Watch the queue fill in *update*, and empty onto the dead list in
*events*. When does the dead list empty?
"""

# %%
inspectors.stepper(exhibits.Bubbles(count=3))

# %% [markdown]
"""
## Two ways to get the queue wrong

**Forgetting the dead.** Leave out the one line that empties the dead list, and at first all seems
well. This fountain uses the same three drops again and again, as games do with bullets.
"""

# %%
for name, kind in [("The engine:   ", rl.Loop), ("Never emptied:", exhibits.LeakyLoop)]:
    loop = kind(exhibits.Fountain())
    lengths = [len(loop.step().events.dead) for _ in range(12)]
    print(name, "the dead list's length in each frame is", *lengths)

inspectors.lifecycle(exhibits.Fountain(), frames=12, loop=exhibits.LeakyLoop)
plt.show()

# %% [markdown] figure
"""
Three drops, with a dead list that is never emptied. Each has one full life. After that it is freed
again in every frame, so that each new life is cut short after one update.
"""

# %% claims
assert lengths == sorted(lengths) and lengths[-1] == 3

# %% [markdown]
"""
A drop that is brought back to life is still on the list, and is freed for a death that it died long
ago. With new objects in place of reused ones you would see nothing wrong at all. The list would
just grow, and keep every one of them in memory, until the game slowed to a crawl.
"""

# %% [markdown]
"""
**Deleting twice.** A doomed object is alive for the rest of its frame, so two players can both pick
up the same coin. Both ask for its deletion, and both take the prize. The engine's `delete` guards
against that: it returns `True` only to the first who asks.
"""


# %%
class Grabber(rl.GameObject):
    def __init__(self, coin):
        self.coin, self.careless, self.careful = coin, 0, 0

    def update(self, frame):
        if not self.coin.is_dead:
            self.careless += 1
        if frame.events.delete(self.coin):
            self.careful += 1


table = rl.Scene()
coin = table.add(rl.GameObject())
players = [table.add(Grabber(coin)), table.add(Grabber(coin))]
rl.Loop(table).step()
print("Paid for one coin, by asking is_dead:", sum(player.careless for player in players))
print("Paid for one coin, by asking delete: ", sum(player.careful for player in players))

# %% claims
assert [(player.careless, player.careful) for player in players] == [(1, 1), (1, 0)]

# %% [markdown]
"""
## The real source

An event is an object with one method, `apply`. `frame.events` is an `EventManager`: its `post` puts
an event in the queue, and its `flush` calls each one's `apply`. It needs to know nothing else about
them, so you can add kinds of your own. (`@dataclass` only saves writing an `__init__`.)
"""

# %% live
from rhythmlab.engine import Delete

course.source(Delete, rl.EventManager.delete, rl.EventManager.flush)

# %% [markdown]
"""
See how `flush` counts the queue before it starts. An event may post another event, which may post
another. If `flush` ran until the queue was empty, it might never end. As it is, the newcomers wait
for the next frame.

The price of all this is delay, since nothing that you ask for has happened when the next line runs.
In return, every object sees the same world for the whole of a frame.

## Exercises

### 6.1 A small event queue

Here an event is just a function with no arguments. Write `post`, which keeps one for later, and
`flush`, which calls each waiting function once, oldest first. One that is posted *during* a flush
must wait for the next flush.
"""


# %% exercise
class Queue:
    def __init__(self):
        self.waiting = []

    def post(self, action):
        # begin solution
        self.waiting.append(action)
        # end solution

    def flush(self):
        # begin solution
        due, self.waiting = self.waiting, []
        for action in due:
            action()
        # end solution


course.check(Queue)

# %% [markdown]
"""
### 6.2 The double-delete guard

This world's objects are plain strings, and it has no dead frame. `delete(obj)` should doom an
object and return `True`. If the object is doomed already, or is not in the world, it should do
nothing and return `False`. `flush()` takes the doomed objects out of `self.objects`.
"""


# %% exercise
class World:
    def __init__(self, objects):
        self.objects = list(objects)
        self.doomed = []

    def delete(self, obj):
        # begin solution
        if obj in self.doomed or obj not in self.objects:
            return False
        self.doomed.append(obj)
        return True
        # end solution

    def flush(self):
        # begin solution
        self.objects = [obj for obj in self.objects if obj not in self.doomed]
        self.doomed = []
        # end solution


course.check(World)

# %% [markdown]
"""
### 6.3 An event of your own

A scene keeps its objects in named **groups**: `scene.add(obj, "ghosts")` puts one in, and
`scene.group("ghosts")` gives them all. Write the `apply` of a smart bomb for the real engine. The
flush calls it, and it may ask things of `frame.events`, just as an `update` does. After
`frame.events.post(ClearGroup("ghosts"))`, every object of that group should be deleted, each with
its proper dead frame.
"""


# %% exercise
class ClearGroup(rl.Event):
    def __init__(self, group):
        self.group = group

    def apply(self, scene, frame):
        # begin solution
        for obj in scene.group(self.group):
            frame.events.delete(obj)
        # end solution


course.check(ClearGroup)

# %% [markdown]
"""
The bomb below is posted in frame 1. Before you look, work out in which frame the ghosts are dead.
What happens to a request that is made *during* a flush?
"""


# %% live
class Bomber(rl.GameObject):
    def update(self, frame):
        if frame.number == 1:
            frame.events.post(ClearGroup("ghosts"))


class Ghost(rl.GameObject):
    pass


if course.solved(ClearGroup):
    haunted = rl.Scene()
    haunted.add(Bomber())
    haunted.add(Ghost(), "ghosts")
    haunted.add(Ghost(), "ghosts")
    inspectors.lifecycle(haunted, frames=6)
    plt.show()

# %% [markdown]
"""
## What to remember

- Never change a collection while something is walking through it.
- Ask for changes at any time. Make them at one known point in the frame.
- Doomed in N, dead in N + 1, gone in N + 2. The dead frame lets others let go.
- Whatever can be asked for twice needs a guard.

Next: [Collisions and scenes](07-collisions-and-scenes.ipynb), where the dead frame earns its keep.
"""

# %% live
course.hand_in()  # Save the notebook, then download your work.
