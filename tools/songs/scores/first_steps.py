"""Gentle pop in C major. It brings in the jump, the slide, the strike and the hold, in turn."""

from tools.songs import instruments as play
from tools.songs.mixer import KIT
from tools.songs.score import Part, Section, Song

BAND = KIT | {
    "tune": Part(play.mallet, -1, echo=0.16, reverb=0.3),
    "bells": Part(play.music_box, -11, lowest=67, pan=0.4, reverb=0.5),
    "keys": Part(play.electric_piano, -6, reverb=0.25),
    "pad": Part(play.pad, -11, lowest=60, reverb=0.4, duck=0.3),
    "bass": Part(play.round_bass, -4, lowest=36, reverb=0),
}

INTRO = Section(
    "C | F G",
    bells="1 5 8 5 3 5 8 5 | 1 3 5 8 1 3 5 8",
    keys="x | x x",
    kick="x.x.",
    rim=".... | xxxx",
    hat="x+x+x+x+",
)
VERSE = Section(
    "C | Am | F | G",
    tune="""E5^ - - D5 E5^ - G5 - | A5^ - - G5 E5^ - . . |
            F5v - - E5 F5v - A5 - | G5v - - E5 D5v - . .""",
    keys="x--.x-+.",
    bass="1--11-5.",
    kick="x.x.",
    rim=".x.x",
    hat="x+x+x+x+",
)
BREAK = Section(
    "Dm7 | G",
    tune="F5> . A5> . | G5> . B5> .",
    keys="x.x.",
    bass="1.1.",
    kick="x.x.",
    clap="x.x.",
    hat="++++",
    riser=". | x",
)
CHORUS = Section(
    "F | G | Em Am | F",
    tune="""C6^ - A5^ - F5v - - A5 | B5^ - G5^ - D5v - - . |
            E5> - G5> - C6^ - B5 G5 | A5v_ - - - - - . .""",
    bells=". 5 . 8 . 5 . 3",
    keys="x--.x-+.",
    pad="x | x | x x | x",
    bass="1--11-5.",
    kick="x..+x...",
    clap=".x.x",
    hat="x+x+x+x+",
    crash="x | . | . | .",
)
ENDING = Section(
    "G | C",
    tune="G5^ - A5 - B5> - D6 - | C6v_ - - .",
    bells=". | . 1 3 5 8 - - -",
    keys="x x | x",
    pad="x",
    bass="1 1 5 1 | 1",
    kick="x.x. | x",
    clap=".x.x | .",
    hat="x+x+x+x+ | .",
    crash=". | x",
)

SONG = Song("First Steps", 1, 100, BAND, [INTRO, VERSE, BREAK, CHORUS, ENDING])
