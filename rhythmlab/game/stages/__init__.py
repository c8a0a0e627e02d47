"""The ways to show a chart. `stage.py` says what each must give."""
