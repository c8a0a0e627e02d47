"""Objects and scenes that note down what happens to them."""

import rhythmlab as rl


class Actor(rl.GameObject):
    """`script` maps a frame's number to what the actor does in that frame's update."""

    def __init__(self, script=None, box=None):
        self.script, self.box, self.log = script or {}, box, []

    def calls(self, name):
        return [number for number, called in self.log if called == name]

    def hitbox(self):
        return self.box

    def update(self, frame):
        self.log.append((frame.number, "update"))
        if frame.number in self.script:
            self.script[frame.number](self, frame.events)

    def final_update(self, frame):
        self.log.append((frame.number, "final_update"))

    def draw(self, canvas, frame):
        self.log.append((frame.number, "draw"))

    def on_collision_enter(self, other, frame):
        self.log.append((frame.number, "enter"))

    def on_collision_stay(self, other, frame):
        self.log.append((frame.number, "stay"))

    def on_collision_exit(self, other, frame):
        self.log.append((frame.number, "exit"))


def die(actor, events):
    events.delete(actor)


def scene_of(*objects):
    scene = rl.Scene()
    for obj in objects:
        scene.add(obj)
    scene.collide("default", "default")
    return scene


def run(*objects, frames):
    loop = rl.Loop(scene_of(*objects), trace=rl.Trace())
    for _ in range(frames):
        loop.step()
    return loop
