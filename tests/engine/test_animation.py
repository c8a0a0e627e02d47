import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import rhythmlab as rl


def sheet():
    """Three by two frames of 10 x 20 pixels, each as red as its number."""
    image = Image.new("RGB", (30, 40))
    for i in range(6):
        image.paste((i, 0, 0), (i % 3 * 10, i // 3 * 20, i % 3 * 10 + 10, i // 3 * 20 + 20))
    return image


WALK = rl.AnimationTexture(sheet(), (10, 20), 5)


def number(texture):
    return texture.to_image().getpixel((5, 5))[0]


def test_frames_are_cut_row_by_row():
    assert [number(WALK.frame(i)) for i in range(5)] == [0, 1, 2, 3, 4]
    with pytest.raises(rl.RhythmLabError, match="0 to 4"):
        WALK.frame(5)


@given(st.integers(-10_000, 10_000), st.sampled_from([0.1, 0.07, 1 / 3, 1 / 60]))
def test_time_picks_the_frame_at_exact_multiples_and_negative_times(n, span):
    assert WALK.animate_by_time(round(n * span, 12), span) is WALK.frame(n % 5)
    assert WALK.animate_by_time(n * span - 1e-6, span) is WALK.frame((n - 1) % 5)


def test_an_animation_played_once_rests_at_both_ends():
    assert [number(WALK.animate_once(t, 0.5, start=10)) for t in (0, 10, 11, 99)] == [0, 0, 2, 4]


def assets_with(folder, name, text, encoding="utf-8"):
    sheet().save(folder / "playerJump.png")
    (folder / f"playerJump.{name}").write_text(text, encoding=encoding)
    return rl.Assets(folder)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("ending", "text"),
    [
        ("json", '{"widthPerFrame": 10, "heightPerFrame": 20}'),
        ("JSON", '{"HeightPerFrame": "20", "WidthPerFrame": 10.0}'),
        ("csv", "10,20"),
        ("csv", "My sheet 2\r\n\r\nHeight;Width\r\n20,0;10,0\r\n"),
        ("csv", ',,\n"10", "20",\n'),
        ("csv", "10\t20"),
    ],
)
def test_a_sidecar_gives_the_frame_size_however_it_was_saved(tmp_path, ending, text, encoding):
    assets = assets_with(tmp_path, ending, text, encoding)
    assert (assets["playerJump"].frame_size, assets["playerJump"].num_frames) == ((10, 20), 6)
    assert assets["playerJump"] is assets["playerJump"]


@pytest.mark.parametrize(
    ("ending", "text", "message"),
    [
        ("csv", "\n7,20", r"playerJump.csv, line 2: .*7 x 20 do not divide .*30 x 40.*Correct"),
        ("json", '{\n"widthPerFrame": 0, "heightPerFrame": 20}', r"json, line 2: .*do not divide"),
        ("json", '{\n\n"widthPerFrame" 10}', r"json, line 3: is not JSON"),
        ("json", "[]", "gives no frame size. Write"),
        ("csv", "10.5,20", "line 1: .*whole pixels"),
    ],
)
def test_a_wrong_sidecar_is_named_with_its_line_and_the_cure(tmp_path, ending, text, message):
    with pytest.raises(rl.RhythmLabError, match=message):
        assets_with(tmp_path, ending, text)["playerJump"]


def test_a_wrong_name_or_file_is_explained(tmp_path):
    with pytest.raises(rl.RhythmLabError, match="Try playerRun"):
        rl.Assets()["playerrun"]
    (tmp_path / "fake.png").write_text("not a picture")
    with pytest.raises(rl.RhythmLabError, match=r"fake\.png: is not an image"):
        rl.Assets(tmp_path)["fake"]


@pytest.mark.parametrize(
    "text", ["1E+1,2.0e1", "name,height,width,frames\nSaut é,20,10,6", "Width, height\n10 20"]
)
def test_a_sidecar_may_have_exponents_and_other_columns(tmp_path, text):
    assert assets_with(tmp_path, "csv", text, "cp1252")["playerJump"].frame_size == (10, 20)


def test_the_registry_can_be_asked_what_it_holds():
    assets = rl.Assets()
    assert "playerRun" in assets
    assert "unicorn" not in assets
    assert list(assets) == assets.names
