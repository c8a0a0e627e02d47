"""The difficulties of one song: the charts that it came with, and drafts at three levels."""

from rhythmlab.chart import Chart
from rhythmlab.music import LEVELS, redraft
from rhythmlab.widget.app.library import Selection, bundled_paths


class ChartOptions:
    """A draft takes time, so it is made when it is first chosen. Bundled songs' are quick."""

    def __init__(self, selection: Selection, offers_drafts: bool) -> None:
        self.selection = selection
        self.is_pack = len({chart.title for chart in selection.charts}) > 1
        self.levels = LEVELS if offers_drafts and selection.chart.music and not self.is_pack else ()
        self._is_quick = bool(self.levels) and selection.path in bundled_paths()
        self._drafts: dict[tuple[int, str, str | None], Chart] = {}

    @property
    def index(self) -> int:
        """The chosen one, counting the song's own charts first."""
        _, charts, which, level = self.selection
        return len(charts) + self.levels.index(level) if level else which

    def choose(self, index: int) -> None:
        own = len(self.selection.charts)
        change = (
            {"which": index, "level": ""} if index < own else {"level": self.levels[index - own]}
        )
        self.selection = self.selection._replace(**change)

    def chart(self, stage: str | None) -> Chart:
        """The chosen one. A draft is made for `stage`."""
        level = self.selection.level
        return self._draft(level, stage) if level else self.selection.chart

    def known_drafts(self, stage: str | None) -> dict[str, Chart | None]:
        """Each level's draft, or None where it has not been needed yet."""
        return {
            level: self._draft(level, stage)
            if self._is_quick or level == self.selection.level
            else self._drafts.get((self.selection.which, level, stage))
            for level in self.levels
        }

    def _draft(self, level: str, stage: str | None) -> Chart:
        key = (self.selection.which, level, stage)
        if key not in self._drafts:
            self._drafts[key] = redraft(self.selection.chart, level=level, stage=stage)
        return self._drafts[key]
