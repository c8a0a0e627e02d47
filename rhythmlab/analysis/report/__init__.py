"""Cards for a notebook, and reports as files."""
