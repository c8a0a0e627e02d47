"""What a user waits for: imports, commands and opening each widget, on small and large inputs.

    python -m benchmarks.start_up

Commands and imports are whole processes. Widgets are the kernel's work up to their first picture,
after imports. Each figure is wall time, the median of three.
"""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

import numpy as np

import rhythmlab as rl
from rhythmlab.course import editor, inspectors
from tests.link.page import Page

SIZES = (300, 30_000)
SECONDS = 240


def timed(work):
    def once():
        began = perf_counter()
        work()
        return perf_counter() - began

    return f"{statistics.median(once() for _ in range(3)) * 1000:,.0f}"


def python(*arguments):
    return lambda: subprocess.run([sys.executable, *arguments], check=True, capture_output=True)


def command(*words):
    return python("-m", "rhythmlab", *words)


def jobs(notes):
    """Each job on a four-minute chart of seven lanes with no audio, and a simulated play of it."""
    times = 2 + np.arange(notes) * SECONDS / notes
    chart = rl.Chart.from_notes(times, np.arange(notes) * 3 % 7)
    chart.save(csv := f"{notes}.csv")
    replay = rl.simulate(chart, rl.Bot(sd_ms=15))
    replay.save(play := f"{notes}.json")
    result = rl.judge(replay)
    return {
        "`rl.load_chart` (our CSV)": lambda: rl.load_chart(csv),
        "`rl.simulate`": lambda: rl.simulate(chart),
        "`replay.save`": lambda: replay.save("again.json"),
        "`rl.load_replay`": lambda: rl.load_replay(play),
        "`rl.play`, which also makes a backing track": lambda: Page(rl.play(chart).screen).still(),
        "`rl.explore`": lambda: rl.explore(result),
        "`inspectors.window_explorer`": lambda: inspectors.window_explorer(result),
        "`inspectors.clock_lab`": lambda: inspectors.clock_lab(result),
        "`inspectors.chart_viewer`": lambda: inspectors.chart_viewer(chart),
        "`inspectors.stepper`": lambda: inspectors.stepper(rl.InGame(chart)),
        "`editor.edit`": lambda: editor.edit(chart),
        "`rhythmlab check`": command("check", csv),
        "`rhythmlab convert` to .osu, with a backing track": lambda: (
            Path("out.osu").unlink(missing_ok=True),
            command("convert", csv, "out.osu")(),
        ),
    }


def main():
    song = rl.load_chart("pixel-chase")
    print("| Job | ms |\n| --- | ---: |")
    for name, work in {
        "Python itself": python("-c", "pass"),
        "`import rhythmlab`": python("-c", "import rhythmlab"),
        "Import, load a song, simulate and judge": python(
            "-c", "import rhythmlab as rl; rl.judge(rl.simulate(rl.load_chart('overclock')))"
        ),
        "Import and `rl.play`": python("-c", "import rhythmlab as rl; rl.play('overclock')"),
        "`rhythmlab --help`": command("--help"),
        "`rhythmlab --copy-only`": command("--copy-only"),
        "`rl.play` of a bundled song": lambda: Page(rl.play(song).screen).still(),
        "`rl.metronome`": rl.metronome,
        "`inspectors.sprite_viewer`": lambda: inspectors.sprite_viewer("playerRun"),
    }.items():
        print(f"| {name} | {timed(work)} |", flush=True)
    print("\n| Job, ms |", *(f"{notes:,} notes |" for notes in SIZES))
    print("| --- |" + " ---: |" * len(SIZES))
    by_size = [jobs(notes) for notes in SIZES]
    for name in by_size[0]:
        print(f"| {name} |", *(f"{timed(sized[name])} |" for sized in by_size), flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
