"""Shows what the judge decided: in the notes' states, in the HUD and as effects."""

from rhythmlab.audio import effect
from rhythmlab.engine import Frame
from rhythmlab.game.graphics.effects import Effect
from rhythmlab.game.graphics.hud import Hud
from rhythmlab.game.notes.layer import NoteLayer
from rhythmlab.game.notes.note import Note, NoteState
from rhythmlab.game.notes.notes import Notes
from rhythmlab.game.play.clock import SongClock
from rhythmlab.game.stages.avatar import Avatar
from rhythmlab.game.stages.stage import Stage
from rhythmlab.judging import Judge, Judgment, Stroke

AUDIBLE_COMBO = 5
"""Breaking a combo of at least this length makes a sound."""


class VerdictDisplay:
    """It only shows verdicts. Nothing that it does can change one."""

    def __init__(
        self, stage: Stage, clock: SongClock, player: Avatar, notes: Notes, judge: Judge, hud: Hud
    ) -> None:
        self._stage, self._clock, self._player, self._notes = stage, clock, player, notes
        self._judge, self._hud = judge, hud
        self._combo = 0
        self.layer = NoteLayer(clock, stage, player, notes)
        """It draws the notes, and the mines that have not gone off."""
        for row in judge.targets.rolls:  # A drum roll gets no verdict, and cannot be failed.
            notes[row].vanishes_when_hit = False
            notes[row].set_state(NoteState.AVOIDED)

    def show(self, judgments: list[Judgment], frame: Frame, stroke: Stroke | None = None) -> None:
        """Show what a stroke earned or, with no stroke, what the passing of time did."""
        if not (judgments or stroke):
            return
        # The browser has shown each verdict since its cause, so ours starts from then too.
        clock = self._clock
        since = clock.shown_at(stroke.time if stroke else clock.watermark(frame))
        is_before_seek = since < clock.loop_time(clock.start_time) - 1e-3
        missed: set[int] = set()
        for judgment in judgments:
            self._set_state(judgment)
            # A missed head and its release are shown as one.
            if is_before_seek or judgment.note in missed:
                self._hud.add(judgment, None)
            else:
                self._hud.add(judgment, since)
                if self._stage.verdict_follows_notes:
                    self._hud.verdict_shift = effect_shift(self._notes[judgment.note], self._player)
                self._create_effects(judgment, frame, since)
            if judgment.verdict == "miss" and judgment.note >= 0:
                missed.add(judgment.note)
        if stroke:
            self._follow_long_notes(stroke, judgments, frame, since)
        is_broken = self._judge.combo < self._combo
        if is_broken and self._combo >= AUDIBLE_COMBO and not is_before_seek:
            frame.speaker.play(effect("stumble"), volume=clock.settings.volume)
        self._combo = self._judge.combo

    def _set_state(self, judgment: Judgment) -> None:
        row = judgment.note
        if judgment.part == "mine":
            self.layer.explode(judgment.time, judgment.lane)
        elif row in self._judge.under_way:
            self._set_hold_state(row)
        elif row >= 0:
            is_hit = self._judge.rules.is_hit(judgment.verdict)
            self._notes[row].set_state(NoteState.AVOIDED if is_hit else NoteState.FAILED)

    def _set_hold_state(self, row: int) -> None:
        """With its key up a hold waits, since some rules let it be pressed again."""
        is_held = self._judge.is_held(row)
        self._notes[row].set_state(NoteState.HELD if is_held else NoteState.WAITING)

    def _create_effects(self, judgment: Judgment, frame: Frame, since: float) -> None:
        player, lane, row = self._player, judgment.lane, judgment.note
        if self._judge.rules.is_hit(judgment.verdict):
            self._create(player.spark(lane, since, effect_tag(row)), row, frame)
        elif judgment.part != "empty":
            self._create(player.cross(lane, since, effect_tag(row)), row, frame)
            player.on_miss(lane, frame)

    def _create(self, effect: Effect, row: int, frame: Frame) -> None:
        if row >= 0:
            right, down = effect_shift(self._notes[row], self._player)
            effect.x, effect.y = effect.x + right, effect.y + down
        frame.events.create(effect, group="effects")

    def _follow_long_notes(
        self, stroke: Stroke, judgments: list[Judgment], frame: Frame, since: float
    ) -> None:
        """A stroke may begin a hold, drop it, press it again or hit a roll, with no judgment."""
        for row in self._judge.under_way:
            self._set_hold_state(row)
            is_taken_now = self._judge.taken_by.get(row) == len(self._judge.strokes) - 1
            if is_taken_now and all(one.note != row for one in judgments):
                spark = self._player.spark(stroke.lane, since, effect_tag(row))
                self._create(spark, row, frame)
        for row, hits in self._judge.totals.roll_hits.items():
            self._notes[row].hits = hits


def effect_shift(note: Note, player: Avatar) -> tuple[float, float]:
    """A note that has a place of its own, as in an aiming game, gets its effect there."""
    (x, y), usual = note.position(note.time_pos, player), player.place(note.lane, 1)
    return round(x - usual[0], 1), round(y - usual[1], 1)


def effect_tag(row: int) -> str:
    """The tag of a note's spark or cross. The browser hides ours while it shows its own."""
    return f"effect {row}"
