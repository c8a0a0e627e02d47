"""Moved to `kit`."""

from rhythmlab.widget.app.kit.transfer import Download, Upload

__all__ = ["Download", "Upload"]
