"""How a hold counts: one small class for each game's way."""

from rhythmlab.judging.holds.base import Ending, Hold
from rhythmlab.judging.holds.osu import Apart, Combined
from rhythmlab.judging.holds.timed import Forgiving, Timed, WorseOfBoth
from rhythmlab.judging.holds.untimed import Life, Sustain

HOLDS: dict[str, type[Hold]] = {
    "sustain": Sustain,
    "as taps": Hold,  # None is ever begun.
    "life": Life,
    "timed": Timed,
    "timed, forgiving": Forgiving,
    "worse of both": WorseOfBoth,
    "osu! apart": Apart,
    "osu! combined": Combined,
}

__all__ = ["HOLDS", "Ending", "Hold"]
