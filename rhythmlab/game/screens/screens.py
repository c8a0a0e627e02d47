"""The scenes of one song, and the ways between them. Every change goes through the event queue.

Title -> InGame -> Results, with Paused over InGame. A section on a loop goes from one InGame
straight to the next.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from numbers import Real

from rhythmlab.engine import Display, Loop, Scene
from rhythmlab.errors import RhythmLabError
from rhythmlab.game.in_game import InGame
from rhythmlab.game.play.clock import BEFORE_THE_START
from rhythmlab.game.play.unseen import CatchUp
from rhythmlab.game.screens.count_in import CountIn, count_times
from rhythmlab.game.screens.fitting import FitsTheScreen, lay_out
from rhythmlab.game.screens.ghost import Ghost
from rhythmlab.game.screens.menu import Choice
from rhythmlab.game.screens.misses import Misses
from rhythmlab.game.screens.pause import Paused, QuickRetry, has_all_verdicts
from rhythmlab.game.screens.rests import Rests
from rhythmlab.game.screens.results import Results
from rhythmlab.game.screens.title import Title
from rhythmlab.game.settings import Settings
from rhythmlab.game.song import Song
from rhythmlab.game.song.checks import takes_the_games_arguments
from rhythmlab.judging import Result

BEFORE_THE_COUNT = 0.3
"""Real seconds."""


@dataclass
class Screens:
    """Makes each scene of a song."""

    song: Song
    settings: Callable[[], Settings] = Settings
    """Gives the settings for each new scene. `Settings.load` gives the player's saved ones."""
    actions: Callable[[Result], Sequence[Choice]] | None = None
    """Gives further buttons for the results of the player's own play."""
    display: Display = field(default_factory=Display)
    """As the latest menu saw it."""

    def title(self) -> Title:
        """The first scene. Bad notes or bad music raise now, and not in mid-song."""
        return Title(self, self._game(start=0.0))

    def attempt(self, go: float | None = None, last_lap: Result | None = None) -> InGame:
        """A new play, with a count-in. A later `go` skips the song's start."""
        counts = count_times(self.song, go)
        game = self._game(counts[0] - BEFORE_THE_COUNT * self.song.rate)
        game.add(CountIn(game, counts, last_lap), group="signs")
        game.add(Rests(game, self.attempt, shown_from=counts[-1]), group="signs")
        return game

    def seek(self, time: float) -> Scene:
        """A replay from song time `time`, with the score as it stood then."""
        if self.song.is_own_play:
            raise RhythmLabError("Only a replay or autoplay can seek. To practise, give a section.")
        if not isinstance(time, Real) or math.isnan(time):
            raise RhythmLabError(f"Seek to a number of seconds, not {time!r:.40}.")
        start = count_times(self.song)[0]
        time = min(max(float(time), start), self.song.end)
        is_heard = self.song.watch and self.song.watch.heard
        game = self._game(start - BEFORE_THE_COUNT * self.song.rate if is_heard else time)
        game.add(Rests(game, self.attempt, shown_from=time), group="signs")
        if is_heard:  # A mode's state comes from every frame.
            return CatchUp(game, time)
        # The first frame judges all earlier strokes. With no mode that must start first, a frame
        # of another loop can do it now, so that the score is there to read.
        if self.song.mode is None:
            unseen = Loop(Scene()).step(BEFORE_THE_START)
            game.judge(game._input.strokes(unseen), unseen)
        return game

    def pause(self, game: InGame) -> Scene:
        """The pause screen, or the results if only the song's last bar was left."""
        if self.song.loop or not has_all_verdicts(game):
            return Paused(self, game)
        unseen = Loop(Scene())
        game.end(unseen.step(BEFORE_THE_START))
        unseen.step(BEFORE_THE_START)  # It makes the change of scene that `end` asked for.
        return unseen.scene

    def after(self, result: Result) -> Scene:
        """What follows a play: its results, or the next lap of a loop."""
        return self.attempt(last_lap=result) if self.song.loop else Results(self, result)

    def _game(self, start: float) -> InGame:
        game = _new_game(self.song, self.settings(), start)
        lay_out(game, self.display)
        game._screens = self
        game.add(FitsTheScreen(game), group="hud")
        game.add(QuickRetry(game, self), group="hud")
        if self.song.watch and self.song.watch.rules.aims:
            game.add(Misses(game, self.seek, self.song.watch), group="hud")
        if self.song.ghost is not None:
            game.add(Ghost(game, self.song.ghost), group="hud")
        return game


def _new_game(song: Song, settings: Settings, start: float) -> InGame:
    mode = song.mode or InGame
    mistake = RhythmLabError(
        f"{mode.__name__}.__init__ must pass its arguments on. Write `def __init__(self, *args):`, "
        "with `super().__init__(*args)` as its first line."
    )
    if not takes_the_games_arguments(mode):
        raise mistake
    game = mode(song, settings, start)
    if not hasattr(game, "clock"):
        raise mistake
    return game


def seek(song: Song, time: float) -> Scene:
    """A scene that watches a song's replay from song time `time`, with the default settings."""
    return Screens(song).seek(time)
