"""Plausible wrong answers: (text of the solution, what a student writes instead, the hint)."""

MISTAKES = {
    "make_chart": [
        ("bpm=bpm", "bpm=120", "Hand the tempo on"),
        ("[4, 6,", "[0, 6,", "needs a bar"),
        ('"strike"]', '"jump"]', "a move for each beat"),
        ("from_beats(beats, moves, bpm=bpm,", "from_notes(beats, moves,", "Hand the tempo on"),
        ("13.5", "13.3", "such as 4 or 6.5"),
    ],
    "bias_and_spread": [
        (", ddof=1", "", "n − 1"),
        ("np.std", "np.var", "variance"),
        ("np.mean(errors_ms)", "np.mean(np.abs(errors_ms))", "Keep the signs"),
        ("np.mean", "np.median", "median"),
        ("return ", "_ = ", "no `return`"),
    ],
    "bot_like": [
        ("1 - pressed", "1 - result.accuracy", "A failure was still pressed"),
        ("1 - pressed", "1 / pressed - 1", "not by the hits"),
        ("bias_ms=bias", "bias_ms=-bias", "bias_and_spread"),
    ],
    "Puck": [
        (" * frame.dt", "", "Multiply the speed"),
        ("frame.dt", "1 / 60", "Multiply the speed"),
        (" % 800", "", "left the picture"),
        ("self.x = (", "x = (", "has not moved"),
        ("frame.dt", "frame.now", "frame.dt"),
    ],
    "steps_due": [
        ("most), left", "most), 0", "left over"),
        ("min(int(steps), most)", "int(steps)", "more than `most`"),
        ("most), left", "most), saved + dt - min(steps, most) * step", "debt"),
        ("saved + dt", "dt", "what was saved"),
    ],
    "blend": [
        (" / step", "", "in seconds"),
        ("return previous", "return current", "future"),
        ("saved / step", "(1 - saved / step)", "wrong way round"),
    ],
    "seconds_at": [
        ("if change >= beat:", "if False:", "stop at the first change"),
        ("seconds + (beat - start) * 60", "beat * 60", "before a change"),
        ("60 / bpm", "bpm / 60", "upside down"),
    ],
    "note_x": [
        ("note_time - now", "now - note_time", "wrong side"),
        (" / approach", "", "`approach` seconds"),
        ("(note_time - now)", "max(note_time - now, 0)", "clamp"),
    ],
    "drift_ms_per_min": [
        ("np.polyfit(audio, gap, 1)[0]", "gap[-1] / audio[-1]", "head start"),
        ("np.polyfit(audio, gap, 1)[0]", "(gap[-1] - gap[0]) / audio[-1]", "noisy"),
        (" * 60", "", "A minute has 60"),
        ("gap, 1", "-gap, 1", "Positive"),
    ],
    "Comet": [
        ("y - 200", "y + 200", "grows downward"),
        ("(1 - self.progress(now))", "self.progress(now - 0.25)", "from `now` alone"),
        ("fill_circle(", "fill_rect(", "fill_circle"),
    ],
    "frame_at": [
        ("math.floor", "int", "negative"),
        ("math.floor", "round", "Round down"),
        (" + 1e-9", "", "a hair under"),
        (" % num_frames", "", "use `%`"),
        ("math.floor", "np.floor", "Check the spelling"),
    ],
    "visible": [
        ("bisect_right", "bisect_left", "Both ends"),
        ("times[bisect_left(", "list(times)[bisect_left(", "whole chart"),
    ],
    "verdicts": [
        (' if given[i] == "miss"', "", "judged once"),
        ("abs(press - note)", "press - note", "Early counts"),
        ("distance < 100", "distance <= 100", "less than"),
        ("min(unjudged,", "min(unjudged[:1],", "nearest"),
        ("if distance < 200", "if nearest is not None", "no note in reach"),
    ],
    "make_rules": [
        ("2 * width_ms, 3 * width_ms", "3 * width_ms, 2 * width_ms", "early_ms, late_ms"),
        (", weight=0.5", "", "its `weight`"),
        ("2 * width_ms", "-2 * width_ms", "traceback"),
    ],
    "window_for": [
        ("NormalDist(bias_ms,", "NormalDist(0,", "this player is not"),
        (" - bell.cdf(-w)", "", "both edges"),
        ("return w", "return 2 * w", "one edge"),
    ],
    "Queue": [
        ("self.waiting, []", "self.waiting, self.waiting", "runs once"),
        ("in due:", "in reversed(due):", "First in"),
        ("in due:", "in __import__('itertools').chain(due, self.waiting):", "child must wait"),
        ("            action()", "            action()\n        self.waiting = []", "thrown away"),
    ],
    "World": [
        ("obj in self.doomed or ", "", "already doomed"),
        (" or obj not in self.objects", "", "has gone"),
        ("in self.doomed]\n        self.doomed = []", "in self.doomed]", "Empty `self.doomed`"),
        ("self.doomed.append(obj)", "self.objects.remove(obj)", "until `flush`"),
    ],
    "ClearGroup": [
        ("frame.events.delete(obj)", "scene.remove(obj)", "dead frame"),
        ("scene.group(self.group)", "scene.objects", "no others"),
        ("scene.group(self.group)", 'scene.group("ghosts")', "self.group"),
    ],
    "Tracker": [
        ("set(touching)", "touching", "Keep a copy"),
        ("set(touching)", "set()", "Remember"),
        ("before - touching", "before ^ touching", "old − new"),
    ],
    "Gem": [
        ("if frame.events.delete(self):", "if frame.events.delete(self) or True:", "paid twice"),
        ("if frame.events.delete(self):", "if True:", "frame.events.delete(self)"),
        ("+= self.worth", "+= 1", "self.worth"),
    ],
    "Pause": [
        ("change_scene(self.beneath)", "change_scene(type(self.beneath)())", "very same"),
        ('frame.pressed("KeyP")', "frame.inputs", "Only a press of P"),
        ("self.beneath.draw(canvas, frame)", "pass", "self.beneath.draw"),
        ("if frame.pressed", "self.beneath.update(frame)\n        if frame.pressed", "not be upd"),
    ],
    "InputBuffer": [
        ("sorted(due, key=lambda event: event.time)", "due", "Sort by time"),
        ("if event.time > until", "if False", "Keep what must wait"),
        ("if event.time > until", "", "handed over once"),
        ("if event.time <= until", "", "must wait"),
    ],
    "test_judge": [
        ("assert earned([1.01], 1.109)", "earned([1.01], 1.109)", "late edge"),
        ("list(judge(", "list(rl.judge(", "that you are given"),
        ('["miss", "success"]', '["success", "miss"]', "untrue"),
        ('1.04) == ["miss", "success"]', '1.0) == ["success", "miss"]', "nearer to the second"),
    ],
    "frame_bias_ms": [
        ("math.ceil", "round", "Round up"),
        ("fps / 2", "fps", "longest wait"),
        ("1000", "1", "seconds"),
        ("math.ceil(press * fps)", "(int(press * fps) + 1)", "exactly on a frame"),
    ],
    "offset_interval": [
        (", ddof=1", "", "ddof=1"),
        ("math.sqrt(6)", "math.sqrt(len(errors))", "six means"),
        ("np.array_split(errors, 6)", "[errors[i::6] for i in range(6)]", "neighbours"),
    ],
    "bias_change": [
        ("abs(after - before)", "after - before", "either way"),
        ("math.hypot(high_before - before,", "(high_before - before +", "squares"),
        ("math.hypot", "max", "Both plays"),
        ("return after - before", "return before - after", "from the second"),
    ],
    "tap_errors": [
        ("(1 - alpha)", "alpha", "What stays"),
        ("* error + slip", "* (error + slip)", "tap after it"),
    ],
    "MyGame": [
        ("event.time - self.start", "self.now", "its own `time`"),
        ("event.time - self.start", "event.time", "less `self.start`"),
        ("frame.watermark - self.start", "self.now", "frame.watermark"),
        ("event.down and ", "", "key-down"),
        ("self.now = frame.now - self.start", "now = frame.now - self.start", "nothing will move"),
        ('judgment.verdict == "success"', "True", "Add 1"),
    ],
    "rising_chart": [
        ("number % 2", "number // 4 % 2", "two hands"),
        ("52, 0.5", "52, 1", "parts begin"),
        ("number % 2", "number % 3", "two keys"),
    ],
    "balance": [
        ("rl.judge(replay, rules)", "rl.judge(replay)", "Pass `rules`"),
        ("spread), seed)", "spread))", "one play"),
    ],
}
