"""Sliders and spinners, which are followed with the cursor. Times are milliseconds of song time."""

import cmath
import math
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from rhythmlab.chart.playfield import CENTRE, Target, whole_ms
from rhythmlab.judging.stroke import Cursor

FOLLOW_RADII = 2.4
"""Once the cursor has touched a slider's ball, it may be this many radii away."""
TAIL_MS = 36
LONGEST_GAP_US = 60_000
"""If the cursor has no sample for this long, it is taken to be where it last was."""


class Check(NamedTuple):
    """Whether a slider was held at one of its ticks or repeats, or at its tail."""

    is_held: bool
    is_tail: bool


class Slider:
    """stable: its grade is the share of its head, ticks, repeats and tail that were held."""

    grades_head = False
    """Its one judgment is its head's, and following it only keeps the combo."""
    is_lazers = False
    """lazer follows several sliders at once, and lets a short one wait for its head."""

    def __init__(self, target: Target, radius: float) -> None:
        self.target, self.radius = target, radius
        self.end, self.due = self.schedule()
        """`due` has the times of the checks that are left, the last first."""
        self.parts, self.held = len(self.due) + 1, 0
        self.head: str | None = None
        """The head's verdict, once it has one."""
        self.error_us: int | None = None
        self.old_keys: set[int] = set()
        """Keys that were already down when the head was pressed. They do not hold the slider."""
        self.since: float | None = None
        """Since when it has been followed without a break."""
        self.left_at, self.cause = target.time, ""
        """When it was last lost, and whether it was "let go" or the cursor left it."""
        pixels = target.slides * target.curve.length if target.curve else 0
        self._pixels_per_us = pixels / (1000 * (target.end - target.time) or 1)
        self._last_found = target.head, round(1000 * target.time)
        """A place of the ball, and its time in microseconds."""

    @property
    def down(self) -> bool:
        return self.since is not None

    def schedule(self) -> tuple[float, list[float]]:
        """Its end, and the times of its checks. stable counts in whole milliseconds."""
        start = self.target.time
        ticks = [start + whole_ms(tick.time - start) for tick in self.target.ticks]
        return start + whole_ms(self.target.end - start), [self.target.tail_time, *ticks[::-1]]

    def on_head(self, now_ms: float, cursor: complex) -> list[Check]:
        """The head was hit."""
        return []

    def follow(self, now_ms: float, cursor: complex, keys: set[int]) -> list[Check]:
        """Look at one sample of the cursor. Returns the checks that fell due."""
        if self.due:
            self._track(now_ms, cursor, keys)
        checks = []
        # The game's own rounding sometimes makes a check, or the end, a millisecond sooner.
        while self.due and self.due[-1] <= (now_ms if self.since is None else now_ms + 1):
            checks.append(self._check(self.since is not None and self.since <= self.due[-1]))
        if not self.due and self.end <= now_ms + 1:
            self.end = min(self.end, now_ms)
        return checks

    def run_on(
        self, cursor: Cursor, first: int, last_us: int, until_us: int, keys: set[int]
    ) -> int:
        """The next sample, from `first` on, at which a check is due or the cursor may be away."""
        (times, places), per_us = cursor, self._pixels_per_us
        start_us, has_key = 1000 * self.target.time, not keys <= self.old_keys
        if last_us < start_us:
            return bisect_left(times, min(start_us, until_us), first)
        if self.due and has_key == (self.since is None):  # It may be taken up, or is let go.
            return first
        early = TAIL_MS + 1 if self.is_lazers and len(self.due) == 1 else 1
        due_us = int(1000 * ((self.due[-1] if self.due else self.end) - early))
        stop = bisect_left(times, due_us if due_us < until_us else until_us, first)
        if not (self.due and has_key):
            return stop
        safe = FOLLOW_RADII * self.radius - 1000 * per_us
        # The ball is found again only when it may have gone too far from where it last was.
        ball, found_us = self._last_found
        for sample in range(first, stop):
            now_us = times[sample]
            if now_us - last_us > LONGEST_GAP_US:
                return sample
            if abs(places[sample] - ball) + per_us * (now_us - found_us) >= safe:
                ball, found_us = self._last_found = self.target.ball(now_us / 1000), now_us
                if abs(places[sample] - ball) >= safe:
                    return sample
            last_us = now_us
        return stop

    def verdict(self, grades: Sequence[str]) -> str:
        share = (self.held + (self.head != "miss")) / self.parts
        if share == 0:
            return "miss"
        return _graded(grades, 0 if share == 1 else 1 if share >= 0.5 else 2)

    def _track(self, now_ms: float, cursor: complex, keys: set[int]) -> None:
        reach = self.radius if self.since is None else self.radius * FOLLOW_RADII
        distance = abs(cursor - self.target.ball(now_ms))
        if abs(distance - reach) < self.radius / 2:  # Only here can a millisecond matter.
            distance = abs(cursor - self._ball(now_ms))
        if keys <= self.old_keys or distance >= reach:
            if self.down or not self.cause:
                self.cause = "let go" if keys <= self.old_keys else "slider left"
            self.left_at = now_ms if self.down else self.left_at
            self.since = None
        elif self.since is None:
            self.since = now_ms

    def _ball(self, now_ms: float) -> complex:
        """stable's ball passes each corner of the path at a whole millisecond, rounded down."""
        target, curve = self.target, self.target.curve
        if self.is_lazers or not (curve and curve.length and target.time < now_ms < target.end):
            return target.ball(now_ms)
        ms_per_pixel = (target.end - target.time) / target.slides / curve.length
        elapsed = now_ms - target.time
        slide, pixels = divmod(elapsed / ms_per_pixel, curve.length)
        along = curve.length - pixels if slide % 2 else pixels
        behind, ahead = (abs(corner - along) for corner in curve.corners_around(along))
        if slide % 2:
            behind, ahead = ahead, behind
        left, reached = elapsed - behind * ms_per_pixel, elapsed + ahead * ms_per_pixel
        share = (elapsed - whole_ms(left)) / max(whole_ms(reached) - whole_ms(left), 1)
        return target.ball(target.time + left + min(share, 1) * (reached - left))

    def _check(self, is_held: bool) -> Check:
        self.due.pop()
        self.held += is_held
        return Check(is_held, is_tail=not self.due)


class TimedSlider(Slider):
    """stable's ScoreV2: the grade is also no better than the head's."""

    def verdict(self, grades: Sequence[str]) -> str:
        followed = super().verdict(grades)
        if followed == "miss":
            return followed
        rank = max(map([*grades, "miss"].index, (followed, self.head or "miss")))
        return _graded(grades, rank)


class ClassicSlider(Slider):
    """lazer's Classic: ticks wait for the head, and the tail counts in any of its last 36 ms."""

    is_lazers = True

    def schedule(self) -> tuple[float, list[float]]:
        ticks = [tick.time for tick in self.target.ticks]
        return self.target.end, [self.target.end, *ticks[::-1]]

    def on_head(self, now_ms: float, cursor: complex) -> list[Check]:
        """A late press also takes the ticks that have passed, if all are near enough."""
        passed = [time for time in self.due if time <= now_ms]
        reach = self.radius * FOLLOW_RADII
        if abs(cursor - self.target.ball(now_ms)) > reach:
            return []
        are_near = all(abs(cursor - self.target.ball(time)) <= reach for time in passed)
        if are_near:
            self.since = now_ms
        return [self._check(are_near) for _ in passed]

    def follow(self, now_ms: float, cursor: complex, keys: set[int]) -> list[Check]:
        self._track(now_ms, cursor, keys)
        checks = []
        while self.due and self.head is not None:
            early = TAIL_MS if len(self.due) == 1 and self.down else 0
            if now_ms < self.due[-1] - early - 0.5:  # A replay's times are rounded.
                break
            checks.append(self._check(self.down))
        return checks


class LazerSlider(ClassicSlider):
    """lazer: the head is graded like a circle."""

    grades_head = True


class Spinner:
    """lazer: turns count while a key is down. Turning back first undoes the unfinished turn."""

    def __init__(self, target: Target, per_second: float, rate: float, automatic: bool) -> None:
        self.end, self.rate, self.is_automatic = target.end, rate, automatic
        self.length = target.end - target.time
        self.needed = int(self.length / 1000 * per_second + 1e-4)
        self.down = self.was_pressed = False
        self.spins = 0.0
        self._time = target.time
        self._angle: float | None = None
        self._whole, self._part = 0, 0.0

    def follow(self, now_ms: float, cursor: complex, keys: set[int]) -> None:
        """Look at one sample of the cursor."""
        angle = cmath.phase(cursor - CENTRE)
        turn = 0.0 if self._angle is None else math.remainder(angle - self._angle, math.tau)
        self.down = bool(keys)
        self.was_pressed |= self.down
        if now_ms < self.end:
            self._spin(turn, now_ms - self._time)
        self._time, self._angle = now_ms, angle

    def run_on(
        self, cursor: Cursor, first: int, last_us: int, until_us: int, keys: set[int]
    ) -> int:
        """Follow the samples from `first` on, and return the next that may end it."""
        times, places = cursor
        stop = bisect_left(times, min(until_us, 1000 * self.end - 1), first)
        for sample in range(first, stop):
            if not 0 <= times[sample] - last_us <= LONGEST_GAP_US:
                return sample
            last_us = times[sample]
            self.follow(last_us / 1000, places[sample], keys)
        return stop

    def verdict(self, grades: Sequence[str]) -> str:
        share = self.spins / self.needed if self.needed and not self.is_automatic else 1
        if share <= 0.75:
            return "miss"
        return _graded(grades, 0 if share >= 1 else 1 if share > 0.9 else 2)

    def _spin(self, turn: float, ms: float) -> None:
        self._part += turn * self.rate / math.tau if self.down else 0
        self.spins = max(self.spins, self._whole + abs(self._part))
        self._whole += abs(int(self._part))
        self._part -= int(self._part)


class Wheel(Spinner):
    """stable: the cursor speeds a wheel up, to at most 477 turns a minute. Half turns count."""

    FRAME_MS = 1000 / 60
    _speed = _wanted = 0.0
    """Radians in a millisecond: the wheel's, and the cursor's."""
    _usual_ms = FRAME_MS
    _was_still = False

    def verdict(self, grades: Sequence[str]) -> str:
        for rank, least in enumerate(self._least_spins()):
            if int(self.spins) >= least:
                return _graded(grades, rank)
        return "miss"

    def _least_spins(self) -> tuple[int, int, int]:
        return self.needed + 1 if self.needed else 0, self.needed - 1, self.needed // 4

    def _spin(self, turn: float, ms: float) -> None:
        most = (0.00008 + max(0, 5000 - self.length) / 2e6) * ms / self.rate
        self._speed += min(max(self._wanted - self._speed, -most), most)
        self._speed = 0.03 if self.is_automatic else min(max(self._speed, -0.05), 0.05)
        self.spins += abs(self._speed) * ms / math.pi

        self._usual_ms += (1 - 0.999**ms) * (ms - self._usual_ms)
        if turn == 0:
            self._wanted = 0 if self._was_still else self._wanted / 3
        elif not self.down:
            self._wanted = 0
        elif self._usual_ms / self.rate <= 1.04 * self.FRAME_MS:
            self._wanted = turn / self.FRAME_MS
        else:
            self._wanted = turn * self.rate / ms if ms else 0
        self._was_still = turn == 0


class OldWheel(Wheel):
    """stable until May 2019, which asked for more."""

    def _least_spins(self) -> tuple[int, int, int]:
        return self.needed + 2, self.needed + 1, self.needed


def _graded(grades: Sequence[str], rank: int) -> str:
    """The best, the second or the third grade, or the last that there is."""
    return grades[min(rank, len(grades) - 1)]


SLIDERS = {
    "stable": Slider,
    "ScoreV2": TimedSlider,
    "classic": ClassicSlider,
    "lazer": LazerSlider,
}
SPINNERS = {"stable": Wheel, "stable until 2019": OldWheel, "lazer": Spinner}
