"""A song that is ready to play with no decoder: its key sounds mixed, and its sync measured."""

import json
from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256

from rhythmlab.chart import AudioFile, Chart, ChartFile
from rhythmlab.chart.storing import chart_from_dict, chart_to_dict
from rhythmlab.game import Song

SUFFIX = ".prepared"


def prepare(charts: Sequence[Chart], name: str) -> dict[str, bytes]:
    """The file `name`, which holds the charts, and the music files that go in the top folder."""
    files, entries = {}, []
    for chart in charts:
        music = None
        if chart.music or chart.sounds:
            song = Song(chart)
            music = f"music-{sha256(song.music.data).hexdigest()[:8]}"
            files[music] = song.music.data
            chart = replace(chart, meta={**chart.meta, "sync_ms": song.sync_ms})
        entries.append({"chart": chart_to_dict(chart), "music": music})
    return {name: json.dumps(entries).encode(), **files}


def read_prepared(file: ChartFile) -> list[Chart]:
    """The reader of what `prepare` wrote."""
    return [
        replace(
            chart_from_dict(entry["chart"]),
            music=AudioFile.from_path(entry["music"]) if entry["music"] else None,
        )
        for entry in json.loads(file.data)
    ]
