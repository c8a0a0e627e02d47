"""The rhythm game. `in_game.py` is the place to start reading."""

from rhythmlab.game.in_game import InGame
from rhythmlab.game.notes.note import AvoidType, Note, NoteState
from rhythmlab.game.notes.notes import Notes
from rhythmlab.game.screens.scenes import CountIn, Paused, Results, Title, seek
from rhythmlab.game.settings import Settings
from rhythmlab.game.song import Song, stage_for
from rhythmlab.game.stages.avatar import Avatar
from rhythmlab.game.stages.pads import Pads
from rhythmlab.game.stages.runner.player import Player
from rhythmlab.game.stages.stage import Stage

__all__ = [
    "Avatar",
    "AvoidType",
    "CountIn",
    "InGame",
    "Note",
    "NoteState",
    "Notes",
    "Pads",
    "Paused",
    "Player",
    "Results",
    "Settings",
    "Song",
    "Stage",
    "Title",
    "seek",
    "stage_for",
]
