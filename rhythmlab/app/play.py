"""`rl.play`: makes the right widget for whatever it is given."""

from __future__ import annotations

from os import PathLike
from typing import TYPE_CHECKING

from rhythmlab.app.game import Game
from rhythmlab.app.selection import Selection, find
from rhythmlab.app.song_game import SongGame
from rhythmlab.chart import Chart
from rhythmlab.engine import Scene
from rhythmlab.engine.scene import require
from rhythmlab.errors import RhythmLabError
from rhythmlab.game import InGame, Song, Stage
from rhythmlab.judging import Life, Replay, Result, Rules, load_replay

if TYPE_CHECKING:
    from rhythmlab.study.study import Study


def play(
    what: str | PathLike[str] | Chart | Song | Replay | Result | Scene | Study = "first-steps",
    *,
    rules: Rules | str | None = None,
    rate: float = 1.0,
    stage: str | type[Stage] | None = None,
    section: tuple[float, float] | None = None,
    loop: bool = False,
    autoplay: bool = False,
    mode: type[InGame] | None = None,
    ghost: str | PathLike[str] | Replay | Result | None = None,
    life: Life | None = None,
) -> Game:
    """A widget that plays a bundled song, a chart or music file, a `Chart`, `Scene` or `Study`.

    A `Replay`, a `Result` or a replay's file is watched. `section` is (start, end) in seconds, and
    `loop` repeats it. `stage` (such as "lanes" or "circles") and `rules` default to the chart's.
    `mode` is a subclass of `InGame`, `ghost` is a play to race against, and `life` a life bar.
    """
    options = (rules, rate, stage, section, loop, autoplay)
    if isinstance(what, str | PathLike | Chart | Replay | Result):
        selection, replay = find(what)
        chart = replay.chart if replay else selection.chart
        ghost = load_replay(ghost) if isinstance(ghost, str | PathLike) else ghost
        ghost = ghost.replay if isinstance(ghost, Result) else ghost
        song = Song(chart, *options, watch=replay, mode=mode, ghost=ghost, life=life)
        return SongGame(song, selection)
    if isinstance(what, type) and issubclass(what, InGame):
        raise RhythmLabError(
            f'A mode needs a song. Write rl.play("first-steps", mode={what.__name__}).'
        )
    if what is None or isinstance(what, list | tuple):
        raise RhythmLabError(
            f"Cannot play {what!r:.40}. Give a song's name, a file, a Scene, a finished play, "
            "or one Chart, such as charts[0]."
        )
    if (*options, mode, ghost, life) != (None, 1, None, None, False, False, None, None, None):
        raise RhythmLabError(
            f"Options such as rules and rate go with a chart, not with a {type(what).__name__}. "
            "Leave them out here, and give them to rl.Song(chart, ...)."
        )
    if isinstance(what, Song):
        return SongGame(what, Selection.of(what.chart))
    if not isinstance(what, Scene):
        from rhythmlab.app.study_game import StudyGame  # Only now, so that a song starts sooner.
        from rhythmlab.study.study import Study

        if isinstance(what, Study):
            return StudyGame(what)
    require(what, Scene)
    if isinstance(what, InGame) and what.clock.is_running:
        raise RhythmLabError("This InGame has been played. Make a new one for each play.")
    return Game(what)
