"""How well, and how fast, rhythmlab hears a song: python -m benchmarks.music --help."""

from benchmarks.music import beat, drafts, labels, sync
from benchmarks.music.soundtracks import soundtracks
from tools.listening.material import options, recordings

parser = options(__doc__)
parser.add_argument("what", choices=["beat", "sync", "drafts", "labels"])
parser.add_argument("--tuning", action="store_true", help="the tuning half, not the held-out one")
parser.add_argument("--soundtracks", action="store_true", help="songs that madmom labels")
arguments = parser.parse_args()
arguments.cache.mkdir(parents=True, exist_ok=True)
report = {"beat": beat, "sync": sync, "drafts": drafts, "labels": labels}[arguments.what].report
songs = (soundtracks if arguments.soundtracks else recordings)(arguments, not arguments.tuning)
print(report(songs).round(2).to_string())
