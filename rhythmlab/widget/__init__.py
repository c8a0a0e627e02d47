"""The only code that knows Jupyter's wire. `session.py` explains the conversation."""

from rhythmlab.widget.game import Game, play

__all__ = ["Game", "play"]
