"""osu!mania's holds. One that was dropped can be picked up again, for the worst grade."""

from rhythmlab.judging.holds.base import Ending, Hold


class _Regrabbed(Hold):
    """A hold that outlives a missed head or an early release."""

    broken = False

    def press(self, now: int, took_a_note: bool) -> None:
        if not took_a_note and now <= self.end + max(self.windows.late):
            self.down = True

    def let_go(self) -> None:
        self.down, self.broken = False, True


class Apart(_Regrabbed):
    """lazer and ScoreV2: head and release are graded apart, the release more leniently."""

    LENIENCE = 1.5

    def begin(self) -> None:
        self.down, self.broken = self.head_error is not None, self.head == "miss"
        self.deadline = self.end + int(max(self.windows.late) * self.LENIENCE)

    def release(self, now: int) -> Ending | None:
        error = round((now - self.end) / self.LENIENCE)
        if error < -self.lane.early:
            self.let_go()
            return None
        verdict = self.windows.verdict(error)
        capped = self.broken and verdict != "miss"
        return Ending(self.windows.names[-1] if capped else verdict, now - self.end)

    def expire(self) -> Ending:
        return Ending("miss")


class Combined(_Regrabbed):
    """stable: one judgment, from the head's error and the sum of both errors."""

    once = True
    SLACK = (1.2, 1.1)
    """The two best grades are this much wider for a hold."""

    def begin(self) -> Ending | None:
        if self.head == "miss" and self.head_error is not None and self.head_error < 0:
            return Ending("miss", self.head_error)
        self.down = self.head_error is not None
        self._wait()
        return None

    def press(self, now: int, took_a_note: bool) -> None:
        super().press(now, took_a_note)
        self._wait()

    def release(self, now: int) -> Ending | None:
        if now >= self.end - self.windows.early[-1]:
            return self._grade(abs(now - self.end))
        self.let_go()
        self._wait()
        return None

    def expire(self) -> Ending:
        return self._grade(self.windows.early[-1]) if self.down else Ending("miss", self.head_error)

    def _wait(self) -> None:
        self.deadline = self.end + self.windows.early[-1]

    def _grade(self, release_error: int) -> Ending:
        if not self.broken and self.head_error is not None:
            head, release = _whole_ms(self.head_error), _whole_ms(release_error)
            for rank, name in enumerate(self.windows.names[:-1]):
                slack = self.SLACK[rank] if rank < len(self.SLACK) else 1
                window = _whole_ms(self.windows.early[rank]) * slack
                if head <= window and head + release <= 2 * window:
                    return Ending(name, self.head_error)
        return Ending(self.windows.names[-1], self.head_error)


def _whole_ms(error: int) -> int:
    return (abs(error) + 499) // 1000
