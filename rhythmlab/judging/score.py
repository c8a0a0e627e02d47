"""Adding judgments up: counts, combo and accuracy."""

import math
from collections import Counter
from collections.abc import Iterable

from rhythmlab.judging.judgment import Row
from rhythmlab.judging.targets import Targets

NOT_TIMED = frozenset({"kept", "dropped", "mine", "empty"})
"""Verdicts that say nothing about timing, and so never add to a combo."""


def wife3(error_ms: float, scale: float = 1.0) -> float:
    """Etterna's points for one press: 2 at best, and -5.5 at worst.

    >>> round(wife3(45), 4), round(wife3(90), 4)
    (1.5745, -1.1957)
    """
    distance, zero, spread = abs(error_ms), 65 * math.pow(scale, 0.75), 22.7 * math.pow(scale, 0.75)
    if distance <= 5 * scale:
        return 2.0
    if distance <= zero:
        return 2 * math.erf((zero - distance) / spread)
    if distance <= 180 * scale:
        return -5.5 * (distance - zero) / (180 * scale - zero)
    return -5.5


class Score:
    """A running total of judgments, in the order in which they were given."""

    def __init__(self, targets: Targets) -> None:
        self._targets, self._rules = targets, targets.rules
        self.counts = dict.fromkeys(self._rules.verdicts, 0)
        self.combo = self.max_combo = self.seen = 0
        self._curve_points = 0.0
        self._chords: dict[int, list[tuple[str, float]]] = {}
        together = self._rules.chords_count_once
        self._chord_size = Counter(targets.time[: targets.count] if together else ())

    def add(self, judgments: Iterable[Row]) -> None:
        """Count further judgments."""
        keeps_combo = {name: self._rules.keeps_combo(name) for name in self.counts}
        plain = not (self._rules.chords_count_once or self._rules.wife_scale)
        for note, part, _, _, verdict, error_ms in judgments:
            self.seen += 1
            if not keeps_combo[verdict]:
                self.combo = 0
            elif verdict not in NOT_TIMED:
                self.combo += 1
                if self.combo > self.max_combo:
                    self.max_combo = self.combo
            if plain or verdict in NOT_TIMED:
                self.counts[verdict] += 1
            elif not self._rules.chords_count_once or part == "release":
                self._count(verdict, error_ms)
            else:
                self._join_chord(self._targets.time[note], verdict, error_ms)

    @property
    def accuracy(self) -> float:
        """Points as a share of the most that these judgments could have earned. 1 before any."""
        rules = self._rules
        best = {
            "kept": rules.weight("kept"),
            "dropped": rules.weight("kept"),
            "mine": 0,
            "empty": 0,
        }
        top = rules.grades[0].weight
        points = sum(rules.weight(name) * count for name, count in self.counts.items())
        possible = sum(best.get(name, top) * count for name, count in self.counts.items())
        share = (points + self._curve_points) / possible if possible else 1.0
        return share if rules.lowest_accuracy is None else max(share, rules.lowest_accuracy)

    def _join_chord(self, time: int, verdict: str, error_ms: float) -> None:
        """A chord counts once it is complete: as a miss, or as its latest press."""
        chord = self._chords.setdefault(time, [])
        chord.append((verdict, error_ms))
        if len(chord) == self._chord_size[time]:
            self._count(*max(self._chords.pop(time), key=lambda one: (one[0] == "miss", one[1])))

    def _count(self, verdict: str, error_ms: float) -> None:
        """Count a timed verdict, and whatever the Wife3 curve gives above its weight."""
        self.counts[verdict] += 1
        scale = self._rules.wife_scale
        if scale and verdict != "miss" and not math.isnan(error_ms):
            self._curve_points += wife3(error_ms, scale) - self._rules.weight(verdict)
