# %% [markdown]
"""
# 7. Collisions and scenes

A crate slides onto a pressure plate, and a door opens. The crate slides off, and the door shuts.
Then somebody blows the crate up while it is on the plate. Who tells the door?
"""

# %%
import matplotlib.pyplot as plt

import rhythmlab as rl
from rhythmlab import course
from rhythmlab.course import exhibits, inspectors

# %% [markdown]
"""
## Enter, stay, exit

To the engine, an object's shape is its **hitbox**: a rectangle, given as left, top, width and
height. Two objects touch when their hitboxes overlap. But "they are touching" is a state, and, as
with the keys in notebook 5, a game mostly wants events. So the engine compares each frame with the
one before, and tells both objects which of three things has happened.

| Touching before? | Touching now? | The call | Good for |
|---|---|---|---|
| no | yes | `on_collision_enter` | a hit, a pick-up, a sound |
| yes | yes | `on_collision_stay` | lava, at so much a second |
| yes | no | `on_collision_exit` | undoing what *enter* did |

Here is the room. The plate counts what is on it. Watch the crate cross, and then press Space to
blow it up while it is on the plate.
"""


# %%
class Crate(rl.GameObject):
    x = 200

    def update(self, frame):
        self.x = (self.x + 150 * frame.dt) % 800
        if frame.pressed("Space"):
            frame.events.delete(self)
            frame.events.create(Crate(), "crates")

    def hitbox(self):
        return rl.Box(self.x, 290, 60, 60)

    def draw(self, canvas, frame):
        canvas.fill_style = "darkorange"
        canvas.fill_rect(*self.hitbox())


class Plate(rl.GameObject):
    load = 0

    def hitbox(self):
        return rl.Box(330, 345, 140, 15)

    def on_collision_enter(self, other, frame):
        self.load += 1

    def on_collision_exit(self, other, frame):
        self.load -= 1

    def draw(self, canvas, frame):
        canvas.fill_style, canvas.font = "royalblue", "32px sans-serif"
        canvas.fill_rect(*self.hitbox())
        canvas.fill_text("The door is OPEN" if self.load else "The door is shut", 270, 150)


def room():
    scene = rl.Scene()
    scene.add(Plate(), "plates")
    scene.add(Crate(), "crates")
    scene.collide("crates", "plates")  # Only these pairs are ever compared.
    return scene


rl.play(room())

# %% [markdown]
"""
## The exit that the dead owe

The door shut, as it should. Now let us write the collisions ourselves, in the natural way: for each
crate, compare *touching now* with *touching before*. We run our version beside the engine, and blow
the crate up in both at the same moment.
"""

# %%
plate, crates, was_touching = Plate(), [Crate()], False
loop = rl.Loop(room())
times, ours, engines = [n / 20 for n in range(30)], [], []

for now in times:
    boom = now == 1.0
    frame = loop.step(now, inputs=[rl.Input("Space", True, now)] if boom else [])
    engines.append(loop.scene.group("plates")[0].load)

    if boom:
        crates.clear()
    for crate in crates:
        crate.x += 150 * frame.dt
        touching = crate.hitbox().overlaps(plate.hitbox())
        if touching and not was_touching:
            plate.on_collision_enter(crate, frame)
        if was_touching and not touching:
            plate.on_collision_exit(crate, frame)
        was_touching = touching
    ours.append(plate.load)

ax = course.axes("The crate is destroyed at 1.0 s", "time (s)", "")
ax.step(times, engines, where="post", label="the engine")
ax.step(times, ours, where="post", linewidth=3, label="our version")
ax.set_yticks([0, 1], ["door shut", "door open"])
ax.legend(loc="center left")
plt.show()

# %% [markdown] figure
"""
The door over time. In both versions it opens when the crate arrives. With the engine, it shuts one
frame after the crate is destroyed. In our version it stays open for ever.
"""

# %% claims
assert (engines[20], engines[21], ours[-1]) == (1, 0, 1)

# %% [markdown]
"""
Our loop asks each crate whether it has left. A crate that no longer exists is never asked, so its
*exit* is never sent, and the plate is pressed by a ghost. You have met this bug if you have heard a
wrecked car go on humming.

The promise that we want is that **every enter is followed by exactly one exit**, and this is what
the dead frame of notebook 6 is for. A dead object touches nothing, so its contacts end in the
ordinary way. And it has not been freed, so the other side can still ask it questions. Here is a
ball that takes a coin in frame 2.
"""

# %%
inspectors.lifecycle(exhibits.Pickup(), frames=8)
plt.show()

# %% [markdown] figure
"""
Timelines of a ball, a coin and a spark. In frame 2 the ball and the coin enter contact, and the
coin's deletion is requested. In frame 3 the coin is dead, both sides get their exit, and the spark
has its first update. By frame 4 the coin is gone.
"""

# %%
inspectors.stepper(exhibits.Pickup())

# %% [markdown]
"""
The engine remembers *contacts*, and loops over those, where we looped over the crates. Any contact
that it remembers and does not find again has ended, whatever the reason. In the source, `touching`
is this frame's contacts and `self.contacts` is the last frame's. The `frozenset` is only a name for
a pair, which is the same whichever way round the two come.
"""

# %% live
from rhythmlab.engine.collisions import Collisions

course.source(Collisions.update)

# %% [markdown]
"""
In the rhythm game, collisions make the fox stumble, and never decide a verdict. They are tested
once a frame, so they depend on the frame rate. A quick enough object can even pass clean through a
thin one between two frames, which is called **tunnelling**:
"""


# %%
class Bullet(rl.GameObject):
    x, hits = 0, 0

    def update(self, frame):
        self.x = 7500 * frame.now

    def hitbox(self):
        return rl.Box(self.x, 350, 5, 5)

    def on_collision_enter(self, other, frame):
        self.hits += 1


hit = {}
for fps in (60, 30):
    scene, bullet = room(), Bullet()
    scene.add(bullet, "crates")
    loop = rl.Loop(scene)
    for number in range(6):
        loop.step(number / fps)
    hit[fps] = bullet.hits
    print(f"At {fps} frames a second, the bullet {'hits' if bullet.hits else 'misses'} the plate.")

# %% claims
assert hit == {60: 1, 30: 0}

# %% [markdown]
"""
## Changing the scene in mid-frame

A title screen, a level and a pause menu are each a scene, and a subclass of `rl.Scene` can have an
`update` and a `draw` of its own. Going from one scene to another is the largest deletion there is.
Do it at once, and the rest of the frame runs in a different world from the one in which it began.
"""


# %%
class Level(rl.Scene):
    def update(self, frame):
        print(f"frame {frame.number}: the level is updated")
        self.camera = 100 * frame.now

    def draw(self, canvas, frame):
        print(f"frame {frame.number}: the level is drawn, with its camera at {self.camera:.1f}")


class HastyTitle(rl.Scene):
    def update(self, frame):
        print(f"frame {frame.number}: the title is updated, and starts the level at once")
        frame.events.scene = Level()  # Never do this.


try:
    rl.Loop(HastyTitle()).step()
except AttributeError as error:
    print("Crash:", error)

# %% [markdown]
"""
The level was drawn before it had ever been updated. The cure is the one that we already have: a
change of scene is an event, and waits in the queue with the others.
"""


# %%
class Title(rl.Scene):
    def update(self, frame):
        print(f"frame {frame.number}: the title is updated, and asks for the level")
        frame.events.change_scene(Level())

    def draw(self, canvas, frame):
        print(f"frame {frame.number}: the title is drawn")


loop = rl.Loop(Title())
for _ in range(2):
    loop.step()

# %% [markdown]
"""
Each frame now belongs wholly to one scene. One case is left. If an object dies in the very frame in
which the scene changes, there is no next frame for it to be dead in. So the engine settles its
debts on the way out:
"""

# %% live
course.source(rl.EventManager._leave)

# %% [markdown]
"""
## Exercises

### 7.1 A contact tracker

In each frame, `update(touching)` is given the set of contacts that exist now, such as `{"a", "b"}`.
Return three sets: the contacts that **entered**, those that **stayed**, and those that **exited**.
For sets, `a - b` is what is in `a` alone, and `a & b` is what is in both. Beware: the caller may
empty its set and fill it again for the next frame.
"""


# %% exercise
class Tracker:
    def __init__(self):
        self.before = set()

    def update(self, touching):
        # begin solution
        before, self.before = self.before, set(touching)
        return touching - before, touching & before, before - touching
        # end solution


course.check(Tracker)

# %% [markdown]
"""
### 7.2 A pick-up

When something touches a gem, the gem hears of it as `other`. It adds its `worth` to that object's
`score`, and is deleted. If two players reach it in the same frame, only one of them is paid.
"""


# %% exercise
class Gem(rl.GameObject):
    def __init__(self, x, y, worth):
        self.x, self.y, self.worth = x, y, worth

    def hitbox(self):
        return rl.Box(self.x, self.y, 30, 30)

    def on_collision_enter(self, other, frame):
        # begin solution
        if frame.events.delete(self):
            other.score += self.worth
        # end solution

    def draw(self, canvas, frame):
        canvas.fill_style = "mediumseagreen"
        canvas.fill_rect(*self.hitbox())


course.check(Gem)

# %% [markdown]
"""
### 7.3 A pause scene

A pause is a scene that holds on to another. In `draw`, have the scene beneath draw itself, and then
write something over it with `canvas.fill_text(text, x, y)`. In `update`, leave that scene alone,
and go back to it when P is pressed. The key's name is `"KeyP"`. This works only because drawing
changes nothing.
"""


# %% exercise
class Pause(rl.Scene):
    def __init__(self, beneath):
        super().__init__()
        self.beneath = beneath

    def update(self, frame):
        # begin solution
        if frame.pressed("KeyP"):
            frame.events.change_scene(self.beneath)
        # end solution

    def draw(self, canvas, frame):
        # begin solution
        self.beneath.draw(canvas, frame)
        canvas.fill_style, canvas.font = "crimson", "48px sans-serif"
        canvas.fill_text("Paused", 320, 240)
        # end solution


course.check(Pause)

# %% [markdown]
"""
Here is the crate again, with your gems, and your pause on the P key. It moves by `dt`, so it
carries on from where it stopped. What would an object that moves by `frame.now` do?
"""


# %% live
class Collector(Crate):
    score = 0

    def update(self, frame):
        self.x = (self.x + 150 * frame.dt) % 800
        if frame.pressed("KeyP"):
            frame.events.change_scene(Pause(frame.events.scene))

    def draw(self, canvas, frame):
        super().draw(canvas, frame)
        canvas.fill_style, canvas.font = "navy", "24px sans-serif"
        canvas.fill_text(f"Score: {self.score}", 20, 40)


if course.solved(Gem) and course.solved(Pause):
    vault = rl.Scene()
    vault.add(Collector(), "players")
    for x in (60, 350, 500, 650):
        vault.add(Gem(x, 310, worth=10), "gems")
    vault.collide("players", "gems")
    display(rl.play(vault))

# %% claims
if course.solved(Gem) and course.solved(Pause):
    loop = rl.Loop(vault)
    for now in range(6):
        loop.step(now / 2, [rl.Input("KeyP", True, now / 2)] if now in (2, 5) else [])
    collector = loop.scene.group("players")[0]
    assert (collector.x, collector.score) == (350, 10)

# %% [markdown]
"""
## What to remember

- Enter, stay and exit come from comparing this frame's contacts with the last frame's.
- Every enter is owed one exit, even when an object dies or the scene changes.
- Collisions are sampled once a frame. Use them for effects, and not for timing.
- A change of scene is one more deferred event. A frame belongs to one scene.

Next: [Input and replay](08-input-and-replay.ipynb), and what else goes on between two frames.
"""

# %% live
course.hand_in()  # Save the notebook, then download your work.
