"""How well each measure of difficulty ranks real players' errors, and what it costs.

    pip install rosu-pp-py
    python -m benchmarks.difficulty FOLDER    # it holds replays/ and library/

Our figures for each song come from a fit that has seen no play of that song. Prints Markdown.
"""

import argparse
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
import rosu_pp_py as rosu
from scipy.stats import spearmanr

import rhythmlab as rl
from benchmarks.replays import least_ms
from rhythmlab.analysis.difficulty import difficulty, pattern_masks
from rhythmlab.analysis.difficulty.causes import causes
from rhythmlab.analysis.difficulty.notes import NoteTimes, count_between
from tools.difficulty.fitting import left_out_predictions, sample_of
from tools.difficulty.plays import real_plays


def osu_map(chart):
    """A chart's notes as osu!mania's, for rosu-pp."""
    rows = []
    for time, lane, end in zip(chart.time * 1000, chart.lane, chart.end * 1000, strict=True):
        x, is_hold = int((lane + 0.5) * 512 / chart.lanes), end > time
        rows.append(f"{x},192,{time:.0f},{128 if is_hold else 1},0,{np.fmax(end, 0):.0f}:0:0:0:0:")
    head = f"osu file format v14\n[General]\nMode: 3\n[Difficulty]\nCircleSize:{chart.lanes}\n"
    return rosu.Beatmap(content=head + "[HitObjects]\n" + "\n".join(rows))


def by_density(replay):
    time = replay.chart.time / replay.rate
    return count_between(time, time - 1, time + 1) / 2, len(time) / np.ptp(time)


def by_osu(replay):
    """The strain of the 400 ms section that each note lies in, and the star rating."""
    beatmap, calculator = osu_map(replay.chart), rosu.Difficulty(clock_rate=replay.rate)
    strains, ms = (
        np.array(calculator.strains(beatmap).strains),
        replay.chart.time / replay.rate * 1e3,
    )
    section = np.ceil(ms / 400) - np.ceil(ms[1] / 400)
    by_note = strains[np.clip(section, 0, len(strains) - 1).astype(int)]
    return by_note, calculator.calculate(beatmap).stars


def correlation(first, second):
    return float(spearmanr(first, second).statistic)


def figures(plays, measures):
    """The columns of the table, for a (value by note, rating) of each play."""
    within, charts = [], defaultdict(list)
    for play, (by_note, rating) in zip(plays, measures, strict=True):
        charts[play.chart_name].append((play, by_note, rating))
        if play.in_library:
            within.append(correlation(play.mean_by_stretch(by_note), play.error_by_stretch()))
    library, others, crowds = [], [], []
    for rows in charts.values():
        play, by_note, rating = rows[0]
        if play.in_library:
            library.append((rating, np.mean([row[0].mean_error_ms for row in rows])))
        elif len(rows) > 30:
            errors = np.mean([row[0].error_by_stretch() for row in rows], axis=0)
            crowds.append(correlation(play.mean_by_stretch(by_note), errors))
        else:
            each = [correlation(p.mean_by_stretch(v), p.error_by_stretch()) for p, v, _ in rows]
            others.append(np.mean(each))
    between = correlation(*zip(*library, strict=True))
    return np.mean(within), np.median(within), between, np.mean(others), *crowds


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    plays = real_plays(parser.parse_args().folder)
    ours = [(v, v.mean()) for v in left_out_predictions([sample_of(play) for play in plays])]
    replays = [play.result.replay for play in plays]
    is_mania = [replay.chart.layout == "lanes" for replay in replays]
    print("| Measure | Stretches, mean | median | Charts | Other charts | 35 plays | 33 plays |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, measures in (
        ("Note density", map(by_density, replays)),
        ("osu!'s strain and stars (rosu-pp)", map(by_osu, replays)),
        ("`rl.difficulty`", ours),
    ):
        kept = [
            pair
            for pair, keep in zip(zip(plays, measures, strict=True), is_mania, strict=True)
            if keep
        ]
        print(f"| {name} |", *(f"{x:.2f} |" for x in figures(*zip(*kept, strict=True))))
    for play, (by_note, _), keep in zip(plays, ours, is_mania, strict=True):
        if not keep:
            both = by_note, by_density(play.result.replay)[0]
            found = [correlation(play.mean_by_stretch(v), play.error_by_stretch()) for v in both]
            print("\nA taiko play: ours {:.2f}, density {:.2f}".format(*found))

    crowd = [play for play in plays if sum(p.song == play.song for p in plays) == 33]
    chart, errors = crowd[0].result.replay.chart, np.mean([p.error_by_stretch() for p in crowd], 0)
    notes = NoteTimes(chart, 1)
    alone = {**causes(chart), "notes under 80 ms after another": notes.row_gap[notes.row] < 0.08}
    print(f"\nThe 33 plays: mean error {errors.mean():.1f} ms. Each cause alone:")
    for name, amount in alone.items():
        print(f"- {name}: {correlation(crowd[0].mean_by_stretch(amount * 1.0), errors):.2f}")

    print("\n| Notes | difficulty, ms | patterns, ms | rosu-pp's stars, ms |\n|--:|--:|--:|--:|")
    charts = sorted((replay.chart for replay in replays), key=len)
    for chart in (rl.load_chart("overclock"), charts[len(charts) // 2], charts[-1]):
        stars = partial(rosu.Difficulty().calculate, osu_map(chart))
        runs = partial(difficulty, chart), partial(pattern_masks, chart), stars
        print(f"| {len(chart):,} |", *(f"{least_ms(run):.2f} |" for run in runs))


if __name__ == "__main__":
    main()
