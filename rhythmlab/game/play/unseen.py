"""Runs a mode with no picture and no waiting: for a bot's play, and to seek in a replay."""

from __future__ import annotations

from collections import deque
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from rhythmlab.audio import effect
from rhythmlab.chart.rates import Playback
from rhythmlab.chart.sync import Sync
from rhythmlab.engine import Frame, Input, Loop, PointerMove, Scene
from rhythmlab.errors import RhythmLabError
from rhythmlab.game.play.heard import AllAtOnce
from rhythmlab.game.settings import Settings
from rhythmlab.game.song import Song
from rhythmlab.game.subclasses import is_built_in
from rhythmlab.judging import Replay, judge

if TYPE_CHECKING:
    from rhythmlab.game.in_game import InGame

STEP = 1 / 60


def simulated(mode: type[InGame], presses: Replay, stage: Any = None) -> Replay:
    """What comes of a bot's presses in a mode, which hears them as keys."""
    song = Song(
        presses.chart,
        presses.rules,
        presses.rate,
        stage,
        presses.section,
        mode=mode,
        life=presses.life,
    )
    if song.chart.lanes < presses.chart.lanes:
        raise RhythmLabError(f"The stage has {song.chart.lanes} lanes. Fold the chart first.")
    vars(song).update(sync=Sync(0.0, "none"), playback=Playback(effect("click")))
    start = min([song.start, *presses.time[:1]]) - song.rate
    game = mode(song, Settings(offset_ms=presses.offset_ms, player=presses.player), start)
    vars(game)["draw"] = _draw_nothing
    loop = Loop(game)
    loop.step(0.0)
    inputs = deque(_keys(game, presses))
    late = game.clock.reach + song.rate / 1000
    deadlines = np.concatenate([song.chart.time, song.chart.end]) + late
    moments = [game.clock.loop_time(time) for time in deadlines[~np.isnan(deadlines)].tolist()]
    moments += [one.time for one in inputs if isinstance(one, Input) and one.down]
    moments.sort(reverse=True)
    now = 0.0
    while game.result is None:
        while moments and moments[-1] <= now:
            moments.pop()
        # A mode that only answers verdicts needs no frames between them.
        now = now + STEP if _acts_each_frame(game) or not moments else moments[-1]
        due = []
        while inputs and inputs[0].time <= now:
            due.append(inputs.popleft())
        loop.step(now, due)
    played: Replay = game.result.replay
    return replace(played, simulated=True, played_at=presses.played_at, labels=presses.labels)


class CatchUp(Scene):
    """Runs a watched mode from its start to song time `time` in one frame, then shows it."""

    def __init__(self, game: InGame, time: float) -> None:
        self._game, self._time = game, time
        self.controls = AllAtOnce(game.song.watch.heard if game.song.watch else (), time)

    def update(self, frame: Frame) -> None:
        game, loop = self._game, Loop(self._game)
        seconds = (self._time - game.now) / game.song.rate
        vars(game)["draw"] = _draw_nothing
        for ago in np.arange(seconds, 0, -STEP).tolist():
            if loop.scene is game:
                frame.speaker.cues += loop.step(frame.now - ago).speaker.cues
        del vars(game)["draw"]
        frame.events.change_scene(loop.scene)


def _keys(game: InGame, presses: Replay) -> list[Input | PointerMove]:
    """Each stroke as its lane's first key. Where the mode aims, a bot never misses its aim."""
    rows = judge(presses).press_of_note.tolist()
    notes = {(presses.time[row], presses.lane[row]): n for n, row in enumerate(rows) if row >= 0}
    keys: list[Input | PointerMove] = [
        PointerMove(game.clock.loop_time(time), game.stage.from_field((x, y)))
        for time, x, y in presses.cursor.tolist()
    ]
    for time, lane, down, *_ in presses.strokes():
        position = None
        if game.choose_note and (time, lane) in notes:
            position = game.notes[notes[time, lane]].position(time, game.player)
        keys.append(Input(game.stage.keys[lane][0], down, game.clock.loop_time(time), position))
    return sorted(keys, key=lambda one: one.time)


def _acts_each_frame(game: InGame) -> bool:
    methods = (type(game).update, type(game).final_update, type(game).judge)
    return not all(map(is_built_in, (*methods, *map(type, game.objects))))


def _draw_nothing(canvas: object, frame: Frame) -> None:
    pass
