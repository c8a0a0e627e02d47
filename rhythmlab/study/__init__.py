"""A playtest or an experiment: a list of trials, their order, and what each one records."""
