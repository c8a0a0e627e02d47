"""The widgets of the analysis: the dashboard, its piano roll, and the coach with its buttons."""
