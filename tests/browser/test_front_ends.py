"""The game outside JupyterLab."""

import sys

import pytest

import rhythmlab as rl
from tests.browser.lab import Notebook, Player, Server, write_notebook
from tests.browser.songs import play_cell

CELL = "import rhythmlab as rl\n" + play_cell([0.5, 1.0], lane=[0, 1])


def play_and_load_the_saved_play(player, server):
    player.start()
    player.play([(0.5, "Space"), (1.15, "ArrowDown")])
    player.game("finished")
    (saved,) = (server.root / "my-rhythmlab" / "plays").iterdir()
    return rl.judge(rl.load_replay(saved)).hits.verdict.tolist()


@pytest.fixture
def start_server(tmp_path):
    servers = []

    def start(*command):
        servers.append(Server(tmp_path, [sys.executable, "-m", *command]))
        write_notebook(servers[-1].root / "game.ipynb", CELL)
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


def test_notebook_7_plays_and_its_capturing_shortcuts_get_no_game_key(start_server, browser):
    server = start_server("notebook", "--JupyterNotebookApp.expose_app_in_browser=True")
    player = Player(browser, f"{server.url}/notebooks/game.ipynb?token={server.token}")
    Notebook.wait_for_kernel(player)  # The page's own indicator says "idle" before there is one.
    player.page.locator(".jp-Cell .cm-content").click()
    player.page.keyboard.press("Control+Enter")
    player.game().click()
    for key in "ddb":
        player.page.keyboard.press(key)
    assert play_and_load_the_saved_play(player, server) == ["success", "failure"]
    assert player.page.locator(".jp-Cell").count() == 1
    player.close()


def test_voila_plays(start_server, browser):
    server = start_server("jupyter_server")
    player = Player(browser, f"{server.url}/voila/render/game.ipynb?token={server.token}")
    assert play_and_load_the_saved_play(player, server) == ["success", "failure"]
    player.close()


def test_a_front_end_with_no_ipycanvas_model_is_told_so(notebook):
    notebook.run(CELL.removesuffix("game") + "game.screen.canvas_id = 'unknown'\ngame")
    assert "JupyterLab or Notebook 7" in notebook.game("error").inner_text()
