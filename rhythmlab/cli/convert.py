"""`rhythmlab convert`: write a chart as our CSV or as .osu, and say what that drops."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from rhythmlab.chart.loading import load_charts, pick_chart
from rhythmlab.errors import RhythmLabError
from rhythmlab.reading import as_path


def add_arguments(parser: ArgumentParser) -> None:
    """Declare what the command takes."""
    parser.add_argument("source", help="a chart file, folder or zip, or a bundled song's name")
    parser.add_argument("target", type=Path, help="the file to write: NAME.csv or NAME.osu")
    parser.add_argument("--chart", help="which of several charts, by name or by index from 0")
    parser.add_argument("--fold", type=int, metavar="LANES", help="fold it; 3 is the runner")
    parser.add_argument("--force", action="store_true", help="replace the target if it exists")


def run(arguments: Namespace) -> int:
    """Convert one chart."""
    target, which = as_path(arguments.target), arguments.chart
    is_ours = target.suffix.lower() == ".csv"
    for path in [target, target.with_suffix(".toml")] if is_ours else [target]:
        if path.exists() and not arguments.force:
            raise RhythmLabError("exists. Choose another name, or add --force.", path)
    charts = load_charts(arguments.source, on_error=lambda error: print(f"Passed over {error}"))
    source = pick_chart(charts, int(which) if which and which.isdecimal() else which)
    chart = source if arguments.fold is None else source.folded(arguments.fold)
    dropped = chart.save(target)
    if len(chart) < len(source):
        dropped.append(f"{len(source) - len(chart)} notes, by folding")
    if len(chart.mines) < len(source.mines):
        dropped.append(f"{len(source.mines)} mines, by folding")
    if which is None and len(charts) > 1:
        others = ", ".join(repr(other.name) for other in charts if other is not source)
        dropped.append(f"the other charts, {others} (choose one with --chart)")
    print(f"Wrote {target}: {chart!r}")
    print("\n".join(f"Dropped {what}." for what in dropped) or "Nothing was dropped.")
    return 0
