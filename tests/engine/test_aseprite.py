import json

import pytest
from PIL import Image

import rhythmlab as rl
from rhythmlab.engine.canvas import Canvas


def entry(i, **more):
    """Frames of 10 x 20 pixels, with 2 pixels of padding, that last 100, 200, 300 and 400 ms."""
    return {"frame": {"x": 12 * i, "y": 0, "w": 10, "h": 20}, "duration": 100 * (i + 1)} | more


def hero(folder, frames, *tags):
    Image.new("RGBA", (47, 20), "red").save(folder / "hero.png")
    (folder / "hero.json").write_text(json.dumps({"frames": frames, "meta": {"frameTags": tags}}))
    return rl.Assets(folder)["hero"]


def number(texture):
    return texture.region[0] // 12


@pytest.mark.parametrize("form", [list, lambda all: {f"z{9 - i}": e for i, e in enumerate(all)}])
def test_each_frame_lasts_its_own_time(tmp_path, form):
    sheet = hero(tmp_path, form(entry(i) for i in range(4)))
    times = (0, 0.1, 0.299, 0.3, 0.99, 1.0, -0.1)
    assert [number(sheet.animate_by_time(t)) for t in times] == [0, 1, 1, 2, 3, 0, 3]
    assert [number(sheet.animate_once(t, start=5)) for t in (0, 5.35, 99)] == [0, 2, 3]
    assert number(sheet.animate_by_time(0.35, switch_span=0.1)) == 3


@pytest.mark.parametrize(
    ("direction", "order"),
    [
        ("forward", [1, 2, 3]),
        ("reverse", [3, 2, 1]),
        ("pingpong", [1, 2, 3, 2]),
        ("pingpong_reverse", [3, 2, 1, 2]),
    ],
)
def test_a_tag_plays_in_its_direction(tmp_path, direction, order):
    tag = {"name": "run", "from": 1, "to": 3, "direction": direction}
    sheet = hero(tmp_path, [entry(i) for i in range(4)], tag)
    run = sheet.tag("run")
    assert [number(run.frame(i)) for i in range(run.num_frames)] == order
    with pytest.raises(rl.RhythmLabError, match="Try run"):
        sheet.tag("walk")


def test_a_trimmed_frame_is_drawn_where_it_was(tmp_path):
    trim = {"spriteSourceSize": {"x": 3, "y": 4}, "sourceSize": {"w": 32, "h": 32}}
    frame, canvas = hero(tmp_path, [entry(0, trimmed=True, **trim)]).frame(0), Canvas()
    canvas.draw_image(frame, 100, 100, 64, 64)
    assert canvas.picture[0][1][5:] == [106, 108, 20, 40]
    assert (frame.size, frame.to_image().getbbox()) == ((32, 32), (3, 4, 13, 24))


@pytest.mark.parametrize(
    ("frames", "cause"),
    [([entry(4)], "outside its image"), ([], "not an Aseprite"), ([entry(0, rotated=1)], "rotat")],
)
def test_a_sheet_that_does_not_fit_is_explained(tmp_path, frames, cause):
    with pytest.raises(rl.RhythmLabError, match=f"hero.json: .*{cause}"):
        hero(tmp_path, frames)
