"""Music with known beats, and the fitting of the beat finder's weights to it."""
