"""Electro in D minor that stalls, and restarts as drum and bass: 140, 110, then 165 BPM."""

from tools.songs import instruments as play
from tools.songs.mixer import KIT
from tools.songs.score import Part, Section, Song

BAND = KIT | {
    "tune": Part(play.saw_lead, 0, echo=0.15, reverb=0.25),
    "bells": Part(play.music_box, -3, echo=0.25, reverb=0.6),
    "arp": Part(play.pluck, -10, lowest=62, pan=0.4, echo=0.25, duck=0.3),
    "pad": Part(play.pad, -8, reverb=0.5, duck=0.6),
    "bass": Part(play.growl_bass, -3, lowest=31, reverb=0, duck=0.5),
    "snare": Part(play.snare, -4, reverb=0.2),
}
MOTOR = {"bass": ".1.1.1.1", "kick": "xxxx", "clap": ".x.x", "hat": "++x+ ++x+ ++x+ ++x+"}
BREAKBEAT = {
    "arp": "8535 8535 8535 8531",
    "pad": "x",
    "bass": "1--1-1-.",
    "kick": "x....x.. | x...xx..",
    "snare": ".... x..+ .+.. x... | .... x..+ .... x..+",
    "hat": "x+x+x+x+",
    "open_hat": ".......x",
    "crash": "x|.|.|.",
}
CHANGES = "Bb | C | Dm | F | Gm | Bb | A | A7"

INTRO = Section("Dm | Dm", arp="8535 8535 8535 8531", riser="x | -", **MOTOR)
VERSE = Section(
    "Dm | Dm | Bb | C | Dm | Dm | Gm | A",
    tune="""D5^ D5^ . F5> . D5^ A5> . | G5v F5v E5v F5> - D5^ . . |
            D5^ D5^ . F5> . D5^ Bb5> . | A5v G5v F5v G5> - E5^ C5* . |
            D5^ D5^ . F5> . D5^ A5> . | D6v C6v A5v F5> - A5^ . . |
            Bb5> G5v D5^ Bb5> G5v D5^ G5> . | A5v_ - - - . E5^ C#5* .""",
    crash="x|.|.|.|.|.|.|.",
    **MOTOR,
)
CHORUS = Section(
    CHANGES,
    tune="""D6> - F5^ Bb5^ D6> - C6v Bb5v | C6> - E5^ G5^ C6> - Bb5v G5v |
            A5> - D5^ F5^ A5> - G5v F5v | A5> - C6o - F6* - . . |
            D6> - - Bb5v - - G5^ A5^ | Bb5> - - F5v - - D5^ F5^ |
            E5> A5^ C#6> A5^ E6> - C#6v - | A5v_ - - - - - . .""",
    arp="8535 8535 8535 8531",
    pad="x",
    crash="x|.|.|.",
    open_hat=".x.x.x.x",
    **MOTOR,
)
STALL = Section(
    "Bb | Gm | Dm | A",
    110,
    bells="""D6v_ - - - . . C6^ Bb5^ | Bb5>_ - - - . . A5v G5v |
             A5o - F5o - D5o - F5> A5> | E5^_ - - - . . C#5* .""",
    pad="x",
    bass="1",
    kick="x",
    rim=".x.x",
    hat="++++",
    crash="x|.|.|.",
)
RESTART = Section(
    "Gm | Gm | A | A",
    165,
    arp="8535 8535 8535 8531",
    bass="1111",
    kick="xxxx | x^x^x^x^ | xxxx | xxx.",
    snare=". | . | xv.xv.xvxvxv. | x>x>x>x>x>...",
    rim="xxxx | . | . | .",
    riser=". | . | x | -",
)
DROP = Section(
    CHANGES,
    tune="""D6> - F5^ Bb5^ D6> F6> C6v Bb5v | C6> - E5^ G5^ C6> E6> Bb5v G5v |
            A5> - D5^ F5^ A5> D6> G5v F5v | A5> - C6o - F6* - . . |
            D6> Bb5v G5^ D6> Bb5v G5^ A5> - | Bb5> F5v D5^ Bb5> F5v D5^ F5> - |
            E5^ A5> C#6v A5> E6^ A5> C#6v - | A5>_ - - - . . E6* .""",
    **BREAKBEAT,
)
LAST_DROP = Section(
    "Dm | Dm | Bb | C | Dm | F | Gm | A",
    tune="""D5^ D5^ A5> F5v . D5^ A5> D6> | G5v F5v E5v F5> - D5^ A5* . |
            D5^ D5^ Bb5> F5v . D5^ Bb5> D6> | A5v G5v F5v G5> - E5^ C6* . |
            D6> A5v F5^ D6> A5v F5^ D6> E6> | F6v C6> A5^ F6v C6> A5^ C6* . |
            Bb5v D6^ G6v D6^ Bb5> D6> G5v - | A5^ C#6> E6v C#6> A5^ - E6* .""",
    **BREAKBEAT,
)
ENDING = Section(
    "Bb C | Dm | Dm",
    tune="D6> . D6> . E6^ . E6^ . | D6v_ | - . . .",
    pad="x x | x | -",
    bass="1.1.1.1. | 1 | - - . .",
    kick="xxxx | x | .",
    snare="xxxx | . | .",
    crash=". | x | .",
)

FORM = [INTRO, VERSE, CHORUS, STALL, RESTART, DROP, LAST_DROP, ENDING]
SONG = Song("Overclock", 10, 140, BAND, FORM)
