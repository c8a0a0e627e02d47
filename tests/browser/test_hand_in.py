"""A student answers exercises, downloads their work, and uploads it to a blank course."""

from rhythmlab.classroom.hand_ins.archive import HandIn
from tests.browser.hand_in_trip import round_trip
from tests.browser.lab import Server
from tests.classroom.work import hand_in, put, shown_check


def test_work_comes_back_whole_on_an_empty_server(browser, tmp_path):
    server = Server(tmp_path)  # Of its own: other tests leave files in the one that they share.
    try:
        file = round_trip(server, browser)
    finally:
        server.stop()
    assert file.name == "Zoë _b_.rhythmlab"
    assert HandIn.from_bytes(file.read_bytes()).student == "Zoë <b>"


def test_the_class_board_refreshes_by_itself_and_hides_names(notebook, tmp_path):
    put(tmp_path, {"a.rhythmlab": hand_in("<i>Ana</i>", shown_check("✓ Exercise 2.3: passed"))})
    notebook.run(f"from rhythmlab import course\ncourse.board({str(tmp_path)!r})")
    board = notebook.page.locator(".rhythmlab-board")
    board.get_by_text("2.3: 1 passed").wait_for()
    put(tmp_path, {"b.ipynb": shown_check("✗ Exercise 2.3: not right yet\nHint: Divide it.")})
    board.get_by_text("Divide it.").wait_for()
    assert "Ana" not in board.inner_html()
    board.get_by_role("button", name="Show names").click()
    board.get_by_text("<i>Ana</i>").wait_for()
    assert notebook.page_errors == []
