"""Instant feedback: the judge's forecast, dressed in the clips that the browser will play."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from rhythmlab.engine import Clip, Controls, Option, Prospect, Reaction
from rhythmlab.game.graphics.hud import VERDICT_SECONDS, Hud
from rhythmlab.game.notes.notes import Notes
from rhythmlab.game.play.timeline import Timeline
from rhythmlab.game.play.verdicts import is_hit
from rhythmlab.game.stages.avatar import Avatar
from rhythmlab.game.stages.stage import Stage
from rhythmlab.judging import Candidate, Judge, forecast


class Feedback(Controls):
    """A song's controls. Each clip is drawn by the same code that draws the kernel's own frames."""

    timeline: Timeline | None = None

    def __init__(self, stage: Stage, player: Avatar, notes: Notes, judge: Judge, hud: Hud) -> None:
        super().__init__()
        self._keys, self._notes, self._judge = stage.keys, notes, judge
        self._words = {
            verdict: Reaction(
                clip=Clip(partial(hud.draw_verdict, verdict), VERDICT_SECONDS + 0.05),
                replaces="verdict",
            )
            for verdict in judge.rules.verdicts
        }
        self._sparks = []
        self.sounds = []
        """Each lane's sound."""
        self.buttons = stage.buttons()
        for lane, keys in enumerate(self._keys):
            move = replace(player.reaction(lane), volume=stage.settings.volume)
            self.reactions.update(dict.fromkeys(keys, move))
            self.sounds.append(move.sound)
            spark = player.spark(lane, time=0)
            self._sparks.append(Reaction(clip=Clip(spark.draw_at, spark.seconds)))

    def prospects(self, start: float, end: float) -> Iterator[Prospect]:
        if (timeline := self.timeline) is None:
            return
        start, end = timeline.song_time(start), timeline.song_time(end)
        for lane, keys in enumerate(self._keys):
            for span in forecast(self._judge, lane, start, end):
                # The judge rounds to whole microseconds, so a span begins half of one sooner.
                edges = [timeline.loop_time((us - 0.5) / 1e6) for us in span[:2]]
                options = tuple(self._option(lane, candidate) for candidate in span.candidates)
                yield Prospect(keys, round(edges[0], 8), round(edges[1], 8), options)

    def used(self) -> Sequence[int]:
        return self._judge.used

    def _option(self, lane: int, candidate: Candidate) -> Option:
        row, verdict, uses, blocks = candidate
        if verdict is None:
            return Option(row, None, (), uses, blocks)
        reactions = [self._words[verdict]] if verdict in self._words else []
        hides = []
        if 0 <= row < len(self._notes) and is_hit(self._judge.rules, verdict):
            reactions.append(self._sparks[lane])
            hides.append(f"spark {row}")
            note = self._notes[row]
            if note.vanishes_when_hit and note.end_pos is None:
                hides.append(f"note {row}")
        return Option(row, tuple(reactions), tuple(hides), uses, blocks)
