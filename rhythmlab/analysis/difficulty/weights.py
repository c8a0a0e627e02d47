"""The fitted numbers of the model. `python -m tools.difficulty` writes this file."""

BASE_MS = 6.4
WEIGHTS = {
    "jacks": 5.87,
    "flams": 1.73,
    "chordjack": 0.09,
    "holds": 0.0949,
    "reading": 0.0999,
    "stamina": 0.00312,
    "progress": 0.146,
}
