"""Which stage shows which chart."""

from inspect import isabstract

from rhythmlab.errors import RhythmLabError
from rhythmlab.game.stages.drum import Drum
from rhythmlab.game.stages.lanes import Lanes
from rhythmlab.game.stages.runner.stage import Runner
from rhythmlab.game.stages.stage import Stage

STAGES: dict[str, type[Stage]] = {"runner": Runner, "lanes": Lanes, "drum": Drum}


def stage_named(name: str | type[Stage]) -> type[Stage]:
    """A stage's class, from its name or from itself."""
    if isinstance(name, type) and issubclass(name, Stage):
        if isabstract(name):
            missing = ", ".join(sorted(name.__abstractmethods__))
            raise RhythmLabError(f"The stage {name.__name__} needs these methods: {missing}.")
        return name
    if isinstance(name, str) and name.lower() in STAGES:
        return STAGES[name.lower()]
    raise RhythmLabError(
        f"There is no stage {name!r:.60}. Give one of {', '.join(STAGES)}, or a Stage subclass."
    )
