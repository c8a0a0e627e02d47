"""The rhythm game. `in_game.py` is the place to start reading."""

from rhythmlab.game.in_game import InGame
from rhythmlab.game.note import AvoidType, Note, NoteState
from rhythmlab.game.notes import Notes
from rhythmlab.game.player import Player
from rhythmlab.game.scenes import CountIn, Paused, Results, Title
from rhythmlab.game.settings import Settings
from rhythmlab.game.song import Song

__all__ = [
    "AvoidType",
    "CountIn",
    "InGame",
    "Note",
    "NoteState",
    "Notes",
    "Paused",
    "Player",
    "Results",
    "Settings",
    "Song",
    "Title",
]
