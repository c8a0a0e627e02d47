"""Turns predicted verdicts into animations, which the browser plays without waiting for us."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from rhythmlab.engine import Add, Button, Clip, Controls, Feedback, Reaction, Reset
from rhythmlab.game.graphics.effects import Effect
from rhythmlab.game.graphics.error_bar import NEWEST
from rhythmlab.game.graphics.hud import VERDICT_SECONDS, Hud
from rhythmlab.game.notes.notes import Notes
from rhythmlab.game.play.clock import SongClock
from rhythmlab.game.play.verdict_display import effect_shift, effect_tag
from rhythmlab.game.stages.avatar import Avatar
from rhythmlab.game.stages.stage import Stage
from rhythmlab.game.subclasses import is_built_in
from rhythmlab.judging import Judge, predict
from rhythmlab.judging.rules.rules import BEST_COMBO
from rhythmlab.prediction import NO_NOTE, Outcome, Prediction


class InstantReactions(Controls):
    """A play's touch zones and reactions. The same code draws a clip and the kernel's frames."""

    def __init__(
        self,
        mode: type,
        stage: Stage,
        clock: SongClock,
        player: Avatar,
        notes: Notes,
        judge: Judge,
        hud: Hud,
    ) -> None:
        super().__init__()
        self._clock, self._notes, self._judge, self._hud = clock, notes, judge, hud
        settings, keys = clock.settings, stage.all_keys
        self._stage, self._player, self.cursor = stage, player, stage.cursor
        self.lanes = {key: lane for lane, own in enumerate(keys) for key in own}
        self.device_offsets = {name: ms / 1000 for name, ms in settings.device_offsets_ms.items()}
        # Only the kernel can tell whether a slider is being followed.
        self.is_complete = is_built_in(mode) and not judge.rules.aims
        self._keys = len(keys)
        self._aims = getattr(mode, "choose_note", None) is not None or judge.rules.aims
        lanes = range(len(keys))
        moves = [replace(player.reaction(lane), volume=settings.volume) for lane in lanes]
        self.reactions = {key: moves[lane] for key, lane in self.lanes.items()}
        self._verdicts: dict[str, Reaction] = {}
        self._zones: list[Button] = []
        self.lay_out()

    def lay_out(self) -> None:
        """Make the parts that have a place on the stage. A mode's own buttons stay."""
        own = [button for button in self.buttons if button not in self._zones]
        self._zones = self._stage.buttons()
        self.buttons = own + self._zones
        player, lanes, bar = self._player, range(self._keys), self._hud.error_bar
        self._sparks = [_as_reaction(player.spark(lane, time=0)) for lane in lanes]
        self._crosses = [_as_reaction(player.cross(lane, time=0)) for lane in lanes]
        tick = Clip(lambda canvas, age: bar.draw_newest(canvas), duration=1 / 60)
        self._tick = Reaction(clip=tick, replaces=NEWEST, slide=bar.units_per_ms * 1000)

    def predictions(self, start: float, end: float) -> Iterator[Prediction]:
        """The judge's predictions, in loop time."""
        clock = self._clock
        if clock.is_running:
            for lane in range(min(self._judge.chart.lanes, self._keys)):
                for one in predict(self._judge, lane, clock.song_time(start), clock.song_time(end)):
                    begins, ends = (round(clock.loop_time(t), 8) for t in (one.start, one.end))
                    if self._aims and one.trigger == "press":
                        one = one._replace(outcomes=tuple(map(self._aimed, one.outcomes)))
                    yield one._replace(start=begins, end=ends)

    def used(self) -> Sequence[int]:
        return self._judge.used

    def feedback(self, prediction: Prediction, outcome: Outcome) -> Feedback:
        """What to show if this outcome happens."""
        row, verdict = outcome.note, outcome.verdict
        lane, rules = prediction.lane, self._judge.rules
        reactions = []
        if verdict in rules.verdicts:
            if verdict not in self._verdicts:
                self._verdicts[verdict] = self._verdict(verdict)
            reactions.append(self._verdicts[verdict])
        if not verdict or row < 0:
            return Feedback(tuple(reactions))
        note, hides = self._notes[row], [effect_tag(row)]
        if verdict == "held" or rules.is_hit(verdict):
            reactions.append(self._sparks[lane])
            if note.vanishes_when_hit and note.end_pos is None:
                hides.append(f"note {row}")
        else:
            reactions.append(self._crosses[lane])
        if prediction.trigger == "press" and any(verdict == one.name for one in rules.grades):
            reactions.append(self._tick)
        perfect = self._clock.loop_time(note.time_pos) + self._judge.offset_ms / 1000
        shift = effect_shift(note, self._player)
        return Feedback(tuple(reactions), tuple(hides), perfect, shift)

    def _aimed(self, outcome: Outcome) -> Outcome:
        """Only the mode can tell what a press takes, unless the note says where it is hit."""
        if outcome.verdict == "":  # It locks later notes, wherever the press is.
            return outcome
        note = self._notes[outcome.note] if outcome.note >= 0 else None
        radius = self._player.hit_radius(note) if note else None
        if note is None or radius is None:
            return Outcome(NO_NOTE, None)
        x, y = note.position(note.time_pos, self._player)
        return outcome._replace(area=(x, y, radius))

    def _verdict(self, verdict: str) -> Reaction:
        """A verdict's word, and what it does to the combo and the score."""
        rules = self._judge.rules
        changes: list[Add | Reset] = []
        if verdict in rules.grade_points:
            changes.append(Add("combo", 1))
        elif not rules.keeps_combo(verdict):
            changes.append(Reset("combo"))
        points = tuple(rules.points(verdict, combo) for combo in range(BEST_COMBO + 1))
        if any(points) and self._hud.own_score is None:
            changes.append(Add("score", points, index="combo"))
        word = Clip(partial(self._hud.draw_verdict, verdict), VERDICT_SECONDS + 0.05)
        shifts = self._stage.verdict_follows_notes
        return Reaction(clip=word, replaces="verdict", changes=tuple(changes), shifts=shifts)


def _as_reaction(effect: Effect) -> Reaction:
    return Reaction(clip=Clip(effect.draw_at, effect.seconds), shifts=True)
