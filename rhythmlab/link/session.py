"""The kernel's half of the conversation in `protocol.py`. It has no clock and no thread."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count
from time import perf_counter
from typing import Any, get_args

from rhythmlab.audio import Sound, effect
from rhythmlab.engine import Display, Frame, Input, Loop, PointerMove, Scene, Texture
from rhythmlab.engine.cards import Pause, Ready
from rhythmlab.engine.frame import Late
from rhythmlab.engine.keys import KEYS
from rhythmlab.engine.picture import Picture, Sheet
from rhythmlab.engine.scene import Status
from rhythmlab.engine.speaker import Cue
from rhythmlab.errors import RhythmLabError
from rhythmlab.link.controls import ControlsSender
from rhythmlab.link.files import Files
from rhythmlab.link.protocol import (
    FramesReply,
    KeyMessage,
    MenuReply,
    MenuRequest,
    RenderedFrame,
    Request,
    StartReply,
)
from rhythmlab.link.run import Run
from rhythmlab.link.words import words_in

STATUSES = get_args(Status)
MAX_SCENE_CHANGES = 100
PREDICT_AHEAD = 0.5
"""Seconds of predictions past the last frame. The browser pauses before it runs out of them."""


class Session:
    """Runs a scene for one page at a time."""

    def __init__(
        self, scene: Scene, on_scene: Callable[[Scene], None], on_result: Callable[[Any], None]
    ) -> None:
        """`on_scene` is given each scene as it takes over, and `on_result` what scenes report."""
        self.loop = Loop(Scene())
        self.files = Files()
        self._frame = self.loop.step()
        self._on_scene, self._on_result = on_scene, on_result
        self.on_frame: Callable[[Frame], None] = lambda frame: None
        """Is given each frame, after the other listeners."""
        self._stepped: Scene | None = None
        """The scene that ran the latest frame, until the listeners have been told."""
        self._client = ""
        """The page that has the game."""
        self._seen: Counter[str] = Counter()
        """For each page, the number of the last input taken from it."""
        self._menu_keys: list[Input] = []
        self._run: Run | None = None
        self._controls_numbers = count()
        self._controls = self._new_controls(since=0.0)
        self._preloaded: list[Sheet | Sound] = []
        self._menu_picture = Picture()
        self.show(scene)

    @property
    def scene(self) -> Scene:
        """The scene that the next frame will run."""
        return self._next or self.loop.scene

    def show(self, scene: Scene, at_once: bool = False) -> None:
        """Leave the present scene for `scene` at the next request. It waits for Enter, or not."""
        must_wait = scene.status == "playing" and not at_once
        self._next: Scene | None = Ready(scene) if must_wait else scene

    def restart_clock(self) -> None:
        """While the clock is stopped: begin again with frame 0 at time 0, as a new game does."""
        self._frame, self._run = replace(self._frame, now=0.0), None
        self.loop.frame, self.loop.link, self.loop.late = None, {}, []
        self.loop.restart_count()

    def is_from_replaced_page(self, request: Request) -> bool:
        """Whether a page ticks or leaves after another has taken the game. It gets no answer."""
        is_leaving_or_ticking = request["kind"] == "tick" or request["is_closing"]
        return request["client"] != self._client and is_leaving_or_ticking

    def receive(self, request: Request) -> None:
        """Keep what a request tells of, for the next frame."""
        is_new_page, self._client = request["client"] != self._client, request["client"]
        if is_new_page and self._run:
            for frame in self._run.frames:
                frame["seen"] = 0  # Each page numbers its own inputs.
        stamped = self._read_inputs(request)
        if self._run:
            self._run.receive(stamped, request["watermark"])
        if "display" in request:
            self.loop.canvas.display = Display(**request["display"])
        self.loop.link = request.get("link", self.loop.link)
        self.loop.late += [Late(*fields) for fields in request.get("late", ())]

    def preload(self) -> None:
        """Queue the files that the scene will want later."""
        items = self.loop.scene.preload()
        self._preloaded = [item.sheet if isinstance(item, Texture) else item for item in items]
        self._send(self._preloaded)

    def keep_unfinished_play(self) -> None:
        """Report what has been played so far, if a play is under way or paused."""
        is_under_way = self._next is None and self.loop.scene.status in ("playing", "paused")
        result = self._run.scene.result_so_far() if self._run and is_under_way else None
        if result is not None:
            self._on_result(result)

    def _read_inputs(self, request: Request) -> list[Input | PointerMove]:
        """The new inputs with a stamp. Those with none were made on a menu, and are kept for it."""
        stamped: list[Input | PointerMove] = []
        self._menu_keys = []
        for message in request["inputs"]:
            if message["number"] <= self._received:
                continue  # A page repeats an input until it hears that we have it.
            self._seen[self._client] = message["number"]
            if message["kind"] == "move":
                x, y = message["position"]
                stamped.append(PointerMove(message["time"], (x, y)))
            elif not _is_for_scenes(message):
                continue
            elif message["time"] is None:
                self._menu_keys.append(_input(message, self._frame.now))
            else:
                stamped.append(_input(message, message["time"]))
        return stamped

    @property
    def _received(self) -> int:
        return self._seen[self._client]

    # While the clock runs.

    def frames(self, times: list[float]) -> FramesReply:
        """Run a frame for each loop time, until the scene stops. Then call `tell_listeners`."""
        run = self._run
        frames: list[RenderedFrame] = []
        cues: list[Cue] = []
        began = perf_counter()
        for time in times:
            if run and self._is_playing:
                self.tell_listeners()
            if not run or self._is_over:
                break
            frames.append(self._render(run, time))
            cues += self._frame.speaker.cues
        cost = (perf_counter() - began) / max(len(frames), 1)
        sheets = {n: one for frame in frames for n, one in frame["picture"].sheets.items()}
        self._send(sheets.values())
        reply = FramesReply(
            kind="frames",
            received=self._received,
            frames=frames,
            cues=[self.files.cue(cue) for cue in cues],
            controls=self._controls.update(self._frame.now + PREDICT_AHEAD) if run else None,
            over=self._is_over,
            cost=round(cost, 4),
        )
        self.files.evict(self._files_used)
        return reply

    def _render(self, run: Run, time: float) -> RenderedFrame:
        loop, sent = self.loop, self._controls
        if sent.controls is not loop.scene.controls or sent.display != loop.canvas.display:
            self._controls = self._new_controls(since=run.watermark)
        inputs, run.inputs = run.inputs, []
        frame = self._step(max(time, self._frame.now), inputs, run.watermark)
        rendered = RenderedFrame(
            time=frame.now,
            seen=self._received,
            watermark=run.watermark,
            controls=self._controls.number,
            picture=loop.canvas.picture,
        )
        run.scene, run.height = loop.scene, loop.canvas.display.height
        run.frames.append(rendered)
        run.cues += frame.speaker.cues
        return rendered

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

    # While the clock is stopped: a scene that is ready, paused or finished is a menu.

    def menu(self, request: MenuRequest) -> MenuReply | StartReply:
        """Give the menu its keys. Then show the menu that stays, or start the scene that plays."""
        reply = self._run_menu(self._menu_keys, request["pause"])
        self.files.evict(self._files_used)
        return reply

    def _run_menu(self, keys: list[Input], must_pause: bool) -> MenuReply | StartReply:
        if self._next is not None:
            self._change_to(self._next)
            self._next, self._run, keys = None, None, []
        cues: list[Cue] = []
        # A frame for each key, so that a key which changes the scene is the last that it sees.
        for key in keys:
            if not self._is_playing:
                cues += self._step_menu([key])
        for _ in range(MAX_SCENE_CHANGES):
            if self._is_playing and not must_pause:
                return self._start(cues)
            if self._is_playing and self._run and self._run.is_behind(self.loop.scene):
                self._render(self._run, self._frame.now + 1 / 60)  # For the last keys.
                self.tell_listeners()
            if self._is_playing:
                self._pause()
            scene = self.loop.scene
            cues += self._step_menu([])
            if self.loop.scene is scene and not self._is_playing:  # It is drawn, and it stays.
                return self._menu(cues)
        raise RhythmLabError("The scenes keep changing to one another. Let one wait for a key.")

    def _step_menu(self, keys: list[Input | PointerMove]) -> list[Cue]:
        frame = self._step(self._frame.now, keys)
        self.tell_listeners()
        return frame.speaker.cues

    def _pause(self) -> None:
        cover = self.loop.scene.pause_screen() or Pause(self.loop.scene)
        if cover.status == "playing":
            raise RhythmLabError(
                f'{type(cover).__name__} is a pause screen: set status = "paused".'
            )
        self._change_to(cover)

    def _menu(self, cues: list[Cue]) -> MenuReply:
        status, run = self.loop.scene.status, self._run
        picture = self._menu_picture = self.loop.canvas.picture
        self._controls = self._new_controls(since=self._frame.now)
        paused_frame = None
        if run and run.frames and status == "paused":
            self._fit_to_display(run)
            paused_frame = run.frames[0]
        self._send(picture.sheets.values())
        self._send(paused_frame["picture"].sheets.values() if paused_frame else ())
        return MenuReply(
            kind="menu",
            received=self._received,
            status=status,
            picture=picture,
            words=words_in(picture),
            paused_frame=paused_frame,
            cues=[self.files.cue(cue) for cue in cues],
            controls=self._controls.update(self._frame.now, picture),
        )

    def _fit_to_display(self, run: Run) -> None:
        """If a phone was turned during the pause, draw the kept frames again in its new shape."""
        canvas = self.loop.canvas
        if run.height != canvas.display.height:
            run.height = canvas.display.height
            for kept in run.frames:
                canvas.begin_picture()
                # Its state is ahead of that time, which a learner's `draw` need not allow for.
                with suppress(Exception):
                    run.scene.draw(canvas, replace(self._frame, now=kept["time"]))
                    kept["picture"] = canvas.picture

    def _start(self, cues: list[Cue]) -> StartReply:
        now, run = self._frame.now, self._run
        if run is None or run.scene is not self.loop.scene:
            run = self._run = Run(self.loop.scene, now, set(self.loop.keys_down))
        run.cues += [cue._replace(at=cue.at - now + run.watermark) for cue in cues]
        self._controls = self._new_controls(since=run.watermark)
        for frame in run.frames:
            frame["controls"] = self._controls.number
        self._send(run.files_used())
        self.preload()
        return StartReply(
            kind="start",
            received=self._received,
            time=run.watermark,
            frames=list(run.frames),
            cues=[self.files.cue(cue) for cue in run.cues],
            controls=self._controls.update(now + PREDICT_AHEAD),
            keys_down=sorted(run.keys_down),
            beep=self.files.send(effect("count")),
        )

    # The loop, and the browser's files.

    def _step(
        self, now: float, inputs: list[Input | PointerMove], watermark: float | None = None
    ) -> Frame:
        scene = self.loop.scene
        self._frame = self.loop.step(now, inputs, watermark)
        if type(scene) is Ready and self.loop.scene is not scene:
            self.loop.restart_count()  # The scene starts at frame 0, as it does with no browser.
        self._stepped = scene
        return self._frame

    def tell_listeners(self) -> None:
        """Hand on what came of the latest frame, once."""
        scene, self._stepped = self._stepped, None
        if scene is not None:
            self._hand_on(scene)
            self.on_frame(self._frame)

    def _change_to(self, scene: Scene) -> None:
        before = self.loop.scene
        self.loop.change_scene(scene)
        self._hand_on(before)

    def _hand_on(self, before: Scene) -> None:
        for scene in (before, self.loop.scene):
            while scene.reported:
                self._on_result(scene.reported.pop(0))
        if self.loop.scene is not before:
            self._on_scene(self.loop.scene)

    def _new_controls(self, since: float) -> ControlsSender:
        number, controls = next(self._controls_numbers), self.loop.scene.controls
        return ControlsSender(number, controls, since, self.loop.canvas, self.files)

    def _send(self, items: Iterable[Sheet | Sound]) -> None:
        for item in items:
            self.files.send(item)

    def _files_used(self) -> Iterator[Sheet | Sound]:
        yield from self._preloaded
        yield from self._menu_picture.sheets.values()
        yield from self._controls.files_used
        yield from self._run.files_used() if self._run else ()


def _is_for_scenes(message: KeyMessage) -> bool:
    """A media key is not. A button may have any name, and a pause releases it with no position."""
    return message["key"] in KEYS or message["position"] is not None or not message["down"]


def _input(message: KeyMessage, time: float) -> Input:
    place = message["position"]
    position = (place[0], place[1]) if place else None
    key, down = message["key"], message["down"]
    return Input(key, down, time, position, message["device"], message["velocity"])
