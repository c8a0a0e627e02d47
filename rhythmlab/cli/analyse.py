"""`rhythmlab analyse`: a report on replays."""

import argparse
import sys
from itertools import chain
from pathlib import Path

from rhythmlab.analysis.history import load_plays, plays_folder
from rhythmlab.analysis.report.export import FORMATS, format_of, refuse_to_replace_a_play, render
from rhythmlab.errors import RhythmLabError
from rhythmlab.saving import write_atomically


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The command's options."""
    add = parser.add_argument
    add(
        "files",
        nargs="*",
        type=Path,
        metavar="FILE",
        help="replays (.json, .osr) or folders of them; by default, your own plays",
    )
    add("-o", "--output", help="the file to write (default: report.html), or - for standard output")
    add("-f", "--format", choices=FORMATS, type=str.lower, help="by default, the output's suffix")
    add("--chart", type=Path, help="the .osu, .osz or folder for .osr files, if not beside them")
    add(
        "--full",
        action="store_true",
        help="HTML, JSON: every answer for each of many plays. CSV: a row per judgment",
    )


def run(arguments: argparse.Namespace) -> int:
    """Write the report. The status is 1 if a file had to be left out of it."""
    to_screen = arguments.output == "-"
    output = Path(arguments.output or f"report.{arguments.format or 'html'}")
    form = arguments.format or ("csv" if to_screen else format_of(output))
    refuse_to_replace_a_play(output)
    skipped: list[RhythmLabError] = []
    try:
        plays = load_plays(arguments.files or None, arguments.chart, skipped.append)
        if (first := next(plays, None)) is None:
            places = ", ".join(map(str, arguments.files or [plays_folder()]))
            raise RhythmLabError(
                f"No replay could be read from {places:.200}. Give .json or .osr replays."
            )
        report = render(chain([first], plays), form, skipped, arguments.full)
    finally:
        for error in skipped:
            print(f"rhythmlab: left out {error}", file=sys.stderr)
    if to_screen:
        sys.stdout.buffer.write(report)
    else:
        write_atomically(output, report)
        print(f"Wrote {output}")
    return 1 if skipped else 0
