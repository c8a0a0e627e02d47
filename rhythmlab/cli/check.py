"""`rhythmlab check`: list the faults of chart files, with their lines."""

from argparse import ArgumentParser, Namespace

from rhythmlab.chart.faults import find_faults


def add_arguments(parser: ArgumentParser) -> None:
    """Declare what the command takes."""
    parser.add_argument("charts", nargs="+", metavar="FILE", help="a chart file, folder or zip")
    parser.add_argument("--encoding", help="the files' text encoding, such as cp949")


def run(arguments: Namespace) -> int:
    """Print each fault, then a count for each FILE. The status is 1 if there was any fault."""
    status = 0
    for source in arguments.charts:
        findings = find_faults(source, arguments.encoding)
        for fault in findings.faults:
            print(fault)
        notes = sum(map(len, findings.charts))
        counts = {"chart": len(findings.charts), "note": notes, "fault": len(findings.faults)}
        print(f"{source}:", ", ".join(f"{n} {what}{'s' * (n != 1)}" for what, n in counts.items()))
        status |= bool(findings.faults)
    return status
