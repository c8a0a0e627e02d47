"""Three ways to lose track of when a key went down."""

from rhythmlab.chart import Chart
from rhythmlab.course.exhibits.tap_game import TapGame
from rhythmlab.engine import Frame, Input

LONGEST_DT = 0.1
"""Many engines cap `dt`, so that one slow frame cannot move an object through a wall."""


class SummedDt(TapGame):
    """Wrong: it adds up `dt`. What the cap cuts from a slow frame never comes back."""

    def song_time(self, frame: Frame) -> float:
        return self.now + min(frame.dt, LONGEST_DT)


class JudgedAtFrameTime(TapGame):
    """Wrong: a press counts from the frame that noticed it, which is always later."""

    def stamp(self, press: Input, frame: Frame) -> float:
        return self.now


class PolledKeys(TapGame):
    """Wrong: it looks at the keyboard once a frame, and acts on one key.

    Half of a chord is lost, and so is a tap that begins and ends between two looks.
    """

    usual_chart = Chart.from_beats(sorted([*range(6, 18)] * 2), [0, 1] * 12, bpm=80, lanes=2)
    were_down: frozenset[str] = frozenset()

    def presses(self, frame: Frame) -> list[Input]:
        new = self.keys_down - self.were_down
        self.were_down = frozenset(self.keys_down)
        for key in ("Space", "ArrowDown", "ArrowRight"):
            if key in new:
                return [Input(key, True, frame.now)]
        return []
