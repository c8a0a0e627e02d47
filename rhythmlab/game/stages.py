"""Which stage shows which chart."""

from rhythmlab.game.runner import Runner
from rhythmlab.game.stage import Stage

STAGES: dict[str, type[Stage]] = {"runner": Runner}
