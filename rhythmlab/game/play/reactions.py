"""Turns predicted verdicts into animations, which the browser plays without waiting for us."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from rhythmlab.engine import Add, Clip, Controls, Feedback, Reaction, Reset
from rhythmlab.game.graphics.effects import Effect
from rhythmlab.game.graphics.error_bar import NEWEST
from rhythmlab.game.graphics.hud import VERDICT_SECONDS
from rhythmlab.game.play.verdict_display import effect_tag
from rhythmlab.game.subclasses import stored_name
from rhythmlab.judging import predict
from rhythmlab.judging.rules.rules import BEST_COMBO
from rhythmlab.prediction import Outcome, Prediction

if TYPE_CHECKING:
    from rhythmlab.game.in_game import InGame


def controls_for(game: InGame) -> Controls:
    """The touch zones and reactions of a play. One that is only watched has none."""
    return InstantReactions(game) if game.song.is_own_play else Controls()


class InstantReactions(Controls):
    """Each clip is drawn by the same code that draws the kernel's own frames."""

    def __init__(self, game: InGame) -> None:
        super().__init__()
        self._game, self._judge = game, game.note_judge
        player, settings, keys = game.player, game.settings, game.stage.all_keys
        self.buttons = game.stage.buttons()
        self.lanes = {key: lane for lane, own in enumerate(keys) for key in own}
        self.device_offsets = {name: ms / 1000 for name, ms in settings.device_offsets_ms.items()}
        self.is_complete = stored_name(type(game)) is None
        lanes = range(len(keys))
        moves = [replace(player.reaction(lane), volume=settings.volume) for lane in lanes]
        self.reactions = {key: moves[lane] for key, lane in self.lanes.items()}
        self._sparks = [_as_reaction(player.spark(lane, time=0)) for lane in lanes]
        self._crosses = [_as_reaction(player.cross(lane, time=0)) for lane in lanes]
        self._verdicts = {name: self._verdict(name) for name in self._judge.rules.verdicts}
        bar = game.hud.error_bar
        tick = Clip(lambda canvas, age: bar.draw_newest(canvas), duration=1 / 60)
        self._tick = Reaction(clip=tick, replaces=NEWEST, slide=bar.units_per_ms * 1000)

    def predictions(self, start: float, end: float) -> Iterator[Prediction]:
        """The judge's predictions, in loop time. A mode that aims has none."""
        clock = self._game.clock
        if clock.is_running and self._game.choose_note is None:
            for lane in range(self._judge.chart.lanes):
                for one in predict(self._judge, lane, clock.song_time(start), clock.song_time(end)):
                    begins, ends = (round(clock.loop_time(t), 8) for t in (one.start, one.end))
                    yield one._replace(start=begins, end=ends)

    def used(self) -> Sequence[int]:
        return self._judge.used

    def feedback(self, prediction: Prediction, outcome: Outcome) -> Feedback:
        """What to show if this outcome happens."""
        row, verdict, lane, rules = (
            outcome.note,
            outcome.verdict,
            prediction.lane,
            self._judge.rules,
        )
        reactions = [self._verdicts[verdict]] if verdict in self._verdicts else []
        if verdict is None or row < 0:
            return Feedback(tuple(reactions))
        note, hides = self._game.notes[row], [effect_tag(row)]
        if verdict == "held" or rules.is_hit(verdict):
            reactions.append(self._sparks[lane])
            if note.vanishes_when_hit and note.end_pos is None:
                hides.append(f"note {row}")
        else:
            reactions.append(self._crosses[lane])
        if prediction.trigger == "press" and any(verdict == one.name for one in rules.grades):
            reactions.append(self._tick)
        perfect = self._game.clock.loop_time(note.time_pos) + self._judge.offset_ms / 1000
        return Feedback(tuple(reactions), tuple(hides), perfect)

    def _verdict(self, verdict: str) -> Reaction:
        """A verdict's word, and what it does to the combo and the score."""
        rules = self._judge.rules
        changes: list[Add | Reset] = []
        if verdict in rules.grade_points:
            changes.append(Add("combo", 1))
        elif not rules.keeps_combo(verdict):
            changes.append(Reset("combo"))
        points = tuple(rules.points(verdict, combo) for combo in range(BEST_COMBO + 1))
        if any(points):
            changes.append(Add("score", points, index="combo"))
        word = Clip(partial(self._game.hud.draw_verdict, verdict), VERDICT_SECONDS + 0.05)
        return Reaction(clip=word, replaces="verdict", changes=tuple(changes))


def _as_reaction(effect: Effect) -> Reaction:
    return Reaction(clip=Clip(effect.draw_at, effect.seconds))
