"""How a hold counts: one small class for each game's way. Times are whole microseconds."""

import math
from functools import lru_cache
from itertools import chain, repeat
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from rhythmlab.chart.columns import CHARGE_NOTE
from rhythmlab.judging.rules.windows import Windows

if TYPE_CHECKING:
    from rhythmlab.judging.targets import Lane

MS = 1000


class Ending(NamedTuple):
    """A hold's last judgment, with the error that it reports, if any."""

    verdict: str
    error: int | None = None


class ActiveHold:
    """Follows one hold from its head to its last judgment, which a method gives by returning it."""

    once: ClassVar[bool] = False
    """The head has no judgment of its own: the whole hold gives one."""
    verdicts: ClassVar[tuple[str, ...]] = ()
    """Verdicts that it gives besides the grades and "miss"."""
    is_graded: ClassVar[bool] = True
    shortest: ClassVar[float] = 1
    """A note with an end is judged as a tap if it is shorter than this."""
    rolls_need_taps: ClassVar[bool] = False
    """A hold of the kind "roll" is tapped again and again, and not held."""

    breaks_combo = False
    """Set by `release` to break the combo at once, before there is a verdict."""

    def __init__(self, lane: "Lane", note: int, head: str, head_error: int | None) -> None:
        self.lane, self.windows, self.note = lane, lane.windows, note
        self.start, self.end, self.kind = lane.time[note], lane.end[note], lane.kind[note]
        self.key = lane.key
        """The lane whose key holds it."""
        self.head, self.head_error = head, head_error
        """The head's verdict, and its error unless nobody pressed it."""
        self.down = head != "miss"
        self.deadline = self.end
        """Once this moment has passed, `expire` ends the hold."""

    @classmethod
    def for_kind(cls, kind: str) -> type["ActiveHold"]:
        """The class that follows a hold of this kind."""
        return cls

    @property
    def is_predictable(self) -> bool:
        """Whether the last verdict follows from the time of the release alone."""
        return not self.once

    def begin(self) -> Ending | None:
        """The head was pressed or missed."""
        return None if self.down else Ending("miss", self.head_error if self.once else None)

    def press(self, now_us: int, took_a_note: bool) -> None:
        """The key went down again."""

    def release(self, now_us: int) -> Ending | None:
        """The key came up."""
        raise NotImplementedError

    def expire(self) -> Ending:
        """The deadline passed."""
        raise NotImplementedError


# Holds that only have to last: when the key comes up after that does not matter.


class Sustain(ActiveHold):
    """The runner: keep the key down until the end is within a grade that keeps the combo."""

    def begin(self) -> Ending | None:
        # Wait a little past the end, so that an ordinary release has its error measured.
        self.deadline = self.end + self.windows.late[self.lane.last_combo_grade]
        return super().begin()

    def release(self, now_us: int) -> Ending:
        passing = self.lane.last_combo_grade
        if self.end - now_us <= self.windows.early[passing]:
            return Ending(self.windows.names[0], now_us - self.end)
        return Ending([*self.windows.names, "miss"][passing + 1], now_us - self.end)

    def expire(self) -> Ending:
        return Ending(self.windows.names[0])


class Life(ActiveHold):
    """StepMania: a hold survives a short while without its key, and a roll between its taps."""

    verdicts = ("kept", "dropped")
    rolls_need_taps = True

    @property
    def is_predictable(self) -> bool:
        return self.kind != "roll"

    def begin(self) -> Ending | None:
        if not self.down:
            return Ending("dropped")
        self.press(self.start + max(0, self.head_error or 0), took_a_note=True)
        return None

    def press(self, now_us: int, took_a_note: bool) -> None:
        self.down = True
        self.deadline = min(self.end, now_us + self._life()) if self.kind == "roll" else self.end

    def release(self, now_us: int) -> None:
        if self.kind != "roll":
            self.down = False
            self.deadline = min(self.end, max(now_us, self.start) + self._life())

    def expire(self) -> Ending:
        return Ending("kept" if self.deadline == self.end else "dropped")

    def _life(self) -> int:
        hold_ms, roll_ms = self.lane.rules.let_go_ms
        return self.windows.limit(roll_ms if self.kind == "roll" else hold_ms)


class AsTap(ActiveHold):
    """Only the head counts."""

    shortest = math.inf


class Followed(ActiveHold):
    """A slider or a spinner, which `aiming/policy.py` follows with the cursor."""

    shortest = 0


class Ungraded(ActiveHold):
    """A drum roll gets no verdict."""

    is_graded = False
    shortest = 0  # A roll of no length is still no note to miss.


# Holds whose release is graded like a press.


class Timed(ActiveHold):
    """Head and release are graded apart. Holding on for too long misses the release."""

    def begin(self) -> Ending | None:
        self.deadline = self.end + max(self.lane.release_windows.late)
        return super().begin()

    def release(self, now_us: int) -> Ending:
        return Ending(self.lane.release_windows.verdict(now_us - self.end), now_us - self.end)

    def expire(self) -> Ending:
        return Ending("miss")


class Forgiving(Timed):
    """Quaver: holding on for too long earns the worst grade that a release can get."""

    def expire(self) -> Ending:
        return Ending(self.lane.release_windows.names[-1])


class ScratchEndsItself(Timed):
    """Bemuse: a turntable cannot be let go on time, so its hold is complete at its end."""

    def begin(self) -> Ending | None:
        ending = super().begin()
        if self.lane.is_scratch:
            self.deadline = self.end
        return ending

    def expire(self) -> Ending:
        return Ending(self.windows.names[0] if self.lane.is_scratch else "miss")


class WorseOfBoth(ActiveHold):
    """beatoraja: one judgment, the worse of head and release. Held to its end, it is the head's."""

    once = True

    @classmethod
    def for_kind(cls, kind: str) -> type[ActiveHold]:
        return Timed if kind == CHARGE_NOTE else cls

    def release(self, now_us: int) -> Ending | None:
        released = self.lane.release_windows.verdict(now_us - self.end)
        if released == "miss":  # However early it is let go, it is only a BAD.
            released = self.windows.names[-1]
        worse = max(self.head, released, key=self.lane.rules.verdicts.index)
        return Ending(worse, self.head_error)

    def expire(self) -> Ending:
        return Ending(self.head, self.head_error)


class WorseAfterMargin(WorseOfBoth):
    """beatoraja's .pms: a hold that is let go too early waits a moment to be pressed again."""

    def press(self, now_us: int, took_a_note: bool) -> None:
        self.down, self.deadline = True, self.end

    def release(self, now_us: int) -> Ending | None:
        ending = super().release(now_us)
        if ending is None or ending.verdict != self.windows.names[-1]:
            return ending
        margin = self.windows.limit(self.lane.rules.let_go_ms[0])
        self.down, self.deadline = False, min(now_us + margin, self.end)
        return None

    def expire(self) -> Ending:
        lasted = self.deadline == self.end
        return Ending(self.head if lasted else self.windows.names[-1], self.head_error)


# osu!mania's holds. One that was dropped can be picked up again, for a lower grade.


class _CanBePickedUp(ActiveHold):
    """After a missed head or an early release it goes on, until a later note is pressed."""

    shortest = 0  # Even a hold of no length has a release.
    broken = passed_over = was_let_go = False

    def press(self, now_us: int, took_a_note: bool) -> None:
        self.passed_over |= took_a_note
        if not (self.down or self.passed_over) and now_us <= self.end + max(self.windows.late):
            self.pick_up(now_us)

    def pick_up(self, now_us: int) -> None:
        self.down = True

    def let_go(self) -> None:
        self.breaks_combo = not self.was_let_go
        self.down, self.broken, self.was_let_go = False, True, True


class Lazer(_CanBePickedUp):
    """Head and release are graded apart, the release more leniently."""

    LENIENCE = 1.5

    def begin(self) -> None:
        self.down, self.broken = self.head_error is not None, self.head == "miss"
        self.deadline = self.end + int(max(self.windows.late) * self.LENIENCE)

    def release(self, now_us: int) -> Ending | None:
        verdict = self.grade(now_us - self.end)
        if verdict is None:
            self.let_go()
            return None
        capped = self.broken and verdict != "miss"
        return Ending(self.windows.names[-1] if capped else verdict, now_us - self.end)

    def expire(self) -> Ending:
        return Ending("miss")

    def grade(self, error: int) -> str | None:
        """A release's verdict, or None if it is so early that it only breaks the hold."""
        eased = round(error / self.LENIENCE)
        return None if eased < -self.lane.early else self.windows.verdict(eased)


class ScoreV2(Lazer):
    """As lazer, but in whole milliseconds, and a release before the meh window breaks the hold."""

    def begin(self) -> None:
        super().begin()
        last_ms = max(0, _whole_ms(max(self.windows.late)) - 1)
        self.deadline = self.end + int(last_ms * self.LENIENCE) * MS + MS // 2

    def grade(self, error: int) -> str | None:
        eased = math.ceil(_whole_ms(error) / self.LENIENCE) * MS
        if error < -self.windows.early[-1]:
            return None
        return self.windows.verdict(eased if error > 0 else -eased)


class ScoreV1(_CanBePickedUp):
    """One judgment, from the head's error and from the sum of both errors."""

    once = True
    SLACK = (1.2, 1.1)
    """The two best grades are this much wider for a hold, and a broken one cannot get them."""

    def begin(self) -> None:
        self.down = self.head_error is not None
        self.deadline = self.end + max(0, max(self.windows.late) - MS)
        self.too_early = self.head == "miss" and (self.head_error or 0) < 0
        # A head pressed too early for any grade counts as pressed just before the end.
        self.pressed_at = self.end - MS if self.too_early else self.start + (self.head_error or 0)

    def pick_up(self, now_us: int) -> None:
        self.down, self.pressed_at = True, now_us

    def release(self, now_us: int) -> Ending | None:
        if now_us >= self.end - self.windows.early[-1]:
            return self._grade(now_us - self.end)
        if self.too_early:
            return Ending("miss", self.head_error)
        self.let_go()
        return None

    def expire(self) -> Ending:
        return self._grade(self.windows.early[-1]) if self.down else Ending("miss", self.head_error)

    def _grade(self, release_error: int) -> Ending:
        head, release = _whole_ms(self.pressed_at - self.start), _whole_ms(release_error)
        names = self.windows.names
        limits = _limits(self.windows, self.SLACK)
        for rank in range(len(self.SLACK) if self.broken else 0, len(limits)):
            if head <= limits[rank] and head + release <= 2 * limits[rank]:
                return Ending(names[rank], self.head_error)
        return Ending(names[-1], self.head_error)


@lru_cache(maxsize=64)
def _limits(windows: Windows, slack: tuple[float, ...]) -> list[float]:
    """The window of each grade but the last, in ms, as it applies to a hold."""
    factors = chain(slack, repeat(1))
    return [_whole_ms(us) * next(factors) for us in windows.early[:-1]]


def _whole_ms(error: int) -> int:
    return (abs(error) + MS // 2 - 1) // MS


HOLDS: dict[str, type[ActiveHold]] = {
    "sustain": Sustain,
    "as taps": AsTap,
    "ungraded": Ungraded,
    "followed": Followed,
    "life": Life,
    "timed": Timed,
    "timed, forgiving": Forgiving,
    "timed, scratch ends itself": ScratchEndsItself,
    "worse of both": WorseOfBoth,
    "worse of both, with a margin": WorseAfterMargin,
    "osu!": ScoreV1,
    "osu! V2": ScoreV2,
    "osu! lazer": Lazer,
}
