"""The fitted numbers of the model. `python -m tools.difficulty` writes this file."""

BASE_MS = 6.18
WEIGHTS = {
    "jacks": 6.4,
    "flams": 1.7,
    "chordjack": 0.14,
    "holds": 0.0935,
    "reading": 0.12,
    "stamina": 0.00449,
    "progress": 0.138,
}
