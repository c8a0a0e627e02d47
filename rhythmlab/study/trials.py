"""One trial: from its dictionary to a scene, and from that scene's frames to a record."""

import inspect
from collections import Counter
from collections.abc import Callable, Mapping
from copy import deepcopy
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Any

from rhythmlab.analysis.arguments import as_result
from rhythmlab.chart import Chart, load_chart
from rhythmlab.engine import Display, Frame, Scene
from rhythmlab.engine.cards import Pause
from rhythmlab.engine.frame import Late
from rhythmlab.engine.scene import require
from rhythmlab.errors import RhythmLabError
from rhythmlab.files.json_values import plain
from rhythmlab.game import InGame, Screens, Settings, Song
from rhythmlab.game.screens.pause import QuickRetry
from rhythmlab.game.tapping import Task, Trial
from rhythmlab.judging import Replay, Result
from rhythmlab.judging.files.own import to_document

OPTIONS = ("rules", "rate", "stage", "section", "loop", "autoplay", "mode", "ghost", "life")
"""The options of `rl.play`."""
NOT_LABELS = ("task", "instructions", *OPTIONS)


def song_of(trial: Mapping[str, Any]) -> Song | None:
    """The song of a trial, or None if its task is a metronome or a scene."""
    task, options = trial["task"], {name: trial[name] for name in OPTIONS if name in trial}
    if not isinstance(task, str | PathLike | Chart):
        if isinstance(task, type) and issubclass(task, InGame):
            raise RhythmLabError(f'A mode needs a song as its task, and "mode": {task.__name__}.')
        if not (isinstance(task, Song | Task | Scene) or callable(task)):
            raise RhythmLabError(f"{task!r:.40} is no song, chart, metronome or scene.")
        if options:
            raise RhythmLabError(
                f"{min(options)} is an option of songs. Give a label another name."
            )
        song = task if isinstance(task, Song) else None
    else:
        if "ghost" in options:
            options["ghost"] = as_result(options["ghost"]).replay
        song = Song(task if isinstance(task, Chart) else load_chart(task), **options)
    if song and song.loop:
        raise RhythmLabError("A loop never ends. Repeat the trial instead.")
    return song


def labels_of(trial: Mapping[str, Any]) -> dict[str, Any]:
    """What goes into the table: the labels, and the options that are a name or a number."""
    labels = {name: plain(value) for name, value in trial.items() if name not in NOT_LABELS}
    for name, value in labels.items():
        if isinstance(value, list | dict):
            labels[name] = str(value)
    simple = {n: trial[n] for n in ("rate", "rules", "stage") if n in trial}
    return labels | {n: plain(getattr(value, "name", value)) for n, value in simple.items()}


def name_of(task: Any) -> str:
    """The title of a chart or a metronome, or the name of a song's file or a scene's class."""
    if isinstance(task, str | PathLike):
        return Path(task).name
    return str(getattr(task, "title", getattr(task, "__name__", type(task).__name__)))


class Recording:
    """What one attempt at a trial has produced, and how well the browser kept time in it."""

    def __init__(self, trial: Mapping[str, Any], song: Song | None) -> None:
        self.trial, self.song = trial, song
        self.entry: dict[str, Any] = {"rows": []}
        self.was_interrupted = False
        self._devices: Counter[str] = Counter()
        self._late: list[Late] = []
        self._link: Mapping[str, float] = {}

    def new_scene(
        self, settings: Callable[[], Settings] = Settings, display: Display | None = None
    ) -> Scene:
        """The trial's first scene. The trial is over once a scene `has_ended`."""
        task = self.trial["task"]
        if self.song:
            return _OneAttempt(self.song, settings, display=display or Display()).attempt()
        if isinstance(task, Task):
            return Trial(task, self.add_taps)
        if isinstance(task, Scene):
            return deepcopy(task)
        asked = inspect.signature(task.__init__ if isinstance(task, type) else task).parameters  # type: ignore[misc]
        for name, parameter in asked.items():
            is_needed = parameter.default is parameter.empty and "*" not in str(parameter)
            if is_needed and name not in ("self", *self.trial):
                raise RhythmLabError(f"{name_of(task)} needs {name}. Give the trial that label.")
        scene: Scene = task(**{name: self.trial[name] for name in asked if name in self.trial})
        require(scene, Scene)
        return scene

    def watch(self, frame: Frame) -> None:
        """Note the devices, and what the browser says of its timing."""
        self._devices.update(event.device for event in frame.inputs if event.down)
        self._late += frame.late
        self._link = frame.link

    def add(self, result: object) -> None:
        """Keep what a scene reports: a play, or else a row or a list of rows."""
        replay = getattr(result, "replay", result)
        if isinstance(replay, Replay):
            self.entry["replay"] = to_document(replay)
            return
        rows = plain(result)
        is_many = isinstance(rows, list) and all(isinstance(row, dict) for row in rows)
        for row in rows if is_many else [rows]:
            self.entry["rows"].append(row if isinstance(row, dict) else {"value": row})

    def add_taps(self, task: Task, taps: list[float]) -> Scene:
        """Keep a metronome's onsets and the taps to them, and end the trial."""
        self.was_interrupted = task.was_interrupted
        kept = {name: getattr(task, name) for name in ("onsets", "offset_ms", "feedback")}
        self.entry["taps"] = kept | {"taps": taps}
        return _ended()

    def finished(self, number: int, attempt: int) -> dict[str, Any]:
        """The entry for `Visit.trials`."""
        sounds = [(late.due, late.began) for late in self._late if late.what == "sound"]
        record = {
            "trial": number,
            "attempt": attempt,
            "interrupted": self.was_interrupted,
            "device": next((name for name, _ in self._devices.most_common(1)), None),
            "stalls": int(self._link.get("stalls", 0)),
            "late_sounds": len(sounds),
            "late_pictures": len(self._late) - len(sounds),
        }
        now = datetime.now().astimezone().isoformat(timespec="microseconds")
        if "replay" in self.entry:
            self.entry["replay"]["played_at"] = now
        labels = labels_of(self.trial) | ({"rate": self.song.rate} if self.song else {}) | record
        about = {"title": name_of(self.trial["task"]), "labels": labels}
        timing = {"link": self._link, "late_sounds": sounds, "ended_at": now}
        return dict(plain(self.entry | about | timing))


def has_ended(scene: Scene) -> bool:
    """Whether `finish` was called. A menu whose class says "finished" is still waiting."""
    return vars(scene).get("status") == "finished"


def _ended() -> Scene:
    scene = Scene()
    scene.finish()
    return scene


class _OneAttempt(Screens):
    """A song with no title, no retry and no results, which would tell conditions apart."""

    def pause(self, game: InGame) -> Scene:
        return _ended() if super().pause(game).status == "finished" else Pause(game)

    def after(self, result: Result) -> Scene:
        return _ended()

    def attempt(self, go: float | None = None, last_lap: Result | None = None) -> InGame:
        game = super().attempt(go, last_lap)
        for part in game.objects:
            if isinstance(part, QuickRetry):
                game.remove(part)
        return game
