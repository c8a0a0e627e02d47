"""A chiptune in A major. Runs up the scale are jumps, and runs down it are slides."""

from tools.songs import instruments as play
from tools.songs.mixer import KIT
from tools.songs.score import Part, Section, Song

BAND = KIT | {
    "tune": Part(play.chip_lead, 0, echo=0.2),
    "arp": Part(play.pluck, -8, lowest=57, pan=0.45),
    "stabs": Part(play.chip_lead, -9, lowest=57, pan=-0.45),
    "bass": Part(play.chip_bass, -3, lowest=38, reverb=0),
}
TROT = {
    "stabs": ".x.x.x.x",
    "bass": "1.5.1.5.",
    "kick": "x...x+..",
    "snare": ".x.x",
    "hat": "x+x+x+x+",
}
GALLOP = TROT | {"arp": "1358 1358 1358 5353", "bass": "18181858", "crash": "x|.|.|."}
CHANGES = "D | E | C#m | F#m | D | E | F G | A"
HOOK = """F#5^ A5^ D6> - C#6v - D6> - | B5v G#5v E5> - B5^ - . . |
          E5^ G#5^ C#6> - B5v - C#6> - | A5v F#5v C#5> - A5* - . . |
          F#5^ A5^ D6> - E6> - F#6> - | E6v - B5v G#5v - B5^ E6> - |
          C6> A5v - F5v D6> B5v - G5v | A5^_ - - - . . E5* ."""

INTRO = Section(
    "A | G | F | E",
    arp="1358 1358 1358 5353",
    bass="1 | 1 | 1111 | 11111111",
    kick="x.x. | x.x. | xxxx | xxxx",
    snare=". | . | .x>.x> | x^.x^.x>x>x>.",
    hat="x+x+x+x+",
)
VERSE = Section(
    "A | A | G | D | A | A | G | E",
    tune="""A4^ C#5^ E5^ . A5> . E5v . | F#5> E5v C#5v . E5o - . . |
            G4^ B4^ D5^ . G5> . D5v . | F#5> E5v D5v . A4o - . . |
            A4^ C#5^ E5^ . A5> . B5> . | C#6> B5v A5v . E5o - A5o - |
            B5> - G5v D5v - G5^ B5> - | G#5v_ - - - . . E5* .""",
    crash="x|.|.|.|.|.|.|.",
    **TROT,
)
CHORUS = Section(CHANGES, tune=HOOK, **GALLOP)
BREAK = Section(
    "F#m | D | F#m | D | Bm | C#m | D | E",
    tune="""C#6>_ - - - . . A5^ B5^ | A5v_ - - - . . F#5* . |
            C#6>_ - - - . . A5^ B5^ | D6v_ - - - . . A5* . |
            B4o D5o F#5o B5> | C#5o E5o G#5o C#6> |
            D5^ D5^ F#5> . F#5v F#5v A5> . | E5^ F#5^ G#5^ A5^ B5> . B5* .""",
    arp="15851585",
    bass="1 | 1 | 1 | 1 | 1111 | 1111 | 11111111 | 11111111",
    kick="x | x | x | x | xxxx | xxxx | xxxx | xxxx",
    snare="..x. | ..x. | ..x. | ..x. | .x.x | .x.x | ++++++++ | xxxxx.x.",
    hat="++++",
)
LAST_CHORUS = Section(CHANGES, tune=HOOK.replace("6> -", "6* -"), open_hat=".x.x.x.x", **GALLOP)
ENDING = Section(
    "F G | A",
    tune="C6> A5v - F5v D6> B5^ - D6^ | E6> . E6> . A6* - . .",
    stabs="xx.xxx.x | x.x.x-..",
    bass="11.111.1 | 5.5.1-..",
    kick="x..xx..x | xxx.",
    snare=".x...x.. | xxx.",
    crash=". | ..x.",
)

SONG = Song("Pixel Chase", 8, 150, BAND, [INTRO, VERSE, CHORUS, BREAK, LAST_CHORUS, ENDING])
