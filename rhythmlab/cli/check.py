"""`rhythmlab check`: list the faults of chart files, with their lines, and each song's sync."""

from argparse import ArgumentParser, Namespace

from rhythmlab.chart import Chart
from rhythmlab.chart.faults import find_faults
from rhythmlab.music import measure_sync


def add_arguments(parser: ArgumentParser) -> None:
    """Declare what the command takes."""
    parser.add_argument("charts", nargs="+", metavar="FILE", help="a chart file, folder or zip")
    parser.add_argument("--encoding", help="the files' text encoding, such as cp949")


def run(arguments: Namespace) -> int:
    """Print each fault, each song's sync, and a count. The status is 1 if there was any fault."""
    status = 0
    for source in arguments.charts:
        findings = find_faults(source, arguments.encoding)
        for fault in findings.faults:
            print(fault)
        # The charts of one song share their music. The one with most notes tells its sync best.
        by_size = sorted(findings.charts, key=len)
        for chart in {(c.title, c.artist, c.music): c for c in by_size if c.music}.values():
            print(f"{source}: {chart.title!r}: {_sync_in_words(chart)}")
        notes = sum(map(len, findings.charts))
        counts = {"chart": len(findings.charts), "note": notes, "fault": len(findings.faults)}
        print(f"{source}:", ", ".join(f"{n} {what}{'s' * (n != 1)}" for what, n in counts.items()))
        status |= bool(findings.faults)
    return status


def _sync_in_words(chart: Chart) -> str:
    sync = measure_sync(chart)
    if sync.ms:
        return sync.text
    if sync.source in ("audio", "chart"):
        return "The music is in sync with the notes."
    return "The sync cannot be measured from this music."
