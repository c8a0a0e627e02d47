"""Disco funk in E minor. The horns push ahead of the beat, and the balls land on it."""

from tools.songs import instruments as play
from tools.songs.mixer import KIT
from tools.songs.notation import mirrored
from tools.songs.score import Part, Section, Song

BAND = KIT | {
    "tune": Part(play.brass, 0, echo=0.12, reverb=0.25),
    "guitar": Part(play.guitar, -9, lowest=60, pan=0.5),
    "keys": Part(play.electric_piano, -8, pan=-0.3, duck=0.3),
    "strings": Part(play.pad, -8, lowest=60, reverb=0.5, duck=0.5),
    "bass": Part(play.synth_bass, -2.5, lowest=33, reverb=0, duck=0.2),
}
FLOOR = {"kick": "xxxx", "clap": ".x.x", "hat": "x+.+x+.+x+.+x+.+", "open_hat": ".x.x.x.x"}
STRUT = FLOOR | {"guitar": "..x. +..x ..x. +.x.", "bass": "1-.1 ..8. 1-.5 7.8."}
SPIN = FLOOR | {
    "guitar": "..x+ ..x. ..x+ ..x.",
    "keys": "x--x--x-",
    "strings": "x",
    "bass": "18181818",
    "crash": "x|.|.|.",
}
CHANGES = "Cmaj7 | D | Bm7 | Em7 | Am7 | D | Cmaj7 | B7"
HOOK = """G5o - B5o - B5> A5> G5v - | F#5o - A5o - A5> G5> F#5v - |
          D5^ F#5^ A5> B5v - D6v - B5> | - - G5^ - E5* - . . |
          C6^-. C6^-. B5>- A5v-. G5v-. A5>- | F#5^-. F#5^-. A5>- D6v_--- .... |
          E6o - D6> B5> G5o - A5> B5> | B5v_ - - - . F#5^ D#5* ."""

INTRO = Section("Em7 | A7", riser=". | x", **STRUT)
VERSE = Section(
    "Em7 | A7 | Em7 | A7 | Em7 | A7 | Cmaj7 | B7",
    tune="""E5^-. E5^-. G5>- A5v-.. G5>- E5>- | . . C#5^ E5^ G5> - . . |
            E5^-. E5^-. G5>- A5v-.. B5>- D6>- | C#6v_ - - . A5o - . . |
            E5^-. E5^-. G5>- A5v-.. G5>- E5>- | . . C#5^ E5^ G5> - A5* - |
            B5v-. B5v-. G5>- E5^-.. G5^- A5>- | B5> B5> . A5v - F#5^ . .""",
    crash="x|.|.|.|.|.|.|.",
    **STRUT,
)
CHORUS = Section(CHANGES, tune=HOOK, **SPIN)
BREAK = Section(
    "Em7 | Em7 | A7 | B7",
    bass="1o-.. ..8v. 1o-.. 7.8. | 1o-.. ..8v. 1o-.. .... | 1o-.. ..8v. 1o-.. 7.8. | 1",
    kick="xxxx",
    clap=".x.x> | ..x...x>x> | .x.x> | .",
    tom=". | . | . | x^x^xvxvx>x>x>.",
    hat="x+x+x+x+",
    riser=". | . | x | -",
)
LAST_CHORUS = Section(CHANGES, tune=mirrored(HOOK), snare=".+.+", **SPIN)
ENDING = Section(
    "Em7 | Em7",
    tune="E5^-. E5^-. G5>- A5v-.. B5>- D6>- | E6* . . .",
    keys="x-.x-.x-x-..x-x- | x-..",
    bass="1-.1-.3-5-..5-7- | 1-..",
    kick="x..x..x.x...x.x. | x",
    crash=". | x",
)

SONG = Song("Mirror Ball", 7, 124, BAND, [INTRO, VERSE, CHORUS, BREAK, LAST_CHORUS, ENDING])
