"""Tiny songs, so that a browser test takes seconds."""


def play_cell(times, name="game", **columns):
    """The source of a cell that plays notes at `times`."""
    return f"{name} = rl.play(rl.Chart.from_notes({times}, **{columns}))\n{name}"


def verdicts(notebook, name="game", index=0):
    """Wait for the song to end, and give its verdicts in order."""
    notebook.game("finished", index)
    return notebook.value(f"{name}.result.hits.verdict.tolist()")
