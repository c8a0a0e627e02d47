"""What a rule set adds to plain taps: one small class for each case.

Times are whole microseconds. How each hold ends is decided in `rules/holds.py`.
"""

import math
from bisect import bisect_right
from typing import TYPE_CHECKING, Any
from weakref import proxy

import numpy as np
from numpy.typing import NDArray

from rhythmlab.judging.judgment import Judgment
from rhythmlab.judging.replay import Replay
from rhythmlab.judging.rules.holds import ActiveHold, Ending
from rhythmlab.judging.rules.rules import MINES
from rhythmlab.judging.stroke import Stroke
from rhythmlab.prediction import NO_NOTE

if TYPE_CHECKING:
    from rhythmlab.judging.judge import Judge

ROLL_POINTS = 10


class Policy:
    """One addition to the judge, which hears of every stroke and every deadline."""

    def __init__(self, judge: "Judge") -> None:
        self.judge: Judge = proxy(judge)  # So that a judge is freed as soon as it is let go.
        self.targets = judge.targets
        self.set_up()

    def set_up(self) -> None:
        """Make its own state, before the first stroke."""

    def on_time(self, now_us: int) -> None:
        """Every input before this moment has been given."""

    def on_stroke(self, stroke: Stroke, now_us: int, note: int | None) -> int | None:
        """The stroke is about to take `note`. Return that note, another one, or None."""
        return note

    def on_deadline(self, note: int, deadline_us: int) -> None:
        """A note's deadline has passed, or one that a policy added."""

    def on_close(self, note: int, verdict: str, error_us: int | None) -> None:
        """A note was pressed, or missed with no error. Unless it is a tap, a policy judges it."""

    def details(self, replay: Replay, presses: NDArray[np.int64]) -> dict[str, NDArray[Any]]:
        """More columns for `hits`, with a value for each note. `presses` is `press_of_note`."""
        return {}


def policies_for(judge: "Judge") -> list[Policy]:
    """The policies that this chart needs under these rules, in the order in which they act."""
    rules, targets = judge.rules, judge.targets
    policies: list[Policy] = []
    if rules.second_try:
        policies.append(SecondTries(judge))
    elif rules.empty_ms:
        policies.append((OneEmptyPerNote if rules.one_empty_per_note else EmptyPresses)(judge))
    if rules.second_key_ms:
        policies.append(SecondKeys(judge))
    if rules.one_note_per_instant:
        policies.append(OneNotePerInstant(judge))
    if targets.mines:
        policies.append((KeyDownMines if MINES[rules.mines].by_key_down else NearestMines)(judge))
    if targets.lifts:
        policies.append(Lifts(judge))
    if targets.rolls:
        policies.append(Rolls(judge))
    if rules.aims:
        from rhythmlab.judging.aiming.policy import Aim

        policies.append(Aim(judge))
    elif targets.has_holds:
        policies.append(Holds(judge))
    return policies


class Holds(Policy):
    """Passes each stroke to the holds of its lane, until each has had its last verdict."""

    def set_up(self) -> None:
        self.under_way: dict[int, ActiveHold] = self.judge.under_way
        self._pressed_lane = 0

    def on_close(self, note: int, verdict: str, error_us: int | None) -> None:
        if note in self.targets.taps:
            return
        hold = self.targets.start_hold(note, verdict, error_us)
        if error_us is not None:
            hold.key = self._pressed_lane
        self.under_way[note] = hold
        if not hold.once:
            self.judge.give_verdict(note, "head", verdict, error_us)
        self._end_or_wait(hold, hold.begin())

    def on_stroke(self, stroke: Stroke, now_us: int, note: int | None) -> int | None:
        self._pressed_lane = stroke.lane
        for hold in list(self.under_way.values()):
            if hold.key != stroke.lane:
                continue
            if stroke.down:
                hold.press(now_us, took_a_note=note is not None)
                self._end_or_wait(hold, None)
            elif hold.down and stroke.note != NO_NOTE:
                self._end_or_wait(hold, hold.release(now_us))
                if hold.breaks_combo:
                    hold.breaks_combo = False
                    self.judge.totals.break_combo()
        return note

    def on_deadline(self, note: int, deadline_us: int) -> None:
        hold = self.under_way.get(note)
        if hold is not None and hold.deadline == deadline_us:
            self._end_or_wait(hold, hold.expire())

    def _end_or_wait(self, hold: ActiveHold, ending: Ending | None) -> None:
        """Give a hold its last verdict, or come back to it at its deadline."""
        if ending is None:
            self.judge.add_deadline(hold.deadline, hold.note)
        else:
            del self.under_way[hold.note]
            self.judge.give_verdict(hold.note, "hold" if hold.once else "release", *ending)


class KeyDownMines(Policy):
    """A mine goes off if its key is down at any moment within `mine_ms` of it."""

    def set_up(self) -> None:
        self.verdict = MINES[self.judge.rules.mines].verdict
        self._keys_down: set[int] = set()
        self._live = {(round(mine[0] * 1e6), mine[1]): mine[0] for mine in self.targets.mines}
        """The time in seconds of each (microseconds, lane) that has not gone off."""
        self._arriving: dict[int, list[tuple[int, int]]] = {}
        for time, lane in self._live:
            self._arriving.setdefault(self._arrival(time, lane), []).append((time, lane))
        for moment in self._arriving:
            self.judge.add_deadline(moment, NO_NOTE)

    def on_stroke(self, stroke: Stroke, now_us: int, note: int | None) -> int | None:
        if not stroke.down:
            self._keys_down.discard(stroke.lane)
            return note
        self._keys_down.add(stroke.lane)
        lane = self.targets.lanes[stroke.lane]
        near = lane.mines_between(now_us - lane.mine, now_us + lane.mine)
        live = [time for time in near if (time, lane.key) in self._live]
        return self._press_near(live, lane.key, now_us, note) if live else note

    def on_deadline(self, note: int, deadline_us: int) -> None:
        if note == NO_NOTE:
            for time, lane in self._arriving[deadline_us]:
                if lane in self._keys_down:
                    self._set_off(time, lane)

    def _arrival(self, time: int, lane: int) -> int:
        """The moment at which a key that is already down sets the mine off."""
        return time - self.targets.lanes[lane].mine

    def _press_near(self, mines: list[int], lane: int, now_us: int, note: int | None) -> int | None:
        for time in mines:
            self._set_off(time, lane)
        return note

    def _set_off(self, time: int, lane: int) -> None:
        if (time, lane) in self._live:
            seconds = self._live.pop((time, lane))
            self.judge.record(Judgment(NO_NOTE, "mine", seconds, lane, self.verdict, math.nan))


class NearestMines(KeyDownMines):
    """StepMania: a press takes a mine if no open note is nearer. A held key sets it off on time."""

    def _arrival(self, time: int, lane: int) -> int:
        return time

    def _press_near(self, mines: list[int], lane: int, now_us: int, note: int | None) -> int | None:
        def distance(time: int) -> tuple[int, int]:
            return abs(now_us - time), -time  # The later one wins a tie.

        nearest = min(mines, key=distance)
        if note is not None and distance(self.targets.time[note]) < distance(nearest):
            return note
        self._set_off(nearest, lane)
        return None


class EmptyPresses(Policy):
    """A press that is near a note, but takes none, gets the verdict "empty"."""

    def on_stroke(self, stroke: Stroke, now_us: int, note: int | None) -> int | None:
        if stroke.down and note is None and self.targets.lanes[stroke.lane].is_empty(now_us):
            self.judge.record(
                Judgment(NO_NOTE, "empty", now_us / 1e6, stroke.lane, "empty", math.nan)
            )
        return note


class OneEmptyPerNote(EmptyPresses):
    """beatoraja's .pms: only an open note causes an "empty", and only once."""

    def set_up(self) -> None:
        self._tried: set[int] = set()

    def on_stroke(self, stroke: Stroke, now_us: int, note: int | None) -> int | None:
        lane = self.targets.lanes[stroke.lane]
        if stroke.down and note is None and lane.empty:
            for near in lane.between(now_us - lane.empty[1], now_us + lane.empty[0]):
                if self.judge.is_open(near) and near not in self._tried:
                    self._tried.add(near)
                    return super().on_stroke(stroke, now_us, note)
        return note


class SecondTries(OneEmptyPerNote):
    """beatoraja's .pms: a tap that got an early BAD can still be hit for a better grade.

    The BAD stands. The second press adds a judgment of its own, whose part is "retry".
    """

    def set_up(self) -> None:
        super().set_up()
        self._waiting: set[int] = set()

    def on_stroke(self, stroke: Stroke, now_us: int, note: int | None) -> int | None:
        lane = self.targets.lanes[stroke.lane]
        for near in lane.for_second_try(now_us) if stroke.down else ():
            if near in self._waiting:
                self._waiting.remove(near)
                self.judge.totals.retries += 1
                verdict = lane.windows.verdict(now_us - lane.time[near])
                due = self.targets.seconds[near]
                self.judge.record(Judgment(NO_NOTE, "retry", due, lane.key, verdict, math.nan))
                return None
        if note is not None and note in self.targets.taps:
            verdict = self.targets.verdict(stroke, note, now_us)
            if verdict == lane.windows.names[-1] and now_us < lane.time[note]:
                self._waiting.add(note)
        return super().on_stroke(stroke, now_us, note)


class Lifts(Policy):
    """A lift is hit by a release. A stroke of the wrong kind for the nearest note does nothing."""

    def on_stroke(self, stroke: Stroke, now_us: int, note: int | None) -> int | None:
        if stroke.down:
            return None if note in self.targets.lifts else note
        note = self.judge.first_open_note(stroke, now_us)
        if note is None or note not in self.targets.lifts:
            return None
        distance = abs(now_us - self.targets.time[note])
        is_mine_nearer = self.targets.lanes[stroke.lane].mines_between(
            now_us - distance + 1, now_us + distance - 1
        )
        return None if is_mine_nearer else note


class SecondKeys(Policy):
    """Taiko: a big note may be hit with both hands. The second press then takes no note."""

    def set_up(self) -> None:
        self._waits_until: dict[int, int] = {}

    def on_stroke(self, stroke: Stroke, now_us: int, note: int | None) -> int | None:
        if not stroke.down:
            return note
        if now_us <= self._waits_until.pop(stroke.lane, now_us - 1) or note is None:
            return None
        is_hit = self.targets.verdict(stroke, note, now_us) != "miss"
        if is_hit and self.targets.kind[note] == "big":
            self._waits_until[stroke.lane] = now_us + self.targets.lanes[stroke.lane].second_key
        return note


class OneNotePerInstant(Policy):
    """lazer: once a press has taken a note, no other press with the same stamp takes one."""

    _last_taken: int | None = None

    def on_stroke(self, stroke: Stroke, now_us: int, note: int | None) -> int | None:
        if note is None or now_us == self._last_taken:
            return None
        self._last_taken = now_us
        return note


class Rolls(Policy):
    """A press during a drum roll that takes no note adds to the score, and to nothing else."""

    def on_stroke(self, stroke: Stroke, now_us: int, note: int | None) -> int | None:
        if stroke.down and note is None:
            rolls = self.targets.rolls
            begun = bisect_right(rolls, now_us, key=self.targets.time.__getitem__)
            if begun and now_us <= self.targets.end[rolls[begun - 1]]:
                self.judge.totals.roll_hits[rolls[begun - 1]] += 1
                self.judge.totals.score += ROLL_POINTS
        return note
