"""The home stage: a runner jumps, slides and strikes on the beat."""
