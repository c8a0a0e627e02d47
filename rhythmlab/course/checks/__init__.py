"""The checks of the exercises: a file for each notebook."""

from rhythmlab.course.checks import play
from rhythmlab.course.exercise import EXERCISES

__all__ = ["EXERCISES", "play"]
