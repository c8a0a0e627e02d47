"""What osu!'s mods do to a play's rate and windows, and which ones we cannot follow."""

from dataclasses import replace

from rhythmlab.chart import Chart
from rhythmlab.errors import RhythmLabError
from rhythmlab.judging.files.osr_layout import Osr
from rhythmlab.judging.rules import games
from rhythmlab.judging.rules.rules import Rules

RATES = {"DT": 1.5, "NC": 1.5, "HT": 0.75, "DC": 0.75}
FOLLOWED = {*RATES, "HR", "EZ", "MR", "SV2", "CL", "DA", "AT", "CN"}
HARMLESS = {"NF", "TD", "HD", "SD", "FL", "SO", "PF", "FI", "AC", "CO", "CS", "MU"}
KEY_COUNTS = {f"{keys}K" for keys in range(1, 11)}
"""These change only converted charts, which are refused anyway."""
FULL_NAMES = {
    "RD": "Random",
    "RX": "Relax",
    "AP": "Autopilot",
    "TP": "Target Practice",
    "DS": "Co-op",
    "IN": "Invert",
    "HO": "Hold Off",
    "NR": "No Release",
    "SW": "Swap",
    "SG": "Single Tap",
    "WU": "Wind Up",
    "WD": "Wind Down",
    "AS": "Adaptive Speed",
}


def refuse_unsupported(osr: Osr) -> None:
    """Stop at a mode or a mod under which our verdicts would be wrong."""
    if osr.mode not in ("mania", "taiko"):
        raise RhythmLabError(f"is a play of osu!{osr.mode}. Only mania and taiko can be judged.")
    if unsupported := sorted(osr.mods.keys() - FOLLOWED - HARMLESS - KEY_COUNTS):
        names = ", ".join(FULL_NAMES.get(mod, mod[:20]) for mod in unsupported[:10])
        raise RhythmLabError(f"uses a mod that is not supported: {names}. Use a play without it.")


def rate_of(osr: Osr) -> float:
    """How fast the song was played."""
    rates = (_setting(osr, mod, "speed_change", RATES[mod]) for mod in RATES if mod in osr.mods)
    return next(rates, 1.0)


def rules_of(osr: Osr, chart: Chart) -> Rules:
    """The rules in force, with windows in real milliseconds."""
    od = _setting(osr, "DA", "overall_difficulty", min(max(float(chart.meta.get("od", 5)), 0), 10))
    hard, easy = "HR" in osr.mods, "EZ" in osr.mods
    if osr.mode == "taiko":
        rules = games.osu_taiko(min(10, od * 1.4) if hard else od / 2 if easy else od, osr.lazer)
        factor = 1 / rate_of(osr)  # Taiko's windows are fixed in song time.
    else:
        rules = games.osu_mania(od, "lazer" if osr.lazer else "V2" if "SV2" in osr.mods else "")
        if osr.lazer and "CL" in osr.mods and "SV2" not in osr.mods:
            perfect = rules.grades[0]._replace(early_ms=16, late_ms=16)
            rules = replace(rules, grades=(perfect, *rules.grades[1:]))
        factor = 1 / 1.4 if hard else 1.4 if easy else 1
    return rules.scaled(factor)


def _setting(osr: Osr, mod: str, name: str, usual: float) -> float:
    value = osr.mods.get(mod, {}).get(name, usual)
    if not isinstance(value, int | float) or not (0.01 if mod in RATES else -15) <= value <= 15:
        raise RhythmLabError(f"has an impossible {name}, {value!r:.40}. Export it again.")
    return value
