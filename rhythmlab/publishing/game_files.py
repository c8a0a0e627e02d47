"""The code and the files of one game's page. They are tried before they are offered."""

import ast
import os
import re
import sys
from collections.abc import Collection, Iterable, Sequence
from contextlib import ExitStack, chdir, closing, redirect_stderr, redirect_stdout
from dataclasses import dataclass, replace
from importlib.util import decode_source
from io import StringIO
from itertools import chain
from pathlib import Path
from typing import Any
from unittest.mock import patch

from IPython.core.getipython import get_ipython
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from rhythmlab.app.game import Game
from rhythmlab.app.play import play
from rhythmlab.app.song_game import SongGame
from rhythmlab.belongings import Takes, belongings, is_asset, why_private
from rhythmlab.chart import Chart, bundled_songs, load_charts
from rhythmlab.chart.loading import locate
from rhythmlab.chart.source import AUDIO_SUFFIXES
from rhythmlab.errors import RhythmLabError
from rhythmlab.files.folders import bundled, home
from rhythmlab.files.notebooks import read_notebook
from rhythmlab.files.reading import as_path, read_bytes
from rhythmlab.game import Song
from rhythmlab.link.tracebacks import describe, is_library
from rhythmlab.music import LEVELS, draft, redraft
from rhythmlab.publishing.files import Files
from rhythmlab.publishing.in_page import CHOSEN, MAIN, open_games
from rhythmlab.publishing.page_modules import is_on_a_page
from rhythmlab.publishing.prepared_song import Prepared
from rhythmlab.publishing.trial.afresh import Trial, TrialResult
from rhythmlab.publishing.trial.cells import Part, Statement, parts_of, program
from rhythmlab.publishing.trial.choosing import choose
from rhythmlab.publishing.trial.comparing import differences
from rhythmlab.publishing.trial.facts import Facts, subject_of
from rhythmlab.publishing.trial.scratch import HOME, apart
from rhythmlab.publishing.trial.under_node import try_on_pyodide
from rhythmlab.study.study import Study

MAX_FILE_BYTES = 200 * 2**20


@dataclass(frozen=True)
class GameFiles:
    """All that a game's page holds besides the runtime."""

    title: str
    files: Files
    trial: Trial | None = None
    statements: Sequence[Statement] = ()
    """The author's part of the code, which `trial` runs."""

    @property
    def code(self) -> str:
        """The program that the page runs."""
        return self.files[MAIN].decode()


def game_to_publish(what: object, title: str | None) -> GameFiles:
    """The files for anything that `rl.publish` takes, once they have passed every trial."""
    if isinstance(what, Game):
        game = game_of_notebook(what, get_ipython())
    elif isinstance(what, Study):
        with closing(play(what)) as running:
            game = game_of_notebook(running, get_ipython())
    elif isinstance(what, Chart):
        game = game_of_charts([what])
    elif isinstance(what, str | os.PathLike):
        game = game_in(str(what))
    else:
        raise RhythmLabError(
            f"Cannot publish a {type(what).__name__}. Write `game = rl.play(...)` in one cell, "
            "and `rl.publish(game)` in the next."
        )
    try_on_pyodide(game.trial, game.statements)
    return replace(game, title=title or game.title)


def game_in(source: str | Path) -> GameFiles:
    """The game that a Python file, a notebook, a song or a bundled song's name stands for."""
    path = as_path(source)
    if path.suffix.lower() in (".py", ".ipynb"):
        return apart(_game_of_program, path.absolute())
    if path.suffix.lower() in AUDIO_SUFFIXES:
        normal = draft(path)
        others = [redraft(normal, level=level) for level in LEVELS if level != "normal"]
        return game_of_charts([normal, *others])
    if charts := [chart for chart in load_charts(source) if len(chart)]:
        return game_of_charts(charts)
    raise RhythmLabError("has no notes, so there is nothing to play.", locate(source))


def game_of_charts(charts: Sequence[Chart]) -> GameFiles:
    """A game that plays the first of `charts`, and offers the others."""
    with closing(play(charts[0])) as game:
        return replace(_tried(game, "", [], [], Path.cwd(), offered=charts), title=charts[0].title)


def game_of_notebook(game: Game, shell: Any, title: str = "My game") -> GameFiles:
    """A game that the cells of a running notebook have made."""
    if shell is None:
        raise RhythmLabError("Outside a notebook, run `rhythmlab publish my_game.py`.")
    folder, errors = Path.cwd().resolve(), shell.history_manager.exceptions
    good, history = [], []
    for number, cell in enumerate(shell.history_manager.input_hist_parsed):
        parts = parts_of(f"cell [{number}]", cell, folder)
        if number not in errors:
            good += parts
            history += parts
        elif parts and errors[number]["ename"] != "KeyboardInterrupt":
            # As one statement, it stops where the cell did.
            history.append((Statement(f"cell [{number}]", program(chain(*parts))),))
    try:
        files = _tried(game, _name_of(game, shell), good, history, folder)
    except RhythmLabError as refusal:
        if errors:
            cells = ", ".join(f"[{number}]" for number in list(errors)[-5:])
            raise RhythmLabError(
                f"{refusal}\nCells that ended with an error are left out: {cells}."
            ) from None
        raise
    return replace(files, title=getattr(game, "title", "") or title)


def _game_of_program(path: Path) -> GameFiles:
    """Run a file or a notebook, as its author would, and take the last game that it makes."""
    is_notebook, folder = path.suffix.lower() == ".ipynb", path.parent.resolve()
    cells = read_notebook(path).code if is_notebook else [_read_code(path)]
    title = re.sub("[-_]", " ", path.stem).capitalize()
    earlier, quiet = open_games(), StringIO()
    with (
        ExitStack() as at_the_end,
        chdir(folder),
        patch.object(sys, "path", [str(folder), *sys.path]),
        patch.dict(os.environ, MPLBACKEND="agg"),
        patch("rhythmlab.publish", lambda *_, **__: None),
    ):
        at_the_end.callback(sys.modules.update, __main__=sys.modules["__main__"])
        shell: Any = InteractiveShell(config=Config(HistoryManager={"hist_file": ":memory:"}))  # type: ignore[no-untyped-call]
        shell.user_ns["__file__"] = str(folder / path.name)
        with redirect_stdout(quiet), redirect_stderr(quiet):
            errors = [shell.run_cell(cell, store_history=True).error_in_exec for cell in cells]
        studies = [value for value in shell.user_ns.values() if isinstance(value, Study)]
        tasks = {id(trial["task"]) for study in studies for trial in study.trials}
        # A study's metronomes are games too, but it is the study that is meant.
        made = [game for game in open_games() if game not in earlier]
        games = [game for game in made if id(subject_of(game)) not in tasks]
        games = games or [play(study) for study in studies[-1:]]
        error = next(filter(None, errors), None)
        if error and not (is_notebook and games):
            raise RhythmLabError(f"stops with an error.\n{describe(error)}", path)
        if not games:
            raise RhythmLabError("makes no game. End it with `game = rl.play(...)`.", path)
        if is_notebook:
            return game_of_notebook(games[-1], shell, title)
        parts = parts_of(path.name, cells[0], folder)
        files = _tried(games[-1], _name_of(games[-1], shell), parts, parts, folder, may_drop=False)
        return replace(files, title=getattr(games[-1], "title", "") or title)


def _tried(
    game: Game,
    name: str,
    parts: Sequence[Part],
    history: Sequence[Part],
    folder: Path,
    may_drop: bool = True,
    offered: Sequence[Chart] = (),
) -> GameFiles:
    """Choose the code and the files, and refuse them unless they make the same game."""
    game.screen  # noqa: B018 (it refuses a closed game)
    live, prepared = Facts(game, folder), Prepared()
    live.add_replaced_methods()
    for module in sorted(live.imports):
        if not is_on_a_page(module) and not belongings([], [f"import {module}"], folder):
            raise _refusal([f"It imports {module}, which a game's page does not have."])
    ending = _ending(game, name, prepared)
    prepared.add_decoded([*live.songs, *(Song(one, stage=one.layout) for one in live.charts)])
    if len(offered) > 1:
        prepared.add_offered(offered)

    named = _named([], map(program, history), folder, takes=Path.is_file)
    # The author's settings never go, but the live game may have read them.
    settings = {f"{HOME}/{one.name}": one.read_bytes() for one in home().glob("settings.json")}
    notebook = Trial(named | prepared.files | settings, ending, folder)
    code, whole = apart(choose, notebook, parts, may_drop)
    if not whole.facts:
        raise _refusal(_causes(whole, ending) or ["Its code makes no game when it is run again."])
    text = program([*code, *ending])
    read = {path for path in whole.read if path.parent != bundled("charts")}
    kinds = {(path.parent, path.suffix) for path in read if path.parent != folder}

    def goes_too(path: Path) -> bool:
        """A folder of levels goes whole, though the bot reaches only the first."""
        return (path.parent, path.suffix) in kinds or (path.parent != folder and is_asset(path))

    def is_in_a_subfolder(path: Path) -> bool:
        """A menu may list a folder, and open nothing yet."""
        return path.parent != folder

    songs = _bundled_songs({*whole.words, *(path.stem for path in whole.read - read)})
    everything, tried = replace(notebook, has_every_package=True), []
    for takes in (goes_too, is_in_a_subfolder):
        files = _named(read, [text], folder, takes) | songs
        files |= prepared.less_copies(files.values())
        if files not in tried:
            tried.append(files)
            page = Trial(files | settings, ending)
            wrong = differences(game, live, page, code, list(chain(*history)), everything)
        if not wrong:
            return GameFiles("", {MAIN: text.encode(), **files}, page, code)
    raise _refusal(wrong + _causes(whole, ending))


def _ending(game: Game, name: str, prepared: Prepared) -> list[Statement]:
    """The last lines of the page's code. A song, with its options, comes from the live game."""
    lines = ["import rhythmlab", f"{CHOSEN} = {name}"] if name else []
    if isinstance(game, SongGame):
        left = prepared.add_song(game.song)
        options = ", ".join(f"{one}={name or 'game'}.song.{one}" for one in left)
        lines = [
            "import rhythmlab\nfrom rhythmlab.publishing.prepared_song import live_song",
            f"{CHOSEN} = {name or 'game'} = rhythmlab.play(live_song({options}))",
        ]
    return [Statement("the page's last line", line) for line in lines]


def _name_of(game: Game, shell: Any) -> str:
    """What the page's code can call the game, or "" if no variable holds it or its study."""
    variables = {id(value): str(name) for name, value in shell.user_ns.items() if name[0] != "_"}
    if id(game) not in variables and isinstance(study := getattr(game, "study", None), Study):
        return f"rhythmlab.play({variables[id(study)]})" if id(study) in variables else ""
    return variables.get(id(game), "")


def _named(files: Iterable[Path], code: Iterable[str], folder: Path, takes: Takes) -> Files:
    """The `belongings` that may go. rhythmlab's own source may lie in the folder too."""

    def read(path: Path) -> bytes:
        return b"" if is_library(path) else read_bytes(path, MAX_FILE_BYTES)

    return {
        path.relative_to(folder).as_posix(): read(path)
        for path in sorted(belongings(files, code, folder, read=read, takes=takes))
        if not (is_library(path) or why_private(path, folder) or path.suffix == ".ipynb")
    }


def _bundled_songs(words: Collection[str]) -> Files:
    """Those that were opened, or that the game's code names."""
    names = {re.sub("[ _]", "-", word.strip().lower()) for word in words}
    return {
        f"bundled/charts/{path.name}": path.read_bytes()
        for name in names.intersection(bundled_songs())
        for path in bundled("charts").glob(f"{name}.*")
    }


def _causes(whole: TrialResult, ending: Sequence[Statement]) -> list[str]:
    """The statements that cannot run on a page, the latest first: one of them may be to blame."""
    failed = [one for one in whole.failed if not one.is_import and "publish(" not in one.text]
    failed = [one for one in failed if one not in ending] or failed
    return [f"On the page, {one} fails: {whole.failed[one]}" for one in reversed(failed[-3:])]


def _refusal(reasons: Sequence[str]) -> RhythmLabError:
    return RhythmLabError(
        "The game is not published, since its page would differ from it, or fail. The page runs "
        "the code again from its start, so all that the game needs must be written in the code.\n"
        + "\n".join(reasons)
    )


def _read_code(path: Path) -> str:
    try:
        ast.parse(code := decode_source(read_bytes(path)))
    except (SyntaxError, ValueError) as error:
        line = getattr(error, "lineno", None)
        raise RhythmLabError(f"is not valid Python: {error.args[0]}.", path, line) from None
    return code
