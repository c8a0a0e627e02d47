"""A music-box waltz in F major, with balls that bounce in on the first beat of three."""

from tools.songs import instruments as play
from tools.songs.mixer import KIT
from tools.songs.score import Part, Section, Song

BAND = KIT | {
    "tune": Part(play.music_box, 0, echo=0.1, reverb=0.45),
    "harp": Part(play.guitar, -10, lowest=53, pan=-0.4, reverb=0.4),
    "keys": Part(play.electric_piano, -7, pan=0.2, reverb=0.3),
    "pad": Part(play.pad, -9, lowest=57, reverb=0.5),
    "bass": Part(play.round_bass, -4, lowest=36, reverb=0),
    "kick": Part(play.kick, -6, reverb=0),
    "snare": Part(play.snare, -12, reverb=0.4),
}
WALTZ = {"keys": ".x+", "bass": "1-. | 1-5", "kick": "x..", "rim": ".++", "hat": "x.+.++"}
SWEEP = WALTZ | {"harp": "135853", "pad": "x", "snare": "..x", "crash": "x|.|.|.|.|.|.|."}

INTRO = Section("F | Bb | F | C", harp="135853", bass="1", kick="x", rim=".|.|.++|xxx")
VERSE = Section(
    "F | Am | Bb | F | Gm | Dm | Bb | C",
    tune="""A5^ - C6 | E5^ - A5 | D5v F5 Bb5 | A5v - . |
            G5^ - Bb5 | F5^ - A5 | D5> F5 G5> | E5v_ - .""",
    **WALTZ,
)
CHORUS = Section(
    "Bb | C | Am | Dm | Gm | C | F | F",
    tune="""D6o - - C6 Bb5 - | C6o G5 E5> | C6o - - Bb5 A5 - | A5o F5 D5> |
            Bb5^ A5^ G5^ | E5v G5 C6> | A5v_ - - | - . .""",
    **SWEEP,
)
BREAK = Section(
    "Dm | Bbm | F | C7",
    tune="F5v_ - . | Db5v_ - . | C5> F5 A5> | G5^ - .",
    pad="x",
    harp="158",
    bass="1",
    hat="x++",
    riser=". | . | x | -",
)
LAST_CHORUS = Section(
    "Bb | C | Am | Dm | Gm | C | Dm | Bbm",
    tune="""D6o - - C6 Bb5> - | C6o G5 E5> | C6o - - D6 E6> - | F6o D6 A5> |
            Bb5v A5v G5v | E5^ G5^ C6^ | D6> - A5> | Db6v_ - .""",
    **SWEEP,
)
ENDING = Section(
    "C7 | F | F",
    tune="C6> Bb5> G5> | F5o - - | . . .",
    harp=". | 135853 | 8",
    pad="x | x | -",
    bass="1 | 1 | -",
    kick="xxx | x | .",
    crash=". | x | .",
)

FORM = [INTRO, VERSE, CHORUS, BREAK, LAST_CHORUS, ENDING]
SONG = Song("Paper Lanterns", 2, 132, BAND, FORM, beats_per_measure=3)
