import pytest

import rhythmlab as rl
from rhythmlab.ui.transfer import Download, Upload
from tests.app.using import ask, download


def piece(button, data, offset=0, size=6, file="one", name="../a.osu"):
    return ask(button, "piece", data, file=file, name=name, size=size, offset=offset)


def test_a_file_is_handed_over_once_whole_and_under_a_safe_name():
    files = {}
    button = Upload("Open", [".osu"], files.__setitem__, lambda: f"{len(files)} came")
    piece(button, b"abc")
    assert not files
    piece(button, b"def", offset=3)
    assert files == {"a.osu": b"abcdef"}
    assert ask(button, "done") == "1 came"


def test_two_uploads_at_once_are_never_mixed():
    files = {}
    button = Upload("Open", [], files.__setitem__)
    piece(button, b"abc")
    piece(button, b"uvw", file="two")
    assert "interrupted" in piece(button, b"def", offset=3)
    piece(button, b"xyz", offset=3, file="two")
    assert files == {"a.osu": b"uvwxyz"}


def test_a_file_past_the_limit_is_refused_at_its_first_piece():
    button = Upload("Open", [], pytest.fail, limit_mb=1)
    assert "a.osu: is 1.5 MB, and the limit is 1 MB" in piece(button, b"x", size=1_500_000)


def test_a_download_is_made_at_the_click_and_kept_out_of_the_widgets_state():
    button = Download("Save", lambda: ("a/b?.csv", b"secret"))
    assert download(button) == ("a_b_.csv", b"secret")
    assert "secret" not in str(button.get_state())


def test_a_refusal_reaches_the_page():
    def refuse():
        raise rl.RhythmLabError("Play first.")

    assert ask(Download("Save", refuse), "prepare", click="c") == "Play first."
