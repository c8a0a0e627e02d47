"""The kernel's half of the conversation. It has no thread and never sleeps: it only answers.

While the browser's clock runs it sends *ticks*: "here are my inputs; draw these times". While the
clock is stopped it asks for a *still*: "here are my keys; what do I show?". If the scene has begun
to play, the answer to that is a *start*, which holds all that is needed to run from there.
"""

from collections import deque
from collections.abc import Callable
from itertools import count
from time import perf_counter
from typing import Any, get_args

from rhythmlab.audio import effect
from rhythmlab.engine import Frame, Input, Loop, Scene, Texture
from rhythmlab.engine.cards import Pause, Ready
from rhythmlab.engine.keys import KEYS
from rhythmlab.engine.scene import Status
from rhythmlab.engine.speaker import Cue
from rhythmlab.errors import RhythmLabError
from rhythmlab.widget.link.feed import ControlsFeed
from rhythmlab.widget.link.packet import Files
from rhythmlab.widget.link.run import Run, Shot

Message = dict[str, Any]

STATUSES = get_args(Status)
MAX_SCENE_CHANGES = 100
FORECAST_MARGIN = 0.5
"""Seconds of prospects past the last frame. The browser pauses before it runs out of them."""


class Session:
    """Runs a scene for one browser at a time."""

    def __init__(
        self,
        scene: Scene,
        on_scene: Callable[[Scene], None] = lambda _: None,
        on_result: Callable[[Any], None] = lambda _: None,
    ) -> None:
        """`on_scene` hears of each scene as it takes over."""
        self.loop = Loop(Scene())
        self.files = Files()
        self._frame = self.loop.step()
        self._on_scene, self._on_result = on_scene, on_result
        self._client: str | None = None
        self._seen = 0
        """The number of the last input taken from this page, and from each earlier one."""
        self._seen_from: dict[str | None, int] = {}
        self._run: Run | None = None
        self._feed: ControlsFeed | None = None
        self._feed_numbers = count()
        self.show(scene)

    @property
    def scene(self) -> Scene:
        """The scene that the next frame will run."""
        return self._next or self.loop.scene

    def show(self, scene: Scene) -> None:
        """Leave the present scene for `scene` at the next request."""
        self._next: Scene | None = Ready(scene) if scene.status == "playing" else scene

    def answer(self, request: Message) -> Message | None:
        """The reply to one request, or None if a page that has been replaced ticks or leaves."""
        is_stranger = self._client not in (None, request["client"])
        if is_stranger and (request["kind"] == "tick" or request.get("gone")):
            return None
        if request["kind"] == "still":
            heard = request["heard"] if request["client"] == self._client else self.files.packed
            self.files.reset(request["held"], request["undecodable"], heard)
        keys = self._receive(request)
        reply = self._tick(request) if request["kind"] == "tick" else self._still(request, keys)
        pictures = [shot.picture for shot in self._run.shots] if self._run else []
        for picture in (*pictures, reply.get("picture")):
            for sheet in getattr(picture, "sheets", {}).values():
                self.files.image(sheet)
        return reply | {"received": self._seen}

    def preload(self) -> None:
        """Queue the files that the scene will want later."""
        for item in self.loop.scene.preload():
            if isinstance(item, Texture):
                self.files.image(item.sheet)
            else:
                self.files.sound(item)

    def _receive(self, request: Message) -> list[Input]:
        """File the stamped inputs with the run, and give back the keys pressed on a still."""
        if request["client"] != self._client:
            self._seen_from[self._client] = self._seen
            self._client, self._seen = request["client"], self._seen_from.get(request["client"], 0)
            if self._run:
                self._run.shots = deque(shot._replace(seen=0) for shot in self._run.shots)
        stamped, keys = [], []
        for number, key, down, time, position in request["inputs"]:
            if number > self._seen:  # The browser repeats an input until it hears that we have it.
                self._seen, place = number, tuple(position) if isinstance(position, list) else None
                if key not in KEYS and place is None:
                    continue
                if not isinstance(time, int | float):
                    keys.append(Input(key, down, self._frame.now, place))
                else:
                    stamped.append(Input(key, down, time, place))
        if self._run:
            self._run.receive(stamped, request.get("watermark", 0.0))
        self.loop.link = request.get("link", self.loop.link)
        return keys

    def _tick(self, request: Message) -> Message:
        run, (first, step, frames) = self._run, request["times"]
        shots: list[Shot] = []
        cues: list[Cue] = []
        news = []
        began = perf_counter()
        for time in (round(first + i * step, 6) for i in range(frames)):
            if run is None or self._is_over:
                break
            if self._feed is None or self._feed.controls is not self.loop.scene.controls:
                self._feed = self._new_feed(since=run.watermark)
            inputs, run.inputs = run.inputs, []
            frame = self._step(max(time, self._frame.now), inputs, run.watermark)
            shots.append(Shot(frame.now, self._seen, self._feed.number, self.loop.canvas.picture))
            cues += frame.speaker.cues
            run.scene = self.loop.scene
        cost = (perf_counter() - began) / max(len(shots), 1)
        if run and self._feed:
            run.shots += shots
            run.cues += cues
            news.append(self._feed.news(until=self._frame.now + FORECAST_MARGIN))
        return {
            "kind": "frames",
            "shots": [tuple(shot) for shot in shots],
            "cues": [self.files.cue(cue) for cue in cues],
            "controls": news,
            "over": self._is_over,
            "cost": round(cost, 5),
        }

    @property
    def _is_over(self) -> bool:
        return self._next is not None or not self._is_playing

    @property
    def _is_playing(self) -> bool:
        scene = self.loop.scene
        if scene.status not in STATUSES:
            raise RhythmLabError(
                f"{type(scene).__name__}.status is {scene.status!r:.40}, but a scene's status is "
                f"one of {', '.join(STATUSES)}. Give your own attribute another name."
            )
        return scene.status == "playing"

    def _still(self, request: Message, keys: list[Input]) -> Message:
        if self._next is not None:
            self._change_to(self._next)
            self._next, self._run, keys = None, None, []
        cues: list[Cue] = []
        # A frame for each key, so that a key which changes the scene is the last that it sees.
        for key in keys:
            if not self._is_playing:
                cues += self._step(self._frame.now, [key]).speaker.cues
        for _ in range(MAX_SCENE_CHANGES):
            if self._is_playing and not request["pause"]:
                return self._start(cues)
            if self._is_playing:
                self._pause()
            scene = self.loop.scene
            cues += self._step(self._frame.now, []).speaker.cues
            if self.loop.scene is scene:  # It has drawn itself, and stays.
                return self._picture(scene) | {"cues": [self.files.cue(cue) for cue in cues]}
        raise RhythmLabError("The scenes keep changing to one another. Let one wait for a key.")

    def _pause(self) -> None:
        cover = self.loop.scene.pause_screen() or Pause(self.loop.scene)
        if cover.status == "playing":
            raise RhythmLabError(
                f'{type(cover).__name__} is a pause screen: set status = "paused".'
            )
        self._change_to(cover)

    def _picture(self, scene: Scene) -> Message:
        picture = self.loop.canvas.picture
        beneath = self._run.shots if self._run and scene.status == "paused" else ()
        self._feed = self._new_feed(since=self._frame.now)
        return {
            "kind": "still",
            "status": scene.status,
            "picture": picture,
            "beneath": tuple(beneath[0]) if beneath else None,
            "controls": [self._feed.news(until=self._frame.now)],
        }

    def _start(self, cues: list[Cue]) -> Message:
        if self._run is None or self._run.scene is not self.loop.scene:
            self._run = Run(self.loop.scene, self._frame.now)
        run = self._run
        run.cues += [cue._replace(at=cue.at - self._frame.now + run.watermark) for cue in cues]
        self._feed = self._new_feed(since=run.watermark)
        self.preload()
        return {
            "kind": "start",
            "time": run.watermark,
            "shots": [tuple(shot._replace(controls=self._feed.number)) for shot in run.shots],
            "cues": [self.files.cue(cue) for cue in run.cues],
            "controls": [self._feed.news(until=self._frame.now + FORECAST_MARGIN)],
            "keysDown": sorted(run.keys_down),
            "beep": self.files.sound(effect("count")),
        }

    def _step(self, now: float, inputs: list[Input], watermark: float | None = None) -> Frame:
        scene = self.loop.scene
        self._frame = self.loop.step(now, inputs, watermark)
        self._hand_over_results(scene)
        if self.loop.scene is not scene:
            if type(scene) is Ready:
                self.loop.restart_count()  # The scene starts at frame 0, as it does headless.
            self._on_scene(self.loop.scene)
        return self._frame

    def _change_to(self, scene: Scene) -> None:
        """Change scene between frames, so that a pause costs the paused scene no extra frame."""
        self._hand_over_results(self.loop.scene)
        self.loop.change_scene(scene)
        self._hand_over_results(scene)
        self._on_scene(scene)

    def _hand_over_results(self, scene: Scene) -> None:
        while scene.reported:
            self._on_result(scene.reported.pop(0))

    def _new_feed(self, since: float) -> ControlsFeed:
        number, controls = next(self._feed_numbers), self.loop.scene.controls
        return ControlsFeed(number, controls, since, self.loop.canvas, self.files)
