"""Keeps the browser's copy of a scene's buttons, reactions and predictions up to date."""

import math

from rhythmlab.audio import Sound
from rhythmlab.engine.canvas import Canvas
from rhythmlab.engine.collisions import Box
from rhythmlab.engine.controls import Add, Clip, Controls, Feedback, Reaction, Reset
from rhythmlab.engine.keys import check_key
from rhythmlab.engine.picture import Picture, Sheet
from rhythmlab.link.files import Files
from rhythmlab.link.protocol import (
    ButtonMessage,
    ChangeMessage,
    ControlsUpdate,
    Layout,
    OutcomeMessage,
    PredictionMessage,
    ReactionMessage,
)
from rhythmlab.link.words import words_in
from rhythmlab.prediction import Outcome, Prediction

CLIP_FPS = 60
RECENT_NOTES = 512
"""After a pause, used notes older than this many are too far behind to be predicted again."""


class ControlsSender:
    """Says only what is new each time, so that a clip is drawn and sent once."""

    def __init__(
        self, number: int, controls: Controls, since: float, canvas: Canvas, files: Files
    ) -> None:
        self.number, self.controls, self.display = number, controls, canvas.display
        self.files_used: set[Sheet | Sound] = set()
        self._canvas, self._files = canvas, files
        self._predicted_until = since
        self._used_count = max(len(controls.used()) - RECENT_NOTES, 0)
        self._sent_layout: Layout | None = None
        self._cursor = Reaction()
        self._numbers: dict[Reaction, int] = {}
        self._new_reactions: list[ReactionMessage] = []

    def update(self, until: float, picture: Picture | None = None) -> ControlsUpdate:
        """What has changed, with predictions up to loop time `until`. `picture` labels buttons."""
        predictions = []
        if until > self._predicted_until:
            found = self.controls.predictions(self._predicted_until, until)
            predictions = [self._prediction(prediction) for prediction in found]
            self._predicted_until = until
        layout = self._layout(picture or Picture())
        used = list(self.controls.used()[self._used_count :])
        self._used_count += len(used)
        reactions, self._new_reactions = self._new_reactions, []
        update = ControlsUpdate(
            number=self.number, reactions=reactions, predictions=predictions, used=used
        )
        if layout != self._sent_layout:
            update["layout"] = self._sent_layout = layout
        return update

    def _layout(self, picture: Picture) -> Layout:
        controls, buttons = self.controls, []
        for key in controls.reactions:
            check_key(key, controls.button_keys)
        for key, box in controls.buttons:
            label = words_in(picture, Box(*box)) or key
            buttons.append(ButtonMessage(key=key, box=box, label=label))
        if self._cursor.clip is not controls.cursor:
            self._cursor = Reaction(clip=controls.cursor)
        return Layout(
            reactions={key: self._number(one) for key, one in controls.reactions.items()},
            lanes=dict(controls.lanes),
            buttons=buttons,
            device_offsets=dict(controls.device_offsets),
            is_complete=controls.is_complete,
            cursor=self._number(self._cursor) if controls.cursor else None,
        )

    def _prediction(self, prediction: Prediction) -> PredictionMessage:
        return PredictionMessage(
            trigger=prediction.trigger,
            lane=prediction.lane,
            start=prediction.start,
            end=prediction.end,
            outcomes=[self._outcome(prediction, outcome) for outcome in prediction.outcomes],
        )

    def _outcome(self, prediction: Prediction, outcome: Outcome) -> OutcomeMessage:
        shown = self.controls.feedback(prediction, outcome) if outcome.verdict else Feedback(())
        reactions = [self._number(reaction) for reaction in shown.reactions]
        return OutcomeMessage(
            note=outcome.note,
            holds=outcome.holds,
            reactions=reactions if outcome.verdict else None,
            hides=list(shown.hides),
            perfect_time=shown.perfect_time,
            shift=shown.shift,
            area=outcome.area,
            blocks=outcome.verdict == "",
        )

    def _number(self, reaction: Reaction) -> int:
        if reaction not in self._numbers:
            self._numbers[reaction] = len(self._numbers)
            clip = reaction.clip
            self._new_reactions.append(
                ReactionMessage(
                    sound=self._send(reaction.sound) if reaction.sound else None,
                    volume=reaction.volume,
                    delay=reaction.delay,
                    replaces=reaction.replaces,
                    sustain=clip.sustain if clip else None,
                    slide=reaction.slide,
                    shifts=reaction.shifts,
                    changes=[_change(change) for change in reaction.changes],
                    pictures=self._draw(clip) if clip else [],
                    fps=CLIP_FPS,
                )
            )
        return self._numbers[reaction]

    def _draw(self, clip: Clip) -> list[Picture]:
        canvas, pictures = self._canvas, []
        for i in range(math.ceil(clip.duration * CLIP_FPS)):
            canvas.begin_picture()
            with canvas.tagged("clip"):
                clip.draw(canvas, i / CLIP_FPS)
            pictures.append(canvas.picture)
            for sheet in canvas.picture.sheets.values():
                self._send(sheet)
        return pictures

    def _send(self, item: Sheet | Sound) -> str:
        self.files_used.add(item)
        return self._files.send(item)


def _change(change: Add | Reset) -> ChangeMessage:
    if isinstance(change, Reset):
        return ChangeMessage(counter=change.counter, amounts=None, index=None)
    amount = change.amount
    amounts = list(amount) if isinstance(amount, tuple | list) else [amount]
    return ChangeMessage(counter=change.counter, amounts=amounts, index=change.index)
