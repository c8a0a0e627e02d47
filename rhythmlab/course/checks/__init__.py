"""The checks of the exercises: a file for each notebook."""

from importlib import import_module

from rhythmlab.course.exercise import EXERCISES

__all__ = ["EXERCISES"]

LESSONS = (
    *("play", "loop", "clocks", "sprites", "windows"),
    *("events", "collisions", "inputs", "accuracy", "own_game"),
)

for lesson in LESSONS:  # In this order, which is the order of the teacher's columns.
    import_module(f"{__name__}.{lesson}")
