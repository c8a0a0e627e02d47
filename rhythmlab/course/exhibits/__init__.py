"""The simple, wrong versions. Each really runs, and shows its fault."""

from rhythmlab.course.exhibits.dead_list import Fountain, LeakyEvents, LeakyLoop
from rhythmlab.course.exhibits.deleting import Bubbles, DeleteAtOnce
from rhythmlab.course.exhibits.naive_judge import (
    JUDGE_CASES,
    NaiveJudge,
    NaiveJudging,
    compare_judges,
    engine_verdicts,
    naive_verdicts,
)
from rhythmlab.course.exhibits.pickup import Pickup
from rhythmlab.course.exhibits.stage_manager import StageManager
from rhythmlab.course.exhibits.tap_game import TapGame, run
from rhythmlab.course.exhibits.timing import LONGEST_DT, JudgedAtFrameTime, PolledKeys, SummedDt

__all__ = [
    "JUDGE_CASES",
    "LONGEST_DT",
    "Bubbles",
    "DeleteAtOnce",
    "Fountain",
    "JudgedAtFrameTime",
    "LeakyEvents",
    "LeakyLoop",
    "NaiveJudge",
    "NaiveJudging",
    "Pickup",
    "PolledKeys",
    "StageManager",
    "SummedDt",
    "TapGame",
    "compare_judges",
    "engine_verdicts",
    "naive_verdicts",
    "run",
]
