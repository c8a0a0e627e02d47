"""The contract with ipycanvas's private manager."""

import json
from base64 import b64decode

import ipycanvas
import numpy as np
import pytest
import traitlets
from ipycanvas.canvas import _CanvasManager

import rhythmlab as rl
from rhythmlab.engine.canvas import Canvas


def scribble(canvas):
    canvas.fill_style = "red"
    canvas.fill_rect(1, 2, 3)
    canvas.save()
    canvas.fill_style = "red"
    canvas.line_width = 2.5
    canvas.set_line_dash([1, 2])
    canvas.fill_circles(np.array([1.0, 2.0]), [3, 4], 5)
    canvas.fill_text("héllo", 4, 5)
    canvas.restore()


def test_we_record_what_ipycanvas_would_have_sent():
    manager, sent = _CanvasManager(caching=True), []
    manager.send = lambda _, buffers: sent.extend(map(bytes, buffers))
    scribble(ipycanvas.Canvas(_canvas_manager=manager))
    manager.flush()
    ours = Canvas()
    scribble(ours)
    _switch_canvas, *theirs = json.loads(sent[0])
    assert json.loads(json.dumps([c[:2] for c in ours.picture])) == [c[:2] for c in theirs]
    arrays = [b64decode(text) for c in ours.picture if c[3:] for text in c[3]["arrays"]]
    assert arrays == sent[1:]


def test_an_array_changed_after_drawing_does_not_change_the_picture():
    canvas, xs = Canvas(), np.array([1.0, 2.0])
    canvas.fill_circles(xs, 0, 1)
    xs += 5
    assert np.frombuffer(b64decode(canvas.picture[0][3]["arrays"][0])).tolist() == [1, 2]


@pytest.mark.parametrize(
    "draw",
    [
        lambda canvas: canvas.fill_rect(float("nan"), 0, 1),
        lambda canvas: canvas.translate(np.float32("inf"), 0),
        lambda canvas: canvas.fill_circles([0.0, float("nan")], 0, 1),
        lambda canvas: setattr(canvas, "global_alpha", float("nan")),
    ],
)
def test_drawing_at_no_number_is_an_error_at_that_line(draw):
    with pytest.raises(rl.RhythmLabError, match="Cannot draw at"):
        draw(Canvas())


def test_numpy_numbers_become_plain_ones():
    canvas = Canvas()
    canvas.fill_rect(np.int64(3), np.float32(0.5), 100 / 3)
    assert json.dumps(canvas.picture[0][1]) == "[3.0, 0.5, 33.33, 33.33]"


def test_a_wrong_colour_is_refused_every_time():
    canvas = Canvas()
    for _ in range(2):
        with pytest.raises(traitlets.TraitError):
            canvas.fill_style = "blurple"


def test_a_gradient_asked_for_in_every_frame_is_made_once():
    canvas = Canvas()
    made = {canvas.create_linear_gradient(0, 0, x, 1, [(0, "red")]) for x in (1, 1, 2)}
    assert len(made) == 2


def test_a_headless_canvas_opens_no_comm():
    canvas = Canvas()
    assert canvas.comm is None
    assert canvas._canvas_manager.comm is None
