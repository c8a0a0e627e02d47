"""The rule sets that ship, by name, and the one that suits a chart."""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from rhythmlab.chart import Chart
from rhythmlab.errors import RhythmLabError
from rhythmlab.judging import games
from rhythmlab.judging.rules import Grade, Rules

RUNNER = Rules("runner", (Grade("success", 100, 100), Grade("failure", 200, 200, 0, False)))


class Strictness(NamedTuple):
    """A game's one dial. A name may end in a value for it; otherwise the chart's is used."""

    word: str
    usual: float
    lowest: float
    highest: float
    whole: bool = False


class Family(NamedTuple):
    """A game's rules at any strictness, for a chart's number of lanes and its turntables."""

    make: Callable[[float, int, tuple[int, ...]], Rules]
    strictness: Strictness = Strictness("", 0, 0, 0)


_MANIA, _TAIKO = Strictness("od", 8, 0, 10), Strictness("od", 5, 0, 10)
_JUDGE, _RANK = Strictness("j", 4, 1, 9, whole=True), Strictness("rank", 2, -0.9, 20)
_LEVEL = Strictness("level", 6, 1, 99, whole=True)

FAMILIES = {
    "runner": Family(lambda *_: RUNNER),
    "osu!mania": Family(lambda od, *_: games.osu_mania(od), _MANIA),
    "osu!mania V2": Family(lambda od, *_: games.osu_mania(od, "V2"), _MANIA),
    "osu!mania lazer": Family(lambda od, *_: games.osu_mania(od, "lazer"), _MANIA),
    "osu!taiko": Family(lambda od, *_: games.osu_taiko(od), _TAIKO),
    "osu!taiko lazer": Family(lambda od, *_: games.osu_taiko(od, lazer=True), _TAIKO),
    "stepmania": Family(lambda judge, *_: games.stepmania(judge), _JUDGE),
    "itg": Family(lambda *_: games.itg()),
    "etterna": Family(lambda judge, *_: games.etterna(judge), _JUDGE),
    "beatoraja": Family(games.beatoraja, _RANK),
    "beatoraja CN": Family(partial(games.beatoraja, charge=True), _RANK),
    "quaver": Family(lambda *_: games.quaver()),
    "bemuse": Family(lambda level, *_: games.bemuse(level), _LEVEL),
}
RULE_NAMES = tuple(FAMILIES)

_BY_FORMAT = {
    "osu": "osu!mania",
    "qua": "quaver",
    **dict.fromkeys(("sm", "ssc"), "stepmania"),
    **dict.fromkeys(("bms", "bme", "bml", "pms", "bmson"), "beatoraja"),
}
_SYNONYMS = {
    "osu": "",
    "stable": "",
    "score": "",
    "wife3": "etterna",
    "justice": "j9",
    "judge": "j",
}


def rules_named(name: str, chart: Chart | None = None) -> Rules:
    """A rule set from `RULE_NAMES`, in any case. Its strictness is the chart's, or in the name.

    >>> rules_named("StepMania J7").grades[0].late_ms, rules_named("osu!mania od 9").name
    (11.25, 'osu!mania OD 9')
    """
    for family, (_, dial) in FAMILIES.items():
        pattern = rf"{_plain(family)}(?:(?:{dial.word})?(\d{{1,3}}(?:\.\d+)?))?"
        if match := re.fullmatch(pattern, _plain(str(name))):
            value = _from_chart(dial, chart) if match[1] is None else float(match[1])
            if not dial.lowest <= value <= dial.highest or (dial.whole and value % 1):
                span = (
                    f"goes from {max(0, dial.lowest)} to {dial.highest}"
                    if dial.word
                    else "is fixed"
                )
                raise RhythmLabError(f"There is no {name!r}: the strictness of {family} {span}.")
            return _make(
                family, value, *((chart.lanes, chart.scratch) if chart is not None else (8, ()))
            )
    raise RhythmLabError(
        f"There are no rules named {name!r:.80}. Choose from {', '.join(RULE_NAMES)}."
    )


def rules_for(chart: Chart) -> Rules:
    """The rules of the game that a chart was made for. Any other chart gets the runner's."""
    made_for = str(chart.meta.get("format"))
    if chart.stage == "drum" and made_for in ("osu", "tja"):
        return rules_named("osu!taiko", chart)
    if chart.stage == "lanes" and made_for in _BY_FORMAT:
        return rules_named(_BY_FORMAT[made_for], chart)
    return RUNNER


def resolve(rules: Rules | str | None, chart: Chart) -> Rules:
    """Rules from whatever stands for them: themselves, a name, or None for the chart's own."""
    if isinstance(rules, Rules):
        return rules
    return rules_for(chart) if rules is None else rules_named(rules, chart)


@lru_cache(maxsize=64)
def _make(family: str, strictness: float, lanes: int, scratch: tuple[int, ...]) -> Rules:
    return FAMILIES[family].make(strictness, lanes, scratch)


@lru_cache(maxsize=256)
def _plain(name: str) -> str:
    """A name without what people vary: case, spaces, punctuation and synonyms."""
    plain = re.sub(r"[^a-z0-9.]", "", name.lower())
    for word, usual in _SYNONYMS.items():
        plain = plain.replace(word, usual)
    return plain.replace("etternaetterna", "etterna")


def _from_chart(dial: Strictness, chart: Chart | None) -> float:
    value = None if chart is None else chart.meta.get(dial.word)
    # Other games have levels too, on scales of their own.
    foreign = (
        dial is _LEVEL and chart and _BY_FORMAT.get(str(chart.meta.get("format"))) != "beatoraja"
    )
    if foreign or value is None or isinstance(value, str) or value != value:
        return dial.usual
    if dial.word == "od":
        return min(max(value, dial.lowest), dial.highest)
    in_range = dial.lowest <= value <= dial.highest and not (dial.whole and value % 1)
    return value if in_range else dial.usual
