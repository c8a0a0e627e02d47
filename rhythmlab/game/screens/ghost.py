"""Racing a replay: its presses show at the targets, and the HUD says who is ahead."""

import math
from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

from rhythmlab.engine import Box, Frame, GameObject
from rhythmlab.engine.canvas import WIDTH, Canvas
from rhythmlab.game.graphics.look import LILAC, MINT, draw_meter, text_size, write, zoomed
from rhythmlab.game.in_game import InGame
from rhythmlab.judging import Judge, Replay, Result, Rules

RING_SECONDS = 0.2
CLEAR_LEAD = 5
"""A lead of this many notes fills most of the bar."""


class Race(NamedTuple):
    """The scores at the end of a race."""

    own: int
    ghosts: int
    name: str

    @property
    def outcome(self) -> str:
        if self.own == self.ghosts:
            return "A draw!"
        winner = "You win" if self.own > self.ghosts else f"{self.name} wins"
        return f"{winner} by {abs(self.own - self.ghosts):,}"


class Ghost(GameObject):
    """Another play of the same song, scored under this play's rules and section."""

    def __init__(self, game: InGame, replay: Replay) -> None:
        self._game, self._replay = game, replay
        self.lead = 0
        """The player's points less the ghost's, over the notes that the player has reached."""
        offset = replay.offset_ms / 1000 * replay.rate
        has_same_lanes = replay.chart.lanes == game.song.chart.lanes
        strokes = [one for one in replay.strokes() if one.down] if has_same_lanes else []
        self._presses = [(one.time - offset, one.lane) for one in strokes]
        self._times, self._scores = _scores_by_time(replay, game.stage.rules, game.song.section)
        self._note_points = max(self._scores[-1] / max(len(game.song.rows), 1), 1)
        self._judged, self._reached = 0, float("-inf")

    def final_update(self, frame: Frame) -> None:
        judge = self._game.note_judge
        for judgment in judge.judgments[self._judged :]:
            if judgment.note >= 0:
                self._reached = max(self._reached, judgment.time)
        self._judged = len(judge.judgments)
        ghosts_score = self._scores[bisect_right(self._times, self._reached + 1e-4)]
        self.lead = judge.totals.score - ghosts_score

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        game, presses = self._game, self._presses
        since = game.now - RING_SECONDS * game.song.rate
        first, stop = (bisect_right(presses, (time,)) for time in (since, game.now))
        with canvas.tagged("ghost"):
            canvas.stroke_style, canvas.line_width = LILAC, 3
            for time, lane in presses[first:stop]:
                age = (game.now - time) / game.song.rate / RING_SECONDS
                canvas.global_alpha = round(0.8 * (1 - age), 1)
                radius = round(18 + 14 * age) * game.player.zoom
                canvas.stroke_circle(*game.player.place(lane, 1), radius)
        with zoomed(canvas, game.stage.zoom):
            right = WIDTH // game.stage.zoom - 16
            width = min(game.stage.corner_width // game.stage.zoom, 170)
            y = 26 + text_size(canvas, 24) + 2 * text_size(canvas, 14)
            colour = MINT if self.lead >= 0 else LILAC
            write(canvas, self._standing(), right, y, 14, colour, "right", width)
            # A tug of war: the player's colour takes more of the bar as their lead grows.
            share = 0.5 + 0.45 * math.tanh(self.lead / (CLEAR_LEAD * self._note_points))
            draw_meter(canvas, Box(right - width, y + 6, width, 8), share, MINT, rest=LILAC)

    def _standing(self) -> str:
        if not self.lead:
            return f"Level with {_name(self._replay)}"
        leader = "You lead" if self.lead > 0 else f"{_name(self._replay)} leads"
        return f"{leader} by {abs(self.lead):,}"


def race_of(result: Result, ghost: Replay) -> Race:
    """Both scores at the end, for the results screen."""
    if result.replay.score is not None and ghost.score is not None:  # A mode kept both scores.
        return Race(result.score, ghost.score, _name(ghost))
    own, ghosts = (
        _scores_by_time(replay, result.rules, result.replay.section)[1][-1]
        for replay in (result.replay, ghost)
    )
    return Race(own, ghosts, _name(ghost))


def _name(ghost: Replay) -> str:
    """Never the bare name, since most people race their own plays."""
    return f"{ghost.player[:12]}’s ghost" if ghost.player else "Ghost"


def _scores_by_time(
    replay: Replay, rules: Rules, section: tuple[float, float] | None
) -> tuple[list[float], list[int]]:
    """When each of the ghost's judgments was due, and its score before the first and after each."""
    judge = Judge(
        replay.chart, rules, offset_ms=replay.offset_ms, rate=replay.rate, section=section
    )
    judge.move(replay.cursor)
    gains, before = [], 0
    for stroke in [*replay.strokes(), None]:
        judgments = judge.take(stroke) if stroke else judge.finish()
        made_at = stroke.time if stroke else math.inf
        due = judgments[-1].time if judgments else made_at
        gains.append((due, judge.totals.score - before))
        before = judge.totals.score
    gains.sort()
    return [due for due, _ in gains], [0, *accumulate(gain for _, gain in gains)]
