"""The `rhythmlab` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from rhythmlab.errors import RhythmLabError

COMMANDS = {
    "lab": "copy the notebooks to a folder of yours and start JupyterLab (the default)",
    "check": "list the faults of chart files, with their lines",
    "convert": "write a chart as our CSV, .osu, .osz or .ssc",
    "analyse": "write an HTML, CSV or JSON report on replays",
    "grade": "mark a class's hand-ins, in a sandbox",
    "strip": "make the students' copy of an assignment, without solutions or hidden cases",
    "publish": "make a web site of the lab, or of one game, that needs no server",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and give its exit status."""
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or words[0] not in (*COMMANDS, "-h", "--help"):
        words.insert(0, "lab")
    parser = argparse.ArgumentParser(prog="rhythmlab", description="A rhythm-game laboratory.")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if name == words[0]:  # Importing only the chosen command keeps start-up quick.
            command = import_module(f"{__name__}.{name}")
            command.add_arguments(subparser)
            subparser.set_defaults(run=command.run)
    arguments, others = parser.parse_known_args(words)
    if others and not hasattr(arguments, "passed_on"):
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    arguments.passed_on = others
    try:
        return int(arguments.run(arguments))
    except RhythmLabError as error:
        print(f"rhythmlab: {error}", file=sys.stderr)
        return 1
