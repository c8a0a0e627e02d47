"""How a coach shows itself: its card, and a button for each drill, passage and next chart."""

from functools import partial
from itertools import chain

from ipywidgets import HTML, Dropdown

from rhythmlab.analysis.coach.coach import Coach
from rhythmlab.analysis.diagnosis.drills import Drill
from rhythmlab.analysis.library import Record
from rhythmlab.app.explore.play_area import PlayArea
from rhythmlab.chart.own_songs import with_music
from rhythmlab.ui import Panel, close_all, row


class CoachPanel(Panel):
    """A `parent` may pass an `area` of its own, in which the games then start."""

    def __init__(
        self, coach: Coach, parent: Panel | None = None, area: PlayArea | None = None
    ) -> None:
        super().__init__("coaching", parent)
        self.coach, self.area = coach, area or PlayArea(self)
        self.card, self.progress = HTML(), HTML()
        self._buttons = row().add_class("rhythmlab-drills")
        self.update = self.button("Update after playing", self._update, "Count your new plays")
        self.games = Dropdown(options=coach.games, value=coach.game, description="Game")
        self.games.layout.display = None if len(coach.games) > 1 else "none"
        self.on_change(self.games, lambda game: self._show(self.coach.updated(game=game)))
        self._show(coach)
        parts = [row(self.games), self.card, self._buttons, row(self.area.speed, self.update)]
        self.fill(*parts, self.message, *([] if area else [self.area]), self.progress)

    def _show(self, coach: Coach) -> None:
        self.coach, self.card.value = coach, coach._repr_html_(["advice"])
        self.progress.value = coach._repr_html_(["progress"])
        self.drills = [
            self.button(f"Drill: {plan.title}", partial(self._drill, plan), plan.sentence, True)
            for plan in coach.drill_plans
        ]
        self.practise = [
            self.button(f"Loop: {plan.title}", partial(self._loop, plan), "At one speed")
            for plan in coach.drill_plans
        ]
        self.next = [
            self.button(f"Play: {chart.title}", partial(self._play, chart.record), chart.why)
            for chart in coach.next_charts
        ]
        old = self._buttons.children
        pairs = chain(*zip(self.drills, self.practise, strict=True))
        self._buttons.children = [*pairs, *self.next]
        for button in old:
            close_all(button)

    def _drill(self, plan: Drill) -> str:
        chart = self.coach.drill(plan, self.area.speed.value / 100)
        replay = self.coach.play(plan.passage.play).replay
        self.area.start(chart, rules=replay.rules)
        if replay.chart.music_identity and not chart.has_audio:
            return "Its music is not here, so a backing track plays. Upload the song in Songs."
        return ""

    def _loop(self, plan: Drill) -> None:
        self.area.practise(self.coach.play(plan.passage.play).replay, plan.passage.section)

    def _play(self, record: Record) -> None:
        replay = record.open().replay
        self.area.start(with_music(replay.chart), rules=replay.rules, rate=replay.rate)

    def _update(self) -> str:
        result = self.area.game.result if self.area.game else None
        if result is None:
            self._show(self.coach.updated())  # An earlier game may have saved a drill.
            return "Play a drill to its end first. The next one is then made for how it went."
        self._show(self.coach.updated(result))
        title = result.replay.chart.title
        plans = (plan for plan in self.coach.drill_plans if title.startswith(plan.title))
        return next((f"Next: {one.sentence}" for one in plans), f"Counted your play of {title}.")
