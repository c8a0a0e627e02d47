"""The policy that makes a press count only where it points, and follows the cursor between presses.

It looks at the cursor's samples one by one, as osu! does when it plays a replay back.
"""

import math
from bisect import bisect_left
from collections import deque
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rhythmlab.chart.playfield import playfield_of
from rhythmlab.judging.aiming.causes import Loss, explain
from rhythmlab.judging.policies import Policy
from rhythmlab.judging.replay import Replay
from rhythmlab.judging.rules.following import (
    LONGEST_GAP_US,
    SLIDERS,
    SPINNERS,
    Check,
    Slider,
    Spinner,
)
from rhythmlab.judging.stroke import Stroke

NOWHERE = complex(1e9, 1e9)
NEVER = 2**62
AUTOPILOT_RADIUS = 100


class Aim(Policy):
    """Circles, sliders and spinners. Either key takes any of them."""

    def set_up(self) -> None:
        self.field = playfield_of(self.judge.chart)
        self.reach = AUTOPILOT_RADIUS if self.judge.rules.autopilot else self.field.radius
        self.under_way: dict[int, Slider | Spinner] = self.judge.under_way
        self.losses: dict[int, Loss] = {}
        self._lane, self._samples = self.targets.lanes[0], self.judge.cursor
        self._open_us = self._lane.windows.late[-1] + 500
        """stable lets a note go only after the millisecond that follows its last window."""
        self._heads = deque(self._lane.notes)
        """The notes that are still open."""
        self._long = deque(note for note in self._heads if note not in self.targets.taps)
        """The sliders and spinners that have not begun."""
        self._keys: set[int] = set()
        self._cursor = NOWHERE
        self._latest_slider = -1, -math.inf
        self._sample, self._now_us = 0, -NEVER
        """The next of the cursor's samples, and the moment up to which all is done."""
        self._plan()

    def on_time(self, now_us: int) -> None:
        times, places = self._samples
        while self._now_us < now_us and (self._heads or self.under_way):
            self._skip_quiet_time(now_us if now_us < self._next_us else self._next_us)
            moment_us = self._now_us + LONGEST_GAP_US
            is_sampled = self._sample < len(times) and times[self._sample] <= moment_us
            if is_sampled:
                moment_us = times[self._sample]
            if moment_us < self._now_us:
                moment_us = self._now_us
            if moment_us >= now_us:
                return
            if is_sampled:
                self._cursor = places[self._sample]
                self._sample += 1
            self._look(moment_us)

    def on_stroke(self, stroke: Stroke, now_us: int, note: int | None) -> int | None:
        if not stroke.down:
            self._keys.discard(stroke.lane)
            for slider in self.under_way.values():
                if isinstance(slider, Slider):
                    slider.old_keys.discard(stroke.lane)
            return None
        if stroke.position is not None:
            self._cursor = complex(*stroke.position)
        if self._lane.matching.ends_between_frames:
            self._end_what_is_over(now_us - 1000)
        note = self._aimed_at(now_us)
        if note is not None and note not in self.targets.taps:
            slider = self._begin(note)
            assert isinstance(slider, Slider)
            slider.old_keys = self._keys - {stroke.lane}
        self._keys.add(stroke.lane)
        return note

    def on_close(self, note: int, verdict: str, error_us: int | None) -> None:
        target, totals = self.field.targets[note], self.judge.totals
        self._heads.remove(note)
        self._plan()
        if verdict == "miss" and target.kind != "spinner":
            self.losses[note] = Loss(self.targets.seconds[note], "", breaks_combo=True)
        if note in self.targets.taps:
            return
        slider = self._begin(note)
        if not isinstance(slider, Slider):
            return
        slider.head = verdict
        if slider.grades_head:
            self.judge.give_verdict(note, "head", verdict, error_us)
        elif verdict == "miss":
            totals.break_combo()
        else:
            slider.error_us = error_us
            totals.extend_combo()
        if verdict != "miss" and error_us is not None:
            now_ms = target.time + error_us / 1000
            self._count(note, slider, slider.on_head(now_ms, self._cursor))

    def details(self, replay: Replay, presses: NDArray[np.int64]) -> dict[str, NDArray[Any]]:
        return explain(self.judge, replay, presses, self.losses, self.reach)

    def _aimed_at(self, now_us: int) -> int | None:
        """The oldest open note under the cursor, unless an earlier object locks it."""
        objects, skipped = self.field.targets, []
        for note in self._heads:
            if self.targets.time[note] - now_us > self._lane.early:
                return None
            is_under_cursor = abs(self._cursor - objects[note].head) <= self.reach
            if is_under_cursor and objects[note].kind != "spinner":
                break
            skipped.append(note)
        else:
            return None
        if not (skipped or self.under_way):
            return note
        skipped = [n for n in skipped if objects[n].time < objects[note].time]
        if self._lane.matching.locks_until_the_end:
            unfinished = [objects[n].end for n in (*skipped, *self.under_way) if n < note]
            return None if any(end + 3 < objects[note].time for end in unfinished) else note
        skipped = [n for n in skipped if objects[n].kind != "spinner"]
        if skipped and now_us < self.targets.time[skipped[-1]]:
            return None
        for earlier in skipped:
            self.judge.close(earlier, "miss", None)
        return note

    def _plan(self) -> None:
        """Work out when an open note is next missed, or a slider or a spinner next begins."""
        time = self.targets.time
        self._missed_us = time[self._heads[0]] + self._open_us + 1 if self._heads else NEVER
        self._begins_us = time[self._long[0]] if self._long else NEVER
        self._next_us = min(self._missed_us, self._begins_us)

    def _skip_quiet_time(self, until_us: int) -> None:
        """Pass the samples that can bring no verdict. That only saves time."""
        times, places = self._samples
        if not self.under_way:
            later = bisect_left(times, until_us, self._sample)
            if until_us > self._now_us:
                self._now_us = until_us
        elif len(self.under_way) == 1:
            (followed,) = self.under_way.values()
            later = followed.run_on(self._samples, self._sample, self._now_us, until_us, self._keys)
        else:
            return
        if later > self._sample:
            self._sample, self._cursor = later, places[later - 1]
            if times[later - 1] > self._now_us:
                self._now_us = times[later - 1]

    def _look(self, now_us: int) -> None:
        """One frame of the game: follow what is under way."""
        self._now_us, now_ms, time = now_us, now_us / 1000, self.targets.time
        while self._begins_us <= now_us:
            self._begin(self._long[0])
        is_any_over = self._missed_us <= now_us
        for note, followed in self.under_way.items():
            if time[note] > now_us:
                continue
            if isinstance(followed, Spinner):
                followed.follow(now_ms, self._cursor, self._keys)
            elif followed.is_lazers or self._has_its_turn(note, now_ms):
                checks = followed.follow(now_ms, self._cursor, self._keys)
                if checks:
                    self._count(note, followed, checks)
            is_any_over |= followed.end <= now_ms
        if is_any_over:
            self._end_what_is_over(now_us)

    def _end_what_is_over(self, now_us: int) -> None:
        while self._missed_us <= now_us:
            self.judge.close(self._heads[0], "miss", None)
        for note, followed in tuple(self.under_way.items()):
            if followed.end <= now_us / 1000:
                self._end(note)

    def _has_its_turn(self, note: int, now_ms: float) -> bool:
        """Of sliders that overlap in time, stable follows only the oldest."""
        latest, until = self._latest_slider
        if note != latest and now_ms <= until:
            return False
        self._latest_slider = note, self.under_way[note].end
        return True

    def _begin(self, note: int) -> Slider | Spinner:
        if note not in self.under_way:
            self._long.remove(note)
            self._plan()
            target, rules = self.field.targets[note], self.judge.rules
            if target.kind == "slider":
                self.under_way[note] = SLIDERS[rules.sliders](target, self.field.radius)
            else:
                turning = rules.spins_per_s, self.judge.rate, rules.spun_out
                self.under_way[note] = SPINNERS[rules.spinners](target, *turning)
        return self.under_way[note]

    def _count(self, note: int, slider: Slider, checks: list[Check]) -> None:
        """Each check that was held adds to the combo. Only a lost tail does not break it."""
        for is_held, is_tail in checks:
            if is_held:
                self.judge.totals.extend_combo()
                continue
            loss = Loss(slider.left_at / 1000, slider.cause or "slider left", not is_tail)
            self.losses.setdefault(note, loss)
            if not is_tail:
                self.judge.totals.break_combo()

    def _end(self, note: int) -> None:
        followed, judge = self.under_way[note], self.judge
        if isinstance(followed, Slider) and followed.is_lazers and followed.due:
            return
        if judge.is_open(note):
            judge.close(note, "miss", None)
        del self.under_way[note]
        verdict = followed.verdict(self._lane.windows.names)
        if isinstance(followed, Spinner):
            judge.give_verdict(note, "spinner", verdict, None)
            if verdict != judge.rules.grades[0].name:
                cause = "slow spin" if followed.was_pressed else "no press"
                self.losses[note] = Loss(followed.end / 1000, cause, verdict == "miss")
        elif not followed.grades_head:
            judge.give_verdict(note, "slider", verdict, followed.error_us)
