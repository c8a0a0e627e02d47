"""The only code that knows Jupyter. `link` runs a scene in the browser; `app` is around it."""

from rhythmlab.widget.app.game import Game
from rhythmlab.widget.app.metronome import Metronome, metronome
from rhythmlab.widget.app.play import play

__all__ = ["Game", "Metronome", "metronome", "play"]
