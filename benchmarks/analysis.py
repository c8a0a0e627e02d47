"""How long each statistic, plot and command takes. Prints Markdown tables.

python -m benchmarks.analysis               # speed, in CPU time; every play is simulated
python -m benchmarks.analysis --coverage    # the tables of docs/analyse/statistics.md
"""

import argparse
import contextlib
import io
import os
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import rhythmlab as rl
from rhythmlab.analysis.plots.style import figure_of
from rhythmlab.analysis.stats.phase_correction import bgls, phase_correction
from rhythmlab.cli import main as command
from tests.analysis import simulated
from tests.analysis.plays import played, song

SIZES = (100, 2_000, 10_000, 100_000)
PLOTS = (
    *("histogram", "errors_over_time", "spread_over_time", "losses", "worst_bars", "breakdown"),
    *("offset_curve", "window_curve", "frame_rate_curve", "phases", "autocorrelation"),
    *("phase_correction", "density", "piano_roll", "skills"),
)


def cpu_seconds():
    """This process's, and those of the workers that it has ended."""
    return time.process_time() + sum(os.times()[2:4])


def least_ms(run, prepare=lambda: None):
    """The least CPU time of up to three runs. A slow one is run once."""
    times = []
    while len(times) < 3 and sum(times) < 0.5:
        given = prepare()
        start = cpu_seconds()
        run(given)
        times.append(cpu_seconds() - start)
    return 1000 * min(times)


def table(header, rows):
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|", flush=True)
    print()


def analyse_command(source, output):
    with contextlib.redirect_stdout(io.StringIO()):
        assert command(["analyse", str(source), "-o", str(output)]) == 0


def one_play(notes, folder):
    """Milliseconds for each question, asked of a result about which nothing is known yet."""
    result = played(song(notes, holds=0.1), "osu!mania", bias_ms=-12, lag1=0.3, miss_rate=0.01)
    file = result.replay.save(folder / "play.json")

    def plot(name, fresh):
        return figure_of(partial(getattr(rl.plots, name), fresh)).png()

    asked = {
        "`summary()`": lambda fresh: fresh.summary(),
        "`suggest_offset`": rl.suggest_offset,
        **{
            f"`analyse(r).{name}`": lambda fresh, name=name: getattr(rl.analyse(fresh), name)
            for name in ("bias_and_spread", "drift", "losses", "timekeeping", "frame_grid_hz")
        },
        '`analyse(r).by("pattern")`': lambda fresh: rl.analyse(fresh).by("pattern"),
        "`compare`": lambda fresh: rl.compare(fresh, replace(fresh)),
        "`fit_bot`": rl.fit_bot,
        "`coach`, with its card": lambda fresh: rl.coach(fresh)._repr_html_(),
        "the card, with its advice": lambda fresh: fresh._repr_html_(),
        "`plots.report`, as PNG": lambda fresh: rl.plots.report(fresh).png(),
        **{f"`plots.{name}`, as PNG": partial(plot, name) for name in PLOTS},
        **{
            f"`rhythmlab analyse`, {form}": lambda _, form=form: analyse_command(
                file, folder / f"report.{form}"
            )
            for form in ("html", "json", "csv")
        },
    }
    times = {name: least_ms(run, lambda: replace(result)) for name, run in asked.items()}
    board = rl.explore(result)
    for name, slider, step in [("offset", board.offset, 1), ("window", board.windows, 0.05)]:
        times[f"a move of the {name} slider"] = least_ms(
            lambda _, slider=slider, step=step: setattr(slider, "value", slider.value + step)
        )
    return times


def many_plays(folder):
    """Seconds for 1,000 plays of a 500-note chart, by 40 players, with nothing cached."""
    chart, plays = song(500), folder / "class"
    for n in range(1000):
        bot = rl.Bot(bias_ms=n % 40 - 20, sd_ms=15 + n % 40)
        rl.simulate(chart, bot, n, player=f"Student {n % 40}").save(plays / f"{n}.json")
    asked = {
        "`bot_scores`": lambda _: rl.bot_scores(chart, count=1000),
        "`history`": lambda _: rl.history(plays),
        "`hit_table`": lambda _: rl.hit_table(plays),
        **{
            f"`rhythmlab analyse`, {form}": lambda _, form=form: analyse_command(
                plays, folder / f"report.{form}"
            )
            for form in ("html", "json", "csv")
        },
    }

    def forget():
        os.environ["RHYTHMLAB_HOME"] = tempfile.mkdtemp(dir=folder)

    return [(name, f"{least_ms(run, forget) / 1000:.1f}") for name, run in asked.items()]


def speed():
    with tempfile.TemporaryDirectory() as scratch:
        columns = [one_play(notes, Path(scratch)) for notes in SIZES]
        rows = [[name, *(f"{times[name]:,.1f}" for times in columns)] for name in columns[0]]
        table(["ms, after imports", *(f"{notes:,} notes" for notes in SIZES)], rows)
        table(["1,000 plays of 500 notes", "seconds"], many_plays(Path(scratch)))


def coverage(runs=2000):
    conditions = [(200, 0.0), (200, 0.5), (200, 0.8), (200, 0.95), (50, 0.5), (2000, 0.8)]
    table(
        ["% of intervals that held the truth", *(f"n {n}, r {rho:g}" for n, rho in conditions)],
        [
            [
                case,
                *(f"{100 * simulated.coverage(case, runs, *each)[0]:.1f}" for each in conditions),
            ]
            for case in simulated.CASES
        ],
    )


def phase_corrections(runs=4000):
    rows, random = [], np.random.default_rng(0)
    for motor in (5, 10, 16):
        for alpha in (0.25, 0.5, 0.8):
            trials = [
                simulated.corrected_taps(random, 200, alpha, motor=motor) for _ in range(1000)
            ]
            fits = [phase_correction(taps) for taps in trials]
            means = [
                np.mean([fit.naive_alpha for fit in fits]),
                np.mean([bgls(taps)[0] for taps in trials]),
                np.mean([fit.alpha.value for fit in fits]),
            ]
            width = np.mean([fit.alpha.high - fit.alpha.low for fit in fits])
            rows.append([motor, alpha, *(f"{mean - alpha:+.2f}" for mean in means), f"{width:.2f}"])
    table(["motor SD (ms)", "true α", "bias: 1 − r", "bGLS", "ours", "our interval's width"], rows)
    alphas = (0.1, 0.25, 0.5, 0.65, 0.8, 1.0, 1.2)
    tappers = [(200, motor) for motor in (0, 5, 10, 16, 20, 25)] + [(50, 10), (2000, 10)]
    table(
        ["taps", "motor SD (ms)", *(f"α {alpha:g}" for alpha in alphas)],
        [
            [
                n,
                motor,
                *(f"{100 * simulated.alpha_coverage(runs, a, motor, n):.1f}" for a in alphas),
            ]
            for n, motor in tappers
        ],
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--coverage", action="store_true")
    for part in [coverage, phase_corrections] if parser.parse_args().coverage else [speed]:
        part()
