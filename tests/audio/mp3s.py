"""One click at 1 s, in each of the ways that people's mp3 files are wrapped."""

import io
import struct
from functools import cache

import numpy as np
import soundfile

from rhythmlab.audio.mp3 import read_mp3


@cache
def encoded(rate=44_100, channels=2, mode="CONSTANT"):
    wave = np.random.default_rng(0).normal(0, 0.001, (3 * rate, channels))
    wave[rate : rate + 21] += 0.8 * np.hanning(21)[:, None] * np.cos(np.arange(-10, 11))[:, None]
    file = io.BytesIO()
    soundfile.write(file, wave, rate, format="MP3", bitrate_mode=mode, compression_level=0.5)
    return file.getvalue()


def id3(body):
    return b"ID3\3\0\0" + bytes(len(body) >> shift & 127 for shift in (21, 14, 7, 0)) + body


def in_riff(data):
    form = b"WAVEfmt " + struct.pack("<IHHIIHHH", 30, 0x55, 2, 44_100, 20_000, 1, 0, 12) + bytes(12)
    body = form + b"data" + struct.pack("<I", len(data)) + data
    return b"RIFF" + struct.pack("<I", len(body)) + body


def untagged(data):
    return b"".join(read_mp3(data).runs)


def variants():
    """Each file, with the samples by which its click is late: a delay that no tag names stays."""
    plain, varying = encoded(), encoded(mode="VARIABLE")
    return {
        "plain": (plain, 0),
        "variable": (varying, 0),
        "mono at 22 kHz": (encoded(22_050, 1), 0),
        "stereo at 8 kHz": (encoded(8_000, 2), 0),
        "mono at 48 kHz": (encoded(48_000, 1), 0),
        "zeros after the tag": (id3(bytes(100)) + bytes(64) + plain, 0),
        "two tags": (id3(plain[:3000]) + id3(bytes(20)) + plain, 0),
        "junk first": (b"\xff\xfb\x90junk" * 99 + plain, 0),
        "tag last": (plain + b"TAG" + bytes(125), 0),
        "in a wav file": (in_riff(plain), 0),
        "cut short": (plain[: len(plain) * 2 // 3], 0),
        "joined": (plain + id3(bytes(50)) + plain, 0),
        "no first frame": (untagged(plain), 1105),
        "variable, no first frame": (untagged(varying), 1105),
        "unknown encoder": (varying.replace(b"LAME", b"GOGO", 1), 1105),
        "VBRI": (varying.replace(b"Xing", b"VBRI", 1), 1105),
    }
