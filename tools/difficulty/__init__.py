"""Fitting the difficulty model to real plays."""
