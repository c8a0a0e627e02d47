"""The parts of every panel: the game's, the inspectors, the editor, the dashboard and hand-ins."""

from rhythmlab.widget.app.kit.controls import field, paragraph, row, slider
from rhythmlab.widget.app.kit.panel import Panel, close_all
from rhythmlab.widget.app.kit.transfer import Download, Upload

__all__ = ["Download", "Panel", "Upload", "close_all", "field", "paragraph", "row", "slider"]
