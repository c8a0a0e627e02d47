"""How well, and how fast, rhythmlab hears a song: python -m benchmarks.music beat|sync|drafts."""

from benchmarks.music import beat, drafts, sync
from tools.listening.material import options, recordings

parser = options(__doc__)
parser.add_argument("what", choices=["beat", "sync", "drafts"])
parser.add_argument("--tuning", action="store_true", help="the tuning half, not the held-out one")
arguments = parser.parse_args()
report = {"beat": beat, "sync": sync, "drafts": drafts}[arguments.what].report
print(report(recordings(arguments, held_out=not arguments.tuning)).round(2).to_string())
