"""Passes on what the judge decided: to the notes' states, to the HUD and to the effects."""

import math
from collections.abc import Iterable

from rhythmlab.audio import effect
from rhythmlab.engine import Frame
from rhythmlab.game.graphics.hud import Hud
from rhythmlab.game.notes.markings import Markings
from rhythmlab.game.notes.note import NoteState
from rhythmlab.game.notes.notes import Notes
from rhythmlab.game.play.keyboard import Stroke
from rhythmlab.game.play.verdicts import is_hit, state_after, state_of_hold
from rhythmlab.game.stages.avatar import Avatar
from rhythmlab.judging import Judge, Judgment

COMBO_WORTH_A_GROAN = 5


class Scorer:
    """It only shows verdicts. Nothing that it does can change one."""

    def __init__(
        self, judge: Judge, notes: Notes, markings: Markings, player: Avatar, hud: Hud
    ) -> None:
        self._judge, self._notes, self._markings = judge, notes, markings
        self._player, self._hud = player, hud
        if judge.rules.holds == "ungraded":  # No press can judge a drum roll.
            for row in (judge.chart.end > judge.chart.time).nonzero()[0].tolist():
                notes[row].vanishes_when_hit = False
                notes[row].set_state(NoteState.AVOIDED)

    def show(
        self, judgments: Iterable[Judgment], frame: Frame | None, stroke: Stroke | None = None
    ) -> None:
        """Show what a stroke earned, or the passing of time. With no frame, only count it."""
        judge = self._judge
        taken = judge.taken if stroke and stroke.down else None
        missed: set[int] = set()
        for judgment in judgments:
            row, combo = judgment.note, self._hud.combo
            since = frame.now if frame else -math.inf
            if frame and stroke and (judgment.verdict != "miss" or row == taken):
                since = stroke.time  # The browser has shown it since then.
            is_news = row not in missed  # A missed head takes its release with it.
            self._hud.add(judgment, since if is_news else None)
            if row >= 0:
                self._notes[row].set_state(state_after(judge, judgment))
            elif judgment.part == "mine":
                self._markings.set_off(judgment.time, judgment.lane)
            if frame and is_news:
                self._make_effects(judgment, frame, since, judgment.note == taken)
                if combo >= COMBO_WORTH_A_GROAN and self._hud.combo == 0:
                    frame.speaker.play(effect("stumble"), volume=self._hud.volume)
            if judgment.verdict == "miss":
                missed.add(row)
        if stroke:
            self._follow_holds(stroke, taken, frame)

    def _make_effects(self, judgment: Judgment, frame: Frame, since: float, pressed: bool) -> None:
        if is_hit(self._judge.rules, judgment.verdict):
            # The browser has drawn a press's spark already, and hides ours by its tag.
            tag = f"spark {judgment.note}" if pressed else "effect"
            frame.events.create(self._player.spark(judgment.lane, since, tag), group="effects")
        elif judgment.part != "empty":
            for mishap in self._player.mishaps(judgment.lane, frame.now):
                frame.events.create(mishap, group="effects")

    def _follow_holds(self, stroke: Stroke, taken: int | None, frame: Frame | None) -> None:
        """A stroke may begin a hold, drop it or pick it up again, and earn no judgment yet."""
        for row, hold in self._judge.holds[stroke.lane].items():
            self._notes[row].set_state(state_of_hold(self._judge, row))
            if frame and row == taken and hold.once:
                spark = self._player.spark(stroke.lane, stroke.time, f"spark {row}")
                frame.events.create(spark, group="effects")
