"""The screens around a song: title, count-in, pause and results."""
