"""Call and response: listen to one bar of drumming, and play it back in the next.

In a notebook: `%run examples/call_and_response.py`, and then `game`.
"""

import rhythmlab as rl

CALLS = ["L.L.L...", "L.R.L...", "L.L.R.R.", "LL..R...", "L.RRL...", "L..LR.R.", "LRL.RR.."]
"""Eighth notes: L is the low drum, R the high drum, and a dot is a rest."""
COLOURS, SOUNDS = ("#ff5d8f", "#56c8ff"), (rl.effect("don"), rl.effect("kat"))
SPRITES, SONG = rl.Assets(), rl.load_chart("first-steps")
TEMPO, FIRST_CALL = SONG.music_data, 4


def x_at(beat):
    return 190 + 135 * (beat % 4)


class Mark(rl.Note):
    """It appears as its call sounds, a bar early, and is hidden until it has been answered."""

    interval_beat, overshoot, vanishes_when_hit = 4, 1, False

    def draw(self, canvas, now, player):
        beat = TEMPO.beat_at(self.time_pos) + 1e-6
        bars_left = beat // 4 - TEMPO.beat_at(now) // 4
        if bars_left == 1 or (bars_left == 0 and not self.is_active()):
            canvas.fill_style = COLOURS[self.lane]
            canvas.fill_circle(x_at(beat), (205, 165)[self.lane], 22)


class Drums(rl.Pads):
    def __init__(self):
        flashes = [rl.Clip(lambda c, age, n=n: self.flash(c, n, age), 0.15) for n in (0, 1)]
        super().__init__(flashes, SOUNDS)

    def place(self, lane, progress):
        return 200 + 400 * lane, 340

    def flash(self, canvas, lane, age):
        canvas.fill_style, canvas.global_alpha = COLOURS[lane], 1 - age / 0.15
        canvas.fill_circle(*self.place(lane, 1), 62)


class Rooftop(rl.Stage):
    layout, most_lanes, note_kind = "call and response", 2, Mark
    usual_keys, lane_names = (("KeyF",), ("KeyJ",)), ("low", "high")
    combo_at, verdict_at, error_bar_at = (400, 330), (400, 284), (400, 376)

    def new_player(self):
        return Drums()

    def speeds(self, times):
        return 1  # A mark appears exactly one bar early, whatever the scroll speed.

    def draw(self, canvas, now):
        beat = TEMPO.beat_at(now)
        is_call = beat < FIRST_CALL or (beat - FIRST_CALL) % 8 < 4
        canvas.draw_image(SPRITES["sky"].frame(0), 0, 0, 800, 450)
        canvas.fill_style = "#14122bb0"
        canvas.fill_rects([0, 30], [0, 125], [800, 740], [450, 120])
        canvas.draw_image(SPRITES["playerIdle"].animate_by_time(beat, 1 / 8), 40, 128, 112, 112)
        canvas.fill_style = "#b3abdd50"
        canvas.fill_rects([x_at(step / 2) - 1 for step in range(8)], 145, [3, 1] * 4, 80)
        canvas.fill_style = "#f4f1ff" if is_call else "#ffe08a"
        canvas.fill_rect(x_at(beat) - 2, 131, 4, 108)
        canvas.font, canvas.text_align = "800 40px system-ui", "center"
        canvas.fill_text("Listen" if is_call else "Your turn", 400, 100)
        for lane, keys in enumerate(self.keys):
            canvas.stroke_style, canvas.line_width = COLOURS[lane], 6
            canvas.stroke_circle(200 + 400 * lane, 340, 62)
            if not canvas.display.touch:
                canvas.fill_text(keys[0].removeprefix("Key"), 200 + 400 * lane, 354)


class Echo(rl.InGame):
    instructions = "Listen to a bar, then play it back on the two drums."

    def on_start(self, frame):
        """Schedule every call, one bar before its answer."""
        for note in self.notes:
            time = TEMPO.time_at(TEMPO.beat_at(note.time_pos) - 4)
            if time >= self.now:
                frame.speaker.play(SOUNDS[note.lane], at=self.clock.loop_time(time))


answers = [
    (TEMPO.time_at(FIRST_CALL + 8 * bar + 4 + step / 2), "LR".index(letter))
    for bar, call in enumerate(CALLS)
    for step, letter in enumerate(call)
    if letter != "."
]
chart = SONG.with_notes(*zip(*answers, strict=True), lanes=2, name="Call and response")
game = rl.play(chart, stage=Rooftop, mode=Echo, rules="runner")
