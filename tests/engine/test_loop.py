import subprocess
import sys

import rhythmlab as rl
from rhythmlab.engine import PointerMove
from tests.engine.actors import Actor, run, scene_of


def test_a_frame_runs_its_phases_in_order():
    actor = Actor({0: lambda me, events: events.delete(me)}, rl.Box(0, 0, 1, 1))
    loop = run(actor, Actor(box=rl.Box(0, 0, 1, 1)), frames=1)
    phases = dict.fromkeys(entry.phase for entry in loop.trace.entries if entry.subject is actor)
    assert list(phases) == ["update", "final_update", "collisions", "draw", "events"]


def test_the_clock_is_read_once_a_frame():
    loop = rl.Loop(scene_of(Actor(), Actor()), clock=iter([5.0, 5.25]).__next__)
    loop.step()
    frame = loop.step(inputs=[rl.Input("Space", True, 5.1)])
    assert (frame.number, frame.now, frame.dt, frame.watermark) == (1, 5.25, 0.25, 5.25)
    assert frame.pressed("Space")
    assert not loop.step(now=6).pressed("Space")


def test_groups_give_the_draw_order():
    scene = rl.Scene(groups=["back", "front"])
    front, back = scene.add(Actor(), "front"), scene.add(Actor(), "back")
    loop = rl.Loop(scene, trace=rl.Trace())
    loop.step()
    assert [entry.subject for entry in loop.trace.entries if entry.what == "draw"] == [back, front]


def test_two_loops_run_side_by_side():
    one, other = run(Actor(), frames=3), run(Actor(), frames=1)
    one.events.delete(one.scene.objects[0])
    assert other.step().number == 1
    assert not other.scene.objects[0].is_dead


def test_a_scene_that_forgets_super_init_still_runs():
    class Forgetful(rl.Scene):
        def __init__(self):
            self.actor = self.add(Actor())

    loop = rl.Loop(Forgetful())
    loop.step()
    assert loop.scene.actor.calls("update") == [0]


def test_judging_loads_no_plotting_tables_or_widgets():
    code = (
        "import sys, rhythmlab as rl\n"
        "rl.judge(rl.simulate(rl.load_chart('first-steps'), rl.Bot())).counts\n"
        "print(sorted({'matplotlib', 'pandas', 'ipywidgets', 'scipy'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_a_key_is_held_from_its_press_to_its_release():
    loop = rl.Loop(rl.Scene())
    script = [[], [rl.Input("KeyA", True, 0)], [], [rl.Input("KeyA", False, 0)]]
    assert [loop.step(inputs=one).held("KeyA", "KeyB") for one in script] == [0, 1, 1, 0]


def test_the_pointer_hovers_drags_and_stays_where_it_was_let_go():
    loop = rl.Loop(rl.Scene())
    assert loop.step().pointer.position is None
    hover = PointerMove(0, (1, 2))
    assert loop.step(inputs=[hover]).pointer == ((1, 2), None, (hover,))
    frame = loop.step(inputs=[rl.Input("Pointer", True, 0, (3, 4)), PointerMove(0, (5, 6))])
    assert (frame.pointer[:2], frame.pointer.down, len(frame.inputs)) == (((5, 6), (3, 4)), True, 1)
    loop.step(inputs=[rl.Input("Pointer", False, 0, (7, 8))])
    assert loop.step().pointer == ((7, 8), None, ())


def test_a_button_may_have_a_name_of_its_own():
    scene = rl.Scene()
    scene.controls.buttons.append(rl.Button("Shop", rl.Box(0, 0, 9, 9)))
    assert rl.Loop(scene).step(inputs=[rl.Input("Shop", True, 0)]).pressed("Shop")
