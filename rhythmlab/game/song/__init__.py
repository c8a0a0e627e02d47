"""What is about to be played: the options, their checks, and the music."""

from rhythmlab.game.song.song import Song, stage_for

__all__ = ["Song", "stage_for"]
