"""The checks of each notebook's larger exercise, and those of notebook 11."""
