from .chart import Chart as Chart
from .chart import MusicData as MusicData
from .errors import RhythmLabError as RhythmLabError
