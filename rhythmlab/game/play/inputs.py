"""Where a play's strokes come from: the player's keys, or a replay."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from rhythmlab.engine import Frame, Input
from rhythmlab.errors import RhythmLabError
from rhythmlab.game.notes.note import Note
from rhythmlab.game.play.clock import SongClock
from rhythmlab.game.play.heard import QUICK_RETRY, Recording
from rhythmlab.game.stages.avatar import Avatar
from rhythmlab.game.stages.stage import Stage
from rhythmlab.game.subclasses import is_built_in, stored_name
from rhythmlab.judging import Judge, Replay, Result, Stroke, judge
from rhythmlab.prediction import NO_NOTE

if TYPE_CHECKING:
    from rhythmlab.game.in_game import InGame

ChooseNote = Callable[[tuple[float, float], float], Note | None]
"""Takes where a press points and its song time, and gives the note that it aims at."""

CUE_AHEAD = 0.25
"""Real seconds. A sound is cued this long before it is due, so a slow frame cannot delay it."""


class LiveInput:
    """The strokes of the person who is playing."""

    def __init__(self, mode: type, clock: SongClock, stage: Stage, note_judge: Judge) -> None:
        self._clock = clock
        self._lanes = {key: lane for lane, own in enumerate(stage.all_keys) for key in own}
        self._down: set[str] = set()
        self._recording = None if is_built_in(mode) else Recording(clock, note_judge)
        self._cursor = None
        if note_judge.rules.aims:
            from rhythmlab.game.play.cursor import CursorSampler  # Few songs need its imports.

            self._cursor = CursorSampler(clock, stage, note_judge)
        self._pointer: tuple[float, float] | None = None
        self._devices: set[str] = set()
        self._link: dict[str, float] = {}

    def strokes(self, frame: Frame, choose_note: ChooseNote | None = None) -> list[Stroke]:
        """This frame's strokes. Keys that were pressed before this attempt began are ignored."""
        began = self._clock.loop_time(self._clock.start_time) - 1e-6
        inputs = [one for one in frame.inputs if one.time >= began and one.key in self._lanes]
        self._devices.update(event.device for event in inputs)
        self._link = dict(frame.link)
        if self._recording:
            self._recording.add(frame)
        strokes = list(self._strokes_among(inputs))
        if self._cursor:
            return self._cursor.aimed(strokes, frame)
        aimed = [self._aimed(stroke, frame, choose_note) for stroke in strokes]
        self._pointer = frame.pointer.position
        return aimed

    def _strokes_among(self, inputs: list[Input]) -> Iterator[Stroke]:
        """A lane may have several keys. Each is a press, and it is down until the last is up."""
        for event in inputs:
            lane, time = self._lanes[event.key], self._clock.song_time(event.time)
            if event.down:
                self._down.add(event.key)
                yield Stroke(time, lane, velocity=event.velocity, position=event.position)
            elif event.key in self._down:
                self._down.remove(event.key)
                if all(self._lanes[key] != lane for key in self._down):
                    yield Stroke(time, lane, down=False)

    def result(self, game: "InGame", may_fail: bool) -> Result:
        """The play so far, with who played, when, and on what."""
        settings = self._clock.settings
        replay = game.note_judge.replay(
            player=settings.player,
            played_at=datetime.now(UTC).isoformat(timespec="seconds"),
            sync_ms=self._clock.sync_ms,
            devices={one: settings.device_offsets_ms.get(one, 0) for one in sorted(self._devices)},
            link=self._link,
            stage=stored_name(type(game.stage)),
            mode=stored_name(type(game)),
            life=game.song.life,
            heard=self._recording.rows if self._recording else (),
        )
        is_cut_short = may_fail and replay.ended_at is not None
        return _result(game, replace(replay, failed=is_cut_short or game.hud.life == 0))

    def _aimed(self, stroke: Stroke, frame: Frame, choose_note: ChooseNote | None) -> Stroke:
        """In a mode that aims, a press is for one note. A key aims where the pointer was."""
        if choose_note is None or not stroke.down:
            return stroke._replace(position=None)
        pressed = self._clock.loop_time(stroke.time) + 1e-6
        path = [one.position for one in frame.pointer.moves if one.time <= pressed]
        position = stroke.position or (path[-1] if path else self._pointer)
        note = choose_note(position, stroke.time - self._clock.offset_s) if position else None
        if not isinstance(note, Note | None):
            raise RhythmLabError(f"choose_note gave {note!r:.40}. Return one note, or None.")
        return stroke._replace(note=NO_NOTE if note is None else note.row, position=position)


class ReplayInput:
    """The strokes of a replay, handed out as the song reaches them."""

    def __init__(self, clock: SongClock, player: Avatar, note_judge: Judge) -> None:
        replay = clock.song.replay
        assert replay is not None
        note_judge.move(replay.cursor)
        self._clock, self._replay, self._strokes = clock, replay, replay.strokes()
        self._sounds = [player.reaction(lane).sound for lane in range(clock.song.chart.lanes)]
        self._handed_out = 0
        self._cued = self._count_until(clock.start_time + clock.offset_s)

    def strokes(self, frame: Frame, choose_note: ChooseNote | None = None) -> list[Stroke]:
        """The strokes that this frame has reached."""
        if self._clock.is_running:
            self._cue_sounds(frame)
        until = self._clock.watermark(frame)
        if self._replay.heard:  # A stroke comes in the same frame as its key.
            keys = [one for one in frame.inputs if one.key != QUICK_RETRY]
            until = max([until, *(self._clock.song_time(one.time) + 1e-6 for one in keys)])
        due = self._strokes[self._handed_out : self._count_until(until)]
        self._handed_out += len(due)
        return due

    def result(self, game: "InGame", may_fail: bool) -> Result:
        """The play that is being watched, as far as the mode has let it get."""
        replay, so_far = self._replay, game.note_judge.replay()
        # A live play learns of its failure up to a tick later than a watched one does.
        end = self._clock.song.end - (0.5 if replay.failed else 0)
        if so_far.ended_at is not None and so_far.ended_at < end:
            presses = {name: getattr(so_far, name) for name in ("time", "lane", "release", "extra")}
            replay = replace(replay, ended_at=so_far.ended_at, failed=may_fail, **presses)
        return _result(game, replay)

    def _cue_sounds(self, frame: Frame) -> None:
        """Schedule the hit sounds that are about to be due, once for a chord."""
        clock = self._clock
        until = clock.song_time(frame.now + CUE_AHEAD) + clock.offset_s
        due = self._strokes[self._cued : self._count_until(until)]
        self._cued += len(due)
        heard = dict.fromkeys((one.time, self._sounds[one.lane]) for one in due if one.down)
        for stamp, sound in heard:
            if sound is not None:
                at = clock.loop_time(stamp - clock.offset_s)
                frame.speaker.play(sound, at, volume=clock.settings.volume)

    def _count_until(self, stamp: float) -> int:
        return bisect_right(self._strokes, stamp, key=lambda stroke: stroke.time)


def _result(game: "InGame", replay: Replay) -> Result:
    """The replay, judged. If a mode shows a score of its own, the replay keeps that."""
    result = judge(replay if replay.score is None else replace(replay, score=None))
    shown = game.note_judge.totals.score if game.score is None else round(game.score)
    if game.score is None and (is_built_in(type(game)) or shown == result.score):
        return result
    return judge(replace(replay, score=shown))
