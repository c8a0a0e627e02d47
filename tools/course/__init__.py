"""Makes notebooks/ and solutions/ from lessons/: `python -m tools.course [NUMBER...]`."""
