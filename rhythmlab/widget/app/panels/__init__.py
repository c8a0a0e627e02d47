"""The panels that open over a song's screen, and the row of tabs that opens them."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from rhythmlab.widget.app.panels.coach import CoachPanel
from rhythmlab.widget.app.panels.game_panel import GamePanel
from rhythmlab.widget.app.panels.plays import PlaysPanel
from rhythmlab.widget.app.panels.practice import PracticePanel
from rhythmlab.widget.app.panels.settings import SettingsPanel
from rhythmlab.widget.app.panels.song_library import SongLibraryPanel
from rhythmlab.widget.app.panels.songs import SongsPanel
from rhythmlab.widget.app.panels.tabs import Tabs

if TYPE_CHECKING:
    from rhythmlab.widget.app.song_game import SongGame

PANELS: dict[str, Callable[["SongGame"], GamePanel]] = {
    "Songs": SongLibraryPanel,
    "Practice": PracticePanel,
    "Plays": PlaysPanel,
    "Coach": CoachPanel,
    "Settings": SettingsPanel,
}

__all__ = ["PANELS", "GamePanel", "SongsPanel", "Tabs"]
