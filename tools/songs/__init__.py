"""Renders every song in charts/, and its chart, from a score. Run `python -m tools.songs`."""
