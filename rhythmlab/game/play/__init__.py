"""The parts of a play: its clock, its inputs and its instant reactions."""
