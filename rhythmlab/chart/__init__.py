"""Charts, the tempo map, and one reader for each file format."""

from rhythmlab.chart.model import AudioFile, Chart
from rhythmlab.chart.music_data import MusicData

__all__ = ["AudioFile", "Chart", "MusicData"]
