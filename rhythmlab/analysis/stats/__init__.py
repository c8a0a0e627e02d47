"""Estimators on plain arrays. They know no chart and no rule; series come in play order."""
