"""`rl.coach`: skills, advice and drills, from one play or from a whole library."""

from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from rhythmlab.analysis.breakdown import SKILL_COLUMNS, skill_rows
from rhythmlab.analysis.coach.progress import Progress, progress_of
from rhythmlab.analysis.coach.weeks import WEEK_COLUMNS, NextChart, Weeks, charts_to_play, weeks_of
from rhythmlab.analysis.diagnosis.advice import ranked
from rhythmlab.analysis.diagnosis.drills import DRILL, Drill
from rhythmlab.analysis.diagnosis.findings import Diagnosis, Finding
from rhythmlab.analysis.groups import Group
from rhythmlab.analysis.labels import render
from rhythmlab.analysis.library import Record, Sources, read_plays
from rhythmlab.analysis.library.players import name_in_settings, name_key
from rhythmlab.analysis.library.reading import Charts, by_date, read_details
from rhythmlab.analysis.notes import Notes
from rhythmlab.analysis.passages import Passage
from rhythmlab.analysis.play import Analysis
from rhythmlab.chart import Chart
from rhythmlab.errors import RhythmLabError
from rhythmlab.judging import Result

if TYPE_CHECKING:
    import pandas as pd

MOST_PLAYS = 100
MOST_NOTES = 50_000
"""Advice is about how you play now, so it uses only your latest plays, up to these limits."""
MOST_DRILLS = 3
_made_drills: deque["Coach"] = deque(maxlen=8)
"""The latest coaches whose drills were asked for, so that a game can go back to one."""


class Coach:
    """What one player should work on in one game. Each part is worked out when first asked for."""

    def __init__(self, records: list[Record], left_out: list[str], game: str = "") -> None:
        """`records` are one player's plays, oldest first."""
        self.records = [one for one in records if one.row["difficulty"] != DRILL] or records
        """The plays of songs, in every game."""
        self.left_out = left_out
        """What was passed over, and why: files that cannot be read, and other players' plays."""
        self.games = list(dict.fromkeys(one.row["game"] for one in reversed(self.records)))
        if game and game not in self.games:
            raise RhythmLabError(f"No play is of {game!r}. Choose from {', '.join(self.games)}.")
        lately = Counter(one.row["game"] for one in reversed(self.records[-10:]))
        self.game: str = game or lately.most_common(1)[0][0]
        self._given = records
        self._opened: dict[int, Analysis] = {}

    @classmethod
    def of(
        cls, plays: Sources = None, player: str | None = None, game: str = "", chart: Charts = None
    ) -> Self:
        """Read some plays, and choose one player's. The arguments are those of `rl.coach`."""
        left_out: list[str] = []
        records = read_plays(plays, left_out.append, chart=chart, player=player)
        if not records:
            causes = "".join(f"\n{problem}" for problem in left_out[:20])
            raise RhythmLabError(
                f"There is no play to coach. Play a song to its end first.{causes}"
            )
        mine = of_one_player(records, are_own=plays is None)
        if len(mine) < len(records):
            left_out.append(
                f"Simulated or other players' plays: {len(records) - len(mine)}. "
                'Choose a player with player="Name".'
            )
        return cls(mine, left_out, game)

    @property
    def player(self) -> str:
        """Whose plays these are, or "" if they name nobody."""
        return next((r.row["player"] for r in self.records if r.is_player_known), "")

    @cached_property
    def recent(self) -> list[Record]:
        """The plays behind the advice. Practice laps and idle plays count only if all are such."""
        plays = [one for one in self._of_game if one.row["skills"]] or self._of_game
        plays = [one for one in plays if not one.row["section"]] or plays
        notes = np.cumsum([one.row["hits"] + one.row["misses"] for one in reversed(plays)])
        return plays[-int(np.clip(np.searchsorted(notes, MOST_NOTES), 1, MOST_PLAYS)) :]

    def play(self, number: int = -1) -> Result:
        """One of the recent plays, as findings and passages count them. By default, the latest."""
        return self._analysis(number).result

    def hits(self, notes: dict[int, Any]) -> "pd.DataFrame":
        """The rows of `hits` for a finding's `notes` or `compared_with`, with a column `play`."""
        import pandas as pd

        tables = []
        for play, numbers in (notes or {0: []}).items():
            hits = self._analysis(play).coached.hits
            tables.append(hits[hits.note.isin(numbers)].assign(play=play))
        return pd.concat(tables, ignore_index=True)

    @property
    def latest(self) -> Analysis:
        """The answers about the latest play."""
        return self._analysis(-1)

    @cached_property
    def diagnosis(self) -> Diagnosis:
        """The fitted model. For one play, it is the one behind that play's card."""
        if len(self.recent) == 1:
            return self.latest.diagnosis
        return Diagnosis(self._notes, self.play())

    @cached_property
    def findings(self) -> list[Finding]:
        """Each sentence of `advice`, with its `cost`, `notes`, and any `group` and `passage`."""
        findings, before = ranked(self.diagnosis, self.play(), self.latest.offset), None
        for number, finding in enumerate(findings):
            passage = finding.passage
            if passage and str(passage) not in finding.sentence:
                earlier = [one.passage for one in findings[:number] if one.passage]
                passage = _covering(passage, earlier) or passage  # One drill serves both.
                place = f" of {self.recent[passage.play].row['title']}" if self.recent[1:] else ""
                practice = "the same passage" if passage == before else f"{passage}{place}"
                sentence = f"{finding.sentence} Practise {practice}."
                findings[number] = replace(finding, sentence=sentence, passage=passage)
            before = passage
        return findings

    @property
    def advice(self) -> list[str]:
        """What to work on. What matters most comes first."""
        return [finding.sentence for finding in self.findings]

    @cached_property
    def skill_rows(self) -> list[dict[str, Any]]:
        """The rows of `skills`, which needs no pandas."""
        return skill_rows(self._notes, self.play().replay.chart, self._weak)

    @property
    def skills(self) -> "pd.DataFrame":
        """A row per pattern, finger and speed: its accuracy and spread, with 95% intervals."""
        import pandas as pd

        return pd.DataFrame(self.skill_rows, columns=list(SKILL_COLUMNS)).set_index("skill")

    @cached_property
    def drill_plans(self) -> list[Drill]:
        """The findings' passages, each with its ladder as the saved plays of drills left it."""
        names = {name_key(name_in_settings()), name_key(self.player)}
        saved = read_plays(None, lambda _: None)
        mine = [r for r in saved if not r.is_player_known or name_key(r.row["player"]) in names]
        plays = {one.row["id"]: one for one in [*mine, *self._given] if one.row["drill"]}
        done = [one.row["drill"] for one in sorted(plays.values(), key=by_date)]
        plans: list[Drill] = []
        for passage in (finding.passage for finding in self.findings if finding.passage):
            if not _covering(passage, [plan.passage for plan in plans]):
                row, notes = self.recent[passage.play].row, self._notes[passage.play]
                plans.append(Drill.of(passage, row, notes, self.diagnosis.goal, done))
        return plans[:MOST_DRILLS]

    @cached_property
    def drills(self) -> list[Chart]:
        """For each of the first findings, its passage on a ladder of rates, over its own music."""
        return [self.drill(plan) for plan in self.drill_plans]

    def drill(self, plan: Drill, scale: float = 1.0) -> Chart:
        """The chart for one of `drill_plans`, at `scale` times its speeds."""
        if self not in _made_drills:
            _made_drills.append(self)
        return plan.chart(self.play(plan.passage.play), scale)

    @cached_property
    def progress(self) -> Progress:
        """How the size of the errors changed over all the plays, allowing for difficulty."""
        return progress_of([record.row for record in self._of_game])

    @cached_property
    def weeks(self) -> Weeks:
        """The end and the rows of `this_week`."""
        return weeks_of(self.records, self.game)

    @property
    def this_week(self) -> "pd.DataFrame":
        """This week against the month before: a row for each game, and each skill of this one."""
        import pandas as pd

        return pd.DataFrame(self.weeks.rows, columns=list(WEEK_COLUMNS))

    @cached_property
    def next_charts(self) -> list[NextChart]:
        """Which of the player's own charts to play next, each with its `title` and `why`."""
        return charts_to_play(self._of_game, self._weak)

    def updated(self, *results: Result, game: str = "") -> Self:
        """The same coach after more plays, or for another game. It reads saved drills again."""
        known = {record.row["id"] for record in self._given}
        added = read_plays(results, self.left_out.append)
        records = self._given + [record for record in added if record.row["id"] not in known]
        return type(self)(records, self.left_out, game or self.game)

    def _analysis(self, number: int) -> Analysis:
        number %= len(self.recent)
        if number not in self._opened:
            self._opened[number] = Analysis(self.recent[number].open())
        return self._opened[number]

    @property
    def _weak(self) -> list[Group]:
        return [finding.group for finding in self.findings if finding.group]

    @cached_property
    def _of_game(self) -> list[Record]:
        return [record for record in self.records if record.row["game"] == self.game]

    @cached_property
    def _notes(self) -> list[Notes]:
        if len(self.recent) == 1:
            return [self.latest.notes]
        return read_details(self.recent, coached_notes)

    def __repr__(self) -> str:
        return "\n".join([*self.advice, self.progress.sentence])

    def _repr_html_(self, parts: Sequence[str] = ("advice", "progress")) -> str:
        return render("coach.html", coach=self, parts=parts)


def _covering(passage: Passage, others: list[Passage]) -> Passage | None:
    """The first of the others that covers half of a passage or more."""
    alike = (one for one in others if one.play == passage.play and passage.overlaps(one.section))
    return next(alike, None)


def coach_behind(chart: Chart) -> Coach | None:
    """The coach that made a drill, if it was made in this kernel."""
    for each in reversed(_made_drills):
        if chart.name == DRILL and any(chart.title.startswith(p.title) for p in each.drill_plans):
            return each
    return None


def coached_notes(result: Result) -> Notes:
    """The table of notes that the coach works on."""
    return Analysis(result).notes


def of_one_player(records: list[Record], are_own: bool = False) -> list[Record]:
    """The plays of the player in Settings, or else your latest player's, or others' commonest.

    A person comes before a bot. Plays that name nobody are taken to be one player's.
    """
    people = [record for record in records if not record.row["simulated"]] or records
    names = [name_key(record.row["player"]) if record.is_player_known else "" for record in people]
    chosen = name_key(name_in_settings())
    if not chosen or chosen not in names:
        chosen = names[-1] if are_own else Counter(reversed(names)).most_common(1)[0][0]
    return [record for record, name in zip(people, names, strict=True) if name == chosen]
