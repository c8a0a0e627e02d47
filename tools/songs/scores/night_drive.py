"""Synthwave in F sharp minor: long notes, a three-three-two rhythm, and the first darts."""

from tools.songs import instruments as play
from tools.songs.mixer import KIT
from tools.songs.notation import mirrored
from tools.songs.score import Part, Section, Song

BAND = KIT | {
    "tune": Part(play.saw_lead, 0, echo=0.25, reverb=0.35),
    "arp": Part(play.pluck, -10, lowest=57, pan=-0.35, echo=0.35, duck=0.4),
    "pad": Part(play.pad, -6.5, reverb=0.5, duck=0.6),
    "bass": Part(play.synth_bass, -3.5, lowest=33, reverb=0, duck=0.5),
    "snare": Part(play.snare, -5, reverb=0.7),
}
CRUISE = {"pad": "x", "bass": "11111111", "kick": "x.x.", "snare": ".x.x", "hat": "x+x+x+x+"}
FULL_BEAM = CRUISE | {
    "arp": "1585 3585 1585 3585",
    "bass": "11811181",
    "kick": "xxxx",
    "open_hat": ".x.x.x.x",
    "crash": "x|.|.|.",
}
CHANGES = "D | E | C#m | F#m | Bm | E | A | C#7"
HOOK = """A5^ - A5^ - B5> A5 F#5v - | G#5^ - G#5^ - A5> G#5 E5v - |
          E5^ - G#5^ - B5> - C#6 B5v | - - A5v - F#5* - . . |
          D6^ - - C#6^ - - B5> - | G#5v - - A5v - - B5> - |
          C#6^ - B5> A5> E5v - A5v - | G#5v_ - - - . . E#5* -"""

INTRO = Section(
    "F#m | E", arp="1585 3585 1585 3585", pad="x", kick="xxxx", riser=". | x", tom=". | ....x.xx"
)
VERSE = Section(
    "F#m | D | A | E | F#m | D | A | E",
    tune="""C#5^ - - F#5^ - - A5> - | F#5v - - - . . E5> F#5 |
            E5^ - - C#5^ - - E5> - | B4v_ - - - - - . . |
            C#5^ - - F#5^ - - A5> - | B5v - A5v - F#5> - . . |
            E5^ - - A5^ - - C#6> - | B5v_ - - - . . G#5> G#5>""",
    crash="x|.|.|.|.|.|.|.",
    **CRUISE,
)
CHORUS = Section(CHANGES, tune=HOOK, **FULL_BEAM)
BREAK = Section(
    "Bm | F#m | D | E",
    tune="D5v_ - - . | C#5^_ - - . | F#5>_ - - . | .",
    arp="15853585",
    pad="x",
    bass="1",
    hat="++++",
    tom=". | . | . | x^.x^.x>x>x>.",
    riser=". | . | x | -",
)
LAST_CHORUS = Section(CHANGES, tune=mirrored(HOOK), clap=".x.x", **FULL_BEAM)
ENDING = Section("F#m", tune="F#5v_ - - .", pad="x", bass="1", kick="x", crash="x")

SONG = Song("Night Drive", 5, 116, BAND, [INTRO, VERSE, CHORUS, BREAK, LAST_CHORUS, ENDING])
