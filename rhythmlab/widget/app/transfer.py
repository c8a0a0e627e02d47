"""Moved to `kit`."""

from rhythmlab.widget.app.kit.transfer import Download, Upload, safe_name

__all__ = ["Download", "Upload", "safe_name"]
