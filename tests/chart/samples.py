"""Small charts of our own in each format, and a way to load them."""

import io
import json

import mido

from rhythmlab.chart import load_charts
from rhythmlab.cli.check import find_faults


def load_all(folder, name, content):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_charts(path)


def load(folder, name, content):
    (chart,) = load_all(folder, name, content)
    return chart


def faults(path):
    """What `rhythmlab check` lists for a file, apart from missing music."""
    _, found = find_faults(path)
    return "\n".join(str(fault) for fault in found if "music" not in fault.message)


def notes(chart):
    """Each note as (time, lane), or (time, lane, end) for a hold, to the microsecond."""
    rows = zip(chart.time.tolist(), chart.lane.tolist(), chart.end.tolist(), strict=True)
    return [(round(t, 6), lane, *([round(end, 6)] if end == end else [])) for t, lane, end in rows]


def osu(objects, mode=3, points="0,500,4,2,0,100,1,0", version=14):
    return (
        f"osu file format v{version}\n[General]\nAudioFilename: song.mp3\nMode: {mode}\n"
        "[Metadata]\nTitle:Song\nVersion:Hard\n"
        "[Difficulty]\nCircleSize:4\nOverallDifficulty:8\nSliderMultiplier:1\n"
        f"[TimingPoints]\n{points}\n\n[HitObjects]\n{objects}\n"
    )


def sm(rows, tags="#BPMS:0=60;"):
    rows = rows.replace(" ", "\n")
    return f"#TITLE:Song;\n{tags}\n#NOTES:dance-single::Hard:7::\n{rows}\n;\n"


def bmson(notes, info=None, **events):
    channels = [{"name": "a.wav", "notes": notes}]
    return json.dumps(
        {"info": {"init_bpm": 60} | (info or {}), "sound_channels": channels} | events
    )


def midi(*tracks, **options):
    file = io.BytesIO()
    mido.MidiFile(tracks=list(map(mido.MidiTrack, tracks)), **options).save(file=file)
    return file.getvalue()


def on(note, time=0, velocity=90, channel=0):
    return mido.Message("note_on", note=note, time=time, velocity=velocity, channel=channel)


def off(note, time=0, channel=0):
    return on(note, time, 0, channel)


SAMPLES = {
    "a.csv": "time,type,interval,length,kind\n1.5,jump,4,,\n2.25,slide,2,1,Bat\n",
    "a.osu": osu(
        "64,192,1000,1,0,0:0:0:0:\n448,192,1500,128,0,2000:0:0:0:0:\n9,9,2500,2,0,L|99:9,2,50",
        points="0,500,4,2,0,100,1,0\n1000,-50,4,2,0,100,0,0\n1300,400,4,2,0,100,1,0",
    ),
    "a.sm": sm("1000 0200 00M0 0301 , 4000 3000", "#OFFSET:-1;#BPMS:0=60,2=-90,3=120;#STOPS:1=2;"),
    "a.ssc": "#VERSION:0.83;\n#BPMS:0=120;\n#NOTEDATA:;\n#METER:3;\n#BPMS:0=90;\n#DELAYS:1=0.5;\n"
    "#WARPS:2=1;\n#FAKES:4=1;\n#SCROLLS:1=2;\n#SPEEDS:1=2=0=0;\n#NOTES:\n10[1]\n02\n03\n1M\n&\n01\n;",
    "a.bms": "#BPM 120\n#BPM01 90\n#STOP01 48\n#SCROLL01 2\n#LNOBJ ZZ\n#WAV01 a.wav\n#RANK 2\n"
    "#00002:0.75\n#00003:0078\n#00108:01\n#00109:01\n#001SC:01\n#RANDOM 2\n#IF 1\n#00111:01ZZ\n"
    "#ELSE\n#00112:01\n#ENDIF\n#00156:0101\n#001D3:01\n#00101:01\n",
    "a.bmson": bmson(
        [{"x": 1, "y": 240, "l": 120, "c": False}, {"x": 8, "y": 480, "l": 0, "c": True}],
        {"resolution": 240, "mode_hint": "beat-7k", "level": 3, "judge_rank": 100},
        bpm_events=[{"y": 240, "bpm": 90}],
        stop_events=[{"y": 240, "duration": 60}],
        scroll_events=[{"y": 240, "rate": 2}],
        mine_channels=[{"notes": [{"x": 2, "y": 240}]}],
    ),
    "a.tja": "BPM:120\nOFFSET:-1\nLEVEL:3\n#START\n12\n#BPMCHANGE 90\n34,\n#MEASURE 3/4\n"
    "#SCROLL 2\n#DELAY 0.5\n#BRANCHSTART p,1,2\n#N\n5008,\n#E\n1,\n#BRANCHEND\n7C8,\n#END\n",
    "a.qua": "Mode: Keys4\nBPMDoesNotAffectScrollVelocity: true\nInitialScrollVelocity: 1\n"
    "TimingPoints:\n- Bpm: 120\nSliderVelocities:\n- StartTime: 500\n  Multiplier: 2\n"
    "HitObjects:\n- Lane: 1\n- StartTime: 1000\n  Lane: 4\n  EndTime: 1500\n  KeySounds: []\n",
    "a.mid": midi(
        [mido.MetaMessage("set_tempo", tempo=600_000), mido.MetaMessage("time_signature")],
        [on(60), on(64), off(60, 480), off(64), on(36, channel=9)],
    ),
}
