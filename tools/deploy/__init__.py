"""Checks of the ways to install rhythmlab that are too slow for `./check`, and Binder's lock."""
