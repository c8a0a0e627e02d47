"""The numbers, in words. Only what is more than noise gets named."""

from typing import TYPE_CHECKING, NamedTuple

from rhythmlab.analysis.breakdown import worst_bars
from rhythmlab.analysis.stats.contrast import beyond_noise
from rhythmlab.analysis.stats.offset import FEWEST
from rhythmlab.chart.music_data import clock_text
from rhythmlab.judging.summary import played_notes

if TYPE_CHECKING:
    from rhythmlab.analysis.play import Analysis

SMALLEST_DRIFT_MS = 5.0
NOTABLE_MS = 10.0
"""A smaller habit makes the three sentences only if it cost a fifth of the lost points."""
NOT_TIMING = {
    "releases": "Letting go of holds cost {:.2%}, so watch where each one ends.",
    "mines": "Mines cost {:.2%}, so lift each key before one arrives.",
}


class Finding(NamedTuple):
    """A habit that is more than noise."""

    cause: str
    size_ms: float
    fact: str
    cure: str


def findings(play: "Analysis") -> list[Finding]:
    """Each habit that the play shows, once its offset is set right."""
    if play.offset.best_ms is None:
        return []
    found, drift = [], play.centred.drift
    if drift and beyond_noise(change := drift.change_ms) and abs(change.value) > SMALLEST_DRIFT_MS:
        habit, way = ("rush", "earlier") if change.value < 0 else ("drag", "later")
        fact = f"You {habit}, ending {abs(change.value):.0f} ms {way} than you start"
        found.append(Finding("drift", abs(change.value), fact, "keep listening to the beat"))
    if drift and beyond_noise(wider := drift.spread_change_ms) and wider.value > SMALLEST_DRIFT_MS:
        fact = f"Your spread grows by {wider.value:.0f} ms as you tire or the song gets harder"
        found.append(Finding("tiring", wider.value, fact, "practise the ending"))
    for by in ("lane", "pattern", "subdivision"):
        for row in play.centred.groups(by):
            notes, gap = f"“{row[by]}” notes", row["difference_ms"]
            if row["stands_out"]:
                way = "earlier" if gap < 0 else "later"
                fact = f"You play {notes} {abs(gap):.0f} ms {way} than the others"
                cure = f"press them a touch {'later' if gap < 0 else 'sooner'}"
                found.append(Finding(by, abs(gap), fact, cure))
            elif row["loses_more"]:
                fact = f"You score only {row['accuracy']:.1%} on {notes}"
                found.append(Finding(by, NOTABLE_MS, fact, "give them your attention"))
    return found


def next_steps(play: "Analysis") -> tuple[str, str, str]:
    """Three sentences: on the offset, on the costliest habit, and on what to play next."""
    if play.offset.best_ms is None:
        return play.offset.sentence, *_too_little(play)
    return play.offset.sentence, _habit(play), _practice(play)


def _too_little(play: "Analysis") -> tuple[str, str]:
    """Why a play says nothing about timing, and how to make one that does."""
    hits, notes = play.summary["hits"], len(played_notes(play.result))
    presses = len(play.result.replay.time)
    seen = f"You hit {hits} of {notes} note{'s' * (notes != 1)}" if hits else "No note was hit"
    if hits < FEWEST:
        why = f"{seen}, which is too little to go on for advice about timing."
    else:
        why = f"{seen} with {presses} presses, but their timing cannot be told from chance."
    if notes < FEWEST or notes / 2 < hits < 2 * FEWEST:
        return why, "Play a longer chart."
    if presses > 2 * notes:
        return why, "Press once for each note, and try a slower rate."
    return why, "Check your keys and sound, and try a slower rate."


def _habit(play: "Analysis") -> str:
    lost = {cause: share for cause, share in play.lost_by_cause.items() if cause != "offset"}
    total, largest = max(sum(lost.values()), 0), max(lost, key=lost.__getitem__)
    mainly = {cause for cause in lost if lost[cause] > total / 2}
    if "misses" in mainly and lost["misses"] > 0.02:
        return _misses(lost["misses"])
    if lost[largest] > 0 and (words := NOT_TIMING.get(largest)):
        return words.format(lost[largest])
    costly = {cause for cause in lost if lost[cause] > total / 5}
    if habits := [h for h in findings(play) if h.cause in costly or h.size_ms >= NOTABLE_MS]:
        worst = max(habits, key=lambda habit: (habit.cause in costly, habit.size_ms))
        return f"{worst.fact}, so {worst.cure}."
    if "misses" in mainly:
        return _misses(lost["misses"])
    clear = play.centred if play.hits_mislead else play  # Else the card's own figure.
    fit = clear.bias_and_spread
    spread = f"{fit.spread_ms.value if fit else clear.summary['sd_ms'] or 0:.0f} ms"
    if lost["noise"] > 0:
        return (
            f"Your spread of {spread} cost {lost['noise']:.2%} and no offset mends that, "
            "so work on playing evenly."
        )
    return f"Your spread is {spread}, and no other habit shows that is worth working on."


def _misses(lost: float) -> str:
    return f"Missed notes cost {lost:.2%}, more than timing did, so aim first to press every note."


def _practice(play: "Analysis") -> str:
    worst = worst_bars(play.result.replay.chart, play.centred.judged, 1)
    bars = list(zip(worst["bar"], worst["start_s"], strict=True))
    if not bars and play.offset.ambiguous:
        return "Settle the offset first: the right one may mend every bar."
    if not bars and play.centred.result.counts.get("mine"):
        return "No note lost a point, so play it again with your eye on the mines."
    if not bars:
        ready = "With that offset no bar loses" if play.centred is not play else "No bar lost"
        return f"{ready} a point, so try a harder chart or a faster rate."
    bar, start = bars[0]
    return f"Practise bar {bar}, at {clock_text(start)}, slowly: it cost you most."
