"""Draws every sprite sheet in assets/. Run `python -m tools.art`."""
