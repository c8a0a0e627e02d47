"""What makes a chart hard: its patterns, and the error that each note is likely to draw."""

from rhythmlab.analysis.difficulty.model import Difficulty, difficulty
from rhythmlab.analysis.difficulty.notes import hand_of_lane
from rhythmlab.analysis.difficulty.pattern_rules import PATTERNS, pattern_masks, patterns

__all__ = ["PATTERNS", "Difficulty", "difficulty", "hand_of_lane", "pattern_masks", "patterns"]
