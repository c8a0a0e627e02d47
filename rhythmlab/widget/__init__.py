"""The only code that knows Jupyter's wire. `session.py` explains the conversation."""

from rhythmlab.widget.app.game import Game, play
from rhythmlab.widget.app.panels.metronome import Metronome, metronome

__all__ = ["Game", "Metronome", "metronome", "play"]
