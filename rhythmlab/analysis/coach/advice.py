"""From findings to advice: the coach's ranked list, and the three sentences of a play's card."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from rhythmlab.analysis.coach.findings import Diagnosis, Finding
from rhythmlab.analysis.coach.wording import letting_go, percent
from rhythmlab.analysis.stats.offset import FEWEST

if TYPE_CHECKING:
    from rhythmlab.analysis.play import Analysis

MOST_FINDINGS = 4
FEW_MISSES = 3
NEARLY_PERFECT = 0.005
MINOR = 0.05
"""A finding that costs less than this share of the costliest one, and of 5%, is not advised."""


def advice_list(latest: "Analysis", diagnosis: Diagnosis, titles: Sequence[str]) -> list[Finding]:
    """The main findings, each with its passage, and the offset. `titles` name the plays."""
    is_one, offset = len(titles) == 1, latest.offset
    if is_one and offset.best_ms is None:
        return [Finding("misses", 0.0, " ".join(_too_little(latest)))]
    findings: list[Finding] = []
    ranked = _ranked(latest, diagnosis, is_one)
    least = MINOR * min(ranked[0].cost, 0.05)
    for finding in (f for f in ranked[:MOST_FINDINGS] if f.cost >= least):
        if (passage := finding.passage) and str(passage) not in finding.sentence:
            if findings and findings[-1].passage == passage:
                practice = "Practise the same passage."
            elif len({*titles}) > 1:
                practice = f"In {titles[passage.play]}, practise {passage}."
            else:
                practice = f"Practise {passage}."
            finding = finding._replace(sentence=f"{finding.sentence} {practice}")
        findings.append(finding)
    if offset.change_needed or (is_one and offset.ambiguous):
        gain = max(offset.accuracy - latest.result.accuracy, 0.0)
        sentence = offset.sentence if is_one else f"In your latest play, y{offset.sentence[1:]}"
        findings.insert(sum(f.cost >= gain for f in findings), Finding("offset", gain, sentence))
    return findings


def next_steps(play: "Analysis") -> tuple[str, str, str]:
    """Three sentences: on the offset, on the costliest finding, and on what to play next."""
    if play.offset.best_ms is None:
        return play.offset.sentence, *_too_little(play)
    first = _ranked(play, play.diagnosis, is_one=True)[0]
    return play.offset.sentence, first.sentence, _practice(play, first)


def _ranked(latest: "Analysis", diagnosis: Diagnosis, is_one: bool) -> list[Finding]:
    """The findings, and any large loss that is spread over all kinds of notes. Never empty."""
    findings, worst = list(diagnosis.findings), diagnosis.worst_passage
    left = diagnosis.unexplained
    total = sum(left.values()) + sum(finding.cost for finding in findings)
    main = max(left, key=left.__getitem__) if max(left.values()) > total / 3 else ""
    if main == "misses":
        missed = int(np.isnan(latest.notes["error_ms"]).sum()) if is_one else 0
        cost = percent(left["misses"])
        if 0 < missed <= FEW_MISSES:
            notes = "one note" if missed == 1 else f"{missed} notes"
            sentence = f"Missing {notes} cost {cost}, more than timing did."
        else:
            sentence = (
                f"Missed notes of every kind cost {cost}, more than timing did, "
                "so aim first to press every note."
            )
        findings.append(Finding("misses", left["misses"], sentence, passage=worst))
    if main == "releases":
        how = f": {letting_go(latest.notes)}" if is_one else ""
        sentence = f"The ends of holds cost {percent(left['releases'])}{how}."
        findings.append(Finding("releases", left["releases"], sentence, passage=worst))
    if left.get("mines", 0) > total / 5:
        sentence = f"Mines cost {percent(left['mines'])}, so lift each key before one arrives."
        findings.append(Finding("mines", left["mines"], sentence))
    if findings:
        return sorted(findings, key=lambda finding: -finding.cost)
    sentence = "No kind of note is clearly harder for you than the rest."
    if left["noise"] >= NEARLY_PERFECT:
        sentence += f" Your spread cost {percent(left['noise'])}, so work on playing evenly."
    elif left["noise"] >= 5e-5:
        sentence += f" Your spread cost only {percent(left['noise'])}: try a harder chart too."
    return [Finding("noise", left["noise"], sentence, passage=worst)]


def _practice(play: "Analysis", first: Finding) -> str:
    if first.passage and first.cause == "drift":
        return f"Practise {first.passage}, and listen to the beat there."
    if first.passage and first.group:
        return f"Practise {first.passage} slowly: these notes troubled you most there."
    if passage := first.passage or play.diagnosis.worst_passage:
        return f"Practise {passage} slowly" + (": it cost you most." if first.cost else ".")
    if play.offset.ambiguous:
        return "Settle the offset first: the right one may remove every error."
    if play.diagnosis.unexplained.get("mines"):
        return "No note lost a point, so play it again and watch for the mines."
    ready = "With that offset no note loses" if play.centred is not play else "No note lost"
    return f"{ready} a point, so try a harder chart or a faster rate."


def _too_little(play: "Analysis") -> tuple[str, str]:
    """Why a play says nothing about timing, and how to make one that does."""
    hits, notes = play.summary["hits"], len(play.result.played_notes)
    presses = len(play.result.replay.time)
    seen = f"You hit {hits} of {notes} note{'s' * (notes != 1)}" if hits else "No note was hit"
    if hits < FEWEST:
        why = f"{seen}, which is too few for advice about timing."
    else:
        why = f"{seen} with {presses} presses, but their timing cannot be told from chance."
    if notes < FEWEST or notes / 2 < hits < 2 * FEWEST:
        return why, "Play a longer chart."
    if presses > 2 * notes:
        return why, "Press once for each note, and try a slower rate."
    return why, "Check your keys and sound, and try a slower rate."
