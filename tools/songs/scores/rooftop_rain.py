"""Slow, swung jazz-hop in E flat major. The off-beats come late, and the tune leans on them."""

from tools.songs import instruments as play
from tools.songs.mixer import KIT
from tools.songs.notation import mirrored
from tools.songs.score import Part, Section, Song

BAND = KIT | {
    "tune": Part(play.guitar, 0, pan=0.1, echo=0.14, reverb=0.35),
    "keys": Part(play.electric_piano, -4, lowest=56, reverb=0.3, duck=0.25),
    "drops": Part(play.music_box, -14, lowest=72, pan=-0.5, echo=0.4, reverb=0.7),
    "bass": Part(play.round_bass, -3, lowest=34, reverb=0),
}
LAZY = {
    "keys": "x--+--..",
    "bass": "1--.15-. | 1--1-.5.",
    "kick": "x....+.. | x..+x...",
    "snare": ".x.x",
    "hat": "x.x+x.x+",
}
WALKING = {
    "keys": "x--.x-.+",
    "drops": ".7.5...3",
    "bass": "1358 | 1535 | 1357 | 1515",
    "kick": "x..+x...",
    "snare": "..x...x. | ..x..+x+",
    "hat": "x+x+x+x+",
    "crash": "+|.|.|.",
}
HOOK = """C6^ - C6^ Bb5 C6> - Eb6> - | D6v - B5 G5v - - F5> . |
          Eb5^ - G5^ Bb5 C6> - G5> - | Db6v - Bb5 G5v_ - - . ."""

INTRO = Section("Abmaj7 | Gm7 Cm7", keys="x | x x", drops="8.75.3..", hat="x.x+x.x+", rim=".x.x")
VERSE = Section(
    "Fm7 | Bb7 | Ebmaj7 | Cm7 | Fm7 | Bb7 | Ebmaj7 | Cm7",
    tune=""". . Ab5^ G5 F5^ - C5v - | D5> - F5 Ab5^ - - . . |
            . . G5^ F5 Eb5^ - Bb4v - | C5> - Eb5 G5v_ - - . . |
            . . Ab5^ G5 F5^ - C6v - | Bb5> - Ab5 F5^ - D5^ . . |
            Eb5v - G5 Bb5> - D6> - . | C6v_ - - - - - . .""",
    **LAZY,
)
CHORUS = Section("Abmaj7 | G7 | Cm7 | Bbm7 Eb7", tune=HOOK, **WALKING)
BREAK = Section(
    "Abmaj7 | Abm7",
    keys="x",
    drops="8.75.3..",
    kick="xo...xo... | xo...xo...",
    snare="..x>...x>. | ..x>..x>x>.",
    hat="x.x+x.x+",
)
LAST_CHORUS = Section("Abmaj7 | G7 | Cm7 | Bbm7 Eb7", tune=mirrored(HOOK), **WALKING)
ENDING = Section(
    "Fm7 Bb7 | Ebmaj7",
    tune="Ab5^ - G5 F5> - D5> - . | Eb5v_ - - .",
    keys="x x | x",
    drops=". | . 1 3 5 7 - - -",
    bass="1 1 | 1",
    kick="x.x. | x",
    snare=".x.x | .",
    crash=". | +",
)

FORM = [INTRO, VERSE, CHORUS, BREAK, LAST_CHORUS, ENDING]
SONG = Song("Rooftop Rain", 4, 90, BAND, FORM, swing=2 / 3)
