"""Listening to a song: its beat, its sync with a chart, and a draft of a chart for it."""
