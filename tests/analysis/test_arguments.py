"""Each public function, given anything a user might pass, works or says what to write."""

import warnings
from functools import partial

import pytest

import rhythmlab as rl
from rhythmlab.analysis.plots.style import StandaloneFigure
from tests.analysis.plays import played, song

FUNCTIONS = (
    *("analyse", "suggest_offset", "what_if", "keep_time", "fit_bot", "density", "coach", "crowd"),
    *(
        "history",
        "hit_table",
        "by_player",
        "class_means",
        "improvement",
        "load_taps",
        "load_trials",
    ),
)
PLOTS = (  # The others take their play as `histogram` does.
    *("histogram", "asynchronies", "continuation", "density", "crowd", "skill_over_time"),
    *("progress", "group", "student", "students"),
)


def call_of(name, tmp_path):
    if name in FUNCTIONS:
        return getattr(rl, name)
    if name.startswith("plots."):
        plot = getattr(rl.plots, name := name.removeprefix("plots."))
        plot = plot if name == "students" else partial(plot, ax=StandaloneFigure().add_subplot())
        return partial(plot, player="a") if name == "student" else plot
    return {
        "compare": lambda it: rl.compare(it, it),
        "sweep": lambda it: rl.sweep(it, offset_ms=[0]),
        "bot_scores": lambda it: rl.bot_scores(it, count=1),
        "save_report": lambda it: rl.save_report(it, tmp_path / "report.csv"),
        "estimate_offset": lambda it: rl.estimate_offset(it, it),
        "Taps": lambda it: rl.Taps(it, it),
    }[name]


@pytest.fixture(scope="module")
def things(tmp_path_factory):
    folder, result = tmp_path_factory.mktemp("class"), played(song(14))
    file = result.replay.save(folder / "a.json")
    return [
        *(result, result.replay, rl.analyse(result), rl.coach(result), [result], [], None),
        *(file, str(folder), "no such thing", "", 3, b"x", {"a": 1}, [1.0, 2.0], [None]),
        *(song(14), rl.Taps([1, 2], [1, 2]), rl.Bot(), result.summary()),
        *(rl.history(folder), rl.history(result), rl.hit_table(folder), result.hits),
        *(rl.history([]), rl.by_player(folder)),
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        *FUNCTIONS,
        *("compare", "sweep", "bot_scores", "save_report", "estimate_offset", "Taps"),
        *(f"plots.{name}" for name in PLOTS),
    ],
)
def test_it_works_or_says_what_to_write(name, things, tmp_path):
    call, crashes = call_of(name, tmp_path), []
    for thing in things:
        try:
            with warnings.catch_warnings(action="error"):
                call(thing)
        except rl.RhythmLabError:
            pass
        except Exception as error:
            crashes.append(f"{thing!r:.40}: {error!r:.100}")
    assert crashes == []
