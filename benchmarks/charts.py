"""File to timed notes: rhythmlab beside other parsers, in one run. Prints Markdown tables.

The peers pin old libraries, so they get an environment of their own:

    python -m venv peers
    peers/bin/pip install reamber==1.0.0 simfile==3.0.0a4 tja2fumen fosu rosu-pp-py tja
    python benchmarks/charts.py --peers peers/bin/python [MORE_CHART_FILES...]

Each figure is the least CPU time of several warm reads.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

SIZES = (100, 20_000)
GROWTH = (20_000, 200_000)


def rhythmlab(path):
    from rhythmlab.chart import load_charts

    return load_charts(path)


def reamber(path):
    from reamber.osu import OsuMap
    from reamber.quaver import QuaMap
    from reamber.sm import SMMapSet

    return {".osu": OsuMap, ".qua": QuaMap, ".sm": SMMapSet}[path.suffix].read_file(path)


def simfile(path):
    import simfile
    from simfile.notes.timed import time_chart

    return [list(time_chart(chart)) for chart in simfile.open(str(path)).charts]


def tja2fumen(path):
    from tja2fumen.converters import convert_tja_to_fumen
    from tja2fumen.parsers import parse_tja

    return [convert_tja_to_fumen(course) for course in parse_tja(str(path)).courses.values()]


def fosu(path):
    import fosu

    return fosu.parse_file(path)


def rosu_pp(path):
    import rosu_pp_py

    return rosu_pp_py.Beatmap(path=str(path))


def tja(path):
    import tja

    return tja.parse_tja(path.read_text("utf-8"))


PYTHON_PEERS = {
    ".osu": [reamber],
    ".sm": [simfile, reamber],
    ".ssc": [simfile],
    ".tja": [tja2fumen],
    ".qua": [reamber],
}
NATIVE_PEERS = {".osu": [fosu, rosu_pp], ".tja": [tja]}


def song(suffix, count):
    """A made-up chart of `count` sixteenth notes, with holds, and a tempo change every 256."""
    rng = random.Random(count)
    lanes = [(i + 2 * rng.randrange(2)) % 4 for i in range(count)]  # Never twice running.
    holds = [i % 16 == 4 for i in range(count)]
    changes = [(i, 150 + i // 256 % 2 * 30) for i in range(0, count, 256)]
    notes = list(zip(range(0, 100 * count, 100), lanes, holds, strict=True))
    if suffix == ".osu":
        rows = ["osu file format v14", "[General]", "Mode: 3", "[Difficulty]", "CircleSize:4"]
        rows += ["[TimingPoints]", *(f"{i * 100},{60_000 / b},4,0,0,100,1,0" for i, b in changes)]
        rows += ["", "[HitObjects]"]
        for ms, lane, hold in notes:
            rows += [
                f"{64 + 128 * lane},192,{ms},{f'128,0,{ms + 90}:' if hold else '1,0,'}0:0:0:0:"
            ]
    elif suffix == ".qua":
        rows = ["Mode: Keys4", "SliderVelocities: []", "TimingPoints:"]
        rows += [f"- StartTime: {i * 100}\n  Bpm: {bpm}" for i, bpm in changes] + ["HitObjects:"]
        for ms, lane, hold in notes:
            end = f"\n  EndTime: {ms + 90}" if hold else ""
            rows += [f"- StartTime: {ms}\n  Lane: {lane + 1}{end}\n  KeySounds: []"]
    elif suffix == ".tja":
        rows = ["TITLE:Made up", "BPM:150", "OFFSET:0", "COURSE:Oni", "LEVEL:5", "#START"]
        for i in range(0, count, 16):
            rows += [f"#BPMCHANGE {changes[i // 256][1]}"] * (i % 256 == 0)
            rows += ["".join("1234"[lane] for lane in lanes[i : i + 16]) + ","]
        rows += ["#END"]
    else:
        cells = [["0"] * 4 for _ in range(count + -count % 16)]
        for i, (_, lane, hold) in enumerate(notes):
            cells[i][lane] = "2" if hold else "1"
            if hold:
                cells[i + 1][lane] = "3"
        steps = ["\n".join(map("".join, cells[i : i + 16])) for i in range(0, count, 16)]
        bpms = ",".join(f"{i / 4}={bpm}" for i, bpm in changes)
        rows = ["#VERSION:0.83;"] * (suffix == ".ssc") + [
            "#OFFSET:0;",
            f"#BPMS:{bpms};",
            "#STOPS:;",
        ]
        if suffix == ".ssc":
            rows += ["#NOTEDATA:;", "#STEPSTYPE:dance-single;", "#DIFFICULTY:Hard;", "#NOTES:"]
        else:
            rows += ["#NOTES:", "dance-single:", ":", "Hard:", "9:", "0,0,0,0,0:"]
        rows += ["\n,\n".join(steps), ";"]
    return "\n".join(rows) + "\n"


def least_ms(read, path):
    """The quickest of the reads that fit in half a second, and of two at least."""
    read(path)
    times = []
    while len(times) < 2 or (sum(times) < 0.5 and len(times) < 200):
        start = time.process_time()
        read(path)
        times.append(time.process_time() - start)
    return 1000 * min(times)


def time_peers(paths):
    """Runs in the peers' environment: each peer's ms for each file, or None where it fails."""
    warnings.simplefilter("ignore")
    results = {}
    for path in paths:
        times = results[str(path)] = {}
        for peer in PYTHON_PEERS.get(path.suffix, []) + NATIVE_PEERS.get(path.suffix, []):
            try:
                times[peer.__name__] = least_ms(peer, path)
            except Exception:
                times[peer.__name__] = None
    print(json.dumps(results))


def print_comparison(paths, python):
    command = [python, __file__, "--as-peers", *map(str, paths)]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    results = json.loads(output.splitlines()[-1])
    print("| File | Notes | rhythmlab, ms | Python peers, ms | Speed-up | Native parsers, ms |")
    print("|---|--:|--:|---|--:|---|")
    for path in paths:
        ours, theirs = least_ms(rhythmlab, path), results[str(path)]
        python_peers, native = (
            {peer.__name__: theirs[peer.__name__] for peer in table.get(path.suffix, [])}
            for table in (PYTHON_PEERS, NATIVE_PEERS)
        )
        best = min(filter(None, python_peers.values()), default=None)
        cells = [path.name, f"{sum(map(len, rhythmlab(path))):,}", f"{ours:.2f}"]
        cells += [listed(python_peers), f"{best / ours:.1f}×" if best else "", listed(native)]
        print(f"| {' | '.join(cells)} |")


def listed(times):
    return ", ".join(f"{name} {f'{ms:.2f}' if ms else 'fails'}" for name, ms in times.items())


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path, help="real charts to time as well")
    parser.add_argument("--peers", default=sys.executable, help="a Python that has the peers")
    parser.add_argument("--as-peers", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.as_peers:
        return time_peers(arguments.files)
    with tempfile.TemporaryDirectory() as folder:

        def made(suffix, count):
            path = Path(folder, f"made-up-{count}{suffix}")
            path.write_text(song(suffix, count))
            return path

        paths = [made(suffix, count) for suffix in PYTHON_PEERS for count in SIZES]
        print_comparison(paths + arguments.files, arguments.peers)
        print(f"\n| Format | {GROWTH[0]:,} notes, ms | {GROWTH[1]:,} notes, ms | Ratio |")
        print("|---|--:|--:|--:|")
        for suffix in PYTHON_PEERS:
            small, large = (least_ms(rhythmlab, made(suffix, count)) for count in GROWTH)
            print(f"| {suffix} | {small:.1f} | {large:.1f} | {large / small:.1f} |")
    return None


if __name__ == "__main__":
    main()
