"""How a play shows itself in a notebook: plain HTML that takes its colours from the page."""

from collections import Counter
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rhythmlab.analysis.comparable import recorded_figures
from rhythmlab.analysis.labels import MEANINGS, accuracy_text, describe, name_of, render
from rhythmlab.analysis.notes import is_break
from rhythmlab.estimate import Floats
from rhythmlab.judging import Result

if TYPE_CHECKING:
    from rhythmlab.analysis.play import Analysis


def result_card(analysis: "Analysis", advice_from: "Analysis | None" = None) -> str:
    """The score, the histogram, the timing figures, and three sentences on what to do next.

    A what-if passes the real play as `advice_from`.
    """
    result, real = analysis.result, advice_from or analysis
    return render(
        "card.html",
        title=name_of(result),
        subtitle=describe(result),
        result=result,
        accuracy=accuracy_text(result),
        recorded_accuracy=recorded_figures(result)["recorded_accuracy"],
        what_if=real is not analysis,
        recorded=result.disputed_counts,
        figures=_figures(analysis),
        histogram=sketch(*result.histogram(), result),
        advice=real.advice,
        hits_mislead=real is analysis and real.hits_mislead and real.summary["hits"],
        frame_grid_hz=real.frame_grid_hz,
    )


def groups_table(play: "Analysis", by: str) -> str:
    """A play by groups of notes, with each mean error drawn beside its numbers."""
    rows = play.groups(by)
    ends = [abs(row[name]) for row in rows for name in ("mean_ms", "low_ms", "high_ms")]
    reach = 1.05 * float(np.nanmax([5.0, *ends]))
    return render("groups.html", by=by, rows=rows, reach=reach)


def sketch(
    edges: Floats, counts: NDArray[np.int64], result: Result | None = None
) -> dict[str, Any]:
    """What histogram.html draws, on a picture 100 wide and 100 high."""
    low, high = float(edges[0]), float(edges[-1])

    def across(ms: float) -> float:
        return round(100 * (ms - low) / (high - low), 2)

    tops = (100 - 94 * counts / max(counts.max(), 1)).round(1).tolist()
    steps = "".join(
        f"V{top}H{across(ms)}" for top, ms in zip(tops, edges[1:].tolist(), strict=True)
    )
    grades = result.rules.grades if result else ()
    windows = [(grade, across(-grade.early_ms), across(grade.late_ms)) for grade in grades]
    return {"outline": f"M0 100{steps}V100Z", "windows": windows, "low": low, "high": high}


def _figures(analysis: "Analysis") -> list[tuple[str, str, str]]:
    """Each figure of the card: its name, its value, and what it means."""
    summary, result = analysis.summary, analysis.result
    combo, recorded = str(summary["max_combo"]), recorded_figures(result)["recorded_combo"]
    if recorded not in (None, summary["max_combo"]):
        combo = f"{recorded} in the game, {combo} here"
    values = {"Longest combo": combo}
    if summary["hits"] == 1:
        values["The one hit"] = f"{summary['mean_ms']:+z.1f} ms"
    if summary["hits"] > 1:
        low, high = summary["mean_ci_ms"]
        values |= {
            "Mean error": f"{summary['mean_ms']:+z.1f} ms (95%: {low:+z.1f} to {high:+z.1f})",
            "Median error": f"{summary['median_ms']:+z.1f} ms",
            "Largest error": f"{summary['largest_ms']:+z.0f} ms",
            "Spread (SD)": f"{summary['sd_ms']:.1f} ms",
            "Unstable rate": f"{summary['unstable_rate']:.0f}",
        }
    fit = analysis.bias_and_spread
    if fit and fit.spread_ms.value > 1.03 * summary["sd_ms"]:
        whole = f"mean {fit.bias_ms.value:+z.0f} ms, SD {fit.spread_ms.value:.0f} ms"
        values["With the tails put back"] = whole
    if analysis.key_down_ms:
        key_down = np.median(np.concatenate(list(analysis.key_down_ms.values())))
        values["Key-down time"] = f"{key_down:.0f} ms"
    if result.rules.aims and summary["hits"]:
        values["Aim error"] = f"{np.nanmedian(result.columns['aim_error']):.2f} radii"
    if is_break(result).any():
        causes = Counter(result.columns["cause"][is_break(result)]).most_common()
        values["Combo breaks"] = ", ".join(f"{count} {cause}" for cause, count in causes)
    figures = [(name, value, MEANINGS[name]) for name, value in values.items()]
    ratio = summary["top_grade_ratio"]
    if ratio:
        name = " : ".join(grade.name for grade in result.rules.grades[:2])
        figures.append((name, f"{ratio:.2f} : 1", MEANINGS["ratio"]))
    return figures
