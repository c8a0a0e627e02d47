"""`python -m tools.spare_time COMMAND...` runs a command on the time that other work leaves."""

import os
import sys
from pathlib import Path

LOWEST_PRIORITY = 19
SESSION_PRIORITY = Path("/proc/self/autogroup")


def main(command: list[str]) -> None:
    """Become `command`, in a session of its own."""
    os.nice(LOWEST_PRIORITY)
    # Linux shares the cores among sessions first, and each browser and kernel is a session.
    os.setsid()
    if SESSION_PRIORITY.exists():
        SESSION_PRIORITY.write_text(str(LOWEST_PRIORITY))
    os.execvp(command[0], command)


if __name__ == "__main__":
    main(sys.argv[1:])
