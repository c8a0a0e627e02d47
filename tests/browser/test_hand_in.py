"""A student answers exercises, downloads their work, and uploads it to a blank course."""

from rhythmlab.course.hand_ins.archive import HandIn
from tests.browser.hand_in_trip import round_trip
from tests.browser.lab import Server


def test_work_comes_back_whole_on_an_empty_server(browser, tmp_path):
    server = Server(tmp_path)  # Of its own: other tests leave files in the one that they share.
    try:
        file = round_trip(server, browser)
    finally:
        server.stop()
    assert file.name == "Zoë _b_.rhythmlab"
    assert HandIn.from_bytes(file.read_bytes()).student == "Zoë <b>"
