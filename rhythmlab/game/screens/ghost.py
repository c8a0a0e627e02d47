"""Racing a replay: its presses show at the targets, and the HUD says who is ahead."""

from bisect import bisect_right

from rhythmlab.engine import Frame, GameObject
from rhythmlab.engine.canvas import WIDTH, Canvas
from rhythmlab.game.graphics.look import LILAC, MINT, PINK, text_size, write
from rhythmlab.game.in_game import InGame
from rhythmlab.judging import Judge, Replay, Result, Rules

RING_SECONDS = 0.2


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
                canvas.stroke_circle(*game.player.place(lane, 1), round(18 + 14 * age))
        y = 26 + text_size(canvas, 24) + 2 * text_size(canvas, 16)
        words, colour = _lead_in_words(self.lead, self._replay), MINT if self.lead >= 0 else PINK
        write(canvas, words, WIDTH - 16, y, 16, colour, "right", game.stage.corner_width)


def race_outcome(result: Result, ghost: Replay) -> str:
    """The player's points less the ghost's at the end, for the results screen."""
    _, scores = _scores_by_time(ghost, result.rules, result.replay.section)
    return _lead_in_words(result.score - scores[-1], ghost)


def _lead_in_words(lead: int, ghost: Replay) -> str:
    return f"{lead:+,} vs {(ghost.player or 'Ghost')[:12]}"


def _scores_by_time(
    replay: Replay, rules: Rules, section: tuple[float, float] | None
) -> tuple[list[float], list[int]]:
    """When each of the ghost's judgments was due, and its score before the first and after each."""
    judge = Judge(
        replay.chart,
        rules,
        offset_ms=replay.offset_ms,
        rate=replay.rate,
        section=section,
    )
    gains, before = [], 0
    for stroke in [*replay.strokes(), None]:
        judgments = judge.take(stroke) if stroke else judge.finish()
        due = judgments[-1].time if judgments else stroke.time if stroke else float("inf")
        gains.append((due, judge.totals.score - before))
        before = judge.totals.score
    gains.sort()
    scores = [0]
    for _, gain in gains:
        scores.append(scores[-1] + gain)
    return [due for due, _ in gains], scores
