"""The commands of a BMS file, once its #RANDOM and #SWITCH blocks are settled.

The game draws a number for each #RANDOM. We always take 1, so that a file is always the same
chart, and two plays of it can be compared.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rhythmlab.chart.source import ChartFile

_COMMAND = re.compile(r"\s*#((?i:IF|RANDOM)(?=\d)|\w+)[:\s]*(.*)")  # Some files write #IF1.
_IF_OR_END = re.compile(r"#(IFEND|END ?IF|IF)", re.IGNORECASE)
_END_IFS = ("ENDIF", "END", "IFEND")
_CONTROLS = {
    *("RANDOM", "RONDAM", "SETRANDOM", "ENDRANDOM", "IF", "ELSEIF", "ELSE", *_END_IFS),
    *("SWITCH", "SETSWITCH", "CASE", "DEF", "SKIP", "ENDSW"),
}


@dataclass
class Block:
    """An open #IF or #SWITCH, or the whole file."""

    is_reached: bool = True
    is_switch: bool = False
    is_on: bool = True
    was_on: bool = False
    subject: str | None = None
    """The number that this block's conditions are compared with."""
    roll: str | None = None
    """The latest #RANDOM directly inside this block."""

    def turn(self, on: bool) -> None:
        # With no #RANDOM to compare with, the game reads every branch.
        self.is_on = self.subject is None or (on and not self.was_on)
        self.was_on |= on


def commands(file: ChartFile) -> Iterator[tuple[str, str, int]]:
    """The name, value and line of each command that counts. Names keep their letter case."""
    blocks = [Block()]
    marks = [mark.upper() for mark in _IF_OR_END.findall(file.text)]
    lacks_ends = 2 * marks.count("IF") > len(marks)
    for line, row in enumerate(file.text.split("\n"), 1):
        if command := _COMMAND.match(row):
            name, value = command[1], command[2].strip()
            if name.upper() in _CONTROLS:
                if lacks_ends and name.upper() in ("IF", "RANDOM"):
                    _control(blocks, "ENDIF", "")  # In the game, only the latest #IF counts.
                if name.upper() == "IF" and blocks[-1].roll is None:
                    file.fault("this #IF has no #RANDOM, so its lines always count. Add one.", line)
                _control(blocks, name.upper(), value.lstrip("0"))
            elif blocks[-1].is_reached and blocks[-1].is_on:
                yield name, value, line


def _control(blocks: list[Block], name: str, number: str) -> None:
    block = blocks[-1]
    is_live = block.is_reached and block.is_on
    is_in_if = len(blocks) > 1 and not block.is_switch
    if name in ("RANDOM", "RONDAM", "SETRANDOM"):
        block.roll = number if name == "SETRANDOM" else "1"
    elif name == "IF":
        blocks.append(Block(is_live, subject=block.roll, roll=block.roll))
        blocks[-1].turn(number == block.roll)
    elif name in ("SWITCH", "SETSWITCH"):
        blocks.append(Block(is_live, True, False, subject=number if name == "SETSWITCH" else "1"))
    elif name in ("ELSEIF", "ELSE") and is_in_if:
        block.turn(name == "ELSE" or number == block.subject)
    elif name in ("CASE", "DEF") and block.is_switch and not block.is_on:
        block.turn(name == "DEF" or number == block.subject)
    elif name == "SKIP" and block.is_switch:
        block.is_on = False
    elif (name in _END_IFS and is_in_if) or (name == "ENDSW" and block.is_switch):
        blocks.pop()
